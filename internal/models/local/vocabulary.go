package local

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"
)

// A vocabulary is searched in the form in which it is stored, so loading it is
// one read: a header, a record for each piece in sorted order, and their text.
type vocabulary struct {
	vocabularyHeader
	records []byte
	text    string
}

type vocabularyHeader struct {
	Pieces                  int32
	Start, End, Unknown     int32 // token ids
	UnknownScore            float32
	WordPiece, Lower, Plain bool // BERT's tokenizer; lower-cased; without accents
}

// A record holds a piece's start and end in the text, its id and its score.
const recordSize = 16

type piece struct {
	text  string
	id    int32
	score float32
}

// UnmarshalJSON reads a unigram model's ["text", score].
func (p *piece) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&p.text, &p.score})
}

// compileVocabulary turns a tokenizer.json into the stored form. Special tokens
// are left out, so that "</s>" in a document stays text.
func compileVocabulary(path string) ([]byte, error) {
	var file struct {
		Added []struct {
			ID      int32
			Content string
		} `json:"added_tokens"`
		Normalizer struct {
			Type         string
			Lowercase    bool
			StripAccents *bool `json:"strip_accents"`
		}
		Model struct{ Vocab json.RawMessage }
	}
	if err := readJSON(path, &file); err != nil {
		return nil, err
	}
	special := map[string]int32{}
	for _, token := range file.Added {
		special[token.Content] = token.ID
	}
	var pieces []piece
	var words map[string]int32
	var h vocabularyHeader
	switch normalizer := file.Normalizer; {
	case normalizer.Type == "BertNormalizer" && json.Unmarshal(file.Model.Vocab, &words) == nil:
		h = vocabularyHeader{
			Start: special["[CLS]"], End: special["[SEP]"], Unknown: special["[UNK]"],
			WordPiece: true, Lower: normalizer.Lowercase, Plain: *cmp.Or(normalizer.StripAccents, &normalizer.Lowercase),
		}
		for word, id := range words {
			pieces = append(pieces, piece{text: word, id: id})
		}
	case json.Unmarshal(file.Model.Vocab, &pieces) == nil:
		h = vocabularyHeader{Start: special["<s>"], End: special["</s>"], Unknown: special["<unk>"]}
		for i := range pieces {
			pieces[i].id = int32(i)
			h.UnknownScore = min(h.UnknownScore, pieces[i].score-10)
		}
	}
	if h.Start == h.End {
		return nil, fmt.Errorf("%s is neither BERT's nor XLM-R's kind of tokenizer: serve the model through an endpoint", tokenizerFile)
	}
	pieces = slices.DeleteFunc(pieces, func(p piece) bool { _, is := special[p.text]; return is })
	slices.SortFunc(pieces, func(a, b piece) int { return strings.Compare(a.text, b.text) })
	h.Pieces = int32(len(pieces))
	out, err := binary.Append(nil, le, h)
	var text []byte
	for _, p := range pieces {
		for _, field := range []uint32{uint32(len(text)), uint32(len(text) + len(p.text)), uint32(p.id), math.Float32bits(p.score)} {
			out = le.AppendUint32(out, field)
		}
		text = append(text, p.text...)
	}
	return append(out, text...), err
}

func parseVocabulary(data []byte) (*vocabulary, error) {
	v := &vocabulary{}
	n, err := binary.Decode(data, le, &v.vocabularyHeader)
	end := n + recordSize*int(v.Pieces)
	if err != nil || end < n || end > len(data) {
		return nil, fmt.Errorf("%s is damaged", vocabularyFile)
	}
	v.records, v.text = bytes.Clone(data[n:end]), string(data[end:])
	return v, nil
}

func (v *vocabulary) piece(i int) piece {
	r := v.records[i*recordSize:][:recordSize]
	return piece{v.text[le.Uint32(r):le.Uint32(r[4:])], int32(le.Uint32(r[8:])), math.Float32frombits(le.Uint32(r[12:]))}
}

// prefixes yields the pieces that s starts with, shortest first.
func (v *vocabulary) prefixes(s string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		// The pieces in [low, high) all start with s[:depth].
		low, high := 0, int(v.Pieces)
		for depth := 0; depth < len(s) && low < high; depth++ {
			firstAbove := func(b int) int {
				return low + sort.Search(high-low, func(i int) bool {
					text := v.piece(low + i).text
					return len(text) > depth && int(text[depth]) > b
				})
			}
			low = firstAbove(int(s[depth]) - 1)
			high = firstAbove(int(s[depth]))
			if low < high && len(v.piece(low).text) == depth+1 && !yield(v.piece(low)) {
				return
			}
		}
	}
}
