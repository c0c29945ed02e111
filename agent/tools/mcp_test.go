package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func deskServer() *mcp.Server {
	type booking struct {
		User  string `json:"user"`
		Floor int    `json:"floor"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "desks", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "book"}, func(_ context.Context, _ *mcp.CallToolRequest, in booking) (*mcp.CallToolResult, any, error) {
		if in.Floor > 3 {
			return nil, nil, errors.New("there are three floors")
		}
		return nil, map[string]string{"desk": fmt.Sprint(in.User, "/", in.Floor, os.Getenv("DESKMATE_TEST_SECRET"))}, nil
	})
	return server
}

// TestMain lets the test binary stand in for a server that speaks on its standard streams.
func TestMain(m *testing.M) {
	if os.Getenv("SERVE_MCP") != "" {
		_ = deskServer().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	m.Run()
}

func TestMCP(t *testing.T) {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return deskServer() }, nil)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer fictional" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	})
	book := func(server string) *Tool {
		return one(t, `timeout: 1m, parameters: {properties: {floor: {type: integer}}}, mcp: {%s, tool: book, arguments: {user: "{asker.id}", floor: "{floor}"}}`, server)
	}
	check := func(tool *Tool) {
		if got, err := tool.Call(t.Context(), lin, []byte(`{"floor":2}`)); got != `{"desk":"lin.wei/2"}` || !tool.Changes {
			t.Errorf("got %s, %v", got, err)
		}
		if _, err := tool.Call(t.Context(), lin, []byte(`{"floor":9}`)); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), "three floors") {
			t.Errorf("got %v", err)
		}
	}
	check(book(fmt.Sprintf(`url: %q, headers: {Authorization: Bearer fictional}`, address)))
	t.Setenv("DESKMATE_TEST_SECRET", "must not be inherited")
	check(book(fmt.Sprintf(`command: [%q], env: {SERVE_MCP: "1"}`, os.Args[0])))

	dropping := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for _, server := range []string{fmt.Sprintf(`url: "%s?key=in-the-query"`, address), fmt.Sprintf(`url: "%s?key=in-the-query"`, dropping), `command: [no-such-command]`} {
		if _, err := book(server).Call(t.Context(), lin, []byte(`{"floor":2}`)); err == nil || strings.Contains(err.Error(), "in-the-query") {
			t.Errorf("%s: %v", server, err)
		}
	}
}
