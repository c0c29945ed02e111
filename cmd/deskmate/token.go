package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"deskmate/bot"
	"deskmate/knowledge/access"
)

func tokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Create, list and revoke tokens for the API and MCP",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(createTokenCommand(), listTokensCommand(), revokeTokenCommand())
	return cmd
}

func createTokenCommand() *cobra.Command {
	var f flags
	var t bot.Token
	var days int
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Print a new token, bound to a person or to stated rights",
		Example: "  deskmate token create laptop --as lin.wei\n" +
			"  deskmate token create oa --clearance internal --admin hr\n  deskmate token create website --clearance public",
		Args: cobra.ExactArgs(1),
		PreRunE: func(*cobra.Command, []string) error {
			r := t.Rights
			switch stated := len(r.Departments)+len(r.Groups)+len(r.AdminOf) > 0 || r.Clearance != 0; {
			case t.Person != "" && stated, t.Person == "" && r.Clearance == 0:
				return usageError{errors.New("give either --as PERSON, or --clearance with any --department, --group and --admin")}
			case days < 0 || days > 36500:
				return usageError{errors.New("--days must be from 0 to 36500")}
			}
			return nil
		},
		RunE: f.withCredentials(func(ctx context.Context, a *app, b *bot.Bot, cmd *cobra.Command, args []string) error {
			t.Name = args[0]
			id, secret, err := b.IssueToken(ctx, t, time.Duration(days)*24*time.Hour)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), secret)
				fmt.Fprintf(a.stderr, "It is shown only this once. To end it: deskmate token revoke %s\n", id)
			}
			return err
		}),
	}
	f.add(cmd)
	cmd.Flags().StringVar(&t.Person, "as", "", "act as this `person`, with the rights that they have at each request")
	cmd.Flags().TextVar(&t.Rights.Clearance, "clearance", access.Clearance(0), "read up to this `level`: public, internal, confidential or secret")
	cmd.Flags().StringSliceVar(&t.Rights.Departments, "department", nil, "read as a member of this `department`")
	cmd.Flags().StringSliceVar(&t.Rights.Groups, "group", nil, "read as a member of this `group`")
	cmd.Flags().StringSliceVar(&t.Rights.AdminOf, "admin", nil, "put and retire documents in this `department`'s collections")
	cmd.Flags().IntVar(&days, "days", 0, "expire after this many `days` (default: never)")
	return cmd
}

func listTokensCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tokens, without their secrets",
		Args:  cobra.NoArgs,
		RunE: f.withCredentials(func(ctx context.Context, _ *app, b *bot.Bot, cmd *cobra.Command, _ []string) error {
			tokens, err := b.Tokens(ctx)
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "ID\tCREATED\tEXPIRES\tNAME\tACTS AS")
			for _, t := range tokens {
				expires, rights := "never", t.Rights.Clearance.String()
				if !t.Expires.IsZero() {
					expires = t.Expires.Format(time.DateOnly)
				}
				for i, names := range [][]string{t.Rights.Departments, t.Rights.Groups, t.Rights.AdminOf} {
					if len(names) > 0 {
						rights += []string{" dept:", " group:", " admin:"}[i] + strings.Join(names, ",")
					}
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", t.ID, t.Created.Format(time.DateOnly), expires, t.Name, cmp.Or(t.Person, rights))
			}
			return table.Flush()
		}),
	}
	f.add(cmd)
	return cmd
}

func revokeTokenCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "revoke ID",
		Short: "End a token at once",
		Args:  cobra.ExactArgs(1),
		RunE: f.withCredentials(func(ctx context.Context, _ *app, b *bot.Bot, cmd *cobra.Command, args []string) error {
			if err := b.RevokeToken(ctx, args[0]); err != nil {
				return fmt.Errorf("%w; see 'deskmate token list'", err)
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Revoked.")
			return nil
		}),
	}
	f.add(cmd)
	return cmd
}
