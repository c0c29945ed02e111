// Package databasetest gives tests a catalogue of their own.
package databasetest

import (
	"testing"

	"deskmate/internal/database"
)

// Open returns an empty catalogue that is closed when the test ends.
func Open(t testing.TB) *database.DB {
	t.Helper()
	db, err := database.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}
