package knowledge

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"deskmate/knowledge/access"
)

// A world is random people and documents, with its own plain account of who may read what.
type world struct {
	*rand.Rand
	people    []access.Person
	documents map[string]marked // by marker
}

type marked struct {
	readers   []string
	clearance access.Clearance
	withdrawn string // a line of front matter that takes it out of force
}

func pick[T any](w *world, from ...T) T { return from[w.IntN(len(from))] }

func (w *world) readable(p access.Person, d marked) bool {
	entries := []string{"everyone", "user:" + p.ID, "dept:" + p.Departments[0], "group:" + p.Groups[0]}
	cleared := map[access.Standing]access.Clearance{access.Guest: access.Public, access.Employee: p.Clearance}[p.Standing]
	return d.withdrawn == "" && d.clearance <= cleared && slices.ContainsFunc(d.readers, func(r string) bool { return slices.Contains(entries, r) })
}

// shuffle gives every document new access, and returns the files.
func (w *world) shuffle() map[string]string {
	files := map[string]string{}
	for i := range 25 {
		marker := fmt.Sprintf("marker%dx", i)
		d := marked{clearance: access.Clearance(1 + w.IntN(4)), withdrawn: pick(w, "", "", "", "", "", "status: archived", "expires: 2020-01-01")}
		for range 1 + w.IntN(2) {
			d.readers = append(d.readers, pick(w, "everyone", "everyone", "dept:a", "dept:b", "group:g", "group:h", fmt.Sprint("user:p", w.IntN(8))))
		}
		w.documents[marker] = d
		front := fmt.Sprintf("readers: [%s]\nclearance: %s\n%s", strings.Join(d.readers, ", "), d.clearance, d.withdrawn)
		files[marker+".md"] = withFront(front, fmt.Sprintf("# Title %s\n\nThe shared rule says %[1]s, revision %d.", marker, w.IntN(2)))
	}
	return files
}

// ask puts random questions to random audiences. It returns how many markers reached those
// who may not read them: from Search, and from the index before the second check.
func (w *world) ask(l *library, fresh bool) (leaks, unchecked int) {
	for range 150 {
		audience := access.Audience{}
		for range 1 + w.IntN(3)*w.IntN(2) {
			audience.People = append(audience.People, pick(w, w.people...))
		}
		permitted := func(marker string) bool {
			return !slices.ContainsFunc(audience.People, func(p access.Person) bool { return !w.readable(p, w.documents[marker]) })
		}
		marker := fmt.Sprintf("marker%dx", w.IntN(25))
		q := Query{Audience: audience, Text: "what does the shared rule say on " + marker}
		result := must(l.Search(l.t.Context(), q))
		for _, h := range result.Hits {
			if !permitted(fileTitle(h.Document.Path)) {
				leaks++
			}
		}
		if fresh && permitted(marker) && (len(result.Hits) == 0 || !strings.Contains(result.Hits[0].Text, marker)) {
			l.t.Errorf("%+v did not get %s", audience.People, marker)
		}
		probe, c := must(l.probe(l.t.Context(), &q, result)), &chooser{Base: l.Base, query: &q, day: l.today()}
		for _, hit := range must(l.find(l.t.Context(), c, probe, result)).Hits {
			if !permitted(fileTitle(hit.Label.entry.Path)) {
				unchecked++
			}
		}
	}
	return leaks, unchecked
}

func TestNothingLeaksEvenFromAStaleIndex(t *testing.T) {
	for seed := range uint64(4) {
		w := &world{Rand: rand.New(rand.NewPCG(seed, 1)), documents: map[string]marked{}}
		for i := range 8 {
			w.people = append(w.people, access.Person{
				ID: fmt.Sprint("p", i), Departments: []string{pick(w, "a", "b", "c")}, Groups: []string{pick(w, "g", "h", "i")},
				Clearance: access.Clearance(1 + w.IntN(4)), Standing: pick(w, access.Employee, access.Employee, access.Employee, access.Guest, access.Deactivated),
			})
		}
		l := newLibrary(t, w.shuffle(), func(o *Options) { o.Embedder = counting("a") })
		if leaks, unchecked := w.ask(l, true); leaks+unchecked > 0 {
			t.Errorf("seed %d: %d leaks; the index's own filter let %d through", seed, leaks, unchecked)
		}
		followed := l.followed
		l.followed = math.MaxInt64 // the index stops following the catalogue
		engines := l.engines
		l.engines = nil // and so do the engines
		l.write(w.shuffle())
		l.engines = engines
		if leaks, unchecked := w.ask(l, false); leaks > 0 || unchecked == 0 {
			t.Errorf("seed %d, stale: %d leaks, want none; %d without the second check, want some", seed, leaks, unchecked)
		}
		l.followed = followed
		l.ok(l.Publish(t.Context()))
		if leaks, unchecked := w.ask(l, true); leaks+unchecked > 0 {
			t.Errorf("seed %d, caught up: %d leaks; the index's own filter let %d through", seed, leaks, unchecked)
		}
	}
}
