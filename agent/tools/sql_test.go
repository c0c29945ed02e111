package tools

import (
	"database/sql"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

var postgres = flag.String("postgres", "", "the connection string of an empty PostgreSQL database to test against")

func TestSQLite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hr records.db")
	testSQL(t, "sqlite", "sqlite", path, "WITH x AS (SELECT 1) DELETE FROM tool_claims")
}

func TestPostgreSQL(t *testing.T) {
	if *postgres == "" {
		t.Skip("give -postgres DSN")
	}
	testSQL(t, "postgres", "pgx", *postgres, "WITH x AS (DELETE FROM tool_claims RETURNING 1) SELECT * FROM x")
}

func testSQL(t *testing.T, driver, registered, dsn, write string) {
	db, err := sql.Open(registered, dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TABLE tool_claims (person TEXT, kind TEXT, amount INTEGER, paid DATE);
		INSERT INTO tool_claims VALUES ('lin.wei', 'R&D', 80, '2026-03-01'), ('lin.wei', 'R&D', 5, NULL), ('zhang.min', 'R&D', 999, NULL)`); err != nil {
		t.Fatal(err)
	}
	defer db.Exec("DROP TABLE tool_claims") //nolint:errcheck // only tidying

	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
	for _, test := range []struct{ query, timeout, want string }{
		{write, "1m", "read"},
		{endless + "SELECT i FROM n LIMIT 50000", "1m", "over 32 KB"},
		{endless + "SELECT max(i) FROM (SELECT i FROM n LIMIT 50000000) m", "50ms", "deadline exceeded"},
	} {
		_, err := one(t, `timeout: %s, sql: {driver: %s, dsn: %q, query: %q}`, test.timeout, driver, dsn, test.query).Call(t.Context(), lin, nil)
		if !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: %v", test.query, err)
		}
	}
	claims := one(t, `parameters: {properties: {kind: {type: string}, least: {type: integer, default: 10}}}, sql: {driver: %s, dsn: %q,
		query: "SELECT kind, amount, paid FROM tool_claims WHERE kind = $2 AND person = $1 AND amount >= $3;", args: [{asker.id}, "{kind}", "{least}"]}`, driver, dsn)
	for args, want := range map[string]string{
		`{"kind":"R&D"}`:            `[{"amount":80,"kind":"R&D","paid":"2026-03-01"}]`,
		`{"kind":"x' OR 1 = 1 --"}`: `[]`,
	} {
		if got, err := claims.Call(t.Context(), lin, []byte(args)); got != want {
			t.Errorf("%s: got %s, %v", args, got, err)
		}
	}
}
