package fit

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// A Signal is one measure of a candidate against a question.
type Signal int

// The signals. "Terms" are weighed by how rare they are among what the audience may read.
const (
	// Of a passage, from the index.
	Keyword        Signal = iota // BM25 under its headings
	Local                        // BM25 by how rare each term is in its own document
	Cover                        // the share of the question's known terms that it holds
	Heading                      // the share of its last heading that the question holds
	Title                        // the same for its document's title
	Opening                      // 1 for a document's first passage
	Cosine                       // of its vector and the question's
	Foreign                      // Cosine times Unknown: meaning counts for more where words fail
	Subject                      // how well its document matches the conversation, times Follows
	SubjectPassage               // the same for the document's best passage
	Near                         // how near it is to the passage that the last turn was about, times Follows
	After                        // Near, if it comes after that passage

	// Of the question.
	Bias         // always 1
	Mass         // how much its terms say, as a logarithm
	Small        // how far the readable passages fall short of 300, as a logarithm
	Unknown      // the share of its terms that no passage holds
	Leans        // 1 if its wording points back
	Repeated     // the share of its terms that the conversation has had
	SubjectMatch // how well the conversation's documents match it
	Elsewhere    // by how much a passage off the subject beats those on it
	OtherTitle   // Title, of such a passage
	Follows      // the chance that it keeps to the subject
	Grounded     // the share of the conversation's terms that some passage holds, times Follows
	Anchored     // the share of the last turn that one passage holds, times Follows

	// Of a passage, once ranked.
	FirstScore
	OwnScore     // FirstScore without the conversation
	OwnFollows   // OwnScore times Follows: a follow-up says less by itself
	Logit        // the reranker's
	LogitFollows // Logit times Follows: the reranker reads a follow-up without its subject
	Translated   // 1 if it is in the other language
	Missing      // the share of the question's terms that it lacks, unless Translated
	Lead         // the best passage's share of all the scores
	DocLead      // its document's

	// Of a sentence in a passage.
	Matches  // its share of the question's terms, beside the best sentence's
	Alone    // the terms that few other sentences there hold
	Previous // the terms that the sentence before it holds
	Echo     // the terms that it shares with both the question and the headings
	Starts   // 1 for the first
	Length   // as a logarithm
	Figure   // 1 if it holds the sort of figure asked for
	Said     // how much of it the conversation has had
	count
)

var names = [count]string{
	"keyword", "local", "cover", "heading", "title", "opening", "cosine", "foreign", "subject", "subject_passage", "near", "after",
	"bias", "mass", "small", "unknown", "leans", "repeated", "subject_match", "elsewhere", "other_title", "follows", "grounded", "anchored",
	"first_score", "own_score", "own_follows", "logit", "logit_follows", "translated", "missing", "lead", "doc_lead",
	"matches", "alone", "previous", "echo", "starts", "length", "figure", "said",
}

// Signals hold a value, or a weight, for each Signal.
type Signals [count]float64

// Dot returns the sum of values, each times its weight in w.
func (w *Signals) Dot(values *Signals) float64 { return dot(w[:], values[:]) }

// DotIndexed is Dot over the index's signals of a passage alone, which a search takes for every passage.
func (w *Signals) DotIndexed(values *Signals) float64 { return dot(w[:Bias], values[:Bias]) }

// DotOwn is DotIndexed without the signals that come from the conversation.
func (w *Signals) DotOwn(values *Signals) float64 { return dot(w[:Subject], values[:Subject]) }

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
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
