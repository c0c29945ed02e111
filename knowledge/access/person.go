// Package access decides who may read what. It does no I/O.
//
// A document has a Rule. A Person reads it or does not. A reply has an Audience,
// and may draw only on what all of that audience may read. Every zero value
// fails closed: the zero Rule is read by nobody, and the zero Person and the
// zero Audience read nothing.
package access

import (
	"slices"
	"strings"

	"deskmate/internal/text"
)

// A Standing is a person's relation to the company.
type Standing int

// The standings.
const (
	Deactivated Standing = iota // reads nothing
	Guest                       // guests, outsiders and unknown people: public documents only
	Employee
)

// A Person is one human being, whichever platform they write from.
// Names of departments, groups and accounts compare by Fold.
type Person struct {
	ID          string
	Name        string
	Email       string
	Accounts    []string // "slack:U123", "feishu:ou_1", "wecom:li.lei", "confluence:…"
	Departments []string // with their ancestors
	Groups      []string
	Location    string
	Standing    Standing
	Clearance   Clearance // Internal if not stated
	Ops         bool
	AdminOf     []string // departments
}

// AnyEmployee stands for every employee: what they read, all employees read.
func AnyEmployee() Person { return Person{Standing: Employee} }

// Stranger stands for a guest, an outsider or someone unknown.
func Stranger() Person { return Person{Standing: Guest} }

// Reads reports whether p may read a document with that rule.
func (p Person) Reads(r Rule) bool {
	if len(r.Readers) == 0 || r.Level() > p.Level() {
		return false
	}
	for _, set := range r.Readers {
		if !slices.ContainsFunc(set, p.Matches) {
			return false
		}
	}
	return true
}

// Level returns the highest clearance that p reads; 0 if p reads nothing.
func (p Person) Level() Clearance {
	switch {
	case p.Standing == Guest:
		return Public
	case p.Standing != Employee:
		return 0
	case p.Clearance == 0:
		return Internal
	}
	return p.Clearance
}

// Matches reports whether one entry of a readers list covers p.
// A "user:" entry may give the person's id, email or an account.
func (p Person) Matches(entry string) bool {
	kind, name, _ := strings.Cut(entry, ":")
	switch kind {
	case Everyone:
		return true
	case "dept":
		return has(p.Departments, name)
	case "group":
		return has(p.Groups, name)
	case "user":
		return has([]string{p.ID, p.Email}, name) || has(p.Accounts, name)
	}
	return false
}

// Governs reports whether p is an admin of that department.
func (p Person) Governs(department string) bool {
	return p.Standing == Employee && has(p.AdminOf, department)
}

// Fold gives the form in which names compare: no case, width or outer space.
func Fold(name string) string { return strings.TrimSpace(text.Fold(name)) }

func has(names []string, name string) bool {
	name = Fold(name)
	return name != "" && slices.ContainsFunc(names, func(n string) bool { return Fold(n) == name })
}
