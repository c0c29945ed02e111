package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"deskmate/adapters/web"
	"deskmate/bot"
	"deskmate/examples"
	"deskmate/internal/messages"
	"deskmate/internal/models/local"
	"deskmate/knowledge/access"
)

func demoCommand() *cobra.Command {
	var port int
	var download bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Open the console on an example company, as any of its people",
		Long: "Open the console on an example company, as any of its people. It listens on this machine only,\n" +
			"needs no configuration, and deletes all that it stored when it stops.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP) // closing the terminal cleans up too
			defer stop()
			cmd.SetContext(ctx)
			listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
			if err != nil {
				return fmt.Errorf("%w; choose another with --port", err)
			}
			defer listener.Close()
			dir, err := os.MkdirTemp("", "deskmate-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			f := flags{config: filepath.Join(dir, defaultConfig)}
			if _, err := os.Stat(local.DefaultDir()); err != nil && !download {
				f.noModels = true
				fmt.Fprintln(cmd.ErrOrStderr(), "Searching by keyword only. For better answers, --download fetches the models into", local.DefaultDir())
			}
			if err := unpackCompany(dir); err != nil {
				return err
			}
			return f.withApp(func(ctx context.Context, a *app, cmd *cobra.Command, _ []string) error {
				return a.demo(ctx, cmd, listener)
			})(cmd, nil)
		},
	}
	cmd.Flags().IntVar(&port, "port", 0, "the `port` to listen on (default: any that is free)")
	cmd.Flags().BoolVar(&download, "download", false, "download the models if they are not on this machine, and keep them")
	return cmd
}

// unpackCompany writes the example company, and a configuration with a collection for each of its folders.
func unpackCompany(dir string) error {
	entries, _ := fs.ReadDir(examples.Files, "company")
	config := "people: {file: company/people.yaml}\ncollections:\n"
	for _, entry := range entries {
		name, owner := entry.Name(), entry.Name()
		if name == "public" {
			owner = "office"
		}
		if entry.IsDir() {
			config += fmt.Sprintf("- {name: %s, folder: company/%[1]s, owner: %s, readers: [everyone]}\n", name, owner)
		}
	}
	return errors.Join(os.CopyFS(dir, examples.Files), os.WriteFile(filepath.Join(dir, defaultConfig), []byte(config), 0o600))
}

var demoQuestions = map[messages.Lang][]string{
	messages.English: {"What is this year's bonus pool?", "How many days a week can I work from home?", "我每年有几天年假？"},
	messages.Chinese: {"我每年有几天年假？", "去上海出差住宿标准是多少？", "What is this year's bonus pool?"},
}

// demoGaps are asked at the start, so that the gaps and the trends have something to show.
var demoGaps = []string{"Is there a pension match?", "Does the company pay for a gym membership?", "公司有没有住房补贴？", "How do I connect to the VPN?"}

func (a *app) demo(ctx context.Context, cmd *cobra.Command, listener net.Listener) error {
	if err := a.prepare(ctx); err != nil {
		return err
	}
	defer a.keepFresh(ctx)()
	b, err := a.newBot()
	if err != nil {
		return err
	}
	staff, err := a.people.Everyone(ctx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(staff, func(p, q access.Person) int { return len(p.AdminOf) - len(q.AdminOf) }) // an ordinary employee first
	for i, question := range demoGaps {
		colleague := access.Person{ID: fmt.Sprint("colleague.", i), Standing: access.Employee}
		if _, err := b.Ask(ctx, b.CallBy(bot.Console, colleague), question, "", nil); err != nil {
			return err
		}
	}
	for _, p := range staff {
		if !p.Ops {
			continue
		}
		for _, line := range []string{"scope remove finance in slack:engineering", "scope only finance, hr in feishu:finance"} {
			if _, err := b.Do(ctx, b.CallBy(bot.Console, p), line); err != nil {
				return err
			}
		}
	}
	demo := &web.Demo{People: append(staff, access.Person{ID: "visitor", Standing: access.Guest}), Questions: demoQuestions}
	server := a.httpServer(web.New(web.Options{Bot: b, Demo: demo, Logger: a.log}))
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()

	address := "http://" + listener.Addr().String()
	fmt.Fprintf(cmd.OutOrStdout(), "The demo is at %s\nCtrl-C stops it, and deletes its data.\n", address)
	if isTerminal(cmd.OutOrStdout()) {
		go openBrowser(address)
	}
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// openBrowser may fail unnoticed, since the address has been printed.
func openBrowser(address string) {
	opener := map[string]string{"darwin": "open", "windows": "explorer"}[runtime.GOOS]
	if os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "" && opener == "" {
		opener = "xdg-open"
	}
	_ = exec.Command(opener, address).Run()
}
