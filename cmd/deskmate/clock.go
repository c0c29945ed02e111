package main

import (
	"context"
	"time"
)

// A clock tells every part of an app the time. The adapters alone keep to the
// machine's, since their platforms sign by it.
type clock struct {
	now   func() time.Time
	lease time.Duration // the bot's; periodic work is paced by it
}

// clockKey holds a clock in a command's context, so that a test can live through a month.
type clockKey struct{}

func clockOf(ctx context.Context) clock {
	if c, ok := ctx.Value(clockKey{}).(clock); ok {
		return c
	}
	return clock{now: time.Now, lease: 15 * time.Second}
}
