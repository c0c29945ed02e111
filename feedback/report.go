package feedback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskmate/internal/messages"
	"deskmate/knowledge"
	"deskmate/knowledge/access"
	"deskmate/knowledge/meta"
)

// Line describes the item for a list.
func (it Item) Line(lang messages.Lang, now time.Time) string {
	notes := []string{lang.Text("feedback.kind." + string(it.Kind))}
	note := func(applies bool, key string, args ...any) {
		if applies {
			notes = append(notes, lang.Text("feedback.note."+key, args...))
		}
	}
	note(it.State != Open, string(it.State))
	note(it.Topic == Urgent, "urgent")
	note(it.Complaints > 0, "complaints", it.Complaints)
	note(it.Refusals > 0, "refusals", it.Refusals)
	note(it.Department != "", "department", it.Department)
	note(it.State == Open && it.Age(now) >= day, "age", int(it.Age(now)/day))
	note(it.Overdue(now), "overdue")
	note(it.State == Open && it.Holder(now) != "", "claimed", it.Holder(now))
	return fmt.Sprintf("#%d %s\n   %s", it.ID, it.Title(), strings.Join(notes, " · "))
}

// Line describes the gap for a list, and returns what that derives from.
func (g Gap) Line(lang messages.Lang) (line string, refs []knowledge.Ref) {
	line = "• " + lang.Text("feedback.note.refusals", g.Refusals)
	if g.Urgent {
		line += " · " + lang.Text("feedback.note.urgent")
	}
	for _, it := range g.Items[:min(len(g.Items), 3)] {
		line, refs = line+fmt.Sprintf("\n   #%d %s", it.ID, it.Title()), append(refs, it.Refs.V...)
	}
	return line, refs
}

// Line gives the period's figures.
func (p Period) Line(lang messages.Lang) string {
	percent := func(share float64, known bool) string {
		if !known {
			return "–"
		}
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	line := lang.Text("feedback.stats.line", p.Answered+p.Refused, percent(p.Coverage()), percent(p.HelpfulRate()), p.Helpful+p.Unhelpful, p.AskedAgain)
	if p.Succeeded+p.Failed > 0 {
		line += lang.Text("feedback.stats.tasks", p.Succeeded, p.Succeeded+p.Failed)
	}
	return line
}

const (
	expiringWithin = 30 * day
	digestLines    = 10
)

// digests writes to each reviewer about the week that ended at until, and to the owner of each document about to expire.
func (l *Loop) digests(ctx context.Context, until time.Time) (notices []Notice, err error) {
	everyone, err := l.options.People.Everyone(ctx)
	last := meta.DayOf(l.options.Now().Add(expiringWithin).In(l.base.Location()))
	expiring, failure := l.base.Documents(ctx, func(d *knowledge.Document) bool {
		return d.State == knowledge.InForce && d.Meta.Expires != "" && d.Meta.Expires <= last
	})
	slices.SortStableFunc(expiring, func(a, b *knowledge.Document) int { return cmp.Compare(a.Meta.Expires, b.Meta.Expires) })
	err = errors.Join(err, failure)
	owners := map[string]bool{}
	for _, d := range expiring {
		owners[access.Fold(d.Meta.Owner)] = d.Meta.Owner != ""
	}
	for _, p := range everyone {
		r := Reviewer{p, l.options.Ceiling}
		owns := slices.ContainsFunc(append([]string{p.ID, p.Email}, p.Accounts...), func(name string) bool { return owners[access.Fold(name)] })
		if p.Standing != access.Employee || !owns && !r.reviews() {
			continue
		}
		theirs := slices.DeleteFunc(slices.Clone(expiring), func(d *knowledge.Document) bool {
			return !r.AnswersFor(d.Department, d.Meta.Owner) && (!owns || !p.Matches("user:"+d.Meta.Owner)) || !d.ReadBy(r.audience())
		})
		n, failure := l.digest(ctx, r, until, theirs)
		if err = errors.Join(err, failure); failure == nil && n.Text != "" {
			notices = append(notices, n)
		}
	}
	return notices, err
}

// digest has no text if there is nothing to tell.
func (l *Loop) digest(ctx context.Context, r Reviewer, until time.Time, expiring []*knowledge.Document) (Notice, error) {
	n := Notice{ID: fmt.Sprint("digest ", until.Unix()), To: r.ID, Lang: l.language(ctx, r.ID)}
	var figures, unanswered, waiting, ending []string
	if r.reviews() {
		periods, err := l.Stats(ctx, r, until, week, 1)
		gaps, gapsErr := l.Gaps(ctx, r, until.Add(-week))
		queue, queueErr := l.Queue(ctx, r, "", digestLines/2)
		if err := errors.Join(err, gapsErr, queueErr); err != nil {
			return n, err
		}
		if p := periods[0]; p.Answered+p.Refused > 0 {
			figures = []string{p.Line(n.Lang)}
			for _, g := range gaps[:min(len(gaps), digestLines)] {
				line, refs := g.Line(n.Lang)
				unanswered, n.Refs = append(unanswered, line), append(n.Refs, refs...)
			}
		}
		for _, it := range queue {
			if it.OpenedAt <= until.UnixMilli() || it.Kind == SpotCheck {
				waiting, n.Refs = append(waiting, it.Line(n.Lang, l.options.Now())), append(n.Refs, it.Refs.V...)
			}
		}
	}
	for _, d := range expiring[:min(len(expiring), 3*digestLines)] {
		ending, n.Refs = append(ending, fmt.Sprintf("• %s %s · %s", d.Meta.Expires, d.Title, d.Path)), append(n.Refs, d.Ref())
	}
	for i, lines := range [][]string{figures, unanswered, waiting, ending} {
		if lines != nil {
			heading := n.Lang.Text("feedback.digest." + []string{"week", "gaps", "queue", "expiring"}[i])
			n.Text = strings.TrimSpace(n.Text + "\n\n" + heading + "\n" + strings.Join(lines, "\n"))
		}
	}
	return n, nil
}
