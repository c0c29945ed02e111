package feedback

import (
	"context"
	"errors"
	"time"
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

// Stats returns count periods of equal length, the last of which ends at until. They
// cover the reviewer's departments, and hold numbers only.
func (l *Loop) Stats(ctx context.Context, r Reviewer, until time.Time, length time.Duration, count int) ([]Period, error) {
	if length < time.Minute || count < 1 || count > 1000 {
		return nil, errors.New("statistics come in 1 to 1000 periods of a minute or more")
	}
	from := until.Add(-length * time.Duration(count))
	var rows []struct {
		Period, N        int
		Department, What string
	}
	err := l.db.Select(ctx, &rows, `
		SELECT (shown_at - $1 - 1) / $3 AS period, department, outcome AS what, COUNT(*) AS n FROM showings
			WHERE shown_at > $1 AND shown_at <= $2 GROUP BY 1, 2, 3
		UNION ALL SELECT (s.shown_at - $1 - 1) / $3, s.department, CASE WHEN v.rating > 0 THEN 'up' ELSE 'down' END, COUNT(*)
			FROM votes v CROSS JOIN showings s WHERE s.answer = v.answer AND v.rating <> 0 AND s.shown_at > $1 AND s.shown_at <= $2 GROUP BY 1, 2, 3
		UNION ALL SELECT (g.at - $1 - 1) / $3, COALESCE(s.department, ''), g.kind || CASE WHEN g.value > 0 THEN '+' ELSE '-' END, COUNT(*)
			FROM signals g LEFT JOIN showings s ON s.answer = g.answer WHERE g.at > $1 AND g.at <= $2 GROUP BY 1, 2, 3`,
		from.UnixMilli(), until.UnixMilli(), length.Milliseconds())
	periods := make([]Period, count)
	for i := range periods {
		periods[i].From = from.Add(length * time.Duration(i))
	}
	for _, row := range rows {
		p := &periods[min(row.Period, count-1)]
		counter := map[string]*int{answered: &p.Answered, refused: &p.Refused, "up": &p.Helpful, "down": &p.Unhelpful,
			outcome + "+": &p.Succeeded, outcome + "-": &p.Failed, implicit + "-": &p.AskedAgain}[row.What]
		if counter != nil && r.answersFor(row.Department) {
			*counter += row.N
		}
	}
	return periods, err
}
