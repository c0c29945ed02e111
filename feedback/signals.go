package feedback

import (
	"context"
	"errors"
	"time"

	"deskmate/internal/database"
)

// The kinds of signal.
const (
	outcome  = "outcome"
	explicit = "explicit"
	implicit = "implicit"
	reviewed = "review"
)

// weights says how much each kind counts. A review is a considered vote.
var weights = map[string]float64{outcome: 0.5, explicit: 0.3, implicit: 0.2, reviewed: 0.3}

// soonAfter is how long after an answer what its asker does next is taken to be about it.
const soonAfter = 10 * time.Minute

// touch has CatchUp weigh an answer again.
func touch(ctx context.Context, q database.Querier, answer string) error {
	_, err := q.Exec(ctx, `INSERT INTO unweighed VALUES ($1, 1) ON CONFLICT (answer) DO UPDATE SET changes = unweighed.changes + 1`, answer)
	return err
}

func (l *Loop) signal(ctx context.Context, answer, kind, person string, value float64) error {
	return l.db.Tx(ctx, func(q database.Querier) error {
		_, err := q.Exec(ctx, `INSERT INTO signals VALUES ($1, $2, $3, $4, $5) ON CONFLICT (answer, kind, person) DO UPDATE SET value = $4, at = $5`,
			answer, kind, person, value, l.now())
		return errors.Join(err, touch(ctx, q, answer))
	})
}

func worth(good bool) float64 {
	if good {
		return 1
	}
	return 0
}

// RecordOutcome stores whether the task that an answer was for got done. Only
// its asker can say; to anyone else the answer is ErrNotSeen. A later word replaces an earlier.
func (l *Loop) RecordOutcome(ctx context.Context, answer, asker string, succeeded bool) error {
	var asked int
	if err := l.db.Get(ctx, &asked, `SELECT COUNT(*) FROM traces WHERE id = $1 AND asker = $2 AND asker <> ''`, answer, asker); err != nil {
		return err
	} else if asked == 0 {
		return ErrNotSeen
	}
	return l.signal(ctx, answer, outcome, asker, worth(succeeded))
}

// AskedForHuman counts against the answer that a person has just had in a place, if there is one.
func (l *Loop) AskedForHuman(ctx context.Context, asker, place string) error {
	answer, err := l.before(ctx, asker, place, l.now()+1)
	if err != nil || answer == "" {
		return err
	}
	return l.signal(ctx, answer, implicit, asker, 0)
}

// before returns the answer that a person had in a place shortly before a time; or "".
func (l *Loop) before(ctx context.Context, asker, place string, at int64) (answer string, err error) {
	err = l.db.Get(ctx, &answer, `SELECT answer FROM showings WHERE asker = $1 AND place = $2 AND shown_at < $3 AND shown_at >= $4
		ORDER BY shown_at DESC LIMIT 1`, asker, place, at, at-soonAfter.Milliseconds())
	if database.Missing(err) {
		err = nil
	}
	return answer, err
}
