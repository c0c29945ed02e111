package endpoint_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"deskmate/internal/models"
	"deskmate/internal/models/endpoint"
)

func TestEmbeddingsAreBatchedOrderedAndNormalised(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Input) > 10 || r.URL.Path != "/embeddings" {
			http.Error(w, "at most 10 texts", http.StatusBadRequest)
			return
		}
		var data []any
		for i, text := range slices.Backward(request.Input) {
			if text != "lost" {
				vector := make([]int, 40)
				vector[len(text)] = 7
				data = append(data, map[string]any{"index": i, "embedding": vector})
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	})
	e := must(endpoint.NewEmbedder(endpoint.Config{URL: url, Model: "m", Prefixes: models.Prefixes{Passage: "p:"}}, nil))
	var texts []string
	for i := range 25 {
		texts = append(texts, strings.Repeat("x", i))
	}
	for i, vector := range must(e.EmbedPassages(t.Context(), texts)) {
		if vector[i+len("p:")] != 1 {
			t.Errorf("vector %d = %v", i, vector)
		}
	}
	if _, err := e.EmbedQuestions(t.Context(), []string{"kept", "lost"}); err == nil {
		t.Error("a missing vector went unnoticed")
	}
}

func TestRerankScoresAreLogits(t *testing.T) {
	for results, want := range map[string]string{
		`{"index":1,"relevance_score":0.8808},{"index":0,"relevance_score":0.5}`: "[0.0 2.0] <nil>",
		`{"index":1,"relevance_score":1},{"index":0,"relevance_score":0}`:        "[-13.8 13.8] <nil>",
		`{"index":1,"relevance_score":0.5},{"index":0,"relevance_score":-4}`:     "[-4.0 0.5] <nil>",
		`{"index":1,"relevance_score":0.5},{"index":7,"relevance_score":0.1}`:    "[] m did not return a relevance_score for each passage",
	} {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"results":[`+results+`]}`) })
		logits, err := must(endpoint.NewReranker(endpoint.Config{URL: url, Model: "m"}, nil)).Rerank(t.Context(), "q", []string{"a", "b"})
		if got := fmt.Sprintf("%.1f %v", logits, err); got != want {
			t.Errorf("%s: got %s, want %s", results, got, want)
		}
	}
}

func TestConfigErrorsNameTheField(t *testing.T) {
	for field, cfg := range map[string]endpoint.Config{"url": {URL: "localhost:11434", Model: "m"}, "model": {URL: "http://localhost"}} {
		if err := cfg.Validate(); err == nil || !strings.HasPrefix(err.Error(), field) {
			t.Errorf("%s: %v", field, err)
		}
	}
}
