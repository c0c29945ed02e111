// Package text holds the handling of plain text that several layers share:
// decoding files, search terms, sentences and figures.
package text

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
)

// ErrNotText reports bytes that are in no known text encoding.
var ErrNotText = errors.New("not text in any known encoding; save it as UTF-8")

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode turns a file's bytes into text, whichever encoding it was saved in.
// The result has no byte order mark, and its lines end in "\n".
func Decode(data []byte) (string, error) {
	charset := "UTF-8"
	if !utf8.Valid(data) { // chardet takes UTF-8 with one £ or ： in it for Windows-1252
		// It also discounts fewer than four Chinese characters, so a small file is shown to it four times.
		charset = chardet.Detect(bytes.Repeat(data, min(4, 1+1<<20/len(data)))).Charset
	}
	encoding, _ := lookup.LookupEncoding(charset)
	if encoding == nil {
		return "", ErrNotText
	}
	decoded, err := encoding.NewDecoder().Bytes(data)
	return lineEnds.Replace(strings.TrimPrefix(string(decoded), "\ufeff")), err
}
