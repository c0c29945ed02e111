package verify

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"deskmate/internal/text"
)

// A draft is a sentence as the model wrote it, with its markers taken out.
type draft struct {
	label string // of a list item
	text  string
	after string // the space that follows
	cited []int
}

// A stream cuts the model's text into drafts, the same ones however it arrives.
type stream struct {
	undecided string // may be the start of a marker
	text      string // of the open sentence
	marks     []mark
}

type mark struct {
	at      int // in text
	sources []int
}

var (
	// Models write [1], [1, 2], 【1】, [^1] and [Source 1]. Bold type goes too, since it can split a figure from its unit.
	markup    = regexp.MustCompile(`(?i)[\[【［](?:\^|source ?|passage ?|来源 ?|资料 ?)?(\d{1,2}(?: ?[,，、] ?\d{1,2})*)[\]】］]|\*{2,}`)
	undecided = regexp.MustCompile(`(?:[\[【［][^\[【［\]】］\n]{0,24}|\*+)$`)
	number    = regexp.MustCompile(`\d+`)
	listLabel = regexp.MustCompile(`^(?:(?:[-*•]|\d{1,2}[.)]) +|\d{1,2}、|[(（]\d{1,2}[)）] *)`)
	heading   = regexp.MustCompile(`^(?:#{1,6}|>) +`)
)

// visible drops characters that could hide data or break up a link.
func visible(r rune) rune {
	if unicode.Is(unicode.Cf, r) || unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

func (s *stream) add(delta string, last bool) []draft {
	raw := s.undecided + strings.Map(visible, delta)
	if s.undecided = ""; !last {
		s.undecided = undecided.FindString(raw)
	}
	s.takeMarkers(raw[:len(raw)-len(s.undecided)])
	sentences := text.Sentences(s.text)
	if !last && len(sentences) > 0 {
		sentences = sentences[:len(sentences)-1]
	}
	var drafts []draft
	for _, sentence := range sentences {
		drafts = append(drafts, s.cut(len(sentence)))
	}
	return drafts
}

func (s *stream) takeMarkers(raw string) {
	from := 0
	for _, m := range markup.FindAllStringSubmatchIndex(raw, -1) {
		s.text, from = s.text+raw[from:m[0]], m[1]
		switch inCode := strings.Count(s.text, "`")%2 == 1; {
		case inCode || m[2] < 0 && m[1]-m[0] > 2:
			s.text += raw[m[0]:m[1]]
		case m[2] >= 0:
			found := mark{at: len(s.text)}
			for _, digits := range number.FindAllString(raw[m[2]:m[3]], -1) {
				n, _ := strconv.Atoi(digits)
				found.sources = append(found.sources, n-1)
			}
			s.marks = append(s.marks, found)
		}
	}
	s.text += raw[from:]
}

// cut takes the first n bytes as a draft, with the markers in them and just after them.
func (s *stream) cut(n int) draft {
	var d draft
	from := 0
	for ; len(s.marks) > 0 && s.marks[0].at <= n; s.marks = s.marks[1:] {
		m := s.marks[0]
		d.text, from, d.cited = d.text+s.text[from:m.at], m.at, append(d.cited, m.sources...)
		if next, _ := utf8.DecodeRuneInString(s.text[m.at:n]); m.at < n && (unicode.IsSpace(next) || strings.ContainsRune(".,;:!?。，；：！？", next)) {
			d.text = strings.TrimRight(d.text, " ")
		}
	}
	for i := range s.marks {
		s.marks[i].at -= n
	}
	whole := d.text + s.text[from:n]
	s.text = s.text[n:]
	d.text = heading.ReplaceAllString(strings.TrimSpace(whole), "")
	d.label = listLabel.FindString(d.text)
	d.text, d.after = d.text[len(d.label):], whole[len(strings.TrimRightFunc(whole, unicode.IsSpace)):]
	slices.Sort(d.cited)
	d.cited = slices.Compact(d.cited)
	return d
}

// wider returns the greater of two breaks: a paragraph, a line, a space or none.
func wider(a, b string) string {
	if lines := max(strings.Count(a, "\n"), strings.Count(b, "\n")); lines > 0 {
		return strings.Repeat("\n", min(lines, 2))
	}
	return strings.Repeat(" ", min(len(a+b), 1))
}
