package endpoint

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"sync/atomic"

	"deskmate/internal/models"
)

// A Reranker is a cross-encoder behind /rerank.
type Reranker struct {
	*client
	// Most servers give probabilities, but llama.cpp gives logits. One score outside [0, 1] settles it.
	givesLogits atomic.Bool
}

var _ models.Reranker = (*Reranker)(nil)

// NewReranker makes no request. A nil httpClient is the default one.
func NewReranker(cfg Config, httpClient *http.Client) (*Reranker, error) {
	c, err := newClient(cfg, httpClient, "/rerank")
	if err != nil {
		return nil, err
	}
	return &Reranker{client: c}, nil
}

// Rerank implements models.Reranker.
func (r *Reranker) Rerank(ctx context.Context, question string, passages []string) ([]float64, error) {
	if len(passages) == 0 {
		return nil, nil
	}
	var response struct {
		Results []struct {
			Index int
			Score *float64 `json:"relevance_score"`
		}
	}
	fields := map[string]any{"query": question, "documents": passages, "top_n": len(passages)}
	if err := r.inTurn(ctx, func() error { return r.postJSON(ctx, fields, &response) }); err != nil {
		return nil, err
	}
	scores := slices.Repeat([]float64{math.NaN()}, len(passages))
	for _, result := range response.Results {
		if result.Score != nil && result.Index >= 0 && result.Index < len(scores) {
			scores[result.Index] = *result.Score
		}
	}
	if slices.ContainsFunc(scores, math.IsNaN) {
		return nil, fmt.Errorf("%s did not return a relevance_score for each passage", r.Model)
	}
	if slices.Min(scores) < 0 || slices.Max(scores) > 1 {
		r.givesLogits.Store(true)
	}
	if !r.givesLogits.Load() {
		for i, p := range scores {
			p = min(max(p, 1e-6), 1-1e-6)
			scores[i] = math.Log(p / (1 - p))
		}
	}
	return scores, nil
}
