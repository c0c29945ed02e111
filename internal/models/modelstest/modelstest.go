// Package modelstest gives tests their models: the real default pair where
// ranking is judged, a word-counting embedder where it is not, and a scripted
// chat server that speaks the real protocol.
package modelstest

import (
	"context"
	"hash/fnv"
	"regexp"
	"strings"
	"sync"
	"testing"

	"deskmate/internal/models"
	"deskmate/internal/models/local"
)

type pair struct {
	embedder models.Embedder
	reranker models.Reranker
}

var defaults = sync.OnceValues(func() (p pair, err error) {
	ctx := context.Background()
	rt, err := local.Open(ctx, local.Options{})
	if err == nil {
		p.embedder, err = rt.Embedder(ctx, local.Spec{})
	}
	if err == nil {
		p.reranker, err = rt.Reranker(ctx, local.Spec{})
	}
	return p, err
})

// Real returns the default models, which a process loads once and a machine downloads once.
func Real(t testing.TB) (models.Embedder, models.Reranker) {
	t.Helper()
	p, err := defaults()
	if err != nil {
		t.Fatalf("this test needs the real models (`make test` fetches the runtime): %v", err)
	}
	return p.embedder, p.reranker
}

// An Embedder counts words and Chinese characters, so texts are as similar as
// their words are. The zero value works.
type Embedder struct {
	Name string // sets two of them apart
}

var _ models.Embedder = Embedder{}

var word = regexp.MustCompile(`\p{Han}|[\p{Latin}\p{N}]+`)

// ID implements models.Embedder.
func (e Embedder) ID() string { return "bag-of-words " + e.Name }

// EmbedQuestions implements models.Embedder.
func (e Embedder) EmbedQuestions(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vector := make([]float32, 384)
		vector[0] = 0.01 // a text of no words is a unit vector too
		for _, w := range word.FindAllString(strings.ToLower(text), -1) {
			hash := fnv.New32a()
			hash.Write([]byte(e.Name + w))
			vector[hash.Sum32()%uint32(len(vector))]++
		}
		vectors[i] = models.Normalise(vector)
	}
	return vectors, ctx.Err()
}

// EmbedPassages implements models.Embedder.
func (e Embedder) EmbedPassages(ctx context.Context, texts []string) ([][]float32, error) {
	return e.EmbedQuestions(ctx, texts)
}
