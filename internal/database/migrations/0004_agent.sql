-- +goose Up

CREATE TABLE traces (
    id         TEXT PRIMARY KEY,
    asked      BIGINT NOT NULL,
    asker      TEXT NOT NULL,
    route      TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    department TEXT NOT NULL,
    ms         BIGINT NOT NULL,
    trace      TEXT NOT NULL -- JSON
);
CREATE INDEX traces_asked ON traces (asked);
CREATE INDEX traces_asker ON traces (asker, asked);

-- A tool call that waits for its asker's confirmation, and then its outcome.
CREATE TABLE actions (
    id        TEXT PRIMARY KEY, -- the answer that proposed it
    person    TEXT NOT NULL,
    tool      TEXT NOT NULL,
    arguments TEXT NOT NULL,
    lang      TEXT NOT NULL,
    state     TEXT NOT NULL,
    proposed  BIGINT NOT NULL
);

CREATE TABLE profiles (person TEXT PRIMARY KEY, profile TEXT NOT NULL);

-- Disposable: a conversation's turns, and each person's questions in the present minute.
CREATE TABLE turns (
    conversation TEXT NOT NULL,
    id           TEXT NOT NULL,
    asker        TEXT NOT NULL,
    asked        BIGINT NOT NULL,
    seq          BIGINT NOT NULL,
    turn         TEXT NOT NULL, -- JSON
    PRIMARY KEY (conversation, id)
);
CREATE INDEX turns_seq ON turns (seq);
CREATE TABLE rates (person TEXT PRIMARY KEY, minute BIGINT NOT NULL, questions INTEGER NOT NULL);
