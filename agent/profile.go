package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"deskmate/internal/database"
	"deskmate/internal/messages"
	"deskmate/knowledge"
	"deskmate/knowledge/access"
)

// The lengths that a person may prefer.
const (
	Brief    = "brief"
	Detailed = "detailed"
)

const keptTopics = 20

// A Profile is what is remembered of a person between conversations.
type Profile struct {
	// Language is the one that they last wrote in, or, if Chosen, the one that they asked for.
	Language messages.Lang `json:"language,omitempty"`
	Chosen   bool          `json:"chosen,omitempty"`
	Length   string        `json:"length,omitempty"`
	Topics   []topic       `json:"topics,omitempty"` // most frequent first
}

type topic struct {
	knowledge.Ref
	Title string `json:"title"`
	Times int    `json:"times"`
}

func (p Profile) replyIn(question string) messages.Lang {
	if p.Chosen {
		return p.Language
	}
	return cmp.Or(messages.Detect(question), p.Language, messages.English)
}

func (a *Agent) profileOf(ctx context.Context, q database.Querier, person string) (Profile, error) {
	var stored database.JSON[Profile]
	if err := q.Get(ctx, &stored, `SELECT profile FROM profiles WHERE person = $1`, person); err != nil && !database.Missing(err) {
		return Profile{}, err
	}
	return stored.V, nil
}

func (r *run) ownProfile(ctx context.Context) (Profile, error) {
	if r.Conversation == "" {
		return Profile{}, nil
	}
	return r.profileOf(ctx, r.options.DB.Querier, r.Asker.ID)
}

func (r *run) changeProfile(ctx context.Context, q database.Querier, change func(*Profile)) error {
	if r.Conversation == "" || r.Asker.ID == "" {
		return nil
	}
	profile, err := r.profileOf(ctx, q, r.Asker.ID)
	if err != nil {
		return err
	}
	change(&profile)
	_, err = q.Exec(ctx, `INSERT INTO profiles VALUES ($1, $2) ON CONFLICT (person) DO UPDATE SET profile = $2`, r.Asker.ID, database.AsJSON(profile))
	return err
}

// learn notes the language of a question and the document that answered it.
func (r *run) learn(p *Profile) {
	if !p.Chosen {
		p.Language = r.answer.Lang
	}
	if r.answer.Outcome != Answered || len(r.answer.Citations) == 0 {
		return
	}
	d := r.answer.Citations[0].Document
	latest := topic{d.Ref(), d.Title, 1}
	if i := slices.IndexFunc(p.Topics, func(t topic) bool { return t.Document == d.ID }); i >= 0 {
		latest.Times += p.Topics[i].Times
		p.Topics = slices.Delete(p.Topics, i, i+1)
	}
	p.Topics = append([]topic{latest}, p.Topics[:min(len(p.Topics), keptTopics-1)]...)
	slices.SortStableFunc(p.Topics, func(a, b topic) int { return cmp.Compare(b.Times, a.Times) })
}

// prefer takes note of a request for a language or a length.
func (r *run) prefer(ctx context.Context, in intent) error {
	change := func(p *Profile) { p.Length = in.value }
	if in.value != Brief && in.value != Detailed {
		r.answer.Lang = messages.Lang(in.value)
		change = func(p *Profile) { p.Language, p.Chosen = r.answer.Lang, true }
	}
	r.answer.Route = ToSmallTalk
	r.answer.end(Chatted, "agent.noted")
	return r.options.DB.Tx(ctx, func(q database.Querier) error { return r.changeProfile(ctx, q, change) })
}

// Memory tells a person what is remembered of them. It is for their eyes only; own is their audience.
func (a *Agent) Memory(ctx context.Context, person string, own access.Audience, lang messages.Lang) (string, error) {
	profile, err := a.profileOf(ctx, a.options.DB.Querier, person)
	if err != nil || profile.Language == "" {
		return lang.Text("agent.memory.none"), err
	}
	var refs []knowledge.Ref
	for _, t := range profile.Topics {
		refs = append(refs, t.Ref)
	}
	readable, err := a.options.Knowledge.Readables(ctx, own, refs)
	var topics []string
	for _, t := range profile.Topics {
		if readable[t.Ref] && len(topics) < 5 {
			topics = append(topics, lang.Text("agent.memory.topic", t.Title, t.Times))
		}
	}
	return lang.Text("agent.memory", lang.Text("agent.memory."+string(profile.Language)), lang.Text("agent.memory."+cmp.Or(profile.Length, "usual")),
		cmp.Or(strings.Join(topics, ", "), "–")), err
}

// Forget erases a person's profile and their turns in every conversation.
func (a *Agent) Forget(ctx context.Context, person string) error {
	_, profile := a.options.DB.Exec(ctx, `DELETE FROM profiles WHERE person = $1`, person)
	return errors.Join(profile, a.options.Scratch.Forget(ctx, person))
}
