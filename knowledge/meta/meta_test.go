package meta

import (
	"strings"
	"testing"
	"unicode/utf8"

	"deskmate/knowledge/access"
)

func TestFrontMatterOfOtherToolsIsOrdinary(t *testing.T) {
	s, err := FrontMatter("title: Leave\ntags: [hr]\nauthor: {name: A}\ndate: 2024-01-02\nlayout: page\nheader: x\nstate: CA\nversion: 1.10\nprivate: false")
	if err != nil || s.Meta.Title != "Leave" || s.Meta.Version != "1.10" || s.Rule.Readers != nil {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestADateIsReadOnlyIfItHasOneMeaning(t *testing.T) {
	for typed, want := range map[string]Day{"31/12/2025": "2025-12-31", "12/31/2025": "2025-12-31", "1.1.2025": "2025-01-01", "01/07/2025": "", "1.7.2025": ""} {
		if s, err := FrontMatter("expires: " + typed); s.Meta.Expires != want || (err != nil) != (want == "") {
			t.Errorf("%s gave %q, %v", typed, s.Meta.Expires, err)
		}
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

func TestSlipsCloseTheDocument(t *testing.T) {
	for _, source := range []string{"title: Pay\n\u3000readers：dept:finance", "title: Pay\n  clearance:secret", "tags:\n  - pay\n  - readers: dept:finance"} {
		if s, err := FrontMatter(source); err == nil {
			t.Errorf("front matter %q gave %+v", source, s)
		}
	}
	for _, source := range []string{"files: {}", "files:\n  pay.xlsx:", "owner: hr\n<<: [{reader: dept:finance}]", "files: {a: &a {<<: *a}}",
		"files:\n  \xd4\xa4\xcb\xe3.xlsx: {readers: [dept:hr]}", // 预算 in GBK
	} {
		if s, _, err := AccessFile([]byte(source)); err == nil {
			t.Errorf("access file %q gave %+v", source, s)
		}
	}
}

// Whatever is typed around them, stated readers hold and a stated clearance is not lowered.
func FuzzAccessNeverWidens(f *testing.F) {
	f.Add("title: a", "tags: [b]")
	f.Add("---", "files: {a: {clearance: public, readers: everyone}, '**': {readers: [user:ian]}}")
	f.Add("owner: &a hr", "<<: {readers: everyone, clearance: public, title: *a}")
	f.Add("expires: 2025年7月1日", "files:\n\t*.md:\n\t\treaders：everyone")
	f.Fuzz(func(t *testing.T, before, after string) {
		source := before + "\nreaders: [dept:finance]\nclearance: confidential\nstatus: published\n" + after
		if strings.ContainsAny(before, "\"'[{") || !utf8.ValidString(source) { // these can make the lines part of a value
			return
		}
		outsider := access.Person{ID: "ian", Standing: access.Employee, Clearance: access.Secret}
		junior := access.Person{Standing: access.Employee, Departments: []string{"finance"}}
		check := func(s Statement, err error) {
			rule := access.Rule{Readers: [][]string{{access.Everyone}}}.Narrow(s.Rule)
			if err == nil && (outsider.Reads(rule) || junior.Reads(rule)) {
				t.Errorf("%q is for %s", source, rule)
			}
		}
		check(FrontMatter(source))
		s, files, err := AccessFile([]byte(source))
		check(Apply(files, "hr/a", s), err)
	})
}
