package config

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestYAMLIsReadAsItWasTypedOrPasted(t *testing.T) {
	type app struct {
		Name  string
		Agent int
	}
	dir := t.TempDir()
	write := func(name, content string) string {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	t.Setenv("AGENT", "7")
	for _, typed := range []string{
		"apps:\n\t- name: hr\n\t\tagent: 7",
		"apps:\n\u00a0\u00a0-\u00a0name:\u00a0hr\n\u3000\u3000agent:\u30007",
		"apps:\n  - name: hr\n\tagent: 7",
		`apps: [{name: hr, agent: "${AGENT}"}]`,
		"apps:\n- agent: '7'\n  name: ${file:" + write("name.txt", "\xff\xfeh\x00r\x00\r\x00\n\x00") + "}",
	} {
		var got struct{ Apps []app }
		if err := Load(write("a.yaml", typed), &got); err != nil || !slices.Equal(got.Apps, []app{{"hr", 7}}) {
			t.Errorf("%q gave %+v, %v", typed, got, err)
		}
	}
}
