package parse

import (
	"regexp"
	"slices"
	"strings"
)

const (
	maxColumns    = 1024
	maxHeaderRows = 4
	maxCaption    = 240 // bytes; a longer line above a table is a paragraph
)

// A cell is one position in a grid. A merged cell's text is in every position that it covers.
type cell struct {
	text     string
	head     bool // the format marks it as a header
	bold     bool
	left, up bool // it continues the cell to its left, or the one above
}

// A grid is a table as it is drawn, before its title and header are told from its rows.
type grid [][]cell

var (
	figure = regexp.MustCompile(`^[-+−(]?[$€£¥￥]? ?\d[\d,. ]*[%)元]?$|^\d{4}[-/年]\d\d?[-/月]\d|^\d\d?/\d\d?/\d\d`)
	year   = regexp.MustCompile(`^(19|20)\d\d$`)
)

// place puts c at the first free position of row y from x on, and returns the position after it.
func (g *grid) place(y, x int, c cell, rows, columns int) int {
	for y < len(*g) && x < len((*g)[y]) && (*g)[y][x].up {
		x++
	}
	columns = min(max(columns, 1), maxColumns-x)
	for dy := range max(rows, 1) {
		for dx := range columns {
			c.up, c.left = dy > 0, dx > 0
			g.set(y+dy, x+dx, c)
		}
	}
	return x + columns
}

func (g *grid) set(y, x int, c cell) {
	for len(*g) <= y {
		*g = append(*g, nil)
	}
	for len((*g)[y]) <= x {
		(*g)[y] = append((*g)[y], cell{})
	}
	(*g)[y][x] = c
}

// filled returns the cells of a row that have text, a merged one once.
func filled(row []cell) (cells []cell) {
	for _, c := range row {
		if c.text != "" && !c.left {
			cells = append(cells, c)
		}
	}
	return cells
}

// trimmed returns g as a rectangle with no empty row or column.
func (g grid) trimmed() grid {
	var used []bool
	for _, row := range g {
		for x, c := range row {
			if x == len(used) {
				used = append(used, false)
			}
			used[x] = used[x] || c.text != "" && !c.left
		}
	}
	var out grid
	for _, row := range g {
		if !slices.ContainsFunc(filled(row), func(c cell) bool { return !c.up }) {
			continue
		}
		var kept []cell
		for x := range used {
			if used[x] && x < len(row) {
				kept = append(kept, row[x])
			} else if used[x] {
				kept = append(kept, cell{})
			}
		}
		out = append(out, kept)
	}
	return out
}

// blocks reads g as a person would: lone cells at the top are its title, the
// next rows name its columns, and a band across it labels the rows beneath.
func (g grid) blocks(caption string) (blocks []Block) {
	g = g.trimmed()
	for len(g) > 0 && g.titled() {
		if title := filled(g[0])[0].text; len(g[0]) > 1 && len(g) > 1 && len(caption)+len(title) <= maxCaption {
			caption = strings.TrimSpace(caption + " " + title)
		} else {
			blocks = append(blocks, Block{Text: title})
		}
		g = g[1:]
	}
	if len(g) == 0 {
		if caption != "" {
			blocks = slices.Insert(blocks, 0, Block{Text: caption})
		}
		return blocks
	}
	n := g.headerRows()
	header, body := g[:n], g[n:]
	table := Block{Kind: Table, Text: caption, Columns: header.names()}
	flush := func() {
		if len(table.Rows) > 0 {
			blocks = append(blocks, table)
		}
		table.Rows = nil
	}
	for y, row := range body {
		switch label := band(row); {
		case label != "" && y+1 < len(body) && band(body[y+1]) == "" && len(label) <= maxCaption:
			flush()
			table.Text = strings.TrimSpace(caption + " " + label)
		case label != "":
			flush()
			blocks = append(blocks, Block{Text: label})
		case n > 0 && len(table.Rows) > 0 && slices.Equal(values(row), values(header[0])): // the header again
		default:
			table.Rows = append(table.Rows, values(row))
		}
	}
	flush()
	return blocks
}

// titled reports whether g's first row is a title. In a narrow table a lone
// cell may instead be the header of its one named column.
func (g grid) titled() bool {
	row := g[0]
	if len(filled(row)) != 1 {
		return false
	}
	return len(row) != 2 || row[0].text != "" && (row[1].left || !row[0].head)
}

// band returns the text of a row that is one label or note across the table, or "".
func band(row []cell) string {
	if c := filled(row); len(c) == 1 && len(row) > 1 && row[0].text != "" && !c[0].up &&
		(row[len(row)-1].left || c[0].bold || len(c[0].text) > maxCaption/2) {
		return c[0].text
	}
	return ""
}

func values(row []cell) []string {
	texts := make([]string, len(row))
	for x, c := range row {
		if !c.left {
			texts[x] = c.text
		}
	}
	return texts
}

// headerRows counts the rows that name g's columns: none in a form or a list of pairs.
func (g grid) headerRows() int {
	all := func(row []cell, is func(cell) bool) bool {
		return !slices.ContainsFunc(filled(row), func(c cell) bool { return !is(c) })
	}
	head, bold := func(c cell) bool { return c.head }, func(c cell) bool { return c.bold }
	named := func(c cell) bool {
		return year.MatchString(c.text) || !figure.MatchString(c.text) && len(c.text) <= maxCaption
	}
	switch top := g[0]; {
	case len(g) == 1:
		return 0
	case all(top, head), all(top, bold):
	case len(top)%2 == 0 && (top[0].head || top[0].bold && g[1][0].bold) && !top[1].head && !top[1].bold,
		strings.ContainsRune(":：", lastRune(top[0].text)),
		len(top) == 2 && !all(top, named),
		!all(top, named) && !slices.ContainsFunc(top[1:], func(c cell) bool { return c.text != "" && named(c) }) && top[0].text != "":
		return 0
	}
	n := 1
	for ; n < min(maxHeaderRows, len(g)-1); n++ {
		divides, hangs := false, false
		for x, c := range g[n] {
			divides = divides || g[n-1][x].left && g[n-1][x].text != "" && !c.left && c.text != ""
			hangs = hangs || c.up && c.text != ""
		}
		open := g[n][0].text == "" && all(g[n], named) && slices.ContainsFunc(g[n-1][1:], func(c cell) bool { return c.text == "" })
		subheads := divides && (hangs || all(g[n], named) && (g[n][0].text == "" || all(g[n], bold) || g[n-1][1].left || !all(g[n+1], named)))
		if marked := all(g[n], head) && band(g[n]) == ""; !marked && !subheads && !open && (!hangs || !all(g[n], named)) {
			break
		}
	}
	return n
}

// names joins header rows into one name a column, outermost first.
func (g grid) names() []string {
	if len(g) == 0 {
		return nil
	}
	names := make([]string, len(g[0]))
	for x := range names {
		var parts []string
		for _, row := range g {
			if s := row[x].text; s != "" && !slices.Contains(parts, s) {
				parts = append(parts, s)
			}
		}
		names[x] = strings.Join(parts, " ")
	}
	return names
}

// flatten puts blocks on one line, as the text of a cell or a heading.
func flatten(blocks []Block) string {
	var parts []string
	for _, b := range blocks {
		parts = append(parts, b.Text)
		for _, row := range b.Rows {
			parts = append(parts, strings.ReplaceAll(b.Line(row), " | ", ", ")+";")
		}
	}
	return clean(strings.Join(parts, " "))
}

// Line writes a row of a Table so that it can be read alone: "Column: value | Column: value".
func (b Block) Line(row []string) string {
	if b.Columns == nil && len(row) == 2 && row[0] != "" && row[1] != "" {
		return strings.TrimRight(row[0], ":：") + ": " + row[1]
	}
	var parts []string
	for x, value := range row {
		if value != "" && x < len(b.Columns) && b.Columns[x] != "" {
			parts = append(parts, strings.TrimRight(b.Columns[x], ":：")+": "+value)
		} else if value != "" {
			parts = append(parts, value)
		}
	}
	return strings.Join(parts, " | ")
}
