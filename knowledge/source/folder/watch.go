package folder

import (
	"context"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Watch calls changed shortly after files change, until ctx is done. It only
// hastens the next sync: network drives send no events, so folders are polled too.
func (f Folder) Watch(ctx context.Context, changed func()) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	add := func(root string) {
		_ = filepath.WalkDir(root+string(filepath.Separator), func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil
			}
			if name, _ := filepath.Rel(f.Root, dir); name != "." && f.skips(filepath.ToSlash(name)) {
				return fs.SkipDir
			}
			return watcher.Add(dir)
		})
	}
	add(f.Root)
	var quiet <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if name, _ := filepath.Rel(f.Root, event.Name); name != "." && f.skips(filepath.ToSlash(name)) && !accessFile.MatchString(filepath.Base(name)) {
				continue // a busy log must neither start syncs nor put them off
			}
			if event.Has(fsnotify.Create) {
				add(event.Name)
			}
			quiet = time.After(300 * time.Millisecond)
		case <-watcher.Errors: // events were lost
			changed()
		case <-quiet:
			changed()
		}
	}
}
