package meta

import (
	"strings"
	"testing"
)

func TestFrontMatterOfOtherToolsIsOrdinary(t *testing.T) {
	s, err := FrontMatter("title: Leave\ntags: [hr]\nauthor: {name: A}\ndate: 2024-01-02\nlayout: page\nheader: x\nstate: CA\nversion: 1.10\nprivate: false")
	if err != nil || s.Meta.Title != "Leave" || s.Meta.Version != "1.10" || s.Rule.Readers != nil {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestMatch(t *testing.T) {
	for pattern, want := range map[string]bool{
		"pay": true, "HR/pay/": true, `hr\pay`: true, "./hr/**": true, "*.XLSX": true, "[draft] plan.xlsx": true, "hr/*.xlsx": false, "pa": false,
	} {
		if Match(pattern, "hr/Pay/[draft] plan.xlsx") != want {
			t.Errorf("%q: want %v", pattern, want)
		}
	}
}

// Whatever is typed, a line that states readers never leaves the document open.
func FuzzStatedReadersAreNeverLost(f *testing.F) {
	f.Add("title: a", "tags: [b]")
	f.Add("---", "files: {a: {clearance: secret}}")
	f.Fuzz(func(t *testing.T, before, after string) {
		if strings.ContainsAny(before, "\"'[{") { // these can make the line part of a value
			return
		}
		source := before + "\nreaders: [dept:finance]\n" + after
		if s, err := FrontMatter(source); err == nil && len(s.Rule.Readers) == 0 {
			t.Errorf("front matter %q states no readers", source)
		}
		if s, _, err := AccessFile([]byte(source)); err == nil && len(s.Rule.Readers) == 0 {
			t.Errorf("access file %q states no readers", source)
		}
	})
}
