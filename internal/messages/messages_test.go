package messages

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var verb = regexp.MustCompile(`%(?:\[\d\])?[.\d]*[a-z]`)

func TestEveryMessageIsInBothLanguages(t *testing.T) {
	for key, texts := range catalog() {
		en, zh := texts[English], texts[Chinese]
		if en == "" || zh == "" || len(texts) != 2 || len(verb.FindAllString(en, -1)) != len(verb.FindAllString(zh, -1)) {
			t.Errorf("%s: %q", key, texts)
		}
	}
}

func TestEveryKeyInTheCodeExists(t *testing.T) {
	used := regexp.MustCompile(`\.(?:Text\(|end\(\w+, )"([a-z_]+(?:\.[a-z_]+)+)"[,)]`)
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		code, err := os.ReadFile(path)
		for _, m := range used.FindAllSubmatch(code, -1) {
			if catalog()[string(m[1])] == nil {
				t.Errorf("%s: no message %s", path, m[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestDetect(t *testing.T) {
	for s, want := range map[string]Lang{
		"VPN怎么连": Chinese, "How do I apply for 年假?": English, "Amazon RDS 的 quota 是多少": Chinese, "123 🙂": "", "Who is 张敏?": English,
	} {
		if got := Detect(s); got != want {
			t.Errorf("Detect(%q) = %q", s, got)
		}
	}
}
