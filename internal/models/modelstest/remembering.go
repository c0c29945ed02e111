package modelstest

import (
	"context"
	"sync"
	"testing"

	"deskmate/internal/models"
)

var remembered sync.Map // vectors by passage

// Remembering is Real, with an embedder that embeds each passage once in a process.
// It is for tests that each sync the same documents.
func Remembering(t testing.TB) (models.Embedder, models.Reranker) {
	t.Helper()
	embedder, reranker := Real(t)
	return remembering{embedder}, reranker
}

type remembering struct{ models.Embedder }

func (e remembering) EmbedPassages(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vector, known := remembered.Load(text)
		if !known {
			fresh, err := e.Embedder.EmbedPassages(ctx, []string{text})
			if err != nil {
				return nil, err
			}
			vector, _ = remembered.LoadOrStore(text, fresh[0])
		}
		vectors[i] = vector.([]float32)
	}
	return vectors, nil
}
