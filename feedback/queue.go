package feedback

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"deskmate/internal/database"
	"deskmate/knowledge"
	"deskmate/knowledge/people"
)

// After overdueAfter an item is overdue, and a claim on it lapses.
const overdueAfter = week

// A sight says what one reviewer may see, and remembers. After an error it shows nothing.
type sight struct {
	Reviewer
	base     *knowledge.Base
	verdicts map[knowledge.Ref]bool
	err      error
}

func (l *Loop) sight(r Reviewer) *sight {
	return &sight{Reviewer: r, base: l.base, verdicts: map[knowledge.Ref]bool{}}
}

func (s *sight) reads(ctx context.Context, refs ...knowledge.Ref) bool {
	return !slices.ContainsFunc(refs, func(ref knowledge.Ref) bool {
		if _, known := s.verdicts[ref]; !known && s.err == nil {
			s.verdicts[ref], s.err = s.base.Readable(ctx, s.audience(), []knowledge.Ref{ref})
		}
		return !s.verdicts[ref]
	})
}

func (s *sight) sees(ctx context.Context, it Item) bool {
	return s.answersFor(it.Department, it.Other) && s.reads(ctx, it.Refs.V...)
}

// Age is how long the item has waited.
func (it Item) Age(now time.Time) time.Duration { return now.Sub(time.UnixMilli(it.OpenedAt)) }

// Overdue reports whether it has waited too long.
func (it Item) Overdue(now time.Time) bool { return it.State == Open && it.Age(now) > overdueAfter }

// Holder returns who has claimed it, unless that has lapsed.
func (it Item) Holder(now time.Time) string {
	if now.Sub(time.UnixMilli(it.ClaimedAt)) > overdueAfter {
		return ""
	}
	return it.Claimant
}

// Impact orders the queue: the people that an item has let down, more on a sensitive
// topic or where a wrong figure may be going out, and more for each week that it waits.
func (it Item) Impact(now time.Time) float64 {
	impact := float64(2*it.Complaints+it.Refusals) + map[Kind]float64{Stale: 4, Conflict: 4, Retire: 2, SpotCheck: 0.5, Question: 0.5}[it.Kind]
	if it.Topic == Urgent {
		impact *= 2
	}
	return impact * (1 + min(4, it.Age(now).Hours()/week.Hours())/2)
}

// Queue returns up to limit open items that the reviewer may see, by impact: all, or one department's.
func (l *Loop) Queue(ctx context.Context, r Reviewer, department string, limit int) ([]Item, error) {
	return l.list(ctx, r, department, limit, `state = 'open' AND (kind <> 'question' OR complaints > 0)`)
}

// ranked is the most items that are put in order.
const ranked = "5000"

func (l *Loop) list(ctx context.Context, r Reviewer, department string, limit int, where string, args ...any) (seen []Item, err error) {
	var departments []string
	if err := l.db.Select(ctx, &departments, `SELECT department FROM items WHERE state = 'open' UNION SELECT other FROM items WHERE kind = 'conflict' AND state = 'open'`); err != nil {
		return nil, err
	}
	only := Reviewer{}
	only.Standing, only.Ops, only.AdminOf = r.Standing, department == "", []string{department}
	in, args := database.In(args, slices.DeleteFunc(departments, func(d string) bool { return !r.answersFor(d) || !only.answersFor(d) }))
	var items []Item
	if err := l.db.Select(ctx, &items, `SELECT * FROM items WHERE `+where+` AND (department IN `+in+` OR other <> '' AND other IN `+in+`)
		ORDER BY 2 * complaints + refusals DESC, id DESC LIMIT `+ranked, args...); err != nil {
		return nil, err
	}
	now, s := l.options.Now(), l.sight(r)
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(b.Impact(now), a.Impact(now)) })
	for _, it := range items {
		if len(seen) < limit && s.sees(ctx, it) {
			seen = append(seen, it)
		}
	}
	return seen, s.err
}

// Item returns one item, or ErrNoItem.
func (l *Loop) Item(ctx context.Context, r Reviewer, id int) (Item, error) {
	var it Item
	err, s := l.db.Get(ctx, &it, `SELECT * FROM items WHERE id = $1`, id), l.sight(r)
	if database.Missing(err) || err == nil && !s.sees(ctx, it) {
		return Item{}, cmp.Or(s.err, error(ErrNoItem))
	}
	return it, err
}

// change runs work on an item that the reviewer sees. Only ops may overrule another's claim.
func (l *Loop) change(ctx context.Context, r Reviewer, id int, work func(Item) error) error {
	return l.locked(ctx, func() error {
		it, err := l.Item(ctx, r, id)
		if holder := it.Holder(l.options.Now()); err == nil && it.State == Open && holder != "" && holder != r.ID && !r.Ops {
			err = ErrClaimed
		}
		if err != nil {
			return err
		}
		return work(it)
	})
}

// Claim tells other reviewers that r is working on an item.
func (l *Loop) Claim(ctx context.Context, r Reviewer, id int) error {
	return l.change(ctx, r, id, func(Item) error {
		_, err := l.db.Exec(ctx, `UPDATE items SET claimant = $2, claimed_at = $3 WHERE id = $1`, id, r.ID, l.now())
		return err
	})
}

// Assign hands an item to a reviewer who may see it, or to a department that has an admin who may.
func (l *Loop) Assign(ctx context.Context, r Reviewer, id int, to string) (notices []Notice, err error) {
	err = l.change(ctx, r, id, func(it Item) error {
		it.Claimant, it.ClaimedAt = "", l.now()
		person, err := l.options.People.Lookup(ctx, to)
		takers := []Reviewer{{Person: person}}
		if errors.Is(err, people.ErrUnknown) {
			it.Department = to
			takers, err = l.admins(ctx, to)
		} else if it.Claimant = person.ID; !takers[0].answersFor(it.Department, it.Other) && len(person.AdminOf) > 0 {
			it.Department = person.AdminOf[0]
		}
		if err != nil {
			return err
		}
		if notices, err = l.tell(ctx, takers, it, "feedback.alert.assigned"); err != nil || len(notices) == 0 {
			return cmp.Or(err, error(ErrNoDepartment))
		}
		_, err = l.db.Exec(ctx, `UPDATE items SET department = $2, claimant = $3, claimed_at = $4 WHERE id = $1`, id, it.Department, it.Claimant, it.ClaimedAt)
		return err
	})
	return notices, err
}

// Dismiss closes an item with no fix. A gap stays muted until someone votes on it; a demotion
// is lifted, and what was said until now counts no more; a stale approved answer is withdrawn.
func (l *Loop) Dismiss(ctx context.Context, r Reviewer, id int) error {
	return l.change(ctx, r, id, func(it Item) (err error) {
		if it.State != Open {
			return nil
		}
		if it.Kind == Stale {
			err = l.withdraw(ctx, id)
		}
		if err := cmp.Or(err, l.close(ctx, id, Dismissed)); err != nil || it.Kind != Demoted && it.Kind != Retire {
			return err
		}
		if _, err := l.db.Exec(ctx, `UPDATE quality SET cleared_at = $2 WHERE key = $1`, it.Subject, l.now()); err != nil {
			return err
		}
		return l.rescore(ctx, it.Subject)
	})
}
