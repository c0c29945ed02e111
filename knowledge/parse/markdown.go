package parse

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gmext "github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	gmhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
)

var (
	markdown = goldmark.New(
		goldmark.WithExtensions(gmext.Table),
		goldmark.WithRendererOptions(gmhtml.WithUnsafe(), renderer.WithNodeRenderers(util.Prioritized(rawHTML{}, 1))),
	)
	anyTag     = regexp.MustCompile(`</?([A-Za-z][\w:-]*)[^<>]*>`)
	markupTags = strings.Fields(`a abbr b big blockquote br caption center code col colgroup dd del details div dl dt em
		figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s section small span strike strong sub
		summary sup table tbody td tfoot th thead tr tt u ul`)

	// CommonMark leaves these marks in place when Chinese punctuation touches them.
	strayBold = regexp.MustCompile(`\*\*([^*\s][^*]*)\*\*`)
	struck    = regexp.MustCompile(`~~[^~\s][^~]*~~`)
	// A heading typed with no space, or with a wide or no-break one, after its marks.
	tightHeading = regexp.MustCompile(`(?m)^(#{1,6})(?:[\x{3000}\x{a0}]|(\p{Han}[^#\n]*)$)`)
)

// readMarkdown goes by way of HTML, so that both formats, and HTML inside Markdown, share one walk.
func readMarkdown(data []byte) (*Document, error) {
	_, body, err := decodeBody(data)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	if err := markdown.Convert([]byte(tightHeading.ReplaceAllString(body, "$1 $2")), &page); err != nil {
		return nil, damaged(err)
	}
	root, err := html.Parse(&page)
	if err != nil {
		return nil, damaged(err)
	}
	w := walker{markdown: true}
	return &Document{Blocks: w.read(root)}, nil
}

// rawHTML renders the HTML in a Markdown file, keeping as text what only looks
// like a tag: the placeholder in "ssh <user>@<host>".
type rawHTML struct{}

func (rawHTML) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindRawHTML, renderRaw)
	r.Register(ast.KindHTMLBlock, renderRaw)
}

func renderRaw(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var raw string
	switch n := node.(type) {
	case *ast.RawHTML:
		raw = string(n.Segments.Value(source))
	case *ast.HTMLBlock:
		if raw = string(n.Lines().Value(source)); n.HasClosure() {
			raw += string(n.ClosureLine.Value(source))
			if n.HTMLBlockType == ast.HTMLBlockType1 { // script, style or pre, properly closed
				_, err := w.WriteString(raw)
				return ast.WalkSkipChildren, err
			}
		}
	}
	_, err := w.WriteString(anyTag.ReplaceAllStringFunc(raw, func(tag string) string {
		if slices.Contains(markupTags, strings.ToLower(anyTag.FindStringSubmatch(tag)[1])) {
			return tag
		}
		return html.EscapeString(tag)
	}))
	return ast.WalkSkipChildren, err
}
