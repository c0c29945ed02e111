package knowledge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"deskmate/knowledge/parse"
	"deskmate/knowledge/source"
)

// uploads lists the files that were sent for a collection, as more of its documents.
func (b *Base) uploads(ctx context.Context, collection string) ([]source.Item, error) {
	var rows []struct {
		Path, Digest string
		Sent         int64
	}
	err := b.db.Select(ctx, &rows, `SELECT path, digest, sent FROM uploads WHERE collection = $1`, collection)
	items := make([]source.Item, len(rows))
	for i, row := range rows {
		items[i] = source.Item{Path: row.Path, Stamp: row.Digest, Modified: time.UnixMilli(row.Sent), Open: func(ctx context.Context) (data []byte, err error) {
			err = b.db.Get(ctx, &data, `SELECT content FROM uploads WHERE collection = $1 AND path = $2`, collection, row.Path)
			return data, err
		}}
	}
	return items, err
}

// Upload keeps a file in the catalogue as a document of that collection, under
// uploads/. A file of the same name becomes its next version. A file that cannot be
// read, or whose front matter cannot be understood, is refused and changes nothing.
func (b *Base) Upload(ctx context.Context, collection, name string, data []byte, sender string, stated ...Setting) (*Document, error) {
	c, ok := b.Collection(collection)
	if !ok {
		return nil, fmt.Errorf("no collection is named %q", collection)
	}
	name = uploadPath(name)
	if problem := readFront(name, data).Problem; problem != "" {
		return nil, misstatement{errors.New(problem)}
	}
	if _, err := parse.File(ctx, name, data); err != nil {
		return nil, err
	}
	unlock, err := b.db.Lock(ctx, "sync "+collection)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := b.stateAhead(ctx, collection, name, stated); err != nil {
		return nil, err
	}
	item := source.Item{Path: name, Stamp: digest(string(data)), Modified: b.options.Now(), Open: func(context.Context) ([]byte, error) { return data, nil }}
	if _, err := b.db.Exec(ctx, `INSERT INTO uploads VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (collection, path) DO UPDATE SET sender = $3, sent = $4, digest = $5, content = $6`,
		collection, name, sender, item.Modified.UnixMilli(), item.Stamp, data); err != nil {
		return nil, err
	}
	s, err := b.syncer(ctx, c, SyncOptions{})
	if err == nil {
		err = s.ingest(ctx, item)
	}
	if err != nil {
		return nil, err
	}
	d, _, err := b.versions(ctx, documentID(collection, name))
	return d, err
}
