package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/spf13/cobra"
)

//go:embed init.yaml.tmpl
var starter string

func initCommand() *cobra.Command {
	var file, docs string
	var slack, feishu, wecom bool
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Write a commented configuration to start from",
		Example: "  deskmate init --docs ./handbook --slack",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
				return cmp.Or(err, fmt.Errorf("%s exists already, and was left as it is", file))
			}
			dir := absolute(".", filepath.Dir(file))
			folder := cmp.Or(absolute(".", docs), filepath.Join(dir, "documents"))
			if err := errors.Join(os.MkdirAll(dir, 0o750), os.MkdirAll(folder, 0o750)); err != nil {
				return err
			}
			values := map[string]any{"Folder": nearby(dir, folder), "Slack": slack, "Feishu": feishu, "WeCom": wecom, "People": "people.yaml"}
			if _, err := os.Stat(filepath.Join(folder, "people.yaml")); err == nil {
				values["People"], values["HasPeople"] = nearby(dir, filepath.Join(folder, "people.yaml")), true
			}
			var written strings.Builder
			// "on" starts each line of an optional part, and comments it out unless the part is wanted.
			on := template.FuncMap{"on": func(wanted any) string { return map[bool]string{false: "# "}[wanted == true] }}
			if err := template.Must(template.New("").Funcs(on).Parse(starter)).Execute(&written, values); err != nil {
				return err
			}
			if err := os.WriteFile(file, []byte(written.String()), 0o600); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Every employee will read the documents in %s.\nEdit it, check it with 'deskmate doctor', and run 'deskmate serve'.\n", file, folder)
			return nil
		},
	}
	cmd.Flags().StringVar(&file, "config", defaultConfig, "the `file` to write")
	cmd.Flags().StringVar(&docs, "docs", "", "the `folder` of documents (default: a new one, named documents)")
	cmd.Flags().BoolVar(&slack, "slack", false, "switch the Slack section on")
	cmd.Flags().BoolVar(&feishu, "feishu", false, "switch the Feishu section on")
	cmd.Flags().BoolVar(&wecom, "wecom", false, "switch the WeCom section on")
	return cmd
}

// nearby returns path relative to dir if it lies inside it, so that the two can move together.
func nearby(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
