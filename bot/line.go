package bot

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"deskmate/knowledge/access"
)

var (
	slash = regexp.MustCompile(`(?i)^[/／]\s*(deskmate(\s+|$))?`)
	asks  = regexp.MustCompile(`(?i)[?？]\s*$|吗|呢|怎么|怎样|如何|什么|多少|哪|是否|\b(what|how|why|when|where|which|who|can i|do i|should i)\b`)
)

// parseLine takes a command line apart. Its arguments come with plain spaces, letters and
// digits, whatever the keyboard gave, and keep their punctuation and line breaks.
func parseLine(line string) (name, args string, slashed bool) {
	line = strings.TrimSpace(strings.Map(plain, line))
	bare := slash.ReplaceAllString(line, "")
	name, args = word(cmp.Or(bare, "help"))
	if name = access.Fold(name); line == "" {
		name = ""
	} else if args == "" {
		name = strings.TrimRight(name, "?!.。")
	}
	return name, args, bare != line
}

func plain(r rune) rune {
	const wide = 'Ａ' - 'A'
	switch {
	case r == '\u200b' || r == '\ufeff': // as pasted text brings
		return -1
	case unicode.Is(unicode.Zs, r):
		return ' '
	case r >= '０' && r <= 'ｚ' && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '＠'):
		return r - wide
	}
	return r
}

// word cuts the first word off s, at any kind of space.
func word(s string) (first, rest string) {
	s = strings.TrimSpace(s)
	if i := strings.IndexFunc(s, unicode.IsSpace); i >= 0 {
		return s[:i], strings.TrimSpace(s[i:])
	}
	return s, ""
}

// quoted matches a name in quotation marks, inside which no word is a keyword.
const quoted = `"[^"]+"|'[^']+'|“[^”]+”|‘[^’]+’|《[^》]+》|「[^」]+」`

var wholeQuoted = regexp.MustCompile(`^(?:` + quoted + `)$`)

// unquote returns a name without any quotation marks around it.
func unquote(name string) string {
	if name = strings.TrimSpace(name); wholeQuoted.MatchString(name) {
		runes := []rune(name)
		return strings.TrimSpace(string(runes[1 : len(runes)-1]))
	}
	return name
}

// whom returns a person or a department as it was named; or for a mention, "@U123", the account.
func (c Call) whom(name string) string {
	if user, mentioned := strings.CutPrefix(unquote(name), "@"); mentioned {
		return c.Platform + ":" + user
	}
	return unquote(name)
}

// number reads the one number, from 1 to most, that a command takes.
func (c Call) number(usual, most int) (int, error) {
	n, err := strconv.Atoi(cmp.Or(c.Args, strconv.Itoa(usual)))
	if err != nil || n < 1 || n > most {
		return 0, ErrNotCommand
	}
	return n, nil
}
