-- +goose Up
-- What each platform's directory last said. seq rises with every change, so a process reads only what is new.
CREATE TABLE accounts (
    platform TEXT NOT NULL,
    id       TEXT NOT NULL,
    data     TEXT NOT NULL,
    listed   BIGINT NOT NULL, -- 1 if the last full listing held it, and so vouches for it
    seen_at  BIGINT NOT NULL,
    seq      BIGINT NOT NULL,
    PRIMARY KEY (platform, id)
);
CREATE INDEX accounts_seq ON accounts (seq);

CREATE TABLE directories (platform TEXT PRIMARY KEY, listed_at BIGINT NOT NULL);

CREATE TABLE directory_seq (seq BIGINT NOT NULL);
INSERT INTO directory_seq (seq) VALUES (0);
