package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var abbreviations = []string{"approx", "art", "co", "corp", "dept", "dr", "fig", "inc", "jr", "ltd", "mr", "mrs", "ms", "prof", "sec", "st", "vs"}

// Sentences cuts s after each sentence and each line. Nothing is dropped: space
// stays with the sentence before it, so the parts joined are s again.
func Sentences(s string) []string {
	var sentences []string
	start := 0
	for i, r := range s {
		if i < start || !strings.ContainsRune("\n。！？!?.", r) {
			continue
		}
		rest := s[i+utf8.RuneLen(r):]
		if r != '\n' {
			rest = strings.TrimLeft(rest, "。！？!?\"'”’」』）)")
		}
		next := strings.TrimLeftFunc(rest, unicode.IsSpace)
		if r < utf8.RuneSelf && r != '\n' && !ends(s[start:i], r, next, len(next) < len(rest)) {
			continue
		}
		if end := len(s) - len(next); strings.TrimSpace(s[start:end]) != "" {
			sentences, start = append(sentences, s[start:end]), end
		}
	}
	if start < len(s) {
		sentences = append(sentences, s[start:])
	}
	return sentences
}

// ends reports whether an ASCII mark closes the sentence, and is not part of a
// number, an address, an abbreviation or a list item's label.
func ends(before string, mark rune, next string, spaced bool) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(next)
	if !spaced {
		return IsHan(last) && IsHan(first)
	}
	if mark != '.' {
		return true
	}
	word := before[strings.LastIndexAny(before, " (")+1:]
	label := len(word) == len(strings.TrimSpace(before)) && strings.Trim(word, "0123456789.") == ""
	initial := unicode.IsLetter(last) && (len(word) == 1 || len(word) > 2 && word[len(word)-2] == '.')
	numbered := strings.EqualFold(word, "no") && unicode.IsDigit(first)
	return !label && !initial && !numbered && !unicode.IsLower(first) && !slices.Contains(abbreviations, strings.ToLower(word))
}
