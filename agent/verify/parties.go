package verify

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"deskmate/internal/text"
)

// parties are those who do things under a rule. To every measure of resemblance,
// "the employee pays" is much like "the company pays".
var parties = []struct{ name, english, chinese string }{
	{"the company", `company|employer|firm`, `公司|单位|企业`},
	{"the employee", `employee|staff|worker|you`, `员工|职工|劳动者|个人|本人|你|您`},
	{"a manager", `manager|supervisor`, `经理|主管|上级`},
	{"HR", `hr|human resources`, `人事部?|人力资源部?`},
	{"finance", `finance`, `财务部?`},
	{"the customer", `customer|client`, `客户`},
	{"the supplier", `supplier|vendor`, `供应商`},
}

// verbs gives one name to the deeds that matter most, so that a paraphrase or a translation of them is known.
var verbs = map[string]*regexp.Regexp{
	"pay":     regexp.MustCompile(`^(?:pay|pays|paid|bears?|borne|cover(?:s|ed)?|fund(?:s|ed)?|contribut\w+|承担|负担|支付|缴纳|出资)$`),
	"approve": regexp.MustCompile(`^(?:approv\w+|authori[sz]\w+|批准|审批)$`),
}

// phrasings holds, for each party, the patterns of its doing something: active, passive and Chinese. Their group is the verb.
var phrasings = func() (all [][]*regexp.Regexp) {
	const helpers = `(?: (?:must|shall|will|should|may|can|cannot|also|then|only|do|does|not|ha(?:ve|s) to|needs? to|(?:is|are) (?:required to|to)))*`
	for _, p := range parties {
		all = append(all, []*regexp.Regexp{
			regexp.MustCompile(`\b(?:` + p.english + `)s?` + helpers + ` ([a-z]+)`),
			regexp.MustCompile(`\b([a-z]+(?:ed|id|ne))(?: for| in full| in advance)? by (?:the |an? |your |their )?(?:` + p.english + `)s?\b`),
			regexp.MustCompile(`(?:` + p.chinese + `)+(?:需要?|应当?|必?须|可以?|将|会|要|不|全额|自行|事先|负责)*(\p{Han}{2})`),
		})
	}
	return all
}()

var anyParty = func() *regexp.Regexp {
	var names []string
	for _, p := range parties {
		names = append(names, `\b(?:`+p.english+`)s?\b`, p.chinese)
	}
	return regexp.MustCompile(strings.Join(names, "|"))
}()

// deedsOf returns who is said to do what: parties' names by verb.
func deedsOf(folded string) map[string][]string {
	deeds := map[string][]string{}
	for i, patterns := range phrasings {
		for _, pattern := range patterns {
			for _, m := range pattern.FindAllStringSubmatch(folded, -1) {
				verb := strings.Join(text.Terms(m[1]), " ")
				for name, spellings := range verbs {
					if spellings.MatchString(m[1]) {
						verb = name
					}
				}
				if verb != "" {
					deeds[verb] = append(deeds[verb], parties[i].name)
				}
			}
		}
	}
	return deeds
}

// checkParties refuses a clause that gives one party a deed which the closest clause about that deed gives to another.
func (c *Checker) checkParties(ctx context.Context, claim *claim, e *evidence) error {
	for _, part := range claim.clauses {
		for verb, doers := range part.deeds {
			others := slices.DeleteFunc(slices.Clone(e.clauses), func(other *clause) bool { return other.deeds[verb] == nil })
			if len(others) == 0 {
				continue
			}
			same, another, unnamed := -1.0, -1.0, readClause(anyParty.ReplaceAllString(part.text, " "))
			for i, score := range c.closeness(ctx, unnamed, others, e.translated) {
				if slices.ContainsFunc(part.figures, func(f text.Figure) bool {
					return slices.ContainsFunc(others[i].figures, func(g text.Figure) bool { return f.Value == g.Value })
				}) {
					score++
				}
				if slices.Contains(others[i].deeds[verb], doers[0]) {
					same = max(same, score)
				} else {
					another = max(another, score)
				}
			}
			if another > same {
				return fmt.Errorf("the source does not say this of %s", doers[0])
			}
		}
	}
	return nil
}
