package people

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"deskmate/knowledge/access"
)

func everyoneIn(f *file) (all []access.Person) {
	v := view{file: f, mirror: &mirror{}}
	for _, id := range v.everyone() {
		all = append(all, v.person(id))
	}
	return all
}

// FuzzFile takes its text first as a whole people file, and then as a leaver's id and name in a sound one.
func FuzzFile(f *testing.F) {
	for _, seed := range [][2]string{
		{"- {id: ann, email: Ann@example.com, accounts: 'slack:U1', departments: a/b, roles: [ops, 'admin:a']}\n- {id: 7, status: left}", "Ann"},
		{"people:\n\t- id: 007\n\t  clearance: 机密\n", "林伟"},
		{"花名册\n工号,姓名,邮箱,一级部门,二级部门,密级,角色,在职状态\n1,林伟,l@example.com,财务部,税务,机密,管理员：财务部,在职\n2,张敏,,,,,,离职\n合计,2\n", ""},
		{"id;slack;status;roles\n1.0;U1;guest;ops\n", "A, B"},
		{"#1001", "Ann"}, {"# 1001", "Ann"}, {"note", "Ann"}, {"total-7", ""}, {"1001", "说明"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		for _, path := range []string{"people.yaml", "people.csv"} {
			checkWhole(t, path, text)
		}
		if !utf8.ValidString(text+" "+name) || strings.ContainsFunc(text+name, unicode.IsControl) {
			return
		}
		var table strings.Builder
		_ = csv.NewWriter(&table).WriteAll([][]string{{"id", "name", "slack", "status"}, {"first", "", "U1", ""}, {text, name, "U2", "left"}, {"last", "", "U3", ""}})
		list, _ := json.Marshal([]map[string]string{{"id": text, "name": name, "accounts": "slack:U2", "status": "left"}})
		for path, content := range map[string]string{"people.csv": "\ufeff" + table.String(), "people.json": string(list)} {
			file := &file{path: path}
			if file.take([]byte(content)) != nil {
				continue
			}
			if e := file.byKey["slack:u2"]; e == nil || e.standing != access.Deactivated {
				t.Errorf("the leaver is lost from %q", content)
			}
		}
	})
}

// checkWhole checks that a file is refused with nothing changed, or else gives distinct people, each found by all their keys.
func checkWhole(t *testing.T, path, content string) {
	f := &file{path: path}
	if f.take([]byte(content)) != nil {
		if f.entries != nil || f.byKey != nil {
			t.Errorf("%s was refused, and yet has entries", path)
		}
		return
	}
	for i, p := range everyoneIn(f) {
		e := f.entries[i]
		if access.Fold(p.ID) == "" || p.ID != e.ID {
			t.Fatalf("%s: %q is the person %q", path, e.ID, p.ID)
		}
		for _, key := range append([]string{p.Email}, p.Accounts...) {
			if key != "" && f.byKey[access.Fold(key)] != e {
				t.Errorf("%s: %q does not find %s", path, key, p.ID)
			}
		}
		if p.Standing != access.Employee && (p.Ops || p.AdminOf != nil || p.Level() > access.Public) {
			t.Errorf("%s: a guest or leaver has rights: %v", path, p)
		}
		for _, department := range p.Departments {
			if slices.ContainsFunc(Lineage(department), func(above string) bool { return access.Fold(above) != "" && !p.Matches("dept:"+above) }) {
				t.Errorf("%s: %v lacks an ancestor of %q", path, p, department)
			}
		}
	}
}

func TestCommentsAndNumberedIDs(t *testing.T) {
	f := &file{path: "people.csv"}
	err := f.take([]byte("id,email,clearance,status\n#1001,,secret,\n# bob,bob@example.com,secret,\ntotal,,,0\n"))
	if all := everyoneIn(f); err != nil || len(all) != 1 || fmt.Sprint(all[0].ID, all[0].Level()) != "#1001secret" {
		t.Errorf("got %v, %v", all, err)
	}
}
