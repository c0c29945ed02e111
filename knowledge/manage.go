package knowledge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"deskmate/internal/database"
	"deskmate/internal/text"
	"deskmate/knowledge/access"
)

// The methods here act for whoever calls them. The caller decides who may, with
// Document.GovernedBy, and shows a document only to those who may read it.

// versions returns a document and all its versions, newest first; none if there is no such document.
func (b *Base) versions(ctx context.Context, id string) (*Document, []Version, error) {
	documents, err := b.documents(ctx, `d.id = $1`, id)
	if err != nil || len(documents) == 0 {
		return nil, nil, err
	}
	var stored []versionRecord
	err = b.db.Select(ctx, &stored, `SELECT * FROM versions WHERE document_id = $1 ORDER BY number DESC`, id)
	versions := make([]Version, len(stored))
	for i, v := range stored {
		versions[i] = b.version(documents[0], v)
	}
	return documents[0], versions, err
}

func (b *Base) version(d *Document, stored versionRecord) Version {
	c, _ := b.Collection(d.Collection)
	return d.entry.version(c, stored)
}

// A Change is a version, with the sentences that it added and removed.
type Change struct {
	Version
	Added, Removed []string
}

// History returns the versions of a document that the audience may read, newest
// first. Each is compared with the one before it in that list.
func (b *Base) History(ctx context.Context, audience access.Audience, id string) ([]Change, error) {
	d, versions, err := b.versions(ctx, id)
	if err != nil {
		return nil, err
	}
	var changes []Change
	var before []string
	for _, v := range slices.Backward(versions) {
		if d.Lapsed || !audience.Reads(d.Collection, v.Rule) {
			continue
		}
		var texts []string
		if err := b.db.Select(ctx, &texts, `SELECT text FROM passages WHERE document_id = $1 AND version = $2 ORDER BY ord`, id, v.Number); err != nil {
			return nil, err
		}
		change, sentences := Change{Version: v}, text.Sentences(strings.Join(texts, "\n"))
		// What a draft says is not for readers yet.
		if upcoming(v.Meta, b.Today()) {
			changes = append(changes, change)
			continue
		}
		if before != nil {
			change.Added, change.Removed = without(sentences, before), without(before, sentences)
		}
		changes, before = append(changes, change), sentences
	}
	if len(changes) == 0 {
		return nil, ErrNotFound
	}
	slices.Reverse(changes)
	return changes, nil
}

func without(sentences, others []string) (rest []string) {
	skip := map[string]bool{}
	for _, s := range others {
		skip[strings.TrimSpace(s)] = true
	}
	for _, s := range sentences {
		if s = strings.TrimSpace(s); !skip[s] {
			rest, skip[s] = append(rest, s), true
		}
	}
	return rest
}

func (b *Base) change(ctx context.Context, id string, change func(*record) error) error {
	return b.update(ctx, id, func(_ database.Querier, r *record) error {
		if r.Collection == "" {
			return ErrNotFound
		}
		return change(r)
	})
}

// Retire stops a document from answering until Restore, whatever its source does meanwhile.
func (b *Base) Retire(ctx context.Context, id string) error {
	return b.change(ctx, id, func(r *record) error { r.Retired = true; return nil })
}

// Restore undoes Retire.
func (b *Base) Restore(ctx context.Context, id string) error {
	return b.change(ctx, id, func(r *record) error { r.Retired = false; return nil })
}

// Rollback makes a stored version answer until the document's text next changes.
// Version 0 means the one before the present one. It returns the version chosen.
// Call Embed afterwards, if no server is running to do so.
func (b *Base) Rollback(ctx context.Context, id string, version int) (int, error) {
	err := b.change(ctx, id, func(r *record) error {
		if version == 0 {
			version = cmp.Or(r.chosen(b.Today()), r.Latest+1) - 1
		}
		if version < 1 || version > r.Latest {
			return fmt.Errorf("there is no such version: the document has %d", r.Latest)
		}
		if r.Pinned = version; version == r.Latest && r.Failure == "" {
			r.Pinned = 0
		}
		return nil
	})
	return version, err
}

// Set states one key of a document's metadata, over its front matter and access
// files, and survives syncs. An empty value withdraws what was set. Readers and
// clearance can only narrow what the other places state.
func (b *Base) Set(ctx context.Context, id, key, value string) error {
	return b.change(ctx, id, func(r *record) error { return r.set(Setting{key, value}) })
}
