package local

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// wordPieces is BERT's tokenizer. Each punctuation mark and Chinese character is a word.
func (v *vocabulary) wordPieces(text string) []int32 {
	if v.Plain {
		text = norm.NFD.String(text)
	}
	if v.Lower {
		text = strings.ToLower(text)
	}
	var spaced strings.Builder
	for _, r := range text {
		switch {
		case r == '\t', r == '\n', r == '\r':
			spaced.WriteByte(' ')
		case r == utf8.RuneError, unicode.Is(unicode.C, r), v.Plain && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r), r < utf8.RuneSelf && unicode.IsSymbol(r), r >= 0x3400 && unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(r)
		}
	}
	var ids []int32
	for word := range strings.FieldsSeq(spaced.String()) {
		ids = append(ids, v.longestPieces(word)...)
	}
	return ids
}

// longestPieces splits word greedily. A word that is too long or does not split is one unknown token.
func (v *vocabulary) longestPieces(word string) []int32 {
	if utf8.RuneCountInString(word) > 100 {
		return []int32{v.Unknown}
	}
	var ids []int32
	for mark := ""; word != ""; mark = "##" {
		var longest piece
		for p := range v.prefixes(mark + word) {
			longest = p
		}
		if len(longest.text) <= len(mark) {
			return []int32{v.Unknown}
		}
		ids, word = append(ids, longest.id), word[len(longest.text)-len(mark):]
	}
	return ids
}
