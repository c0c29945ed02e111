package main

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"deskmate/adapters/api"
	"deskmate/adapters/mcp"
	"deskmate/adapters/web"
	"deskmate/bot"
	"deskmate/internal/config"
)

// An origin is a scheme and a host, with no final slash.
type origin string

func (o *origin) UnmarshalText(text []byte) error {
	u, err := url.Parse(strings.TrimSuffix(string(text), "/"))
	if len(text) == 0 {
		return nil
	} else if err != nil || !config.IsAddress(string(text), "http") || *u != (url.URL{Scheme: u.Scheme, Host: u.Host}) {
		return errors.New("public_url must be an address with no path, such as https://deskmate.example.com")
	}
	*o = origin(strings.ToLower(u.String()))
	return nil
}

// mountWeb adds the console, the API and MCP. Each asks for a session or a token.
func (a *app) mountWeb(mux *http.ServeMux, b *bot.Bot) {
	mux.Handle("/", web.New(web.Options{Bot: b, URL: string(a.settings.PublicURL), Logger: a.log}))
	mux.Handle(api.Prefix+"/", api.New(b, a.log))
	mux.Handle(mcp.Path, mcp.Server{Bot: b, Version: version, Logger: a.log}.Handler())
}

// withCredentials is withApp for a command that only keeps credentials, and so loads no model.
func (f *flags) withCredentials(work func(context.Context, *app, *bot.Bot, *cobra.Command, []string) error) func(*cobra.Command, []string) error {
	f.noModels = true
	return f.withApp(func(ctx context.Context, a *app, cmd *cobra.Command, args []string) error {
		b, err := a.newBot()
		if err != nil {
			return err
		}
		return work(ctx, a, b, cmd, args)
	})
}
