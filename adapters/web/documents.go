package web

import (
	"errors"
	"mime"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"deskmate/bot"
	"deskmate/knowledge/meta"
)

const (
	around  = 12 // passages on each side of a cited one
	perPage = 50 // documents
)

func (c *console) source(v *visit) (string, error) {
	r, err := c.Bot.Read(v.Context(), v.Call, v.PathValue("id"), around)
	if errors.Is(err, bot.ErrNotFound) {
		if now, _ := c.Bot.Document(v.Context(), v.Call, v.PathValue("id")); now.Start != "" {
			return v.redirect("/source/" + now.Start + "?view=changed")
		}
	}
	if err != nil {
		return "", err
	}
	v.Title, v.Data = r.Document.Title, struct {
		*bot.Reading
		// View is "changed" or "whole" if no passage in particular was asked for.
		View string
	}{r, v.FormValue("view")}
	return "source", nil
}

// original is always a download, so that nothing in a document runs at the console's address.
func (c *console) original(v *visit) (string, error) {
	name, data, err := c.Bot.Original(v.Context(), v.Call, v.PathValue("id"))
	if err != nil {
		return "", err
	}
	h := v.w.Header()
	h.Set("Content-Type", "application/octet-stream")
	h.Set("Content-Length", strconv.Itoa(len(data)))
	h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	h.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	_, _ = v.w.Write(data)
	return "", nil
}

// A pager links to the pages before and after one page of a list.
type pager struct {
	From, To, Of   int
	Previous, Next string
}

// paged returns the page of a list that the visit asks for.
func paged[T any](v *visit, all []T, size int) ([]T, pager) {
	last := max(len(all)-1, 0) / size
	n, _ := strconv.Atoi(v.FormValue("page"))
	n = min(max(n, 1)-1, last)
	link := func(n int) string {
		if n < 0 || n > last {
			return ""
		}
		query := v.URL.Query()
		query.Set("page", strconv.Itoa(n+1))
		return (&url.URL{Path: v.URL.Path, RawQuery: query.Encode()}).String()
	}
	end := min(len(all), (n+1)*size)
	return all[n*size : end], pager{n*size + 1, end, len(all), link(n - 1), link(n + 1)}
}

func (c *console) documents(v *visit) (string, error) {
	shelf, err := c.Bot.Shelf(v.Context(), v.Call, v.FormValue("q"))
	data := struct {
		bot.Shelf
		Documents   []bot.Listing
		Pager       pager
		Query, Show string
	}{Shelf: shelf, Query: v.FormValue("q"), Show: v.FormValue("show")}
	shown := shelf.All
	switch data.Show {
	case "problems":
		shown = shelf.Problems
	case "expiring":
		shown = shelf.Expiring
	}
	shown, data.Pager = paged(v, shown, perPage)
	for _, d := range shown {
		data.Documents = append(data.Documents, c.Bot.Listing(v.Call, d))
	}
	v.Title, v.Data = v.Lang.Text("web.nav.documents"), data
	return "documents", err
}

// A field is one key of a document's metadata, as its admins edit it.
type field struct {
	Key, Value, Type string
	Choices          []string
}

func (c *console) document(v *visit) (string, error) {
	d, err := c.Bot.Document(v.Context(), v.Call, v.PathValue("id"))
	if err != nil {
		return "", err
	} else if !d.Governed && v.Result == nil {
		return v.redirect("/source/" + d.Start + "?view=whole")
	} else if !d.Governed {
		return "result", nil
	}
	history, err := c.Bot.Do(v.Context(), v.Call, "history "+d.ID)
	m := d.Meta
	v.Title, v.Data = d.Title, struct {
		bot.Listing
		History        bot.Result
		Fields, Access []field
	}{d, history, []field{
		{Key: "title", Value: m.Title},
		{Key: "version", Value: m.Version},
		{Key: "effective", Value: string(m.Effective), Type: "date"},
		{Key: "expires", Value: string(m.Expires), Type: "date"},
		{Key: "status", Value: m.Status, Choices: []string{meta.Draft, meta.Published, meta.Archived, meta.Retired}},
		{Key: "tier", Value: m.Tier, Choices: []string{meta.Official, meta.Experience, meta.Temporary}},
		{Key: "expiry", Value: m.Expiry, Choices: []string{meta.Never, meta.Decay, meta.Manual}},
		{Key: "applies_to", Value: strings.Join(m.AppliesTo, ", ")},
		{Key: "supersedes", Value: strings.Join(m.Supersedes, ", ")},
		{Key: "owner", Value: m.Owner},
	}, []field{
		{Key: "readers", Value: strings.Join(slices.Concat(d.Narrowed.Readers...), ", ")},
		{Key: "clearance", Value: d.Narrowed.Clearance.String(), Choices: []string{"internal", "confidential", "secret"}},
	}}
	return "document", err
}
