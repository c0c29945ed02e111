-- +goose Up

-- A document as its source last showed it. Rows are never deleted, so that
-- history, retirement and rollback outlast a file that goes and comes back.
CREATE TABLE documents (
    id           TEXT PRIMARY KEY,
    collection   TEXT NOT NULL,
    path         TEXT NOT NULL,
    url          TEXT NOT NULL,
    title        TEXT NOT NULL,
    modified     BIGINT NOT NULL,
    stamp        TEXT NOT NULL,    -- the source's sign of change
    digest       TEXT NOT NULL,    -- of the bytes
    recipe       TEXT NOT NULL,    -- the parser and chunk settings that made the passages
    front        TEXT NOT NULL,    -- JSON: what its front matter states
    stated       TEXT NOT NULL,    -- JSON: that, over what its source and collection state
    override     TEXT NOT NULL,    -- JSON: what an admin stated by command
    problem      TEXT NOT NULL,    -- why it is closed to everyone
    failure      TEXT NOT NULL,    -- why its content could not be read
    latest       INTEGER NOT NULL, -- version numbers; 0 for none
    holdover     INTEGER NOT NULL, -- serves while the latest is a draft or not yet effective
    pinned       INTEGER NOT NULL, -- rolled back to
    retired      BOOLEAN NOT NULL,
    deleted      BOOLEAN NOT NULL,
    unseen_since BIGINT NOT NULL   -- when its source stopped answering for it
);
CREATE INDEX documents_collection ON documents (collection);

CREATE TABLE versions (
    document_id TEXT NOT NULL REFERENCES documents (id),
    number      INTEGER NOT NULL,
    title       TEXT NOT NULL,
    body        TEXT NOT NULL, -- digest of the passages
    stated      TEXT NOT NULL, -- JSON, as it was when this was last the latest
    stored      BIGINT NOT NULL,
    PRIMARY KEY (document_id, number)
);

CREATE TABLE passages (
    document_id TEXT NOT NULL,
    version     INTEGER NOT NULL,
    ord         INTEGER NOT NULL,
    section     TEXT NOT NULL, -- headings, one a line
    page        INTEGER NOT NULL,
    vector_key  TEXT NOT NULL, -- digest of the text that is embedded
    text        TEXT NOT NULL,
    PRIMARY KEY (document_id, version, ord),
    FOREIGN KEY (document_id, version) REFERENCES versions (document_id, number)
);

CREATE TABLE vectors (
    model      TEXT NOT NULL,
    vector_key TEXT NOT NULL,
    vector     BYTEA NOT NULL, -- a signed byte for each dimension, scaled to fill the range
    PRIMARY KEY (model, vector_key)
);

-- Names by which editions find each other: a document may replace those that offer a key it claims.
CREATE TABLE document_keys (
    document_id TEXT NOT NULL REFERENCES documents (id),
    claims      BOOLEAN NOT NULL,
    key         TEXT NOT NULL,
    PRIMARY KEY (document_id, claims, key)
);
CREATE INDEX document_keys_key ON document_keys (key, claims);

-- The change log, which keeps each document's last change only.
CREATE TABLE changes (document_id TEXT PRIMARY KEY, seq BIGINT NOT NULL);
CREATE INDEX changes_seq ON changes (seq);

CREATE TABLE uploads (
    collection TEXT NOT NULL,
    path       TEXT NOT NULL,
    sender     TEXT NOT NULL,
    sent       BIGINT NOT NULL,
    digest     TEXT NOT NULL,
    content    BYTEA NOT NULL,
    PRIMARY KEY (collection, path)
);

CREATE TABLE synonyms (phrase TEXT NOT NULL, means TEXT NOT NULL, PRIMARY KEY (phrase, means));

CREATE TABLE passage_weights (passage_key TEXT PRIMARY KEY, weight DOUBLE PRECISION NOT NULL);

-- How far each search engine, and the embedder, has followed the change log, and under which access rules.
CREATE TABLE engines (name TEXT PRIMARY KEY, seq BIGINT NOT NULL, rules TEXT NOT NULL);

-- What each search engine holds.
CREATE TABLE engine_units (
    engine      TEXT NOT NULL,
    document_id TEXT NOT NULL,
    unit        TEXT NOT NULL,
    state       TEXT NOT NULL, -- digest of all that can change in a unit
    passages    BIGINT NOT NULL,
    PRIMARY KEY (engine, document_id, unit)
);
