package people

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"deskmate/internal/config"
	"deskmate/knowledge/access"
)

// A file is the people file as it was last understood. While the file is broken
// those entries stay, because dropping them would undo deactivations.
type file struct {
	path    string
	entries []*entry
	byKey   map[string]*entry // by folded id, email and account

	stat        os.FileInfo
	err         error
	brokenSince time.Time
}

// reload reads the file again if it has changed, and reports whether it tried to.
func (f *file) reload(now time.Time, log *slog.Logger) bool {
	if f.path == "" {
		return false
	}
	stat, err := os.Stat(f.path)
	if err == nil && f.stat != nil && os.SameFile(stat, f.stat) &&
		stat.ModTime().Equal(f.stat.ModTime()) && stat.Size() == f.stat.Size() && stat.Mode() == f.stat.Mode() {
		return false
	}
	if f.stat = stat; err == nil {
		err = f.load()
	}
	if err == nil {
		f.err = nil
		return true
	}
	if f.err == nil {
		f.brokenSince = now
		if f.byKey != nil {
			log.Error("the people file cannot be read; its last version stays in force until it lapses", "error", err)
		}
	}
	f.err = fmt.Errorf("people file %s: %w", f.path, err)
	return true
}

func (f *file) load() error {
	data, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	return f.take(data)
}

// take makes data the file's content, unless it cannot be understood.
func (f *file) take(data []byte) (err error) {
	var entries []*entry
	switch strings.ToLower(filepath.Ext(f.path)) {
	case ".yaml", ".yml", ".json":
		entries, err = readYAML(data)
	case ".txt": // what Excel calls Unicode text
		entries, err = readTable(f.path+".tsv", data)
	default:
		entries, err = readTable(f.path, data)
	}
	if err != nil {
		return err
	}
	if len(entries) == 0 && len(f.entries) > 0 {
		return errors.New("it now lists nobody; if that is meant, restart deskmate")
	}
	byKey := make(map[string]*entry, 3*len(entries))
	for _, e := range entries {
		if err := e.clean(); err != nil {
			return fmt.Errorf("%s: %w", e.place, err)
		}
		for _, key := range append([]string{e.ID, e.Email}, e.Accounts...) {
			folded := access.Fold(key)
			if other := byKey[folded]; other != nil && other != e {
				return fmt.Errorf("%s: %q is also in %s; list each person once", e.place, key, other.place)
			}
			if folded != "" {
				byKey[folded] = e
			}
		}
	}
	f.entries, f.byKey = entries, byKey
	return nil
}

func readYAML(data []byte) ([]*entry, error) {
	list, err := config.Parse(data)
	if err != nil {
		return nil, err
	}
	if list.Kind == yaml.MappingNode && len(list.Content) == 2 && list.Content[0].Value == "people" {
		list = list.Content[1]
	}
	if list.Kind != yaml.SequenceNode && list.Tag != "!!null" {
		return nil, fmt.Errorf(`line %d: expected a list of people, each starting with "- id:"`, list.Line)
	}
	var entries []*entry
	for _, node := range list.Content {
		if node.Tag == "!!null" {
			continue
		}
		e := &entry{place: fmt.Sprintf("line %d", node.Line)}
		if err := config.Decode(node, e); err != nil {
			return nil, fmt.Errorf("the person at %s: %w", e.place, err)
		}
		entries = append(entries, e)
	}
	return entries, nil
}
