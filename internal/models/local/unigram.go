package local

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tokenize returns the ids of text, without the marks of start and end.
func (v *vocabulary) tokenize(text string) []int32 {
	if v.WordPiece {
		return v.wordPieces(text)
	}
	var ids []int32
	for word := range strings.FieldsSeq(normalise(text)) {
		ids = append(ids, v.likeliestPieces("▁"+word)...)
	}
	return ids
}

// normalise follows SentencePiece's nmt_nfkc rules: NFKC, except that control
// characters go, invisible ones become spaces, and the full-width tilde stays.
func normalise(text string) string {
	parts := strings.Split(strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("\t\n\f\r\u200b\u200c\u200d\u200e\u200f\u2581\ufeff\ufffd", r):
			return ' '
		case 0 < r && r < ' ', r == 0x7f, r == 0x8f, r == 0x9f:
			return -1
		}
		return r
	}, text), "～")
	for i, part := range parts {
		parts[i] = norm.NFKC.String(part)
	}
	return strings.Join(parts, "～")
}

// likeliestPieces splits word by the Viterbi algorithm. A run of unknown characters is one token.
func (v *vocabulary) likeliestPieces(word string) []int32 {
	type step struct {
		score  float64
		id     int32
		length int32 // 0 until a path arrives
	}
	best := make([]step, len(word)+1) // by the byte at which a path ends
	offer := func(start, length int, id int32, score float32) {
		if total, to := best[start].score+float64(score), &best[start+length]; to.length == 0 || total > to.score {
			*to = step{total, id, int32(length)}
		}
	}
	for start, r := range word {
		size, known := utf8.RuneLen(r), false
		for p := range v.prefixes(word[start:]) {
			offer(start, len(p.text), p.id, p.score)
			known = known || len(p.text) == size
		}
		if !known {
			offer(start, size, v.Unknown, v.UnknownScore)
		}
	}
	var ids []int32
	for end := len(word); end > 0; end -= int(best[end].length) {
		if id := best[end].id; id != v.Unknown || len(ids) == 0 || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids)
	return ids
}
