package folder

import (
	"os"
	"path/filepath"
	"strings"

	"deskmate/knowledge/source"
)

// Find returns the item that List gave for name, as it is now.
func (f Folder) Find(name string) (source.Item, error) {
	var above *scope
	dir := ""
	for part := range strings.SplitSeq(name, "/") {
		entries, err := os.ReadDir(filepath.Join(f.Root, dir))
		if err != nil {
			return source.Item{}, err
		}
		above = f.scopeOf(dir, entries, above)
		dir += part + "/"
	}
	info, err := os.Lstat(filepath.Join(f.Root, name))
	if err != nil {
		return source.Item{}, err
	}
	return f.item(name, info, above), nil
}

// scopeOf adds the access files among a folder's entries to those above it.
func (f Folder) scopeOf(dir string, entries []os.DirEntry, above *scope) *scope {
	for _, entry := range entries {
		if accessFile.MatchString(entry.Name()) {
			above = f.readScope(dir, entry.Name(), above)
		}
	}
	return above
}
