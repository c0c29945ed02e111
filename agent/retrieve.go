package agent

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"deskmate/internal/text"
	"deskmate/knowledge"
)

// A passage answers if it is more likely to than not. Below that, the closest
// documents are still named while the chance is worth a reader's look.
const (
	answers = 0.5
	closest = 0.2
)

// A finding is one search and what came of it.
type finding struct {
	query string
	*knowledge.Result
	// planned is set if the query is the chat model's own. It may have drifted from
	// the question, so such a finding is written from, with checks, but never just quoted.
	planned bool
}

func (f finding) relevance() float64 {
	if len(f.Hits) == 0 {
		return 0
	}
	return f.Hits[0].Relevance
}

// work answers a question from the documents and the tools.
func (r *run) work(ctx context.Context, in intent) error {
	if err := r.step(ctx, "tools", func(ctx context.Context) error { return r.useTools(ctx, in) }); err != nil || r.answer.Outcome != "" {
		return err
	}
	var rewrite string
	if len(r.past) > 0 {
		_ = r.step(ctx, "resolve", func(ctx context.Context) error { rewrite = r.rewrite(ctx); return nil })
	}
	found, err := r.retrieve(ctx, rewrite)
	if err != nil {
		return err
	}
	if r.public != nil && r.answer.Route == ToKnowledge && !slices.ContainsFunc(r.answer.Hits[:min(3, len(r.answer.Hits))], r.withheld) {
		return nil // the channel has had the best there is
	}
	if found = append(found, r.more...); len(found) == 0 && len(r.facts) == 0 && !r.planned {
		if err := r.step(ctx, "tools", func(ctx context.Context) (err error) { found, err = r.plan(ctx); return err }); err != nil || r.answer.Outcome != "" {
			return err
		}
	}
	return r.step(ctx, "compose", func(ctx context.Context) error { return r.compose(ctx, found) })
}

func (r *run) withheld(h knowledge.Hit) bool { return !h.Document.ReadBy(r.wider) }

// retrieve searches the question as asked, its rewrite and the parts of a comparison
// side by side. It returns the findings that answer, which may be none.
func (r *run) retrieve(ctx context.Context, rewrite string) (answering []finding, err error) {
	queries := []string{r.Text}
	if rewrite != "" {
		queries, r.trace.Rewrite = append(queries, rewrite), masked(rewrite)
	}
	wholes := len(queries)
	queries = append(queries, parts(cmp.Or(rewrite, r.Text))...)
	findings := make([]finding, len(queries))
	err = r.step(ctx, "retrieve", func(ctx context.Context) error {
		group, ctx := errgroup.WithContext(ctx)
		for i, query := range queries {
			group.Go(func() (err error) { findings[i], err = r.search(ctx, query, i == 0); return err })
		}
		return group.Wait()
	})
	if err != nil {
		return nil, err
	}
	r.observe(findings...)
	if asked := findings[0]; asked.relevance() < answers && wholes > 1 && findings[1].relevance() >= answers {
		r.answer.Hits = findings[1].Hits
	}
	misses := func(f finding) bool { return f.relevance() < answers }
	if compared := findings[wholes:]; len(compared) > 0 && !slices.ContainsFunc(compared, misses) && !coversAll(findings[0], queries[wholes:]) {
		r.comparing = true
		return compared, nil
	}
	return slices.DeleteFunc(findings[:wholes], misses), nil
}

// coversAll reports whether the best passage answers, and itself speaks of every part.
func coversAll(f finding, parts []string) bool {
	return f.relevance() >= answers && !slices.ContainsFunc(parts, func(part string) bool {
		return !text.Mentions(text.Fold(f.Hits[0].Heading()+f.Hits[0].Text), part)
	})
}

func (r *run) search(ctx context.Context, query string, inConversation bool) (finding, error) {
	q := knowledge.Query{
		Audience: r.Audience, Text: query, Filter: filterOf(query), Prefer: wantedFigure(query), SkipRerank: r.Hurried,
		About: slices.Concat(r.Asker.Departments, r.Asker.Groups),
	}
	if r.Asker.Location != "" {
		q.About = append(q.About, r.Asker.Location)
	}
	if inConversation {
		q.Conversation = r.conversation()
	}
	result, err := r.base.Search(ctx, q)
	if err == nil && q.Kind != nil && (finding{Result: result}).relevance() < answers {
		q.Kind = nil // people misremember where they read a thing
		result, err = r.base.Search(ctx, q)
	}
	return finding{query: query, Result: result}, err
}

// observe records searches. The first of all is the one that the answer reports.
func (r *run) observe(findings ...finding) {
	for _, f := range findings {
		if r.trace.Searches == nil {
			r.answer.Hits, r.trace.Mode = f.Hits, f.Mode
		}
		r.trace.Impaired = cmp.Or(r.trace.Impaired, f.Impaired)
		r.trace.ModelMS += milliseconds(f.Models)
		search := Search{Query: masked(f.query), Filter: filterOf(f.query)}
		for _, h := range f.Hits {
			search.Candidates = append(search.Candidates, Candidate{h.ID(), h.Document.Ref(), h.Signals, round(h.First), round(h.Score), round(h.Relevance)})
		}
		r.trace.Searches = append(r.trace.Searches, search)
	}
}
