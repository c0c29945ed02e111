package feedback

import (
	"context"
	"errors"
	"slices"
	"time"

	"deskmate/internal/database"
)

// A Period counts the answers shown in some span of time, and what came of them.
type Period struct {
	From time.Time
	// Refused leaves out outages, and what was then answered privately.
	Answered, Refused  int
	Helpful, Unhelpful int // votes
	Succeeded, Failed  int // tasks
	AskedAgain         int // or for a human
}

func share(part, rest int) (float64, bool) {
	return float64(part) / float64(max(1, part+rest)), part+rest > 0
}

// Coverage returns the share of questions that were answered, if any were asked.
func (p Period) Coverage() (float64, bool) { return share(p.Answered, p.Refused) }

// HelpfulRate returns the share of votes that said "helpful", if there were any.
func (p Period) HelpfulRate() (float64, bool) { return share(p.Helpful, p.Unhelpful) }

// theirs returns the condition that a table's row is of one of the reviewer's departments, and its arguments after $1 and $2.
func (l *Loop) theirs(ctx context.Context, r Reviewer, table string) (condition string, args []any, err error) {
	departments, err := l.distinct(ctx, table, "department", "TRUE")
	in, args := database.In(make([]any, 2), slices.DeleteFunc(departments, func(d string) bool { return !r.AnswersFor(d) }))
	return "department IN " + in, args, err
}

// Stats returns count periods of equal length, the last of which ends at until. They
// cover the reviewer's departments, and hold numbers only.
func (l *Loop) Stats(ctx context.Context, r Reviewer, until time.Time, length time.Duration, count int) ([]Period, error) {
	theirs, args, err := l.theirs(ctx, r, "showings")
	if err != nil {
		return nil, err
	}
	from, periods := until.Add(-length*time.Duration(count)), make([]Period, count)
	for i := range periods {
		p := &periods[i]
		p.From = from.Add(length * time.Duration(i))
		args[0], args[1] = p.From.UnixMilli(), p.From.Add(length).UnixMilli()
		if err := l.db.Get(ctx, p, `SELECT COUNT(*) FILTER (WHERE outcome = 'answered') AS answered, COUNT(*) FILTER (WHERE outcome = 'refused') AS refused
			FROM showings WHERE shown_at > $1 AND shown_at <= $2 AND `+theirs, args...); err != nil {
			return nil, err
		}
	}
	var rows []struct {
		Period, N        int
		Department, What string
	}
	// A vote comes after its answer, but is timed by its platform's clock, so a day is allowed for.
	err = l.db.Select(ctx, &rows, `
		SELECT (s.shown_at - $1 - 1) / $3 AS period, s.department, CASE WHEN v.rating > 0 THEN 'up' ELSE 'down' END AS what, COUNT(*) AS n
			FROM votes v CROSS JOIN showings s WHERE s.answer = v.answer AND v.cast_at > $4 AND v.rating <> 0 AND s.shown_at > $1 AND s.shown_at <= $2 GROUP BY 1, 2, 3
		UNION ALL SELECT (g.at - $1 - 1) / $3, COALESCE(s.department, ''), g.kind || CASE WHEN g.value > 0 THEN '+' ELSE '-' END, COUNT(*)
			FROM signals g LEFT JOIN showings s ON s.answer = g.answer WHERE g.at > $1 AND g.at <= $2 GROUP BY 1, 2, 3`,
		from.UnixMilli(), until.UnixMilli(), length.Milliseconds(), from.Add(-day).UnixMilli())
	for _, row := range rows {
		p := &periods[min(row.Period, count-1)]
		counter := map[string]*int{"up": &p.Helpful, "down": &p.Unhelpful, outcome + "+": &p.Succeeded, outcome + "-": &p.Failed, implicit + "-": &p.AskedAgain}[row.What]
		if counter != nil && r.AnswersFor(row.Department) {
			*counter += row.N
		}
	}
	return periods, err
}

// A Trend is a period's figures, with the milliseconds within which half, and 95%, of its replies came.
type Trend struct {
	Period
	Timed    int // replies
	P50, P95 int
}

// Trends is Stats with the times of the replies.
func (l *Loop) Trends(ctx context.Context, r Reviewer, until time.Time, length time.Duration, count int) ([]Trend, error) {
	periods, err := l.Stats(ctx, r, until, length, count)
	theirs, args, failure := l.theirs(ctx, r, "traces")
	if err := errors.Join(err, failure); err != nil {
		return nil, err
	}
	trends := make([]Trend, count)
	for i, p := range periods {
		var times database.JSON[[]int] // one value is read far faster than many rows
		args[0], args[1] = p.From.UnixMilli(), p.From.Add(length).UnixMilli()
		if err := l.db.Get(ctx, &times, `SELECT '[' || STRING_AGG(CAST(ms AS TEXT), ',') || ']' FROM traces WHERE asked > $1 AND asked <= $2 AND `+theirs, args...); err != nil {
			return nil, err
		}
		ms := times.V
		if trends[i] = (Trend{Period: p, Timed: len(ms)}); len(ms) > 0 {
			slices.Sort(ms)
			trends[i].P50, trends[i].P95 = ms[len(ms)/2], ms[len(ms)*95/100]
		}
	}
	return trends, nil
}
