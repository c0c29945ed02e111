package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"deskmate/internal/database/databasetest"
)

// testCluster returns a cluster section for whichever test servers there are.
func testCluster() string {
	section, name := "cluster:\n", databasetest.Name()
	for server, key := range map[string]string{"postgres": "schema", "redis": "prefix", "meilisearch": "index", "weaviate": "index"} {
		if url := os.Getenv("DESKMATE_TEST_" + strings.ToUpper(server)); url != "" {
			section += fmt.Sprintf("  %s: {url: %q, %s: %s}\n", server, url, key, name)
		}
	}
	return section
}

func TestACompanyMovesByBackupAndRestore(t *testing.T) {
	dir := t.TempDir()
	const common = "models: {embedder: {off: true}, reranker: {off: true}}\npeople: {file: people.yaml}\n" +
		"collections: [{name: hr, folder: docs, owner: hr, readers: [everyone]}]\n"
	for name, content := range map[string]string{
		"old.yaml": common + "data: old\n", "new.yaml": common + "data: new\n" + testCluster(), "people.yaml": "- {id: ada, name: Ada}\n",
		"docs/leave.md": "# Annual leave\n\nEmployees get 25 days of annual leave a year.\n",
	} {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	backup := filepath.Join(dir, "company.backup")
	for _, step := range []struct {
		config, stdin string
		args          []string
		code          int
		want          string
	}{
		{"old", "", []string{"backup", backup}, 1, "no catalogue"},
		{"old", "How many days of annual leave do employees get?\n", []string{"chat", "--as", "ada"}, 0, "25 days"},
		{"old", "", []string{"backup", backup}, 0, "Saved"},
		{"old", "", []string{"backup", backup}, 1, "exists already"},
		{"new", "", []string{"restore", backup}, 0, "Restored"},
		{"new", "", []string{"restore", backup}, 1, "in use"},
		{"new", "", []string{"reindex"}, 0, "up to date"},
		{"new", "", []string{"ask", "How many days of annual leave do employees get?"}, 0, "25 days"},
		{"new", "", []string{"erase", "ada"}, 0, "--yes"},
		{"new", "memory\n", []string{"chat", "--as", "ada"}, 0, "Annual leave"},
		{"new", "", []string{"erase", "ada", "--yes"}, 0, "Erased ada"},
		{"new", "memory\n", []string{"chat", "--as", "ada"}, 0, "nothing"},
		{"new", "", []string{"serve", "--role", "cook"}, 2, "ingest, answer, search"},
	} {
		var out bytes.Buffer
		code := run(t.Context(), append(step.args, "--config", filepath.Join(dir, step.config+".yaml")), strings.NewReader(step.stdin), &out, &out)
		if code != step.code || !strings.Contains(out.String(), step.want) {
			t.Fatalf("%v: exit %d, want %d and %q in:\n%s", step.args, code, step.code, step.want, &out)
		}
	}
}
