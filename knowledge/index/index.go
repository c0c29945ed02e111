// Package index finds candidate passages in memory: BM25 postings, and an exact
// scan of the vectors. It is derived from the catalogue and stores no text.
//
// Passages come in units, one for each version of a document, and a search
// admits or refuses whole units before it ranks. Every statistic, down to how
// rare a term is, is taken over the admitted units alone, so a document that the
// audience may not read cannot change their result in any way.
package index

import (
	"slices"
	"strings"
	"sync"

	"deskmate/internal/text"
)

// A Passage is what the index needs of one.
type Passage struct {
	Heading, Text string
	Vector        []float32 // of unit length; nil if it has none yet
}

// An Index holds units, each with a label of type T. It is safe for concurrent use.
type Index[T any] struct {
	mu       sync.RWMutex
	byKey    map[string]int
	units    []unit[T]
	passages []passage
	removed  int // passages of removed units

	terms    map[string]int32
	words    map[string]int32 // the term of each English word as written, or -1: stemming is slow
	postings [][]posting      // by term, in order of passage
}

type unit[T any] struct {
	label      T
	first, end int // its passages
	length     int // in terms
	embedded   int // passages with a vector
}

type passage struct {
	unit, length int32
	vector       []float32
}

// A posting is a passage's number, whether the term is in its heading, and how often it is in its text.
type posting uint32

const (
	inHeading posting = 1 << 5
	countMask posting = inHeading - 1
)

func (p posting) passage() int { return int(p >> 6) }

// New returns an empty index.
func New[T any]() *Index[T] {
	return &Index[T]{byKey: map[string]int{}, terms: map[string]int32{}, words: map[string]int32{}}
}

// Put adds a unit. A key always names the same text, so a unit that is
// already there only gains the vectors.
func (ix *Index[T]) Put(key string, label T, passages []Passage) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	i, held := ix.byKey[key]
	if !held {
		i = len(ix.units)
		u := unit[T]{first: len(ix.passages), end: len(ix.passages) + len(passages)}
		for _, p := range passages {
			length := ix.post(p.Heading, true) + ix.post(p.Text, false)
			ix.passages, u.length = append(ix.passages, passage{unit: int32(i), length: length}), u.length+int(length)
		}
		ix.units, ix.byKey[key] = append(ix.units, u), i
	}
	u := &ix.units[i]
	u.label, u.embedded = label, 0
	for j, p := range passages[:min(len(passages), u.end-u.first)] {
		if ix.passages[u.first+j].vector = p.Vector; p.Vector != nil {
			u.embedded++
		}
	}
}

// post adds the terms of s to the passage that is about to be appended, and counts them.
func (ix *Index[T]) post(s string, heading bool) (length int32) {
	number := len(ix.passages)
	add := func(term int32) {
		list := ix.postings[term]
		if len(list) == 0 || list[len(list)-1].passage() != number {
			list = append(list, posting(number<<6))
			ix.postings[term] = list
		}
		if last := &list[len(list)-1]; heading {
			*last |= inHeading
		} else if *last&countMask < countMask {
			*last++
		}
	}
	for word := range text.Words(s) {
		if term := ix.termOf(word); term >= 0 {
			add(term)
			length++
		}
	}
	if !heading {
		s = s[:min(len(s), 36)] // a clause begins with its number; later ones are references
	}
	for _, clause := range text.Clauses(s) {
		add(ix.intern(clause))
	}
	return length
}

func (ix *Index[T]) termOf(word string) int32 {
	if word[0] < 'a' || word[0] > 'z' {
		return ix.intern(word)
	}
	id, known := ix.words[word]
	if !known {
		if id = -1; text.Term(word) != "" {
			id = ix.intern(text.Term(word))
		}
		ix.words[strings.Clone(word)] = id
	}
	return id
}

func (ix *Index[T]) intern(term string) int32 {
	id, known := ix.terms[term]
	if !known {
		id = int32(len(ix.postings))
		ix.terms[strings.Clone(term)], ix.postings = id, append(ix.postings, nil)
	}
	return id
}

// Relabel changes a unit's label. It reports whether the index holds
// the unit, and whether all its passages have vectors.
func (ix *Index[T]) Relabel(key string, label T) (held, embedded bool) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	i, held := ix.byKey[key]
	if !held {
		return false, false
	}
	u := &ix.units[i]
	u.label = label
	return true, u.embedded == u.end-u.first
}

// Remove drops a unit. Its postings stay, unused, until the index is built anew.
func (ix *Index[T]) Remove(key string) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	i, held := ix.byKey[key]
	if !held {
		return
	}
	u := ix.units[i]
	clear(ix.passages[u.first:u.end])
	for j := u.first; j < u.end; j++ {
		ix.passages[j].unit = int32(i)
	}
	ix.units[i], ix.removed = unit[T]{}, ix.removed+u.end-u.first
	delete(ix.byKey, key)
}

// Wasteful reports whether most of the index is removed units.
func (ix *Index[T]) Wasteful() bool {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	return ix.removed > 1000 && ix.removed > len(ix.passages)/2
}

// Any reports whether test holds for the label of any unit.
func (ix *Index[T]) Any(test func(T) bool) bool {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	return slices.ContainsFunc(ix.units, func(u unit[T]) bool { return u.end > u.first && test(u.label) })
}
