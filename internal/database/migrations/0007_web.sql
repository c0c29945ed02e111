-- +goose Up
-- Sign-in links, console sessions and tokens. A secret is kept only as its SHA-256.
CREATE TABLE credentials (
    hash       TEXT PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    person     TEXT NOT NULL, -- empty for a token with rights of its own
    rights     TEXT NOT NULL, -- JSON
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL -- 0 for never
);

-- Lets the latency chart leave the traces themselves unread.
CREATE INDEX traces_latency ON traces (department, asked, ms);
