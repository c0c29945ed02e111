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
	census                  Census // of the view itself, unless it is part of something larger
}

// A match holds how well each passage and each unit match some terms.
type match struct {
	passages       []passageMatch
	units          []float32 // BM25 of each whole document
	best, bestUnit float32
	rarity         map[string]float64 // of each term that some passage holds
	// mass is the rarity of all the terms, and known that of those which some passage holds.
	mass, known float32
}

type passageMatch struct {
	bm25  float32
	local float32 // BM25 by how rare each term is in the passage's own document
	cover float32 // the rarity of the terms that it holds
	// heading and title are the weight of the terms that its last heading and its document's title hold.
	heading, title float32
}

// rarity is BM25's inverse document frequency, log((all+1) / (holders+0.5)).
func rarity(holders, all int) float32 { return logOfHalf(2*all+2) - logOfHalf(2*holders+1) }

// halves saves a search two logarithms for every document that holds each term.
var halves = func() (logs [512]float32) {
	for n := range logs {
		logs[n] = float32(math.Log(float64(n) / 2))
	}
	return logs
}()

func logOfHalf(n int) float32 {
	if n < len(halves) {
		return halves[n]
	}
	return float32(math.Log(float64(n) / 2))
}

func bm25(count, length, meanLength float32) float32 {
	return count * (saturation + 1) / (count + saturation*(1-lengthNorm+lengthNorm*length/meanLength))
}

// A run is the postings of one term in one unit.
type run struct {
	unit     int32
	postings []posting
}

// runs returns a term's postings in admitted units, and how many there are.
func (v *view[T]) runs(term string, runs []run) (_ []run, holders int) {
	id, known := v.terms.get(term)
	if !known {
		return runs, 0
	}
	for postings := v.postings[id].list; len(postings) > 0; {
		unit, n := v.passages[postings[0].passage()].unit, 1
		for end := v.units[unit].end; n < len(postings) && postings[n].passage() < end; {
			n++
		}
		if v.admitted[unit] {
			runs, holders = append(runs, run{unit, postings[:n]}), holders+n
		}
		postings = postings[n:]
	}
	return runs, holders
}

func (v *view[T]) match(terms []Term) *match {
	m := &match{passages: make([]passageMatch, len(v.passages)), units: make([]float32, len(v.units)), rarity: map[string]float64{}}
	meanPassage, meanUnit := float32(v.length)/float32(v.passageCount), float32(v.length)/float32(v.unitCount)
	var runs []run
	for _, term := range terms {
		var holders int
		runs, holders = v.runs(term.Text, runs[:0])
		// Holders outside the view are taken to be spread over units as those inside it are.
		outside := max(0, min(v.census.Holders[term.Text], v.census.Passages)-holders)
		inUnits := min(len(runs)+outside*(len(runs)+1)/(holders+1), v.census.Units)
		holders += outside
		weight, unitWeight := term.Weight*rarity(holders, v.census.Passages), term.Weight*rarity(inUnits, v.census.Units)
		if m.mass += weight; holders > 0 {
			m.rarity[term.Text], m.known = float64(weight), m.known+weight
		}
		for _, r := range runs {
			u := &v.units[r.unit]
			local, total := term.Weight*rarity(len(r.postings), u.end-u.first), float32(0)
			for _, p := range r.postings {
				score, count := &m.passages[p.passage()], p.count()
				saturated := bm25(count, float32(v.passages[p.passage()].length), meanPassage)
				score.bm25, score.local, score.cover = score.bm25+weight*saturated, score.local+local*saturated, score.cover+weight
				if p&inLastHeading != 0 {
					score.heading += weight
				}
				if p&inTitle != 0 {
					score.title += weight
				}
				if total += count; score.bm25 > m.best {
					m.best = score.bm25
				}
			}
			m.units[r.unit] += unitWeight * bm25(total, float32(u.length), meanUnit)
			m.bestUnit = max(m.bestUnit, m.units[r.unit])
		}
	}
	return m
}
