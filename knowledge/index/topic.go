package index

import (
	"math"
	"slices"

	"deskmate/internal/text"
	"deskmate/knowledge/fit"
)

// A topic is where in the documents a conversation has got to.
type topic struct {
	// follows is the chance that the question keeps to the subject. Every signal is scaled by it,
	// so a new subject is searched as if nothing had been said.
	follows       float64
	subject, best []float64 // by unit: how well it, and its best passage, match the conversation
	anchor, unit  int       // the passage that the last turn was about, and its unit
}

// onSubject is the share of the best document's match from which a document counts as the subject.
const onSubject = 0.8

// telling drops a conversation's single characters in a large view. There they are
// most of the postings to read, and its pairs say the same.
func (v *view[T]) telling(terms []Term) []Term {
	if v.passageCount < 20_000 {
		return terms
	}
	return slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return text.IsCharacter(t.Text) })
}

// follow finds the conversation's topic, and judges whether the question keeps to it
// by comparing what the question finds by itself, on the subject and off it.
func (s *search[T]) follow(probe Probe, all, last *match, weights *fit.Weights) {
	t := &topic{subject: make([]float64, len(s.units)), best: make([]float64, len(s.units))}
	nearest := -1.0
	for i, u := range s.units {
		t.subject[i] = share(all.units[i], all.bestUnit)
		for j := u.first; j < u.end && t.subject[i] > 0; j++ {
			t.best[i] = max(t.best[i], share(all.passages[j].bm25, all.best))
			if near := share(last.passages[j].bm25, last.best) + 2*t.subject[i]; near > nearest {
				nearest, t.anchor, t.unit = near, j, i
			}
		}
		if t.subject[i] > onSubject {
			s.shared[fit.SubjectMatch] = max(s.shared[fit.SubjectMatch], share(s.question.units[i], s.question.bestUnit))
		}
	}
	best, bestOn := math.Inf(-1), math.Inf(-1)
	s.each(func(unit, _ int, signals *fit.Signals) {
		score, on := weights.First.DotIndexed(signals), t.subject[unit] > onSubject
		if on {
			bestOn = max(bestOn, score)
		}
		if score > best {
			if best, s.shared[fit.OtherTitle] = score, signals[fit.Title]; on {
				s.shared[fit.OtherTitle] = 0
			}
		}
	})
	if !math.IsInf(best, -1) {
		s.shared[fit.Elsewhere] = best - max(bestOn, 0)
	}
	for _, term := range probe.Terms {
		if slices.ContainsFunc(probe.Subject, func(said Term) bool { return said.Text == term.Text }) {
			s.shared[fit.Repeated] += s.question.rarity[term.Text] / float64(s.question.mass)
		}
	}
	if probe.Leans {
		s.shared[fit.Leans] = 1
	}
	t.follows = fit.Chance(weights.Follow.Dot(&s.shared))
	s.shared[fit.Follows], s.shared[fit.Grounded] = t.follows, t.follows*share(all.known, all.mass)
	s.shared[fit.Anchored] = t.follows * share(last.passages[t.anchor].cover, last.mass+10)
	s.topic = t
}

func (t *topic) signals(unit, passage int, signals *fit.Signals) {
	subject := t.subject[unit]
	signals[fit.Subject], signals[fit.SubjectPassage] = t.follows*subject*subject*subject, t.follows*t.best[unit]
	signals[fit.Near], signals[fit.After] = 0, 0
	if unit == t.unit {
		signals[fit.Near] = t.follows / (1 + math.Abs(float64(passage-t.anchor)))
		if passage > t.anchor {
			signals[fit.After] = signals[fit.Near]
		}
	}
}
