package knowledge

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// Who may read a document is known only as of its last sync. It lapses when syncs
// have long failed to see it (record.UnseenSince), and when none has run at all, as
// after an old backup is restored or the syncing replica dies.

const syncedJob = "synced "

// lastSyncs returns when a sync of each collection last ended, if one has.
func (b *Base) lastSyncs(ctx context.Context) (map[string]time.Time, error) {
	var rows []struct {
		Name string
		At   int64 `db:"ran_at"`
	}
	err := b.db.Select(ctx, &rows, `SELECT name, ran_at FROM jobs WHERE name LIKE '`+syncedJob+`%'`)
	last := map[string]time.Time{}
	for _, row := range rows {
		last[strings.TrimPrefix(row.Name, syncedJob)] = time.UnixMilli(row.At)
	}
	return last, err
}

// Synced reports whether a sync of the collection has run in the last quarter of an hour.
func (b *Base) Synced(ctx context.Context, name string) (bool, error) {
	last, err := b.lastSyncs(ctx)
	return b.options.Now().Sub(last[name]) < remoteEvery, err
}

// due is when the sync after one at last should have run.
func (c Collection) due(last time.Time) time.Time { return last.Add(cmp.Or(c.Every, remoteEvery)) }

// neglected returns the collections whose sync is so overdue that their documents have lapsed.
func (b *Base) neglected(ctx context.Context) (map[string]bool, error) {
	last, err := b.lastSyncs(ctx)
	neglected := map[string]bool{}
	for _, c := range b.options.Collections {
		if at, ever := last[c.Name]; ever && c.Source != nil && b.options.Now().Sub(c.due(at)) > b.options.Lapse {
			neglected[c.Name] = true
		}
	}
	return neglected, err
}
