-- +goose Up
-- Where each answer appeared, which decides who may vote on it. Its text is in its trace.
CREATE TABLE showings (
    answer   TEXT PRIMARY KEY,
    asker    TEXT NOT NULL,
    place    TEXT NOT NULL,
    private  BOOLEAN NOT NULL,
    refs     TEXT NOT NULL,
    shown_at BIGINT NOT NULL
);
CREATE INDEX showings_asker ON showings (asker, shown_at);

CREATE TABLE votes (
    answer     TEXT NOT NULL,
    voter      TEXT NOT NULL,
    rating     BIGINT NOT NULL, -- 1, -1, or 0 once withdrawn
    reason     TEXT NOT NULL,
    correction TEXT NOT NULL,
    cast_at    BIGINT NOT NULL,
    PRIMARY KEY (answer, voter)
);
