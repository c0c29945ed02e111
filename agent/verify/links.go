package verify

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskmate/internal/text"
)

var (
	// link matches whatever a chat client might make clickable: a URL, a bare
	// domain, an email address. File names match too, and are held to the same rule.
	link = regexp.MustCompile(`(?i)(?:[a-z][a-z0-9+.-]*://|(?:mailto|tel|data|javascript):\b|[\w.+@-]*\.[a-z]{2,}\b)[!#-&(-;=?-\\^_a-z{}~]*`)

	markdownLink = regexp.MustCompile(`\[([^\[\]]*)\]\(([^()\s]*)\)`)
	image        = regexp.MustCompile(`(?i)!\[|<(?:img|svg|iframe|video|a)\b`)
	tag          = regexp.MustCompile(`<[/!@#]?[\w][^<>]*>`)
	// A code mixes letters and digits, or is a dotted number: HR-2024-07, P5, 10.0.0.1.
	code = regexp.MustCompile(`[a-z0-9]+(?:[-_.][a-z0-9]+)*`)
)

// linksIn returns the span of each link, without the punctuation that follows it.
func linksIn(s string) [][]int {
	spans := link.FindAllStringIndex(s, -1)
	for _, span := range spans {
		span[1] = span[0] + len(strings.TrimRight(s[span[0]:span[1]], ".,;:!?)]*"))
	}
	return spans
}

// plainLinks refuses images and markup, and writes each link so that a chat
// client shows where it leads and cannot run it into the words around it.
func (c *Checker) plainLinks(s string) (string, error) {
	quoted := func(part string) bool {
		return slices.ContainsFunc(c.sources, func(source *source) bool { return strings.Contains(source.whole, part) })
	}
	if image.MatchString(s) {
		return "", errors.New("it has an image or an HTML link")
	}
	s = markdownLink.ReplaceAllStringFunc(s, func(whole string) string {
		m := markdownLink.FindStringSubmatch(whole)
		if m[1] == m[2] {
			return m[2]
		}
		return m[1] + " (" + m[2] + ")"
	})
	if strings.Contains(s, "](") || slices.ContainsFunc(tag.FindAllString(s, -1), func(t string) bool { return !quoted(t) }) {
		return "", errors.New("it has markup that is not in the sources")
	}
	for _, span := range slices.Backward(linksIn(s)) {
		start, end := span[0], span[1]
		// Clients differ on where a link ends, so what touches one must touch it in a source too.
		touching, _, _ := strings.Cut(s[end:], " ")
		if touching = strings.TrimRightFunc(touching, unicode.IsPunct); touching != "" && !quoted(s[start:end]+touching) {
			s = s[:end] + " " + s[end:]
		}
		if before, _ := utf8.DecodeLastRuneInString(s[:start]); unicode.IsLetter(before) {
			s = s[:start] + " " + s[start:]
		}
	}
	return s, nil
}

// tokens returns the words of s, with each Chinese character as one.
func tokens(s string) []string { return token.FindAllString(text.Fold(s), -1) }

var token = regexp.MustCompile(`\p{Han}|[^\p{Han}\PL]+|\pN+`)

// echoes reports whether s shares a run of words with the instructions that no source has.
func (c *Checker) echoes(s string) bool {
	words, run := tokens(s), 6
	if strings.ContainsFunc(s, text.IsHan) {
		run = 10
	}
	if len(words) < run*2/3 {
		return false
	}
	run = min(run, len(words))
	for i := range len(words) - run + 1 {
		phrase := strings.Join(words[i:i+run], " ")
		inSource := func(source *source) bool { return strings.Contains(strings.Join(tokens(source.whole), " "), phrase) }
		if strings.Contains(c.instructions, phrase) && !slices.ContainsFunc(c.sources, inSource) {
			return true
		}
	}
	return false
}
