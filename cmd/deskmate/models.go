package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"reflect"
	"sync"

	"deskmate/internal/models"
	"deskmate/internal/models/endpoint"
	"deskmate/internal/models/local"
	"deskmate/knowledge/access"
)

type modelSettings struct {
	Dir      string            `yaml:"dir"`
	Runtime  string            `yaml:"runtime"`
	Embedder encoderSettings   `yaml:"embedder"`
	Reranker encoderSettings   `yaml:"reranker"`
	Chat     *endpointSettings `yaml:"chat"`
	Fitted   string            `yaml:"fitted"`
}

// encoderSettings choose a model in this process, one behind an endpoint, or none.
type encoderSettings struct {
	Off        bool `yaml:"off"`
	local.Spec `yaml:",inline"`
	Endpoint   *endpointSettings `yaml:"endpoint"`
}

type endpointSettings struct {
	endpoint.Config `yaml:",inline"`
	Ceiling         access.Clearance `yaml:"ceiling"`
}

// ceiling keeps confidential text on this machine, unless the operator states otherwise.
func (e *endpointSettings) ceiling() access.Clearance {
	if e == nil {
		return 0
	}
	address, err := url.Parse(e.URL)
	if e.Ceiling == 0 && (err != nil || address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback()) {
		return access.Internal
	}
	return e.Ceiling
}

func (e *endpointSettings) validate() error {
	if e == nil {
		return nil
	}
	return e.Validate()
}

func (e encoderSettings) validate() error {
	if e.Endpoint != nil && !reflect.ValueOf(e.Spec).IsZero() {
		return errors.New("give either a model to run here or an endpoint, not both")
	}
	return errors.Join(e.Validate(), within("endpoint", e.Endpoint.validate()))
}

func (m modelSettings) validate() error {
	return errors.Join(within("embedder", m.Embedder.validate()), within("reranker", m.Reranker.validate()), within("chat", m.Chat.validate()))
}

// modelSet holds the models that could be had. Each may be nil.
type modelSet struct {
	embedder models.Embedder
	reranker models.Reranker
	chat     models.Chat
	// embedderErr and rerankerErr say why one that is wanted could not be had.
	embedderErr, rerankerErr error
	runtime                  *local.Runtime
}

// open loads the models. One that cannot be had is reported and done without.
func (m modelSettings) open(ctx context.Context, progress io.Writer, log *slog.Logger) (*modelSet, error) {
	set := &modelSet{}
	runtime := sync.OnceValues(func() (_ *local.Runtime, err error) {
		set.runtime, err = local.Open(ctx, local.Options{Dir: m.Dir, Runtime: m.Runtime, Progress: progress, Log: log})
		return set.runtime, err
	})
	set.embedder, set.embedderErr = openEncoder[models.Embedder](ctx, m.Embedder, runtime, endpoint.NewEmbedder, (*local.Runtime).Embedder)
	set.reranker, set.rerankerErr = openEncoder[models.Reranker](ctx, m.Reranker, runtime, endpoint.NewReranker, (*local.Runtime).Reranker)
	if ctx.Err() != nil {
		return set, ctx.Err()
	}
	if set.embedderErr != nil {
		log.Warn("no embedding model, so searching by keyword only", "cause", set.embedderErr)
	}
	if set.rerankerErr != nil {
		log.Warn("no reranker, so answers are less exact", "cause", set.rerankerErr)
	}
	if m.Chat == nil {
		return set, nil
	}
	var err error
	set.chat, err = endpoint.NewChat(m.Chat.Config, nil)
	return set, err
}

// openEncoder returns the Model that e chooses, which both Remote and Local implement.
func openEncoder[Model, Remote, Local any](ctx context.Context, e encoderSettings, runtime func() (*local.Runtime, error),
	dial func(endpoint.Config, *http.Client) (Remote, error), load func(*local.Runtime, context.Context, local.Spec) (Local, error)) (none Model, err error) {
	var model any
	var rt *local.Runtime
	if e.Off {
		return none, nil
	} else if e.Endpoint != nil {
		model, err = dial(e.Endpoint.Config, nil)
	} else if rt, err = runtime(); err == nil {
		model, err = load(rt, ctx, e.Spec)
	}
	if err != nil {
		return none, err
	}
	return model.(Model), nil
}

// names returns the ids of the embedder and the reranker; "" for one that is not there.
func (m *modelSet) names() (embedder, reranker string) {
	if m.embedder != nil {
		embedder = m.embedder.ID()
	}
	if m.reranker != nil {
		reranker = m.reranker.ID()
	}
	return embedder, reranker
}

func (m *modelSet) close() error {
	if m.runtime == nil {
		return nil
	}
	return m.runtime.Close()
}
