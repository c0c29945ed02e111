package knowledge

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// A watcher is a source that can tell when it changes. It is local, so it is also cheap to poll.
type watcher interface {
	Watch(ctx context.Context, changed func()) error
}

// The pauses between syncs, unless a collection states its own.
const (
	localEvery  = time.Minute
	remoteEvery = 15 * time.Minute
)

// failuresToAlert is how many syncs in a row must fail before ops are told.
const failuresToAlert = 3

// Run keeps every collection synced and embedded until ctx is done: when a folder
// changes, on each collection's schedule, and in full once a week. It calls alert
// when a collection's sync keeps failing, and then daily for as long as it does.
func (b *Base) Run(ctx context.Context, alert func(ctx context.Context, collection string, err error)) error {
	var group sync.WaitGroup
	synced := make(chan struct{}, 1)
	for _, c := range b.options.Collections {
		changed, every := make(chan struct{}, 1), remoteEvery
		if w, ok := c.Source.(watcher); ok {
			every = localEvery
			group.Go(func() {
				if err := w.Watch(ctx, func() { signal(changed) }); err != nil {
					b.options.Logger.Warn("cannot watch the folder, so it is only polled", "collection", c.Name, "error", err)
				}
			})
		}
		begun := b.awaitFirstSync(ctx, c.Name)
		group.Go(func() {
			failures := 0
			repeat(ctx, cmp.Or(c.Every, every), changed, func() {
				err := b.scheduledSync(ctx, c.Name)
				begun()
				signal(synced)
				if failures++; err == nil || ctx.Err() != nil {
					failures = 0
					return
				}
				b.options.Logger.Error("sync failed", "collection", c.Name, "error", err)
				if failures < failuresToAlert {
					return
				}
				if due, _ := b.db.Due(ctx, "sync alert "+c.Name, b.options.Now(), 24*time.Hour); due {
					alert(ctx, c.Name, err)
				}
			})
		})
	}
	group.Go(func() {
		failing := false
		repeat(ctx, 2*time.Second, nil, func() {
			err := b.Publish(ctx)
			if err != nil && !failing && ctx.Err() == nil {
				b.options.Logger.Error("a search engine is falling behind the catalogue", "error", err)
			}
			failing = err != nil
		})
	})
	group.Go(func() {
		repeat(ctx, 10*time.Second, synced, func() {
			if err := b.catchUp(ctx); err != nil && ctx.Err() == nil {
				b.options.Logger.Error("indexing failed; new text is found by keyword only", "error", err)
			}
		})
	})
	group.Wait()
	return nil
}

// awaitFirstSync has searches say that they are impaired until done is called, if the
// collection has never been synced: a miss then is no sign that nothing is written.
func (b *Base) awaitFirstSync(ctx context.Context, name string) (done func()) {
	if last, err := b.lastSyncs(ctx); err != nil || !last[name].IsZero() {
		return func() {}
	}
	b.unsynced.Add(1)
	return sync.OnceFunc(func() { b.unsynced.Add(-1) })
}

func (b *Base) scheduledSync(ctx context.Context, name string) error {
	full, err := b.db.Due(ctx, "full sync "+name, b.options.Now(), 7*24*time.Hour)
	if err != nil {
		return err
	}
	report, err := b.Sync(ctx, name, SyncOptions{Full: full})
	if report != nil && (full || len(report.Added)+len(report.Changed)+len(report.Removed) > 0) {
		b.options.Logger.Info("synced", "collection", name, "added", len(report.Added), "changed", len(report.Changed),
			"removed", len(report.Removed), "not_read", len(report.NotRead), "unclear_editions", len(report.Unclear))
	}
	return err
}

// catchUp indexes and embeds whatever has changed.
func (b *Base) catchUp(ctx context.Context) error {
	if err := b.Refresh(ctx); err != nil {
		return err
	}
	start, told := time.Now(), time.Now()
	return b.Embed(ctx, func(done, total int) {
		if time.Since(told) > 30*time.Second {
			told = time.Now()
			left := time.Since(start) / time.Duration(done) * time.Duration(total-done)
			b.options.Logger.Info("embedding; meanwhile new text is found by keyword", "done", done, "total", total, "left", left.Round(time.Second))
		}
	})
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// repeat calls job now, and again after each pause or wake-up, until ctx is done.
func repeat(ctx context.Context, pause time.Duration, wake <-chan struct{}, job func()) {
	for ctx.Err() == nil {
		job()
		select {
		case <-ctx.Done():
		case <-wake:
		case <-time.After(pause):
		}
	}
}
