package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/user"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"deskmate/bot"
	"deskmate/feedback"
	"deskmate/feedback/eval"
	"deskmate/internal/text"
	"deskmate/knowledge/access"
)

// queueVerbs are the chat commands that `deskmate queue` passes on.
var queueVerbs = []string{"show", "claim", "assign", "answer", "resolve", "dismiss", "withdraw", "check", "retire", "restore", "synonym", "gaps", "stats"}

func queueCommand() *cobra.Command {
	cmd := reviewCommand(func(args []string) ([]string, error) {
		switch {
		case len(args) == 0 || args[0] == "list":
			return append([]string{"queue"}, args[min(1, len(args)):]...), nil
		case args[0] == "cases" && len(args) == 2, slices.Contains(queueVerbs, args[0]):
			return args, nil
		}
		return nil, fmt.Errorf("use list [DEPARTMENT], cases FILE, or one of %s", strings.Join(queueVerbs, ", "))
	})
	cmd.Use, cmd.Short = "queue [COMMAND]", "Review the answers that did not help, and fix them"
	cmd.Long = cmd.Short + ".\nThe commands are those of chat: " + strings.Join(queueVerbs, ", ") + ".\n" +
		"'list DEPARTMENT' narrows the queue, and 'cases FILE' writes the regression cases for 'deskmate eval'."
	cmd.Example = "  deskmate queue show 12\n  deskmate queue answer 12 'Up to 600 yuan a night. | from travel.md' --as zhang.min\n  deskmate queue cases cases.jsonl"
	return cmd
}

func gapsCommand() *cobra.Command {
	cmd := reviewCommand(func(args []string) ([]string, error) { return append([]string{"gaps"}, args...), nil })
	cmd.Use, cmd.Short = "gaps [DAYS]", "List the questions that the documents did not answer, by subject"
	return cmd
}

// reviewCommand runs the chat command that line makes of its arguments. A running server delivers any notices.
func reviewCommand(line func(args []string) ([]string, error)) *cobra.Command {
	var f flags
	var as string
	var words []string
	cmd := &cobra.Command{
		Args: func(_ *cobra.Command, args []string) (err error) { words, err = line(args); return err },
		RunE: f.withApp(func(ctx context.Context, a *app, cmd *cobra.Command, _ []string) error {
			person, err := a.reviewer(ctx, as)
			if err != nil {
				return err
			}
			if err := a.freshen(ctx, false, io.Discard); err != nil { // or with no server, the items' documents have lapsed
				return err
			}
			b, err := a.newBot()
			if err != nil {
				return err
			}
			if words[0] == "cases" {
				cases, err := b.Feedback().Cases(ctx, feedback.Reviewer{Person: person})
				if err != nil || len(cases) == 0 {
					return cmp.Or(err, errors.New("there are no cases yet: each resolved item that you may see leaves one"))
				}
				return eval.WriteLines(words[1], cases)
			}
			result, err := b.Do(ctx, bot.Call{Person: person, Platform: "terminal", Explicit: true}, strings.Join(words, " "))
			if err != nil {
				return err
			}
			shown := result.String()
			for _, button := range result.Buttons {
				shown += fmt.Sprintf("\n  %s: deskmate queue %s", button.Label, shellquote.Join(strings.SplitN(button.Action, " ", 3)...))
			}
			if result.Refused {
				return errors.New(text.Printable(shown))
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), text.Printable(shown))
			return err
		}),
	}
	f.add(cmd)
	cmd.Flags().StringVar(&as, "as", "", "act as this `person` (default: ops, reading what every employee may)")
	return cmd
}

func (a *app) reviewer(ctx context.Context, as string) (access.Person, error) {
	if as != "" {
		p, err := a.people.Lookup(ctx, as)
		return p, within("--as "+as, err)
	}
	p := access.AnyEmployee()
	p.ID, p.Name, p.Ops = "terminal:ops", "ops", true
	if account, err := user.Current(); err == nil {
		p.Name = cmp.Or(account.Name, account.Username)
	}
	return p, nil
}
