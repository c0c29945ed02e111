package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"deskmate/bot"
)

// The roles that a server may have.
const (
	ingestRole = "ingest" // syncs, embeds, feeds the engines and runs the scheduled jobs
	answerRole = "answer" // talks on the chat platforms
	searchRole = "search" // only what needs neither those nor the chat model
)

var allRoles = roles{ingestRole, answerRole, searchRole}

type roles []string

func (r roles) has(role string) bool { return slices.Contains(r, role) }

func (r roles) validate() error {
	if len(r) == 0 || slices.ContainsFunc(r, func(role string) bool { return !allRoles.has(role) }) {
		return usageError{fmt.Errorf("--role takes one or more of %s", strings.Join(allRoles, ", "))}
	}
	return nil
}

// readiness serves /readyz. Redis and the engines do not count: questions are answered without them.
type readiness struct {
	bot     *bot.Bot
	indexed atomic.Bool
}

func (r *readiness) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	_, err := r.bot.Waiting(request.Context())
	switch {
	case err != nil:
		http.Error(w, "not ready: the catalogue does not answer", http.StatusServiceUnavailable)
	case !r.indexed.Load():
		http.Error(w, "not ready: loading the index", http.StatusServiceUnavailable)
	case !r.bot.Running():
		http.Error(w, "not ready: starting or stopping", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

// followChanges keeps the index loaded until ctx is done, so that no question has to wait for that.
func (a *app) followChanges(ctx context.Context, ready *readiness) error {
	for ctx.Err() == nil {
		if err := a.knowledge.Refresh(ctx); err == nil {
			ready.indexed.Store(true)
		} else if ctx.Err() == nil {
			a.log.Error("cannot load the index", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(5 * time.Second):
		}
	}
	return nil
}
