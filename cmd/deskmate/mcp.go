package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"deskmate/adapters/mcp"
	"deskmate/bot"
)

// tokenVariable holds the token, because a flag would show in the list of processes.
const tokenVariable = "DESKMATE_TOKEN"

func mcpCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve search, ask and read to an assistant, over standard input and output",
		Long: "Serve search, ask and read to an assistant, over standard input and output, with the rights of\n" +
			"the token in $" + tokenVariable + ". 'deskmate serve' offers the same tools over HTTP, at " + mcp.Path + ".",
		Args: cobra.NoArgs,
		RunE: f.withApp(func(ctx context.Context, a *app, cmd *cobra.Command, _ []string) error {
			b, err := a.newBot()
			if err != nil {
				return err
			}
			token := strings.TrimSpace(os.Getenv(tokenVariable))
			if _, err := b.Authenticate(ctx, bot.MCP, token); err != nil {
				return fmt.Errorf("%s: %w; make one with 'deskmate token create'", tokenVariable, err)
			}
			if err := a.prepare(ctx); err != nil {
				return err
			}
			defer a.keepFresh(ctx)()
			return mcp.Server{Bot: b, Version: version, Logger: a.log}.Serve(ctx, token, cmd.InOrStdin(), cmd.OutOrStdout())
		}),
	}
	f.add(cmd)
	return cmd
}
