// Package databasetest gives tests a catalogue of their own: a SQLite file, or a new
// schema on the PostgreSQL server that DESKMATE_TEST_POSTGRES names. Every suite that
// uses it is therefore a conformance suite for both. scripts/servers.sh sets the variable.
package databasetest

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"deskmate/internal/config"
	"deskmate/internal/database"
)

// Open returns an empty catalogue that is closed when the test ends.
func Open(t testing.TB) *database.DB {
	t.Helper()
	return Opener(t)()
}

// Opener returns a function that opens one and the same catalogue, as each of several processes would.
func Opener(t testing.TB) func() *database.DB {
	server := database.Config{URL: config.Secret(os.Getenv("DESKMATE_TEST_POSTGRES")), Schema: Name()}
	dir, first := t.TempDir(), true
	return func() *database.DB {
		t.Helper()
		open := func() (*database.DB, error) { return database.Open(t.Context(), dir) }
		if server.URL != "" {
			open = func() (*database.DB, error) { return database.Connect(t.Context(), server) }
		}
		db, err := open()
		if err != nil {
			t.Fatal(err)
		}
		drop := first && server.URL != ""
		first = false
		t.Cleanup(func() {
			if drop {
				_, _ = db.Exec(context.Background(), `DROP SCHEMA `+server.Schema+` CASCADE`)
			}
			if err := db.Close(); err != nil {
				t.Error(err)
			}
		})
		return db
	}
}

// Name returns a name for a schema, an index or a key prefix that no other test has.
func Name() string { return "test" + strings.ToLower(rand.Text()[:12]) }
