package access

import "testing"

func TestAudiences(t *testing.T) {
	fay := Person{ID: "fay", Email: "Fay@example.com", Standing: Employee, Departments: []string{"Finance"}, Clearance: Confidential}
	ian := Person{ID: "ian", Standing: Employee, Departments: []string{"it"}}
	open := Rule{Readers: [][]string{{Everyone}}}
	rules := []Rule{
		open.Narrow(Rule{Clearance: Public}), open, open.Narrow(Rule{Readers: [][]string{{"dept:finance", "user:x"}}}),
		open.Narrow(Rule{Clearance: Confidential, Readers: [][]string{{"user:fay@example.com"}}}),
		open.Narrow(Rule{Readers: [][]string{{"dept:finance"}, {"group:board"}}}), Closed().Narrow(open), {},
	}
	for name, c := range map[string]struct {
		audience Audience
		want     string
	}{
		"direct":          {Only(fay), "yyyy..."},
		"both present":    {Audience{People: []Person{fay, ian}}, "yy....."},
		"shared":          {Audience{People: []Person{fay}, Shared: true}, "yy....."},
		"shared, allowed": {Audience{People: []Person{fay}, Shared: true, Allowed: []string{"c"}}, "yyyy..."},
		"a guest present": {Audience{People: []Person{fay, Stranger()}}, "y......"},
		"a ceiling":       {Audience{People: []Person{fay}, Ceiling: Internal}, "yyy...."},
		"out of scope":    {Audience{People: []Person{fay}, Scope: []string{}}, "......."},
		"deactivated":     {Only(Person{ID: "fay", Clearance: Secret}), "......."},
		"nobody":          {Audience{}, "......."},
	} {
		got := ""
		for _, rule := range rules {
			got += map[bool]string{true: "y", false: "."}[c.audience.Reads("c", rule)]
		}
		if got != c.want {
			t.Errorf("%s: reads %s, want %s", name, got, c.want)
		}
	}
}
