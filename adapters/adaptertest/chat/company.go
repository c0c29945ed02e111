package chat

import (
	"maps"
	"path"
	"slices"
)

// A Company is a fake's directory, by user name.
type Company map[string]User

// Users returns those that keep accepts, in order of name.
func (c Company) Users(keep func(User) bool) []User {
	var users []User
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if u := c[name]; !u.Guest && keep(u) {
			users = append(users, u)
		}
	}
	return users
}

// Departments returns the path of every department that has someone in or beneath it.
func (c Company) Departments() []string {
	var paths []string
	for _, u := range c {
		for p := path.Clean(u.Department); p != "."; p = path.Dir(p) {
			paths = append(paths, p)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Groups returns the name of every user group.
func (c Company) Groups() []string {
	var names []string
	for _, u := range c {
		names = append(names, u.Groups...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
