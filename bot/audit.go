package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"time"

	"deskmate/internal/database"
	"deskmate/knowledge/people"
)

// An Act is one entry of the audit log. It names documents by id, since not all its readers may read them.
type Act struct {
	At           time.Time
	Actor, Place string
	What         string
	Departments  []string
}

// Audit records what a call did with an admin's or ops' rights, and which departments' documents that concerns.
func (b *Bot) Audit(ctx context.Context, c Call, what string, departments ...string) error {
	return audit(ctx, b.db.Querier, c, what, departments...)
}

func audit(ctx context.Context, q database.Querier, c Call, what string, departments ...string) error {
	_, err := q.Exec(ctx, `INSERT INTO audit (id, done_at, actor, place, act, departments) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO NOTHING`,
		digest(cmp.Or(c.ID, rand.Text()), what), c.At.UnixMilli(), c.Person.ID, cmp.Or(c.Place, c.Platform), what, database.AsJSON(departments))
	return err
}

// Acts returns the audit log, newest first, as far as keep holds and up to limit entries.
func (b *Bot) Acts(ctx context.Context, limit int, keep func(Act) bool) (acts []Act, err error) {
	const page = 1000
	for offset := 0; ; offset += page {
		var rows []struct {
			At                int64
			Actor, Place, Act string
			Departments       database.JSON[[]string]
		}
		err := b.db.Select(ctx, &rows, `SELECT done_at AS at, actor, place, act, departments FROM audit ORDER BY done_at DESC, id LIMIT $1 OFFSET $2`, page, offset)
		for _, row := range rows {
			if act := (Act{time.UnixMilli(row.At), row.Actor, row.Place, row.Act, row.Departments.V}); len(acts) < limit && keep(act) {
				acts = append(acts, act)
			}
		}
		if len(rows) < page || len(acts) == limit {
			return acts, err
		}
	}
}

func (b *Bot) auditCommand(ctx context.Context, c Call) (Result, error) {
	limit, err := strconv.Atoi(cmp.Or(c.Args, "20"))
	if err != nil || limit < 1 || limit > 200 {
		return Result{}, ErrNotCommand
	}
	acts, err := b.Acts(ctx, limit, func(act Act) bool {
		return c.Person.Ops || act.Actor == c.Person.ID || slices.ContainsFunc(act.Departments, func(d string) bool { return people.Governs(c.Person, d) })
	})
	if len(acts) == 0 {
		return c.Say("command.audit.none"), err
	}
	var result Result
	for _, act := range acts {
		result.Text = join("\n", result.Text, join(" · ", act.At.UTC().Format("2006-01-02 15:04 MST"), act.Actor, act.Place, act.What))
	}
	return result, err
}
