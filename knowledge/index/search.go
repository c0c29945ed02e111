package index

import (
	"cmp"
	"slices"

	"github.com/viterin/vek/vek32"

	"deskmate/knowledge/fit"
)

// A Probe is a question as the index takes it.
type Probe struct {
	Terms   []Term
	Subject []Term    // of the conversation so far
	Vector  []float32 // nil to search by keyword alone
	// Keywords and Hybrid weigh the signals, without and with vectors.
	Keywords, Hybrid *fit.Signals
}

// A Hit is a candidate passage.
type Hit[T any] struct {
	Label   T
	Ord     int
	Signals fit.Signals
	Score   float64
}

// Found is the result of a search.
type Found[T any] struct {
	Hits []Hit[T]
	// Hybrid is set if vectors took part. They do not while most passages lack one.
	Hybrid bool
	// Rarity says how much each of the probe's terms tells.
	Rarity map[string]float64
}

// Search returns the n best passages of the units that choose admits. It is
// given every label, and returns for each whether it is admitted and what is
// added to the scores of its passages.
func (ix *Index[T]) Search(probe Probe, n int, choose func([]T) (admit []bool, bonus []float64)) Found[T] {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	v, bonus := ix.view(choose)
	if v.passageCount == 0 {
		return Found[T]{}
	}
	question, subject := v.match(probe.Terms), v.match(probe.Subject)
	found := Found[T]{Hybrid: probe.Vector != nil && 2*v.embedded > v.passageCount, Rarity: question.rarity}
	weights, cosines := probe.Keywords, make([]float32, len(ix.passages))
	if found.Hybrid {
		weights = probe.Hybrid
		v.cosines(probe.Vector, question, cosines)
	}
	for i, u := range ix.units {
		if !v.admitted[i] {
			continue
		}
		var s fit.Signals
		s[fit.Bias], s[fit.DocCosine] = 1, float64(slices.Max(cosines[u.first:u.end]))
		s[fit.DocKeyword], s[fit.Subject] = share(question.units[i], question.bestUnit), share(subject.units[i], subject.bestUnit)
		for j := u.first; j < u.end; j++ {
			m := question.passages[j]
			if m.bm25 == 0 && !found.Hybrid && s[fit.Subject] == 0 {
				continue
			}
			s[fit.Keyword], s[fit.Cosine] = share(m.bm25, question.best), float64(cosines[j])
			s[fit.Cover], s[fit.HeadingCover] = share(m.cover, question.mass), share(m.headingCover, question.mass)
			score := weights.Dot(&s) + bonus[i]
			if len(found.Hits) < n || score > found.Hits[n-1].Score {
				at, _ := slices.BinarySearchFunc(found.Hits, score, func(h Hit[T], score float64) int { return cmp.Or(cmp.Compare(score, h.Score), -1) })
				found.Hits = slices.Insert(found.Hits[:min(len(found.Hits), n-1)], at, Hit[T]{u.label, j - u.first, s, score})
			}
		}
	}
	return found
}

func share(part, whole float32) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part / whole)
}

func (ix *Index[T]) view(choose func([]T) ([]bool, []float64)) (*view[T], []float64) {
	v := &view[T]{Index: ix, admitted: make([]bool, len(ix.units))}
	labels, held := make([]T, 0, len(ix.byKey)), make([]int, 0, len(ix.byKey))
	for i, u := range ix.units {
		if u.end > u.first {
			labels, held = append(labels, u.label), append(held, i)
		}
	}
	admit, given := choose(labels)
	bonus := make([]float64, len(ix.units))
	for j, i := range held {
		if u := &ix.units[i]; admit[j] {
			v.admitted[i], bonus[i] = true, given[j]
			v.unitCount, v.passageCount = v.unitCount+1, v.passageCount+u.end-u.first
			v.length, v.embedded = v.length+u.length, v.embedded+u.embedded
		}
	}
	return v, bonus
}

// cosines fills in each admitted passage's cosine. One with no vector yet is
// taken to be as near in meaning as it is in words.
func (v *view[T]) cosines(vector []float32, words *match, cosines []float32) {
	for i, p := range v.passages {
		if v.admitted[p.unit] && len(p.vector) == len(vector) {
			cosines[i] = vek32.Dot(p.vector, vector)
		}
	}
	if v.embedded == v.passageCount {
		return
	}
	best := vek32.Max(cosines)
	for i, p := range v.passages {
		if p.vector == nil {
			cosines[i] = best * float32(share(words.passages[i].bm25, words.best))
		}
	}
}
