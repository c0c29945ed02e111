package agent

import (
	"strings"

	"deskmate/agent/verify"
	"deskmate/internal/text"
	"deskmate/knowledge"
)

// An excerpt is the runs of one passage that an answer quotes.
type excerpt struct {
	knowledge.Passage
	runs []string
}

// budget is about how many bytes an answer may quote.
func (r *run) budget() int {
	switch r.profile.Length {
	case Brief:
		return 400
	case Detailed:
		return 1800
	}
	return 900
}

// pick chooses what to quote from a finding that answers.
func pick(f finding, _ int) []excerpt {
	return []excerpt{{f.Hits[0].Passage, []string{verify.Mask(f.Hits[0].Text)}}}
}

// rest returns the runs of p that are not in shown.
func rest(p knowledge.Passage, shown string) excerpt {
	e, open := excerpt{Passage: p}, false
	for _, sentence := range text.Sentences(verify.Mask(p.Text)) {
		switch {
		case strings.Contains(shown, strings.TrimSpace(sentence)) && !strings.HasPrefix(sentence, "```"):
			open = false
		case open:
			e.runs[len(e.runs)-1] += sentence
		default:
			e.runs, open = append(e.runs, sentence), true
		}
	}
	for i, run := range e.runs {
		e.runs[i] = strings.TrimSpace(run)
	}
	return e
}
