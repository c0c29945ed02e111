package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"deskmate/adapters/terminal"
	"deskmate/knowledge/access"
)

func chatCommand() *cobra.Command {
	var f flags
	var as string
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Talk to the bot in the terminal, with follow-ups, votes and commands",
		Example: "  deskmate chat --docs examples/company --as lin.wei\n" +
			"  echo 'scope remove finance in slack:C123' | deskmate chat --as zhang.min",
		Args: cobra.NoArgs,
		RunE: f.withApp(func(ctx context.Context, a *app, cmd *cobra.Command, _ []string) error {
			if err := a.prepare(ctx); err != nil {
				return err
			}
			defer a.keepFresh(ctx)()
			options := terminal.Options{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Person: func(ctx context.Context) (access.Person, error) {
				p, err := a.person(ctx, as)
				p.ID = cmp.Or(p.ID, "terminal:"+cmp.Or(as, "anyone"))
				return p, err
			}}
			if isTerminal(options.In) {
				options.Prompt = "> "
				fmt.Fprintln(a.stderr, "Ask a question, or type help. /1 presses the first button. Ctrl-D leaves.")
			}
			return a.chat(ctx, terminal.New(options))
		}),
	}
	f.add(cmd)
	cmd.Flags().StringVar(&as, "as", "", "speak as this `person`: an id, email or account (default: an employee of no department)")
	return cmd
}

func (a *app) chat(ctx context.Context, conversation *terminal.Adapter) error {
	// Whoever has the terminal has the catalogue, so the pilot does not apply; and Ctrl-C should not wait.
	a.settings.Bot.Pilot, a.settings.Bot.Drain = nil, 1
	b, err := a.newBot(conversation)
	if err != nil {
		return err
	}
	running, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() { stopped <- b.Run(running) }()
	select {
	case err = <-conversation.Done():
	case <-ctx.Done():
		err = ctx.Err()
	}
	stop()
	return errors.Join(err, <-stopped)
}
