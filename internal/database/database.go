// Package database opens the catalogue, the one place where deskmate keeps what
// is true. Every package writes its own SQL against it, with $1 placeholders;
// migrations/ holds the schema. Times are stored as Unix milliseconds.
package database

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the embedded catalogue
)

//go:embed migrations/*.sql
var migrations embed.FS

// A Querier runs statements, on the database or inside a transaction.
// Rows scan into structs by their `db` tags or lower-cased field names.
type Querier struct {
	read  sqlx.QueryerContext
	write sqlx.ExecerContext
}

// Get scans one row into dest, and returns sql.ErrNoRows if there is none.
func (q Querier) Get(ctx context.Context, dest any, query string, args ...any) error {
	return sqlx.GetContext(ctx, q.read, dest, query, args...)
}

// Select scans all rows into the slice that dest points to.
func (q Querier) Select(ctx context.Context, dest any, query string, args ...any) error {
	return sqlx.SelectContext(ctx, q.read, dest, query, args...)
}

// Exec runs a write and returns the number of rows that it touched.
// A write that returns rows (RETURNING) needs Get or Select inside Tx.
func (q Querier) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := q.write.ExecContext(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// A DB is the catalogue. Reads run side by side; writes queue on one connection,
// so the function given to Tx must use its own Querier and never the DB.
type DB struct {
	Querier
	readers, writer *sqlx.DB
	dir             string
}

// Open opens the catalogue in dir, creating and migrating it as needed.
func Open(ctx context.Context, dir string) (*DB, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	file := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "deskmate.db"))}
	dsn := file.String() + "?_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)"
	db := &DB{
		dir:     dir,
		readers: sqlx.MustOpen("sqlite", dsn+"&_pragma=query_only(1)"),
		writer:  sqlx.MustOpen("sqlite", dsn+"&_pragma=journal_mode(wal)&_pragma=synchronous(normal)&_txlock=immediate"),
	}
	db.Querier = Querier{db.readers, db.writer}
	db.writer.SetMaxOpenConns(1)
	db.readers.SetMaxOpenConns(2*runtime.NumCPU() + 2)
	db.readers.SetMaxIdleConns(2*runtime.NumCPU() + 2)
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the catalogue in %s: %w", dir, err), db.Close())
	}
	return db, nil
}

func (db *DB) migrate(ctx context.Context) error {
	unlock, err := db.Lock(ctx, "migration")
	if err != nil {
		return err
	}
	defer unlock()
	steps, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db.writer.DB, steps)
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil || stored == known {
		return err
	}
	if stored > known {
		return fmt.Errorf("a newer deskmate wrote it (schema %d; this one knows %d): upgrade deskmate", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

// Tx runs fn in a transaction, which commits if fn returns nil.
func (db *DB) Tx(ctx context.Context, fn func(Querier) error) error {
	tx, err := db.writer.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // fails only once committed
	if err := fn(Querier{tx, tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// Close waits for running statements and closes the catalogue.
func (db *DB) Close() error { return errors.Join(db.readers.Close(), db.writer.Close()) }

// Missing reports whether err is Get finding no row.
func Missing(err error) bool { return errors.Is(err, sql.ErrNoRows) }
