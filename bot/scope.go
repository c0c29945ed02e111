package bot

import (
	"context"
	"slices"

	"deskmate/internal/database"
	"deskmate/knowledge"
)

// A Scope is how admins have set one channel up. The zero Scope draws on every
// collection. Nothing in it lets anyone see a document that they may not read.
type Scope struct {
	// Except lists the collections not drawn on; or if Only, the ones that are.
	Except []string `json:"except,omitempty"`
	Only   bool     `json:"only,omitempty"`
	// Allowed lists the collections whose restricted documents may appear in a
	// private group, where every member may read them.
	Allowed []string `json:"allowed,omitempty"`
	// EmployeesOnly vouches for a group whose members its platform cannot list.
	EmployeesOnly bool    `json:"employees_only,omitempty"`
	Off           bool    `json:"off,omitempty"`
	Private       Privacy `json:"private,omitempty"`
}

// Privacy says when a question asked in a group is answered by direct message.
type Privacy string

// The kinds of privacy. Personal data goes by direct message under all three.
const (
	WhenBetter Privacy = "" // as well, when the asker may read a better answer
	Always     Privacy = "always"
	Never      Privacy = "never"
)

// Draws reports whether the channel draws on a collection.
func (s Scope) Draws(collection string) bool { return slices.Contains(s.Except, collection) == s.Only }

func (s *Scope) draw(collection string, on bool) {
	s.Except = toggled(s.Except, collection, on == s.Only)
}

func toggled(names []string, name string, in bool) []string {
	names = slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
	if in {
		names = append(names, name)
	}
	return names
}

// narrow returns the scope as an access.Audience takes it.
func (s Scope) narrow(collections []knowledge.Collection) []string {
	if !s.Only && len(s.Except) == 0 {
		return nil
	}
	names := []string{}
	for _, c := range collections {
		if s.Draws(c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

// Scope returns the scope of a channel, such as "slack:C123".
func (b *Bot) Scope(ctx context.Context, place string) (Scope, error) {
	return readScope(ctx, b.db.Querier, place)
}

func readScope(ctx context.Context, q database.Querier, place string) (Scope, error) {
	var scope database.JSON[Scope]
	if err := q.Get(ctx, &scope, `SELECT settings FROM scopes WHERE place = $1`, place); !database.Missing(err) {
		return scope.V, err
	}
	return Scope{}, nil
}

// changeScope applies change to a channel's scope, in one transaction with whatever else it writes.
func (b *Bot) changeScope(ctx context.Context, place string, change func(database.Querier, *Scope) error) error {
	return b.db.Tx(ctx, func(tx database.Querier) error {
		// Writing first locks the row, so that two admins' changes both last.
		if _, err := tx.Exec(ctx, `INSERT INTO scopes (place, settings) VALUES ($1, '{}') ON CONFLICT (place) DO UPDATE SET settings = scopes.settings`, place); err != nil {
			return err
		}
		scope, err := readScope(ctx, tx, place)
		if err == nil {
			err = change(tx, &scope)
		}
		if err == nil {
			_, err = tx.Exec(ctx, `UPDATE scopes SET settings = $2 WHERE place = $1`, place, database.AsJSON(scope))
		}
		return err
	})
}
