package knowledge

import (
	"context"
	"errors"
	"path"
	"strings"

	"deskmate/internal/database"
	"deskmate/knowledge/parse"
)

// A Setting is one key of a document's metadata, as Set takes it.
type Setting struct{ Key, Value string }

// A misstatement is metadata that cannot be understood.
type misstatement struct{ error }

// Refused reports whether Upload's error is the fault of the file or its metadata.
func Refused(err error) bool {
	return errors.As(err, new(misstatement)) || errors.As(err, new(*parse.Refusal))
}

func uploadPath(name string) string {
	return "uploads" + path.Join("/", strings.ReplaceAll(name, `\`, "/"))
}

// UploadID returns the id that an upload of that name has.
func UploadID(collection, name string) string { return documentID(collection, uploadPath(name)) }

// set applies all of the settings, or fails.
func (r *record) set(settings ...Setting) (err error) {
	for _, s := range settings {
		if r.Override.V, err = r.Override.V.With(s.Key, s.Value); err != nil {
			return misstatement{err}
		}
	}
	if m := r.meta(); m.Expires != "" && m.Expires < m.Effective {
		return misstatement{errors.New("it would expire before it is effective")}
	}
	return nil
}

// stateAhead sets a document's metadata before its text arrives, so that the text
// is never open to more readers than were stated. Until then a new one counts as deleted.
func (b *Base) stateAhead(ctx context.Context, collection, path string, settings []Setting) error {
	if len(settings) == 0 {
		return nil
	}
	return b.update(ctx, documentID(collection, path), func(_ database.Querier, r *record) error {
		if r.Collection == "" {
			r.Collection, r.Path, r.Deleted = collection, path, true
		}
		return r.set(settings...)
	})
}
