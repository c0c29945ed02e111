package sqlrows

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"deskmate/knowledge/access"
	"deskmate/knowledge/source"
	"deskmate/knowledge/source/sourcetest"
)

func database(t *testing.T) string {
	file := filepath.Join(t.TempDir(), "help desk #1.db")
	db, err := sql.Open("sqlite", file)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TABLE faq (id INTEGER, title TEXT, body TEXT, fee REAL, readers TEXT, clearance TEXT);
		INSERT INTO faq VALUES (1, 'Badges', 'Ask <b>reception</b>.', 12.5, 'everyone', NULL), (2, 'Pay', 'Monthly.', NULL, 'dept:finance，user:bo', 'internal'),
		(3, 'Unset', 'x', NULL, NULL, NULL), (4, 'Typo', 'x', NULL, 'finance', NULL), (5, 'Secret', 'x', NULL, 'everyone', 'secret'),
		(6, 'Twice', 'x', NULL, 'everyone', NULL), (6, 'Twice', 'y', NULL, 'user:bo', NULL)`); err != nil {
		t.Fatal(err)
	}
	return file
}

func list(t *testing.T, file, query string) (map[string]source.Item, error) {
	from, err := New(Config{SQLite: file, Query: query}, nil)
	return sourcetest.List(t, from, err)
}

func TestEachRowIsADocumentWithItsReaders(t *testing.T) {
	items, err := list(t, database(t), "SELECT * FROM faq")
	if err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]string{"1": "ann bo", "2": "bo", "3": "closed", "4": "closed", "5": "", "6": "closed"} {
		if got := sourcetest.Readers(items[id], access.Person{ID: "ann"}, access.Person{ID: "bo"}); got != want {
			t.Errorf("row %s is read by %q, want %q", id, got, want)
		}
	}
	if got, want := sourcetest.Text(t, items["1"]), "Badges\nAsk <b>reception</b>.\nfee: 12.5"; got != want {
		t.Errorf("text = %q, want %q", got, want)
	}
}

func TestBadQueriesAreErrorsAndChangeNothing(t *testing.T) {
	file := database(t)
	for query, want := range map[string]string{
		"SELECT title FROM faq":                 "AS id",
		"SELECT id, readers AS reader FROM faq": "looks like readers",
		"DELETE FROM faq RETURNING id":          "readonly",
	} {
		if _, err := list(t, file, query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one that says %q", query, err, want)
		}
	}
	if items, _ := list(t, file, "SELECT * FROM faq"); len(items) != 6 {
		t.Errorf("%d rows are left, want 6", len(items))
	}
	if _, err := list(t, file+".missing", "SELECT 1 AS id"); err == nil {
		t.Error("a missing file was taken for an empty database")
	}
	if err := (Config{Postgres: "postgres://u:s3cret@host:port/db", Query: "x"}).Validate(); err == nil || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("error = %v, want one with no password in it", err)
	}
}
