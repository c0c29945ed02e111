package knowledge

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"deskmate/knowledge/access"
	"deskmate/knowledge/source"
)

// ErrNoOriginal reports a passage whose file is not kept here, or is no longer the version that holds it.
var ErrNoOriginal = errors.New("the original is not available")

// Lookup returns the document with that id, or that holds the passage with that id; or ErrNotFound.
func (b *Base) Lookup(ctx context.Context, id string) (*Document, error) {
	id, _, _ = strings.Cut(id, "-")
	documents, err := b.documents(ctx, `d.id = $1 AND NOT d.deleted`, id)
	if len(documents) == 0 {
		return nil, cmp.Or(err, ErrNotFound)
	}
	return documents[0], nil
}

// Around returns the passage with that id among up to n on each side, and its place
// among them; or ErrNotFound if the audience may not be shown it.
func (b *Base) Around(ctx context.Context, audience access.Audience, id string, n int) (passages []Passage, at int, err error) {
	if passages, err = b.Passages(ctx, audience, id); len(passages) == 0 {
		return nil, 0, cmp.Or(err, ErrNotFound)
	}
	p := passages[0]
	var ids []string
	for ord := max(0, p.Ord-n); ord <= p.Ord+n; ord++ {
		ids = append(ids, Passage{Document: p.Document, Ord: ord}.ID())
	}
	passages, err = b.Passages(ctx, audience, ids...)
	if at = slices.IndexFunc(passages, func(other Passage) bool { return other.Ord == p.Ord }); at < 0 {
		return nil, 0, cmp.Or(err, ErrNotFound)
	}
	return passages, at, err
}

// A finder is a source that can give one item without listing them all.
type finder interface {
	Find(path string) (source.Item, error)
}

// Original returns the file that holds a passage. Only uploads and the files of a folder are
// at hand. A file may have changed since the last sync, so it is given only if its bytes
// are those that the passage was read from, and its folder still lets the audience read it.
func (b *Base) Original(ctx context.Context, audience access.Audience, passage string) (name string, data []byte, err error) {
	passages, _, err := b.Around(ctx, audience, passage, 0)
	if err != nil {
		return "", nil, err
	}
	d := passages[0].Document
	var digests []string
	if err := b.db.Select(ctx, &digests, `SELECT digest FROM documents WHERE id = $1 AND latest = $2 AND failure = ''`, d.ID, d.Number); len(digests) == 0 {
		return "", nil, cmp.Or(err, ErrNoOriginal)
	}
	var uploaded [][]byte
	if err := b.db.Select(ctx, &uploaded, `SELECT content FROM uploads WHERE collection = $1 AND path = $2`, d.Collection, d.Path); err != nil {
		return "", nil, err
	}
	c, _ := b.Collection(d.Collection)
	if local, ok := c.Source.(finder); len(uploaded) > 0 {
		data = uploaded[0]
	} else if ok {
		if item, err := local.Find(d.Path); err == nil && item.RuleErr == nil && audience.Reads(c.Name, d.Rule.Narrow(item.Rule)) {
			data, _ = item.Open(ctx) // what cannot be read fails the comparison
		}
	}
	if data == nil || digest(string(data)) != digests[0] {
		return "", nil, ErrNoOriginal
	}
	return path.Base(d.Path), data, nil
}
