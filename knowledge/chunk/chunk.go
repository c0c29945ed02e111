// Package chunk cuts a parsed document into the passages that are searched and quoted.
//
// Headings make sections, and clause numbers make clauses; no chunk crosses
// either, or a page. Inside them each paragraph, list item, code block and table
// row is a piece, bonded to the one before it more or less strongly. Pieces are
// joined strongest bond first while they fit. Equal bonds are taken in an order
// given by the text beside them and not from the top of the page down, so an edit
// moves only the boundaries near it, and the other chunks keep their vectors.
package chunk

import (
	"slices"

	"deskmate/knowledge/parse"
)

// DefaultSize is the size that chunks aim at, in bytes.
const DefaultSize = 600

// Kinds lists the values of Options.Kind.
var Kinds = []string{"policy", "manual", "api", "minutes", "text", "faq", "tickets", "chat"}

// Options say how to cut. The zero value suits any document.
type Options struct {
	Kind    string // one of Kinds; guessed from the document if empty
	Size    int    // bytes; a clause, a list or a code block may take twice as many to stay whole
	Overlap int    // bytes of whole sentences repeated from the chunk before; 0 for the kind's default, negative for none
}

// A Chunk is one passage of plain reading text.
type Chunk struct {
	Text    string   `json:"text"`
	Section []string `json:"section"` // the headings above it, outermost first
	Page    int      `json:"page"`    // 0 where the format has no pages
}

// Split cuts doc into chunks, in reading order.
func Split(doc *parse.Document, o Options) []Chunk {
	if o.Size <= 0 {
		o.Size = DefaultSize
	}
	o.Size = max(o.Size, 50)
	opens := clauseOpener(doc.Blocks)
	var chunks []Chunk
	for _, s := range sections(doc.Blocks) {
		for _, c := range clauses(s.blocks, opens) {
			for i, p := range c.cut(o.Size) {
				path := s.path
				if i > 0 && c.label != "" {
					path = append(slices.Clip(path), c.label)
				}
				chunks = append(chunks, Chunk{Text: p.text, Section: path, Page: p.page})
			}
		}
	}
	return chunks
}
