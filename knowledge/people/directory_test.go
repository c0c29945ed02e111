package people_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"deskmate/internal/database"
	"deskmate/internal/database/databasetest"
	"deskmate/knowledge/access"
	"deskmate/knowledge/people"
)

// platform is a directory that a test can change or take down.
type platform struct {
	accounts []people.Account
	down     bool
	listing  func() // runs after the list is taken and before it is returned
}

func (p *platform) Account(_ context.Context, id string) (people.Account, error) {
	if p.down {
		return people.Account{}, errors.New("down")
	}
	for _, a := range p.accounts {
		if a.ID == id {
			return a, nil
		}
	}
	return people.Account{}, people.ErrNoAccount
}

func (p *platform) Accounts(context.Context) ([]people.Account, error) {
	if p.down {
		return nil, errors.New("down")
	}
	list := slices.Clone(p.accounts)
	if p.listing != nil {
		p.listing()
	}
	return list, nil
}

type company struct {
	*people.Directory
	t             testing.TB
	db            *database.DB
	path          string
	now           time.Time
	slack, feishu platform
}

func open(t testing.TB, file string) *company {
	c := &company{t: t, db: databasetest.Open(t), path: filepath.Join(t.TempDir(), "people.yaml"), now: time.Unix(1e9, 0)}
	c.write(file)
	var err error
	c.Directory, err = people.Open(t.Context(), c.db, people.Options{File: c.path, Now: func() time.Time { return c.now }})
	c.must(err)
	c.Connect("slack", &c.slack)
	c.Connect("feishu", &c.feishu)
	return c
}

func (c *company) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *company) write(file string) { c.must(os.WriteFile(c.path, []byte(file), 0o600)) }

func (c *company) via(account string) people.Presence {
	c.t.Helper()
	platform, id, _ := strings.Cut(account, ":")
	found, err := c.Identify(c.t.Context(), platform, id)
	c.must(err)
	return found[0]
}

const staff = `
- {id: mei, name: Mei Lin, email: Mei@example.com, departments: finance/payroll, clearance: confidential, roles: ["admin:finance", ops]}
- {id: tom, name: Tom Reed, accounts: ["feishu:tom.reed"], clearance: secret}
- {id: gone, email: gone@example.com, status: deactivated}
`

func member(id, email string, departments ...people.Unit) people.Account {
	return people.Account{ID: id, Email: email, Status: people.Member, Departments: departments}
}

func TestAccountsLinkByIDOrEmailNeverByName(t *testing.T) {
	c := open(t, staff)
	c.slack.accounts = []people.Account{
		member("U1", "mei@EXAMPLE.com"),
		{ID: "U2", Name: "Mei Lin", Status: people.Member},
		{ID: "U3", Email: "mei@example.com", Status: people.Guest},
		member("U4", "gone@example.com"),
		{ID: "U5", Email: "mei@example.com"},
	}
	c.feishu.accounts = []people.Account{{ID: "ou_t", Aliases: []string{"tom.reed"}, Status: people.Member}}
	for account, want := range map[string]struct {
		id    string
		level access.Clearance
	}{
		"slack:U1": {"mei", access.Confidential}, "slack:U2": {"slack:U2", access.Internal}, "slack:U3": {"slack:U3", access.Public},
		"slack:U4": {"gone", 0}, "slack:U5": {"slack:U5", access.Public}, "slack:U9": {"slack:U9", access.Public},
		"feishu:ou_t": {"tom", access.Secret}, "wecom:nobody": {"wecom:nobody", access.Public},
	} {
		if p := c.via(account); p.ID != want.id || p.Level() != want.level || p.Lapsed {
			t.Errorf("%s is %+v, want %v", account, p, want)
		}
	}
	if p := c.via("slack:U1"); !p.Matches("dept:finance") || p.Matches("dept:payroll") || !people.Governs(p.Person, "Finance/Tax") {
		t.Errorf("mei is %+v", p)
	}
	if _, err := c.Lookup(t.Context(), "Mei Lin"); !errors.Is(err, people.ErrUnknown) {
		t.Errorf("a name found someone: %v", err)
	}
	if got, _ := c.Addresses(t.Context(), "tom"); !slices.Equal(got, []string{"feishu:ou_t"}) {
		t.Errorf("tom's addresses are %v", got)
	}
	if got, _ := c.Unmatched(t.Context()); len(got.Accounts) != 0 {
		t.Errorf("unmatched before any listing: %v", got)
	}
	c.must(c.Refresh(t.Context()))
	if got, _ := c.Unmatched(t.Context()); !slices.Equal(got.Accounts, []string{"slack:U2 Mei Lin"}) || len(got.Entries) != 0 {
		t.Errorf("unmatched: %v", got)
	}
}

func TestPlatformDepartments(t *testing.T) {
	finance, sales := people.Unit{ID: "od-1", Name: "Finance"}, people.Unit{ID: "od-2", Name: "Sales"}
	c := open(t, staff)
	c.feishu.accounts = []people.Account{
		member("a", "", people.Unit{ID: "od-4", Name: "Tax", Parent: "od-1"}, finance),
		member("b", "", people.Unit{ID: "od-3", Name: "Finance", Parent: "od-2"}, sales),
		member("m", "mei@example.com", sales),
	}
	c.must(c.Refresh(t.Context()))
	for account, want := range map[string]string{
		"feishu:a": "finance tax finance/tax feishu:od-1", "feishu:b": "sales sales/finance feishu:od-2", "feishu:m": "finance feishu:od-2",
	} {
		for _, name := range strings.Fields("finance tax finance/tax sales sales/finance feishu:od-1 feishu:od-2") {
			if got := c.via(account).Matches("dept:" + name); got != slices.Contains(strings.Fields(want), name) {
				t.Errorf("%s in %s: %v", account, name, got)
			}
		}
	}
	c.feishu.accounts[0].Departments = []people.Unit{sales}
	c.now = c.now.Add(5*time.Minute + time.Second)
	if p := c.via("feishu:a"); p.Matches("dept:finance") || !p.Matches("dept:sales") {
		t.Errorf("five minutes after a move: %v", p.Departments)
	}
}

func TestDeactivationAnywhereWinsInEveryProcess(t *testing.T) {
	for name, leave := range map[string]func(*company){
		"closed": func(c *company) {
			c.feishu.accounts[0].Status = people.Deactivated
			c.must(c.Fetch(c.t.Context(), "feishu", "m"))
		},
		"deleted": func(c *company) {
			c.feishu.accounts = nil
			c.must(c.List(c.t.Context(), "feishu"))
		},
		"during a slow listing": func(c *company) {
			c.feishu.listing = func() {
				c.now = c.now.Add(time.Second)
				c.feishu.accounts[0].Status = people.Deactivated
				c.must(c.Fetch(c.t.Context(), "feishu", "m"))
			}
			c.must(c.List(c.t.Context(), "feishu"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t, staff)
			c.slack.accounts, c.feishu.accounts = []people.Account{member("U1", "mei@example.com")}, []people.Account{member("m", "mei@example.com")}
			c.must(c.Refresh(t.Context()))
			other, err := people.Open(t.Context(), c.db, people.Options{File: c.path, Now: func() time.Time { return c.now }})
			c.must(err)
			if p, _ := other.Lookup(t.Context(), "slack:U1"); !p.Ops {
				t.Fatalf("before leaving: %+v", p)
			}
			leave(c)
			if p, _ := other.Lookup(t.Context(), "slack:U1"); p.Level() != 0 || p.Ops {
				t.Errorf("after leaving: %+v", p)
			}
			c.feishu.accounts, c.feishu.listing = append(c.feishu.accounts, member("m2", "mei@example.com")), nil
			if p := c.via("feishu:m2"); p.Level() != access.Confidential {
				t.Errorf("hired again: %+v", p)
			}
		})
	}
}

func TestRightsLapseWhileTheDirectoryIsDown(t *testing.T) {
	c := open(t, staff)
	c.slack.accounts = []people.Account{member("U1", "mei@example.com"), member("U2", "")}
	c.via("slack:U1")
	c.slack.down = true
	c.now = c.now.Add(time.Hour - time.Second)
	if p := c.via("slack:U1"); p.Level() != access.Confidential || p.Lapsed {
		t.Errorf("within the hour: %+v", p)
	}
	c.now = c.now.Add(2 * time.Second)
	for _, account := range []string{"slack:U1", "slack:U2"} {
		if p := c.via(account); p.Level() != access.Public || !p.Lapsed || p.Ops {
			t.Errorf("%s after the hour: %+v", account, p)
		}
	}
	c.slack.down = false
	if p := c.via("slack:U1"); p.Level() != access.Confidential || p.Lapsed {
		t.Errorf("once it is back: %+v", p)
	}
}

func TestABrokenFileNeverWidensRights(t *testing.T) {
	for name, spoil := range map[string]func(*company){
		"mistyped": func(c *company) { c.write("- {id: mei, clearence: secret}") },
		"emptied":  func(c *company) { c.write("") },
		"removed":  func(c *company) { c.must(os.Remove(c.path)) },
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t, staff)
			c.slack.accounts = []people.Account{member("U1", "mei@example.com", people.Unit{ID: "1", Name: "Legal"}), member("U4", "gone@example.com")}
			spoil(c)
			if c.FileError(t.Context()) == nil || c.via("slack:U1").Level() != access.Confidential {
				t.Error("the fault is not reported, or the last version is not in force")
			}
			c.now = c.now.Add(2 * time.Hour)
			if p := c.via("slack:U1"); p.Level() != access.Internal || !p.Lapsed || p.Ops || p.Matches("dept:finance") || p.Matches("dept:legal") {
				t.Errorf("once lapsed: %+v", p)
			}
			if p := c.via("slack:U4"); p.Level() != 0 {
				t.Errorf("a leaver came back: %+v", p)
			}
			c.write(strings.Replace(staff, "confidential", "secret", 1))
			if p := c.via("slack:U1"); p.Level() != access.Secret || c.FileError(t.Context()) != nil {
				t.Errorf("once mended: %+v", p)
			}
		})
	}
}

func TestFind(t *testing.T) {
	c := open(t, staff+"- {id: lei, name: 李雷, departments: 市场部, title: 经理}\n- {id: x, name: Mei Ling, status: left}")
	for words, want := range map[string]string{
		"Who is Mei Lin?": "Mei Lin", "reed": "Tom Reed", "李雷是哪个部门的": "李雷", "tomorrow": "", "Mei Ling": "",
		"who runs payroll": "finance/payroll 1 Mei Lin", "市场部有几个人": "市场部 1",
	} {
		found, err := c.Find(t.Context(), words)
		c.must(err)
		var got []string
		for _, p := range found.People {
			got = append(got, p.Name)
		}
		for _, d := range found.Departments {
			got = append(got, d.Name, fmt.Sprint(d.Members))
			for _, admin := range d.Admins {
				got = append(got, admin.Name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q found %q, want %q", words, got, want)
		}
	}
}

func BenchmarkTenThousandPeople(b *testing.B) {
	var file strings.Builder
	var accounts []people.Account
	var ids []string
	for i := range 10000 {
		fmt.Fprintf(&file, "- {id: p%d, name: Person N%d, email: p%d@example.com, departments: d%d/t%d}\n", i, i, i, i%20, i%200)
		ids = append(ids, fmt.Sprint("U", i))
		accounts = append(accounts, member(ids[i], fmt.Sprintf("p%d@example.com", i)))
	}
	c := open(b, file.String())
	c.slack.accounts = accounts
	c.must(c.List(b.Context(), "slack"))
	for name, run := range map[string]func() error{
		"open":     func() error { _, err := people.Open(b.Context(), c.db, people.Options{File: c.path}); return err },
		"list":     func() error { return c.List(b.Context(), "slack") },
		"lookup":   func() error { _, err := c.Lookup(b.Context(), "slack:U77"); return err },
		"identify": func() error { _, err := c.Identify(b.Context(), "slack", ids...); return err },
		"find":     func() error { _, err := c.Find(b.Context(), "who is Person N77"); return err },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c.must(run())
			}
		})
	}
}
