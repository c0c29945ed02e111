-- +goose Up
-- One row for each event that is owed a reply, and each notice. Once it has ended,
-- only its id and outcome stay, so that a redelivery is known.
CREATE TABLE inbox (
    id          TEXT PRIMARY KEY,
    adapter     TEXT NOT NULL,
    lane        TEXT NOT NULL, -- jobs in one lane run one at a time, by position
    position    BIGINT NOT NULL,
    state       TEXT NOT NULL,
    work        TEXT NOT NULL,
    attempts    BIGINT NOT NULL DEFAULT 0,
    holder      TEXT NOT NULL DEFAULT '',
    held_until  BIGINT NOT NULL DEFAULT 0,
    received_at BIGINT NOT NULL
);
CREATE INDEX inbox_queue ON inbox (position) WHERE state = 'queued';
CREATE INDEX inbox_lane ON inbox (lane, position) WHERE state = 'queued';
CREATE INDEX inbox_age ON inbox (received_at);

CREATE TABLE bot_values (name TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at BIGINT NOT NULL);

CREATE TABLE scopes (place TEXT PRIMARY KEY, settings TEXT NOT NULL);

CREATE TABLE audit (
    id         TEXT PRIMARY KEY,
    done_at    BIGINT NOT NULL,
    actor      TEXT NOT NULL,
    place      TEXT NOT NULL,
    act        TEXT NOT NULL,
    departments TEXT NOT NULL
);
CREATE INDEX audit_time ON audit (done_at, id);
