package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"deskmate/internal/text"
	"deskmate/knowledge"
	"deskmate/knowledge/access"
)

// missesToHandOff is how many refusals in a row bring in a person.
const missesToHandOff = 3

// keepers returns the people who look after a document, or after deskmate if d is nil or has none.
func (r *run) keepers(ctx context.Context, d *knowledge.Document) (keepers []access.Person, err error) {
	directory := r.options.People
	if directory == nil {
		return nil, nil
	}
	if d != nil {
		c, _ := r.base.Collection(d.Collection)
		for _, who := range []string{d.Meta.Owner, c.Contact} {
			if p, err := directory.Lookup(ctx, who); err == nil && p.Standing == access.Employee {
				return []access.Person{p}, nil
			}
		}
		if keepers, err = directory.Admins(ctx, d.Department); err != nil || len(keepers) > 0 {
			return keepers, err
		}
	}
	if p, err := directory.Lookup(ctx, r.options.Contact); err == nil && p.Standing == access.Employee {
		return []access.Person{p}, nil
	}
	return directory.Ops(ctx)
}

func names(people []access.Person) string {
	var names []string
	for _, p := range people[:min(len(people), 3)] {
		names = append(names, cmp.Or(p.Name, p.ID))
	}
	return strings.Join(names, ", ")
}

// contact says whom to ask about d, which may be nil. The directory's names are for employees only.
func (r *run) contact(ctx context.Context, d *knowledge.Document) (string, error) {
	stated, department := r.options.Contact, ""
	if d != nil {
		c, _ := r.base.Collection(d.Collection)
		stated, department = c.Contact, cmp.Or(d.Meta.Owner, d.Department)
		r.answer.derive(d.Ref())
	}
	if !r.amongEmployees() {
		return cmp.Or(stated, department, r.options.Contact), nil
	}
	keepers, err := r.keepers(ctx, d)
	named := func(p access.Person) bool { return p.Matches("user:"+stated) || p.Matches("user:"+department) }
	switch {
	case slices.ContainsFunc(keepers, named):
		return names(keepers), err
	case stated != "":
		return stated, err
	case department != "" && len(keepers) > 0:
		return names(keepers) + " (" + department + ")", err
	}
	return cmp.Or(department, names(keepers), r.options.Contact), err
}

func (r *run) amongEmployees() bool {
	return len(r.Audience.People) > 0 && !slices.ContainsFunc(r.Audience.People, func(p access.Person) bool { return p.Standing != access.Employee })
}

// escalate hands the conversation over on the third refusal in a row, and not again on the fourth.
func (r *run) escalate(ctx context.Context) error {
	misses := 0
	for _, t := range slices.Backward(append(r.past, turn{Outcome: r.answer.Outcome})) {
		if t.Outcome != "" && !t.Outcome.Refused() {
			break
		} else if t.Outcome != "" {
			misses++
		}
	}
	if misses != missesToHandOff || r.Asker.Standing != access.Employee {
		return nil
	}
	return r.handOff(ctx, "agent.handoff.missed")
}

// handOff sends the conversation to those who look after its subject, and tells the asker.
func (r *run) handOff(ctx context.Context, told string) error {
	if r.trace.Searches == nil && len(r.past) > 0 {
		f, err := r.search(ctx, r.past[len(r.past)-1].Question, true)
		if err != nil {
			return err
		}
		r.observe(f)
	}
	subject := r.nearest()
	keepers, err := r.keepers(ctx, subject)
	if err != nil {
		return err
	}
	keepers = slices.DeleteFunc(keepers, func(p access.Person) bool { return p.ID == r.Asker.ID })
	contact, err := r.contact(ctx, subject)
	if contact = cmp.Or(contact, r.answer.Lang.Text("agent.ask.anyone")); err != nil {
		return err
	}
	if len(keepers) == 0 || r.Conversation == "" || r.Asker.Standing != access.Employee {
		if r.answer.Route == ToHuman {
			r.answer.end(Chatted, "agent.handoff.nobody", contact)
		}
		return nil
	}
	for _, p := range keepers[:min(len(keepers), 3)] {
		notice, err := r.transcript(ctx, p)
		if err != nil {
			return err
		}
		r.answer.Notices = append(r.answer.Notices, notice)
	}
	if r.amongEmployees() {
		contact = names(keepers)
	}
	r.answer.end(cmp.Or(r.answer.Outcome, HandedOff), told, contact)
	return nil
}

// transcript writes out the last turns, with each answer only if to may read its sources.
func (r *run) transcript(ctx context.Context, to access.Person) (Notice, error) {
	lang := cmp.Or(r.Language(ctx, to.ID), r.answer.Lang)
	asked := slices.DeleteFunc(slices.Clone(r.past), func(t turn) bool { return t.Outcome == "" })
	notice := Notice{To: to, Text: lang.Text("agent.handoff.notice", strings.TrimSpace(cmp.Or(r.Asker.Name, r.Asker.ID)+" "+r.Asker.Email))}
	notice.Bare = notice.Text
	reader := access.Only(to)
	reader.Ceiling = r.Audience.Ceiling
	for _, t := range append(asked[max(0, len(asked)-wholeTurns):], turn{Question: r.trace.Question}) {
		question := "\n\n" + lang.Text("agent.handoff.question", text.Clip(t.Question, 500))
		notice.Text, notice.Bare = notice.Text+question, notice.Bare+question
		readable, err := r.base.Current(ctx, reader, t.Refs)
		switch {
		case err != nil:
			return Notice{}, err
		case t.Outcome.Refused():
			notice.Text += "\n" + lang.Text("agent.handoff.unanswered")
		case t.Answer != "" && readable:
			notice.Text += "\n" + lang.Text("agent.handoff.answer", text.Clip(strings.TrimSpace(t.Answer), 300), t.Title)
			notice.Refs = append(notice.Refs, t.Refs...)
		}
	}
	return notice, nil
}
