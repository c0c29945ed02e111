package knowledge

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"deskmate/internal/messages"
	"deskmate/knowledge/fit"
)

// Nearly all of a question's time is the reranker's, so it reads candidates a few
// at a time, and only while the next could still come first.
const (
	hopefulLogit  = 7    // what an unread candidate is supposed to get, at best
	unreadLogit   = -6   // what one that stays unread is given
	doubtfulLogit = -1   // below this, the reranker does not vouch for a candidate
	reach         = 6.5  // how far below the best first score a candidate is still read
	rerankBytes   = 6000 // of passages, for one question
)

// rank reranks the best candidates, orders them all and says how likely each is to answer.
func (b *Base) rank(ctx context.Context, q *Query, result *Result) {
	hits, weights := result.Hits, b.fitted(q).For(result.Hybrid)
	for i := range hits {
		s := &hits[i].Signals
		s[fit.FirstScore], s[fit.OwnScore] = weights.First.DotIndexed(s), weights.First.DotOwn(s)
		s[fit.OwnFollows], hits[i].First = s[fit.OwnScore]*s[fit.Follows], s[fit.FirstScore]+hits[i].Bonus
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.First, a.First) })
	if len(hits) > 0 && b.options.Reranker != nil && !q.SkipRerank {
		start := time.Now()
		result.Reranked = b.rerankBest(ctx, q, weights, result)
		result.Models += time.Since(start)
	}
	decide := &weights.Decide
	for i := range hits {
		switch h := &hits[i]; {
		case !result.Reranked:
			h.Score, h.Reranked, decide = h.First, false, &weights.DecideUnranked
		case !h.Reranked:
			h.judge(weights, unreadLogit)
		}
	}
	// What the reranker has not read comes last, whatever it was supposed to get.
	slices.SortStableFunc(hits, func(a, b Hit) int {
		if a.Reranked != b.Reranked {
			return map[bool]int{true: -1, false: 1}[a.Reranked]
		}
		return cmp.Compare(b.Score, a.Score)
	})
	lead, docLead := leads(hits, weights.Floor)
	language := messages.Detect(q.Text)
	for i := range hits {
		h := &hits[i]
		h.Signals[fit.Lead], h.Signals[fit.DocLead] = lead, docLead
		if language != "" && i < Ranked && messages.Detect(h.Text) != language && messages.Detect(h.Heading()) != language {
			h.Signals[fit.Translated] = 1
		} else {
			h.Signals[fit.Missing] = 1 - h.Signals[fit.Cover]*(1-h.Signals[fit.Unknown])
		}
		h.Relevance = fit.Chance(decide.Dot(&h.Signals))
	}
	if q.Study == nil {
		result.Hits = hits[:min(len(hits), Ranked)]
	}
}

// judge scores h as if the reranker had given it that logit.
func (h *Hit) judge(weights *fit.Weights, logit float64) {
	h.Signals[fit.Logit], h.Signals[fit.LogitFollows] = logit, logit*h.Signals[fit.Follows]
	h.Score = weights.Final.Dot(&h.Signals) + h.Bonus
}

// leads returns how far the first hit, and its document, stand out. Another
// variant of the same rule is no reason for doubt.
func leads(hits []Hit, floor float64) (lead, docLead float64) {
	var scores []float64
	var same []bool
	for _, h := range hits {
		if !Variants(hits[0].Document, h.Document) {
			scores, same = append(scores, h.Score), append(same, h.Document.ID == hits[0].Document.ID)
		}
	}
	for i, share := range fit.Shares(scores) {
		share *= hits[0].credit(floor)
		if lead = cmp.Or(lead, share); same[i] {
			docLead += share
		}
	}
	return lead, docLead
}

// credit is how much of its lead a hit keeps: all, unless both the first stage and the reranker
// doubt it. A right answer in the other language often has only the reranker's word.
func (h *Hit) credit(floor float64) float64 {
	margin := h.Signals[fit.FirstScore] - floor
	if h.Reranked {
		margin = max(margin, h.Signals[fit.Logit]-doubtfulLogit)
	}
	return min(1, math.Exp(margin))
}

// Variants reports whether two documents may each give their own rule on one matter,
// for other people or as another edition, so that their figures must not be mixed.
func Variants(a, b *Document) bool {
	mine, theirs := a.Meta.AppliesTo, b.Meta.AppliesTo
	return len(mine) > 0 && len(theirs) > 0 && !sameList(mine, theirs) || slices.Contains(a.Unclear, b.ID) || a.State != b.State
}

// rerankBest reports false if the reranker failed, or may not be shown a candidate.
func (b *Base) rerankBest(ctx context.Context, q *Query, weights *fit.Weights, result *Result) bool {
	hits, spent := result.Hits, 0
	for size := 2; ; size = min(size+2, 6) {
		var best *Hit
		var batch []*Hit
		for i := range hits {
			if h := &hits[i]; h.Reranked && (best == nil || h.Score > best.Score) {
				best = h
			}
		}
		for i := range hits {
			h := &hits[i]
			if h.Reranked || len(batch) == size || spent > rerankBytes && len(batch)%2 == 0 {
				continue
			}
			h.judge(weights, hopefulLogit)
			hopeful := h.First > hits[0].First-reach && (best == nil || h.Score > best.Score || q.Study != nil && q.Study.Thorough)
			// Two cores read two passages in the time of one, so a batch is filled up.
			if hopeful || len(batch)%2 == 1 || best != nil && Variants(best.Document, h.Document) && i < Ranked {
				batch, spent = append(batch, h), spent+len(h.Text)
			}
		}
		if len(batch) == 0 {
			return true
		}
		if !b.rerank(ctx, q, weights, batch, result) {
			return false
		}
	}
}

func (b *Base) rerank(ctx context.Context, q *Query, weights *fit.Weights, batch []*Hit, result *Result) bool {
	var texts []string
	var pending []*Hit
	for _, h := range batch {
		if !b.options.RerankCeiling.Permits(h.Document.Rule.Level()) {
			return false
		}
		passage := embedText(h.Document.Title, h.Section, h.Text)
		logit, cached := b.logits.Get(digest(q.Text, passage))
		if h.Reranked = true; cached {
			h.judge(weights, logit)
		} else {
			texts, pending = append(texts, passage), append(pending, h)
		}
	}
	if len(texts) == 0 {
		return true
	}
	logits, err := b.options.Reranker.Rerank(ctx, q.Text, texts)
	if err != nil {
		b.impair(ctx, result, "the reranker failed", err)
		return false
	}
	for i, h := range pending {
		h.judge(weights, logits[i])
		b.logits.Add(digest(q.Text, texts[i]), logits[i])
	}
	return true
}
