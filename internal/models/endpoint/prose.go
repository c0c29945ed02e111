package endpoint

import "strings"

const thinkOpen, thinkClose = "<think>", "</think>"

// prose passes on a model's text without what it thinks between <think> tags,
// however the tags are split across pieces.
type prose struct {
	onText   func(string)
	text     strings.Builder
	held     string // may be the start of a tag
	thinking bool
}

func (p *prose) add(delta string) {
	rest := p.held + delta
	for p.held = ""; rest != ""; {
		n := strings.IndexByte(rest[1:], '<') + 1
		switch {
		case strings.HasPrefix(rest, thinkOpen):
			p.thinking, rest = true, rest[len(thinkOpen):]
		case strings.HasPrefix(rest, thinkClose):
			if !p.thinking {
				p.text.Reset() // the server's prompt template held the opening tag
			}
			p.thinking, rest = false, rest[len(thinkClose):]
		case strings.HasPrefix(thinkOpen, rest), strings.HasPrefix(thinkClose, rest):
			p.held, rest = rest, ""
		case n == 0:
			p.say(rest)
			rest = ""
		default:
			p.say(rest[:n])
			rest = rest[n:]
		}
	}
}

func (p *prose) say(s string) {
	if p.text.Len() == 0 {
		s = strings.TrimLeft(s, " \r\n")
	}
	if p.thinking || s == "" {
		return
	}
	p.text.WriteString(s)
	if p.onText != nil {
		p.onText(s)
	}
}

func (p *prose) finish() string {
	p.say(p.held)
	return p.text.String()
}
