package verify

import (
	"os"
	"strings"
	"testing"

	"deskmate/internal/models/modelstest"
)

func checkAll(t *testing.T, c *Checker, answer string) []Sentence {
	return append(c.Feed(t.Context(), answer), c.Finish(t.Context())...)
}

func TestClaims(t *testing.T) {
	data, err := os.ReadFile("testdata/claims.txt")
	if err != nil {
		t.Fatal(err)
	}
	embedder, reranker := modelstest.Real(t)
	var source Source
	var question string
	var reworded, lost int
	for line := range strings.Lines(string(data)) {
		label, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch label {
		case "", "#":
		case "=":
			source, question = Source{Title: rest}, ""
		case ">":
			source.Text += rest + "\n"
		case "?":
			question = rest
		default:
			for _, opts := range []Options{{Question: question}, {Question: question, Embedder: embedder, Reranker: reranker}} {
				if opts.Embedder == nil && (label == "~" || label == "i") {
					continue
				}
				c := New([]Source{source}, opts)
				got := checkAll(t, c, rest+" [1]")
				if label == "~" {
					if reworded++; len(got) == 0 {
						lost++
						t.Logf("lost: %+v", c.Findings())
					}
				} else if passed := len(got) == 1; passed != (label != "-") || passed && got[0].Inferred != (label == "i") {
					t.Errorf("%s %s (models: %t): %+v", label, rest, opts.Embedder != nil, c.Findings())
				}
			}
		}
	}
	if t.Logf("lost %d of %d", lost, reworded); lost*4 > reworded {
		t.Errorf("%d of %d true sentences in other words were dropped", lost, reworded)
	}
}
