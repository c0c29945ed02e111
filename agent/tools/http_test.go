package tools

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestArgumentsStayValues(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s %s", r.Method, r.RequestURI, r.Header.Get("X-User"), body)
	})
	tool := one(t, `parameters: {properties: {s: {type: string}, n: {type: integer, default: 20000000}, unset: {type: string}}},
		http: {url: "%s/{asker.id}/{s}?me={asker.email}", query: {q: "{s}", unset: "{unset}", n: {n}}, headers: {X-User: "{asker.id}"},
		body: {text: "say {s}", list: [{n}], unset: "{unset}", who: {asker.id}}}`, address)
	got, err := tool.Call(t.Context(), lin, []byte(`{"s":"a?me=b #\"{asker.id}"}`))
	want := `POST /lin.wei/a%3Fme=b%20%23%22%7Basker.id%7D?me=lin%2Bwei%40example.com&n=20000000&q=a%3Fme%3Db+%23%22%7Basker.id%7D lin.wei ` +
		`{"list":[20000000],"text":"say a?me=b #\"{asker.id}","who":"lin.wei"}`
	if got != want || !tool.Changes {
		t.Errorf("changes %t, %v\n got %s\nwant %s", tool.Changes, err, got, want)
	}
	for _, segment := range []string{"..", "", "../zhang.min", "%2e%2e", "..;"} {
		if _, err := tool.Call(t.Context(), lin, fmt.Appendf(nil, `{"s":%q}`, segment)); !errors.Is(err, ErrArguments) {
			t.Errorf("%q: %v", segment, err)
		}
	}
}

func TestServicesThatMisbehave(t *testing.T) {
	const key = "fictional-key-123"
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect left the host") })
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		case "/moved":
			http.Redirect(w, r, "/echo", http.StatusFound)
		case "/echo":
			fmt.Fprint(w, r.Header.Get("Authorization"))
		case "/refuse":
			http.Error(w, `{"message":"no, `+key+`"}`, http.StatusConflict)
		case "/huge":
			fmt.Fprint(w, strings.Repeat("x", 1<<20))
		case "/login":
			fmt.Fprint(w, "<html>Sign in</html>")
		case "/slow":
			<-r.Context().Done()
		default:
			http.Error(w, "stack trace", http.StatusInternalServerError)
		}
	})
	for path, want := range map[string]string{
		"away": "redirects elsewhere", "moved": "Bearer [redacted]", "refuse": "refused: no, [redacted]", "huge": "over 32 KB",
		"login": "web page", "slow": "deadline exceeded", "broken": "500",
	} {
		timeout := map[bool]string{true: "50ms", false: "1m"}[path == "slow"]
		result, err := one(t, `timeout: %s, http: {url: "%s/%s?key=in-the-query", headers: {Authorization: Bearer %s}}`, timeout, address, path, key).Call(t.Context(), lin, nil)
		if got := fmt.Sprint(result, err); !strings.Contains(got, want) || strings.Contains(got, key) || strings.Contains(got, "in-the-query") {
			t.Errorf("%s: got %.200s, want %s", path, got, want)
		}
	}
}
