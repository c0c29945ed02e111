package verify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const hidden = "••••"

// A secretForm is one way in which a secret appears. The pattern's first group is the secret.
type secretForm struct {
	hints   []string // the pattern runs only on text that has one of these, in lower case
	pattern *regexp.Regexp
	real    func(value string) bool
}

const (
	assigned = `["'*\x60]{0,2} ?(?:[:=：|]|\bis:?|[为是][:：]?) ?["'“「*\x60]{0,2}`
	value    = `([!#-&(-+\--:<-_a-{}~]{4,})`
)

var secretForms = []secretForm{
	{[]string{"private key"}, regexp.MustCompile(`PRIVATE KEY(?: BLOCK)?-----\s*((?:[\w+/=]{16,}\s+)*[\w+/=]{16,}(?:\s+[\w+/]+=*\n)?)`), filledIn},
	{
		[]string{"sk-", "sk_", "xox", "xapp-", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "hf_", "akia", "asia", "ltai", "aiza", "eyj"},
		regexp.MustCompile(`\b((?:sk-|sk_live_|xox[a-z]-|xapp-|gh[pos]_|github_pat_|glpat-|hf_|AIza)[\w-]{16,}|(?:AKIA|ASIA|LTAI)[A-Za-z0-9]{12,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`), random,
	},
	{[]string{"://"}, regexp.MustCompile(`://[^\s/:@]*:([^\s/]+)@`), filledIn},
	{[]string{"bearer ", "basic "}, regexp.MustCompile(`\b(?:Bearer|Basic) ([\w.+/=~-]{16,})`), random},
	{[]string{"hooks.slack.com", "/hook/"}, regexp.MustCompile(`(?:hooks\.slack\.com/services|/bot/v2/hook)/([\w/-]{16,})`), filledIn},
	{[]string{"secret", "token", "key", "密钥", "秘钥", "令牌"}, regexp.MustCompile(`(?i)(?:secret|token|(?:api|access|secret|private|licen[cs]e|app)[ _-]?key|[?&]key|密钥|秘钥|令牌)` + assigned + value), random},
	{[]string{"pass", "pwd", "密码", "口令"}, regexp.MustCompile(`(?i)(?:pass(?:word|wd|phrase|code)(?: (?:for|of|to) [\w -]{1,30}?)?|pwd|密码|口令)(?:` + assigned + `| |\b)` + value), unusual},
	// A password that is a plain word is told from prose by being quoted, or assigned and last on its line.
	{[]string{"pass", "密码"}, regexp.MustCompile(`(?im)(?:password|密码)(?:=|[为是]| ?[:：] ?)([a-z]{6,})(?:[;&。，]|\s*$)`), filledIn},
	{[]string{"pass", "密码"}, regexp.MustCompile(`(?i)(?:password|密码)["']?(?: is |[为是]| ?[:=：] ?)["'“\x60]([^"'”\x60\n]{4,40})["'”\x60]`), filledIn},
	{
		[]string{"card", "passport", "卡号", "身份证", "护照"},
		regexp.MustCompile(`(?i)(?:(?:card|passport) (?:number|no\.?)|卡号|身份证号?码?|护照号码?)(?:` + assigned + `| ?)([a-z]{0,2}\d{7,19}x?|\d{4}(?:[ -]\d{3,4}){3,4})\b`), filledIn,
	},
}

var (
	placeholder = regexp.MustCompile(`(?i)^[<{\[($%/~]|^(?:my|the)[-_]|your|example|sample|placeholder|change.?me|replace|xxx|\*\*\*|\.\.\.|•|://|[(\[]|` +
		`^(?:pass|password|passwd|pwd|secret|string|required|optional|mandatory|enabled|disabled|hidden|forgotten|unchanged)$|^(?-i:[A-Z]+(?:_[A-Z]+)+)$`)
	prose    = regexp.MustCompile(`^(?:[A-Za-z][a-z]*|\d{1,3}\+?|[A-Z]{2,6}\d{0,3})(?:[-/_.:](?:[A-Za-z][a-z]*|\d{1,3}))*$`)
	longRun  = regexp.MustCompile(`\b\d{3}-\d\d-\d{4}\b|\b\d{17}[\dXx]\b|\b\d{15,19}\b|\b\d{4}(?:[ -]\d{4}){3}(?:[ -]?\d{3})?\b|\b\d{4}[ -]\d{6}[ -]\d{5}\b`)
	idNumber = regexp.MustCompile(`^(?:[0-8]\d\d-\d\d-\d{4}|[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dXx])$`)
)

func filledIn(value string) bool { return !placeholder.MatchString(value) }

// unusual reports whether value is neither a placeholder nor words such as "case-sensitive" or "8-16".
func unusual(value string) bool {
	value = strings.Trim(value, "!?:*-")
	return len(value) >= 6 && value[0] != '@' && filledIn(value) && !prose.MatchString(value) && strings.ContainsAny(value, "0123456789@#$%^&*!+")
}

func random(value string) bool { return len(value) >= 12 && unusual(value) }

// Mask hides credentials, and ID and card numbers. It leaves alone phone numbers,
// and the placeholders that documentation puts where a credential would go.
func Mask(s string) string {
	spans := secretsIn(s)
	slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	var masked strings.Builder
	from := 0
	for _, span := range spans {
		if span[0] >= from {
			masked.WriteString(s[from:span[0]] + hidden)
		}
		from = max(from, span[1])
	}
	return masked.String() + s[from:]
}

func secretsIn(s string) [][2]int {
	var spans [][2]int
	lower := strings.ToLower(s)
	for _, form := range secretForms {
		if !slices.ContainsFunc(form.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		for _, m := range form.pattern.FindAllStringSubmatchIndex(s, -1) {
			if secret := strings.TrimRight(s[m[2]:m[3]], ".)*\n"); form.real(secret) && !strings.Contains(s[m[2]:m[3]], "***") {
				spans = append(spans, [2]int{m[2], m[2] + len(secret)})
			}
		}
	}
	if len(digitsOf(s)) >= 9 {
		for _, m := range longRun.FindAllStringIndex(s, -1) {
			partOfMore := m[0] > 0 && strings.IndexByte("./-+", s[m[0]-1]) >= 0 || strings.HasPrefix(s[m[1]:], "-") // an ISBN, a decimal
			if n := s[m[0]:m[1]]; idNumber.MatchString(n) && (len(n) == 18 || !partOfMore) || !partOfMore && isCard(digitsOf(n)) {
				spans = append(spans, [2]int{m[0], m[1]})
			}
		}
	}
	return spans
}

func digitsOf(s string) []byte {
	return slices.DeleteFunc([]byte(s), func(b byte) bool { return b < '0' || b > '9' })
}

// isCard checks the issuer's first digit and the Luhn checksum.
func isCard(digits []byte) bool {
	sum := 0
	for i, digit := range digits {
		n := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			n = n*2%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0 && digits[0] >= '3' && digits[0] <= '6'
}

// secretsOf hides the sources' secrets wherever they are repeated, even without the words that gave them away.
func secretsOf(sources []Source) *strings.Replacer {
	var secrets, pairs []string
	for _, source := range sources {
		for _, span := range secretsIn(source.Text) {
			secrets = append(secrets, strings.Split(source.Text[span[0]:span[1]], "\n")...)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); len(secret) >= 4 {
			pairs = append(pairs, secret, hidden)
		}
	}
	return strings.NewReplacer(pairs...)
}
