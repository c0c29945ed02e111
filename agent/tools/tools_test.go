package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"deskmate/examples/hr"
	"deskmate/internal/config"
	"deskmate/internal/messages"
	"deskmate/knowledge/access"
)

var lin = access.Person{ID: "lin.wei", Email: "lin+wei@example.com", Standing: access.Employee, Departments: []string{"sales"}}

func load(t *testing.T, yaml string) (*Set, error) {
	t.Helper()
	var file struct{ Tools Config }
	node, err := config.Parse([]byte(yaml))
	if err == nil {
		err = config.Decode(node, &file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Open(t.Context(), file.Tools, Options{})
}

// one loads a tool from its settings, written on one line.
func one(t *testing.T, settings string, args ...any) *Tool {
	t.Helper()
	set, err := load(t, "tools: [{name: t, description: d, "+fmt.Sprintf(settings, args...)+"}]")
	if err != nil {
		t.Fatal(err)
	}
	return set.tools[0]
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheExampleHRService(t *testing.T) {
	service := hr.Handler(func() time.Time { return time.Date(2026, 9, 1, 0, 0, 0, 0, time.UTC) })
	set, err := load(t, string(hr.Tools(serve(t, service.ServeHTTP))))
	if err != nil {
		t.Fatal(err)
	}
	balance, request := set.For(lin)[0], set.For(lin)[1]
	if balance.Changes || !request.Changes || !balance.Personal || balance.Clearance != access.Internal {
		t.Errorf("balance = %+v, request = %+v", balance, request)
	}
	if spec := string(balance.Spec().Parameters); spec != `{"type":"object","properties":{},"additionalProperties":false}` {
		t.Errorf("parameters = %s", spec)
	}
	if args, err := request.Arguments([]byte(`{"start":"2026-10-08","days":null}`)); string(args) != `{"days":1,"start":"2026-10-08"}` {
		t.Errorf("arguments = %s, %v", args, err)
	}
	for _, step := range []struct {
		tool       *Tool
		args, want string
		is         error
	}{
		{request, `{"start":"2026-10-08","days":2.5}`, "已提交申请 LR-0001：从 2026-10-08 起休 2.5 天，年假还剩 1.5 天。", nil},
		{request, `{"start":"2026-10-20","days":6}`, "only 1.5 days left", ErrRefused},
		{request, `{"start":"next week"}`, "YYYY-MM-DD", ErrArguments},
		{request, `{"days":1}`, "start", ErrArguments},
		{request, `{"start":"2026-10-20","days":-1}`, "minimum", ErrArguments},
		{request, `{"start":`, "JSON", ErrArguments},
		{balance, `{"asker.id":"zhang.min"}`, "asker.id", ErrArguments},
		{balance, `{"id":"zhang.min"}`, "id", ErrArguments},
		{balance, ``, "你于 2026-05-06 入职，今年共有 6 天年假，已用 4.5 天，还剩 1.5 天。", nil},
	} {
		result, err := step.tool.Call(t.Context(), lin, json.RawMessage(step.args))
		if got := fmt.Sprint(step.tool.Render(messages.Chinese, result), err); !errors.Is(err, step.is) || !strings.Contains(got, step.want) {
			t.Errorf("%s %s: got %s, want %s", step.tool.Name, step.args, got, step.want)
		}
	}
}

func TestWhoMayCall(t *testing.T) {
	address := serve(t, func(http.ResponseWriter, *http.Request) {})
	guest, left, noEmail := lin, lin, lin
	guest.Standing, left.Standing, noEmail.Email = access.Guest, access.Deactivated, ""
	for _, test := range []struct {
		settings string
		person   access.Person
		want     bool
	}{
		{"readers: dept:sales", lin, true},
		{"readers: dept:finance", lin, false},
		{"readers: []", lin, false},
		{"clearance: confidential", lin, false},
		{"clearance: public", guest, false},
		{"clearance: public", left, false},
		{"personal: false", noEmail, false},
	} {
		tool := one(t, `%s, http: {url: %q, headers: {X-User: "{asker.email}"}}`, test.settings, address)
		_, err := tool.Call(t.Context(), test.person, nil)
		if offered := len((&Set{[]*Tool{tool}}).For(test.person)) == 1; offered != test.want || errors.Is(err, ErrForbidden) == test.want {
			t.Errorf("%s for %+v: offered %t, %v", test.settings, test.person, offered, err)
		}
	}
}

func TestMistakesInADefinitionNameTheField(t *testing.T) {
	const web = `http: {url: "https://hr.example.com/a"}`
	for settings, want := range map[string]string{
		`personal: true`:                                                              "exactly one",
		web + `, mcp: {}`:                                                             "exactly one",
		web + `, readers: finance`:                                                    "readers:",
		`http: {url: "https://{host}.example.com"}`:                                   "http.url",
		`http: {url: "https://example.com/{who}"}`:                                    "{who} is not",
		web + `, parameters: {year: {type: integer}}`:                                 "under properties",
		web + `, parameters: {properties: {year: {type: integer}}}`:                   "never used",
		web + `, parameters: {properties: {asker.id: {type: string}}}`:                "asker.id",
		web + `, parameters: {properties: {n: {type: integer, default: x}}}`:          "parameters:",
		`sql: {driver: sqlite, dsn: a.db, query: "DELETE FROM t"}`:                    "one SELECT",
		`sql: {driver: sqlite, dsn: a.db, query: "SELECT 1; DROP TABLE t"}`:           "one SELECT",
		`sql: {driver: sqlite, dsn: a.db, query: "SELECT 1 WHERE id = '{asker.id}'"}`: "write $1",
		`sql: {driver: sqlite, dsn: a.db, query: "SELECT $2", args: [1]}`:             "takes 2",
		`mcp: {command: [x]}`:                                                         "mcp.tool",
		web + `}, {name: t, description: d, ` + web:                                   "another tool",
	} {
		if _, err := load(t, "tools: [{name: t, description: d, "+settings+"}]"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func TestRender(t *testing.T) {
	tool := one(t, `reply: {en: "{who.name} has {days}."}, http: {url: "https://hr.example.com"}`)
	for result, want := range map[string]string{
		`[{"who":{"name":"{days}"},"days":2},{"who":{"name":"Bo"},"days":0}]`: "{days} has 2.\nBo has 0.",
		`{"order_id":12345678901234567890,"days":null,"ok":true}`:             "ok: true\norder id: 12345678901234567890",
		"3 days left": "3 days left",
		"[]":          "没有查到记录。",
	} {
		if got := tool.Render(messages.Chinese, result); got != want {
			t.Errorf("%s: got %q, want %q", result, got, want)
		}
	}
}
