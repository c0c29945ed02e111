package local

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"deskmate/internal/models"
)

// publish writes a tiny BERT cross-encoder with random weights, and returns its folder.
func publish(t testing.TB) string {
	const width = 8
	sizes := map[string]int{
		"embeddings.word_embeddings": 8, "embeddings.position_embeddings": 32, "embeddings.token_type_embeddings": 2,
		"embeddings.LayerNorm": 1, "pooler.dense": width, "classifier": 1,
	}
	for _, name := range strings.Fields("attention.self.query attention.self.key attention.self.value attention.output.dense attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm") {
		sizes["encoder.layer.0."+name] = width
	}
	random, header := rand.New(rand.NewPCG(1, 2)), map[string]tensorInfo{}
	var values []float32
	add := func(name string, n int) {
		header[name] = tensorInfo{"F32", [2]int64{int64(4 * len(values)), int64(4 * (len(values) + n))}}
		for range n {
			values = append(values, random.Float32()-0.5)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		add("bert."+name+".weight", sizes[name]*width)
		if name == "classifier" {
			add(name+".bias", 1)
		} else {
			add("bert."+name+".bias", width)
		}
	}
	described := must(json.Marshal(header))
	dir := t.TempDir()
	for name, content := range map[string]string{
		weightsFile: string(must(binary.Append(append(le.AppendUint64(nil, uint64(len(described))), described...), le, values))),
		configFile: `{"model_type":"bert","hidden_act":"gelu","hidden_size":8,"intermediate_size":8,"num_attention_heads":2,
			"num_hidden_layers":1,"vocab_size":8,"max_position_embeddings":32,"type_vocab_size":2}`,
		tokenizerFile: `{"added_tokens":[{"id":0,"content":"[UNK]"},{"id":1,"content":"[CLS]"},{"id":2,"content":"[SEP]"}],
			"normalizer":{"type":"BertNormalizer","lowercase":true},
			"model":{"vocab":{"[UNK]":0,"[CLS]":1,"[SEP]":2,"cafe":3,"##s":4,"?":5,"年":6,"ca":7}}}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func hub(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(http.StripPrefix("/acme/tiny/resolve/main", handler))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAModelIsDownloadedOnceWhateverWentBefore(t *testing.T) {
	published, spec := publish(t), Spec{Name: "acme/tiny"}
	var downloads atomic.Int32
	opts := Options{Dir: t.TempDir(), Hub: hub(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/"+weightsFile && downloads.Add(1) == 1 {
			w.Header().Set("Content-Length", "1000")
			return
		}
		http.ServeFile(w, r, filepath.Join(published, r.URL.Path))
	})}
	if _, err := open(t, opts).Embedder(t.Context(), spec); err == nil {
		t.Fatal("half a download was accepted")
	}
	installed := filepath.Join(opts.Dir, installName(spec.withDefaults(""), embedding))
	if err := os.MkdirAll(filepath.Join(installed+".partial", "installed", graphFile), 0o700); err != nil { // as after a kill
		t.Fatal(err)
	}
	var processes sync.WaitGroup
	for range 3 {
		rt := open(t, opts)
		processes.Go(func() { must(rt.Embedder(t.Context(), spec)) })
	}
	processes.Wait()
	if left := must(filepath.Glob(filepath.Join(opts.Dir, "*"))); downloads.Load() != 2 || !slices.Equal(left, []string{installed, installed + ".lock"}) {
		t.Errorf("%d downloads left %v", downloads.Load(), left)
	}

	if err := os.Truncate(filepath.Join(installed, wordsFile), 3); err != nil {
		t.Fatal(err)
	}
	var progress strings.Builder
	opts.Progress = &progress
	repaired := must(open(t, opts).Embedder(t.Context(), spec))
	if !strings.Contains(progress.String(), "Downloading tiny") {
		t.Errorf("progress = %q", progress.String())
	}
	copied := must(open(t, Options{Dir: t.TempDir()}).Embedder(t.Context(), Spec{Name: spec.Name, Folder: published}))
	texts := []string{"Cafés?"}
	if repaired.ID() != copied.ID() || !slices.Equal(must(repaired.EmbedQuestions(t.Context(), texts))[0], must(copied.EmbedPassages(t.Context(), texts))[0]) {
		t.Error("the hub and the folder gave different models")
	}
}

func TestBERTTokensAndPairs(t *testing.T) {
	r := must(open(t, Options{Dir: t.TempDir()}).Reranker(t.Context(), Spec{Name: "tiny", Folder: publish(t)}))
	in := r.pair(r.vocabulary.tokenize("Caf\u200bés?"), r.vocabulary.tokenize("年cat ca"))
	if want := []int32{1, 3, 4, 5, 2, 6, 0, 7, 2}; !slices.Equal(in.ids, want) || in.second != 5 {
		t.Errorf("got %v, want %v", in, want)
	}
	long := strings.Repeat("cafe ", 100)
	if logits := must(r.Rerank(t.Context(), long, []string{long, ""})); logits[0] == logits[1] {
		t.Errorf("logits = %v", logits)
	}
}

func TestWhatCannotBeHadNamesTheFix(t *testing.T) {
	published := publish(t)
	opts := Options{Dir: t.TempDir(), Hub: hub(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })}
	for want, spec := range map[string]Spec{
		"404":              {Name: "acme/other"},
		"HF_ENDPOINT":      {},
		"checksum":         {Folder: published},
		"the folder needs": {Folder: t.TempDir()},
		"use mean or cls":  {Pooling: "max"},
	} {
		if _, err := open(t, opts).Embedder(t.Context(), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", spec, err, want)
		}
	}
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.05")
	if _, err := open(t, opts).Embedder(t.Context(), Spec{Name: "acme/tiny"}); !errors.Is(err, models.ErrStalled) {
		t.Errorf("a silent hub: %v", err)
	}
	if _, err := Open(t.Context(), Options{Runtime: filepath.Join(published, "none.so")}); err == nil || !strings.Contains(err.Error(), "DESKMATE_ONNXRUNTIME") {
		t.Errorf("a missing runtime: %v", err)
	}
}
