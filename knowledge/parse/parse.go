// Package parse reads files into one document tree.
package parse

import (
	"context"
	"path"
	"strings"
)

// Version changes whenever the same file would give different chunks.
const Version = "1"

type reader func(ctx context.Context, data []byte) (*Document, error)

var readers = map[string]reader{
	".md": readMarkdown, ".markdown": readMarkdown, ".txt": readText,
	".html": readHTML, ".htm": readHTML, ".xhtml": readHTML,
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Supported reports whether File reads files with such a name.
func Supported(name string) bool { return readers[extension(name)] != nil }

// File reads data in the format that name's extension says.
func File(ctx context.Context, name string, data []byte) (*Document, error) {
	read := readers[extension(name)]
	if read == nil {
		return nil, refuse(Unsupported, "%q files are not read; save it as PDF, Word or Markdown", extension(name))
	}
	doc, err := read(ctx, data)
	if err != nil {
		return nil, err
	}
	outline(doc)
	return doc, legible(doc)
}
