// Package fit holds every number that is fitted to questions, and fits them.
//
// A candidate is described by Signals, and each decision is a linear model over a
// few of them, in log-odds. Follow says whether a question keeps to its
// conversation's subject; First picks the candidates; Final orders them once the
// best are reranked; Decide says whether a passage answers; Sentence picks what
// to quote from it. fitted.json holds the weights that ship.
package fit

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
)

// Weights are the models for one way of finding candidates.
type Weights struct {
	Follow Signals `json:"follow"`
	First  Signals `json:"first"`
	Final  Signals `json:"final"`
	Decide Signals `json:"decide"`
	// DecideUnranked stands in for Decide when there is no reranker's word.
	DecideUnranked Signals `json:"decide_unranked"`
	// Floor is the first score that nearly every right answer beats. Below it a candidate's
	// lead fades, or else the best of a handful would always seem to stand out.
	Floor float64 `json:"floor"`
}

// Numbers are all the weights, and the models that they were fitted for.
type Numbers struct {
	Embedder string  `json:"embedder"`
	Reranker string  `json:"reranker"`
	Keywords Weights `json:"keywords"`
	Hybrid   Weights `json:"hybrid"`
	Sentence Signals `json:"sentence"`
}

// For returns the weights for a search with or without vectors.
func (n *Numbers) For(hybrid bool) *Weights {
	if hybrid {
		return &n.Hybrid
	}
	return &n.Keywords
}

//go:embed fitted.json
var shipped []byte

// Shipped returns the numbers fitted for the default models.
func Shipped() *Numbers {
	numbers := new(Numbers)
	if err := json.Unmarshal(shipped, numbers); err != nil {
		panic(err) // embedded, so any test finds it
	}
	return numbers
}

// Load reads numbers that Save wrote.
func Load(path string) (*Numbers, error) {
	data, err := os.ReadFile(path)
	numbers := new(Numbers)
	if err == nil {
		err = json.Unmarshal(data, numbers)
	}
	if err == nil && (numbers.Hybrid.First == Signals{} || numbers.Keywords.First == Signals{}) {
		err = fmt.Errorf("%s was not written by deskmate eval --fit", path)
	}
	return numbers, err
}

// Save writes the numbers as JSON.
func (n *Numbers) Save(path string) error {
	data, err := json.MarshalIndent(n, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o644)
}

// Chance turns log-odds into a probability.
func Chance(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// Shares turns the scores of rivals, as log-odds, into chances that add up to 1.
func Shares(scores []float64) []float64 {
	best, sum, shares := math.Inf(-1), 0.0, make([]float64, len(scores))
	for _, score := range scores {
		best = max(best, score)
	}
	for i, score := range scores {
		shares[i] = math.Exp(score - best)
		sum += shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares
}
