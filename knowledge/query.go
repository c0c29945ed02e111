package knowledge

import (
	"math"
	"regexp"
	"slices"
	"time"
	"unique"

	"deskmate/internal/text"
	"deskmate/knowledge/access"
	"deskmate/knowledge/fit"
	"deskmate/knowledge/meta"
)

// A Query is a question to search for.
type Query struct {
	Audience access.Audience
	Text     string
	// Conversation is what was said before, oldest first. The search judges whether the question keeps to it.
	Conversation []Turn
	// Leans is set if the wording points back at the conversation, as "it" does.
	Leans bool
	Filter
	// Only, if set, keeps the search to some of the documents.
	Only func(*Document) bool
	// About holds the asker's location, departments and groups. They steer towards
	// the documents that apply to the asker, unless the question names others.
	About []string
	// Prefer, if set, picks out passages that hold what the question asks for, such as an amount.
	Prefer func(passage string) bool
	// SkipRerank sheds the costly step, for a listing or under pressure.
	SkipRerank bool
	// Typos takes a word that no document holds for a near one, where the index can.
	Typos bool
	Study *Study
}

// A Study changes a search for the sake of fitting. Its result holds every candidate.
type Study struct {
	Numbers   *fit.Numbers
	NoVectors bool
	// Thorough reranks also the candidates that can no longer come first.
	Thorough bool
	// Omit, if set, leaves passages out, as if they had never been written.
	Omit func(Passage) bool
}

// A Turn is an earlier question, and its answer if it had one.
type Turn struct{ Asked, Answered string }

// A Filter holds what a question names. A filter that no readable document meets is ignored.
type Filter struct {
	// Editions are years or version numbers, or Previous or Present. Among the editions of
	// one document only those named are searched, even if they are superseded.
	Editions []string `json:"editions,omitempty"`
	// Kind is a pattern for a document's title, path or kind.
	Kind *regexp.Regexp `json:"kind,omitempty"`
}

// Editions that have no number.
const (
	Previous = "previous"
	Present  = "present"
)

func (f Filter) names(state State, e edition) bool {
	return slices.ContainsFunc(f.Editions, func(name string) bool {
		return name == e.year || name == Previous && state == Superseded || name == Present && state == InForce ||
			e.version != "" && slices.Equal(numbers(name), numbers(e.version))
	})
}

// What is added to a passage's score for facts about its document. Scores are log-odds.
const (
	appliesBonus    = 1
	othersBonus     = -3
	experienceBonus = -1.5
	decayPerYear    = -0.7
	preferBonus     = 0.5
)

// A chooser decides, for one query, which versions in the index are searched.
type chooser struct {
	*Base
	query *Query
	day   unique.Handle[meta.Day]
	about []string // folded; those that the question names, or else the asker's
}

func (c *chooser) choose(labels []shelved) (admit []bool, bonus []float64) {
	admit, bonus = make([]bool, len(labels)), make([]float64, len(labels))
	standings, reads := make([]*standing, len(labels)), map[unique.Handle[string]]bool{}
	namedFamilies, anyOfKind, question := map[string]bool{}, false, text.Fold(c.query.Text)
	unfiltered := c.query.Editions == nil && c.query.Kind == nil && c.query.Only == nil
	c.about = nil
	for i, label := range labels {
		s := c.standing(label.shelf, c.day)
		permitted, known := reads[s.class]
		if !known {
			permitted = c.query.Audience.Reads(s.Collection, s.Rule)
			reads[s.class] = permitted
		}
		if admit[i] = permitted && s.number == label.version; !admit[i] || s.plain && unfiltered {
			continue
		}
		named := c.query.names(s.State, s.edition)
		if admit[i] = s.State == InForce || s.State == Superseded && named; !admit[i] {
			continue
		}
		standings[i], anyOfKind = s, anyOfKind || c.query.Kind != nil && c.query.Kind.MatchString(s.words)
		for _, family := range s.edition.families {
			if named {
				namedFamilies[family] = true
			}
		}
		for _, whom := range s.Meta.AppliesTo {
			if slices.ContainsFunc(aliases(whom), func(alias string) bool { return text.Mentions(question, alias) }) {
				c.about = append(c.about, bare(whom))
			}
		}
	}
	if c.about == nil {
		for _, own := range c.query.About {
			c.about = append(c.about, within(own)...)
		}
	}
	for i, s := range standings {
		if s == nil {
			continue
		}
		passedOver := !c.query.names(s.State, s.edition) && slices.ContainsFunc(s.edition.families, func(f string) bool { return namedFamilies[f] })
		admit[i], bonus[i] = !passedOver && (c.query.Only == nil || c.query.Only(s.Document)) && (!anyOfKind || c.query.Kind.MatchString(s.words)), c.bonus(s.Document)
	}
	return admit, bonus
}

// applies is 1 for a document about the people meant, -1 for one about others, and 0 if that is not known.
func (c *chooser) applies(d *Document) int {
	switch {
	case len(d.Meta.AppliesTo) == 0 || len(c.about) == 0:
		return 0
	case slices.ContainsFunc(d.Meta.AppliesTo, func(whom string) bool { return slices.Contains(c.about, bare(whom)) }):
		return 1
	}
	return -1
}

func (c *chooser) bonus(d *Document) float64 {
	bonus := [3]float64{othersBonus, 0, appliesBonus}[c.applies(d)+1]
	if d.Meta.Tier == meta.Experience {
		bonus += experienceBonus
	}
	if d.Meta.Expiry == meta.Decay {
		since, err := time.Parse(time.DateOnly, string(d.Meta.Effective))
		if err != nil {
			since = d.Modified
		}
		bonus += decayPerYear * math.Min(4, c.options.Now().Sub(since).Hours()/24/365)
	}
	return bonus
}
