package feishu

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"deskmate/knowledge/parse"
	"deskmate/knowledge/source"
	"deskmate/knowledge/source/remote"
)

// exports gives the format in which each kind of document is exported. A Base
// is not among them: its rows can have readers of their own, which an export ignores.
var exports = map[string]string{"doc": "docx", "sheet": "xlsx"}

// fileName returns a name that says how to parse d, or "" if d is of a kind that is not read.
func (d *document) fileName() string {
	switch {
	case d.kind == "docx":
		return d.title + ".md"
	case exports[d.kind] != "":
		return d.title + "." + exports[d.kind]
	case d.kind == "file" && parse.Supported(d.title):
		return d.title
	}
	return ""
}

func (w *wiki) open(ctx context.Context, d *document) ([]byte, error) {
	switch d.kind {
	case "file":
		return w.api.Download(ctx, "/drive/v1/files/"+url.PathEscape(d.token)+"/download", nil, source.MaxBytes)
	case "docx":
		var page struct{ Content string }
		err := w.api.Get(ctx, "/docs/v1/content", url.Values{"doc_token": {d.token}, "doc_type": {"docx"}, "content_type": {"markdown"}}, &page)
		if title := "# " + d.title + "\n"; !strings.HasPrefix(page.Content, title) {
			page.Content = title + "\n" + page.Content
		}
		return []byte(page.Content), err
	}
	return w.export(ctx, d)
}

// export starts a task, and waits for the file that it makes.
func (w *wiki) export(ctx context.Context, d *document) ([]byte, error) {
	const done, queued, running = 0, 1, 2
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	var task struct{ Ticket string }
	err := w.api.Do(ctx, http.MethodPost, "/drive/v1/export_tasks", nil, map[string]string{"token": d.token, "type": d.kind, "file_extension": exports[d.kind]}, &task)
	for wait := 100 * time.Millisecond; err == nil; wait = min(2*wait, 5*time.Second) {
		var state struct {
			Result struct {
				Status int    `json:"job_status"`
				Reason string `json:"job_error_msg"`
				File   string `json:"file_token"`
			}
		}
		switch err = w.api.Get(ctx, "/drive/v1/export_tasks/"+url.PathEscape(task.Ticket), url.Values{"token": {d.token}}, &state); {
		case err != nil:
		case state.Result.Status == done:
			return w.api.Download(ctx, "/drive/v1/export_tasks/file/"+url.PathEscape(state.Result.File)+"/download", nil, source.MaxBytes)
		case state.Result.Status == queued, state.Result.Status == running:
			err = remote.Sleep(ctx, wait)
		default:
			err = fmt.Errorf("%s (status %d)", state.Result.Reason, state.Result.Status)
		}
	}
	return nil, fmt.Errorf("export from feishu: %w", err)
}
