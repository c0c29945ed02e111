package knowledge

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"deskmate/knowledge/fit"
)

// rank reranks the best candidates, orders them all and says how likely each is to answer.
func (b *Base) rank(ctx context.Context, q *Query, result *Result) {
	hits, weights := result.Hits, b.options.Fitted[result.Mode]
	for i := range hits {
		hits[i].First = weights.First.Dot(&hits[i].Signals) + hits[i].Bonus
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.First, a.First) })
	if hybrid := result.Mode == fit.HybridReranked; hybrid || result.Mode == fit.KeywordsReranked {
		start := time.Now()
		if !b.rerank(ctx, q, hits[:min(len(hits), 8)], result) {
			result.Mode = b.mode(hybrid, false)
			weights = b.options.Fitted[result.Mode]
		}
		result.Models += time.Since(start)
	}
	for i := range hits {
		h := &hits[i]
		if !h.Reranked {
			h.Signals[fit.Logit] = -8
		}
		h.Score = weights.Final.Dot(&h.Signals) + h.Bonus
		h.Relevance = 1 / (1 + math.Exp(-weights.Decide.Dot(&h.Signals)))
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	result.Hits = hits[:min(len(hits), Ranked)]
}

// rerank gives each hit its logit, and reports whether it could.
func (b *Base) rerank(ctx context.Context, q *Query, hits []Hit, result *Result) bool {
	if slices.ContainsFunc(hits, func(h Hit) bool { return !b.options.RerankCeiling.Permits(h.Document.Rule.Level()) }) {
		return false
	}
	question := cmp.Or(q.Rewrite, q.Text)
	var texts []string
	var pending []*Hit
	for i := range hits {
		h := &hits[i]
		passage := embedText(h.Document.Title, h.Section, h.Text)
		if h.Signals[fit.Logit], h.Reranked = b.logits.Get(digest(question, passage)); !h.Reranked {
			texts, pending = append(texts, passage), append(pending, h)
		}
	}
	if len(texts) == 0 {
		return true
	}
	logits, err := b.options.Reranker.Rerank(ctx, question, texts)
	if err != nil {
		b.impair(ctx, result, "the reranker failed", err)
		return false
	}
	for i, h := range pending {
		h.Signals[fit.Logit], h.Reranked = logits[i], true
		b.logits.Add(digest(question, texts[i]), logits[i])
	}
	return true
}
