package models

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// ErrStalled reports a server that stopped sending.
var ErrStalled = errors.New("the server sent nothing")

// A StallWatch ends a request whose server has gone quiet, however long a
// request that keeps moving takes.
type StallWatch struct {
	timer    *time.Timer
	patience time.Duration
	cancel   context.CancelCauseFunc
}

// WatchStall returns a context that ends with ErrStalled once the watch has
// not been written to for as long as patience.
func WatchStall(ctx context.Context, patience time.Duration) (context.Context, *StallWatch) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(patience, func() { cancel(fmt.Errorf("%w for %s", ErrStalled, patience)) })
	return ctx, &StallWatch{timer, patience, cancel}
}

// Write counts p as progress.
func (w *StallWatch) Write(p []byte) (int, error) {
	w.timer.Reset(w.patience)
	return len(p), nil
}

// Stop ends the watch and its context.
func (w *StallWatch) Stop() {
	w.timer.Stop()
	w.cancel(nil)
}
