package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestInspectCutsByTheStatedKind(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.md")
	writeFile(t, file, "---\nkind: manual\n---\n# R&D\n\n1.1 Fly.\n\n1.2 Stay.")
	for flags, want := range map[string]string{
		"--json":        `{"text":"1.1 Fly.\n1.2 Stay.","section":["R&D"],"page":0}` + "\n",
		"--kind policy": "[1] R&D\n1.1 Fly.\n\n[2] R&D\n1.2 Stay.\n\n",
	} {
		var out strings.Builder
		cmd := inspectCommand()
		cmd.SetOut(&out)
		cmd.SetArgs(append(strings.Fields(flags), file))
		if err := cmd.ExecuteContext(t.Context()); err != nil || out.String() != want {
			t.Errorf("%s: printed %q, %v; want %q", flags, out.String(), err, want)
		}
	}
}
