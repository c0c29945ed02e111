package index

import "math"

// BM25's usual constants.
const (
	saturation = 1.2
	lengthNorm = 0.75
)

// A Term is a search term, with how much it counts.
type Term struct {
	Text   string
	Weight float32
}

// A view is the admitted part of the index.
type view[T any] struct {
	*Index[T]
	admitted                []bool // by unit
	unitCount, passageCount int
	length, embedded        int
}

// A match holds how well each passage and each unit match some terms.
type match struct {
	passages       []passageMatch
	units          []float32
	best, bestUnit float32
	rarity         map[string]float64
	mass           float32 // the rarity of all the terms
}

type passageMatch struct{ bm25, cover, headingCover float32 }

func rarity(holders, all int) float32 {
	return float32(math.Log(1 + (float64(all-holders)+0.5)/(float64(holders)+0.5)))
}

func bm25(count, length, meanLength float32) float32 {
	return count * (saturation + 1) / (count + saturation*(1-lengthNorm+lengthNorm*length/meanLength))
}

func (v *view[T]) match(terms []Term) *match {
	m := &match{passages: make([]passageMatch, len(v.passages)), units: make([]float32, len(v.units)), rarity: map[string]float64{}}
	meanPassage, meanUnit := float32(v.length)/float32(v.passageCount), float32(v.length)/float32(v.unitCount)
	type tally struct{ unit, count int32 }
	var tallies []tally
	for _, term := range terms {
		var postings []posting
		if id, known := v.terms[term.Text]; known {
			postings = v.postings[id]
		}
		holders := 0
		tallies = tallies[:0]
		for _, p := range postings {
			if unit := v.passages[p.passage()].unit; v.admitted[unit] {
				if holders++; len(tallies) == 0 || tallies[len(tallies)-1].unit != unit {
					tallies = append(tallies, tally{unit: unit})
				}
				tallies[len(tallies)-1].count += int32(p&countMask + p&inHeading>>5)
			}
		}
		weight := term.Weight * rarity(holders, v.passageCount)
		m.rarity[term.Text], m.mass = float64(weight), m.mass+weight
		for _, p := range postings {
			passage := &v.passages[p.passage()]
			if !v.admitted[passage.unit] {
				continue
			}
			score := &m.passages[p.passage()]
			score.bm25 += weight * bm25(float32(p&countMask+p&inHeading>>5), float32(passage.length), meanPassage)
			score.cover += weight
			if p&inHeading != 0 {
				score.headingCover += weight
			}
			m.best = max(m.best, score.bm25)
		}
		weight = term.Weight * rarity(len(tallies), v.unitCount)
		for _, t := range tallies {
			m.units[t.unit] += weight * bm25(float32(t.count), float32(v.units[t.unit].length), meanUnit)
			m.bestUnit = max(m.bestUnit, m.units[t.unit])
		}
	}
	return m
}
