package index

import (
	"encoding/binary"
	"strings"

	"deskmate/internal/text"
)

// A lexicon numbers the terms, and holds their postings in order of passage.
// Building an index is mostly waiting for memory here, which explains its shape.
type lexicon struct {
	terms    numbering
	words    numbering // the term of each English word as written, or -1: stemming is slow
	postings []postings
}

type postings struct {
	list []posting
	end  int // one more than the last one's passage, which saves reading it
}

// A numbering keeps short strings, such as Chinese pairs, in the map's own keys.
type numbering struct {
	short map[uint64]int32
	long  map[string]int32
}

func newNumbering() numbering { return numbering{map[uint64]int32{}, map[string]int32{}} }

func shortKey(s string) uint64 {
	key := [8]byte{7: byte(len(s))}
	copy(key[:7], s)
	return binary.LittleEndian.Uint64(key[:])
}

func (n numbering) get(s string) (id int32, known bool) {
	if len(s) < 8 {
		id, known = n.short[shortKey(s)]
	} else {
		id, known = n.long[s]
	}
	return id, known
}

func (n numbering) set(s string, id int32) {
	if len(s) < 8 {
		n.short[shortKey(s)] = id
	} else {
		n.long[strings.Clone(s)] = id
	}
}

// termOf returns -1 for a word that is no term.
func (l *lexicon) termOf(word string) int32 {
	if word[0] < 'a' || word[0] > 'z' {
		return l.intern(word)
	}
	id, known := l.words.get(word)
	if !known {
		id = -1
		if term := text.Term(word); term != "" {
			id = l.intern(term)
		}
		l.words.set(word, id)
	}
	return id
}

func (l *lexicon) intern(term string) int32 {
	id, known := l.terms.get(term)
	if !known {
		id, l.postings = int32(len(l.postings)), append(l.postings, postings{})
		l.terms.set(term, id)
	}
	return id
}

// add notes one occurrence of a term in a passage, which must be the newest.
func (l *lexicon) add(term int32, passage int, where posting) {
	p := &l.postings[term]
	switch {
	case p.end <= passage:
		p.list, p.end = append(p.list, posting(passage<<8)|max(where, 1)), passage+1
	case where != inText:
		p.list[len(p.list)-1] |= where
	case p.list[len(p.list)-1]&countMask < countMask:
		p.list[len(p.list)-1]++
	}
}
