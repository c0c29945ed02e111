// Package fit holds every number that is fitted to questions, and fits them.
//
// A candidate passage is described by Signals. Three linear models read them:
// First picks the candidates, Final orders them once the best are reranked, and
// Decide gives the odds that the first one answers the question. Each Mode has
// its own three, and fitted.json holds those that ship.
package fit

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// A Signal is one measure of a passage against a question.
type Signal int

// The signals. Keyword scores are shares of the best one among what the audience may read.
const (
	Keyword      Signal = iota // BM25 of the passage under its headings
	Cosine                     // of the question's and the passage's vectors
	Cover                      // the share of the question's terms, by rarity, that the passage holds
	HeadingCover               // the same for its headings alone
	DocKeyword                 // BM25 of the whole document
	DocCosine                  // the best cosine in the document
	Subject                    // BM25 of the whole document for the conversation so far
	Logit                      // the reranker's
	Bias                       // always 1
	count
)

var names = [count]string{"keyword", "cosine", "cover", "heading_cover", "doc_keyword", "doc_cosine", "subject", "logit", "bias"}

// Signals hold a value, or a weight, for each Signal.
type Signals [count]float64

// Dot returns the sum of values, each times its weight in w.
func (w *Signals) Dot(values *Signals) (sum float64) {
	for i, weight := range w {
		sum += weight * values[i]
	}
	return sum
}

// MarshalJSON writes the signals that are not zero, by name.
func (w Signals) MarshalJSON() ([]byte, error) {
	named := map[string]float64{}
	for i, value := range w {
		if value = math.Round(value*1000) / 1000; value != 0 {
			named[names[i]] = value
		}
	}
	return json.Marshal(named)
}

// UnmarshalJSON implements json.Unmarshaler.
func (w *Signals) UnmarshalJSON(data []byte) error {
	var named map[string]float64
	err := json.Unmarshal(data, &named)
	for name, value := range named {
		i := slices.Index(names[:], name)
		if i < 0 {
			return fmt.Errorf("unknown signal %q", name)
		}
		w[i] = value
	}
	return err
}

// A Mode says which models took part in a search.
type Mode string

// The modes.
const (
	Keywords         Mode = "keywords"
	KeywordsReranked Mode = "keywords+rerank"
	Hybrid           Mode = "hybrid"
	HybridReranked   Mode = "hybrid+rerank"
)

// Weights are the models of one Mode.
type Weights struct {
	First  Signals `json:"first"`
	Final  Signals `json:"final"`
	Decide Signals `json:"decide"`
}

// Numbers are the weights of every Mode.
type Numbers map[Mode]Weights

//go:embed fitted.json
var shipped []byte

// Shipped returns the numbers fitted for the default models.
func Shipped() Numbers {
	var numbers Numbers
	if err := json.Unmarshal(shipped, &numbers); err != nil {
		panic(err) // embedded, so any test finds it
	}
	return numbers
}
