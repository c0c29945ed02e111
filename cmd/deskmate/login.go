package main

import (
	"cmp"
	"context"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"deskmate/bot"
)

func loginCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:     "login PERSON",
		Short:   "Print a link that signs a person in to the console, once",
		Long:    "Print a link that signs a person in to the console of 'deskmate serve', once and within ten minutes.\nPERSON is an id, email or account.",
		Example: "  deskmate login lin.wei",
		Args:    cobra.ExactArgs(1),
		RunE: f.withCredentials(func(ctx context.Context, a *app, b *bot.Bot, cmd *cobra.Command, args []string) error {
			host, port, _ := net.SplitHostPort(cmp.Or(a.settings.Listen, defaultListen))
			if host == "" || net.ParseIP(host).IsUnspecified() {
				host = "localhost"
			}
			link, err := b.SignInLink(ctx, cmp.Or(string(a.settings.PublicURL), "http://"+net.JoinHostPort(host, port)), args[0])
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), link)
			}
			return err
		}),
	}
	f.add(cmd)
	return cmd
}
