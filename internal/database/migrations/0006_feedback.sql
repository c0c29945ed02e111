-- +goose Up
-- Where each answer appeared, which decides who may vote on it. Its text is in its trace.
CREATE TABLE showings (
    answer     TEXT PRIMARY KEY,
    asker      TEXT NOT NULL,
    place      TEXT NOT NULL,
    private    BOOLEAN NOT NULL,
    refs       TEXT NOT NULL,
    shown_at   BIGINT NOT NULL,
    -- The rest is filled in afterwards, from the trace.
    outcome    TEXT NOT NULL DEFAULT '', -- answered, refused or other; empty until then
    department TEXT NOT NULL DEFAULT '',
    item       BIGINT NOT NULL DEFAULT 0,
    settled    BOOLEAN NOT NULL DEFAULT FALSE -- its item was fixed or dismissed after it
);
CREATE INDEX showings_asker ON showings (asker, shown_at);
CREATE INDEX showings_time ON showings (shown_at);
CREATE INDEX showings_department ON showings (department, shown_at, outcome);
CREATE INDEX showings_group ON showings (place) WHERE NOT private;
CREATE INDEX showings_new ON showings (shown_at) WHERE outcome = '';
CREATE INDEX showings_item ON showings (item) WHERE item > 0;

CREATE TABLE votes (
    answer     TEXT NOT NULL,
    voter      TEXT NOT NULL,
    rating     BIGINT NOT NULL, -- 1, -1, or 0 once withdrawn
    reason     TEXT NOT NULL,
    correction TEXT NOT NULL,
    cast_at    BIGINT NOT NULL,
    PRIMARY KEY (answer, voter)
);
CREATE INDEX votes_time ON votes (cast_at, answer, rating);

-- What is known of an answer apart from votes, from 0 (bad) to 1.
CREATE TABLE signals (
    answer TEXT NOT NULL,
    kind   TEXT NOT NULL, -- implicit, outcome or review
    person TEXT NOT NULL, -- empty for the chat model
    value  DOUBLE PRECISION NOT NULL,
    at     BIGINT NOT NULL,
    PRIMARY KEY (answer, kind, person)
);
CREATE INDEX signals_time ON signals (at);

-- Answers whose votes or signals have changed since they were last weighed.
CREATE TABLE unweighed (answer TEXT PRIMARY KEY, changes BIGINT NOT NULL);

-- What each answer cited: passages by their keys, and the versions that hold them.
CREATE TABLE citations (key TEXT NOT NULL, answer TEXT NOT NULL, PRIMARY KEY (key, answer));
CREATE INDEX citations_answer ON citations (answer);

CREATE TABLE quality (
    key        TEXT PRIMARY KEY,
    document   TEXT NOT NULL,
    version    BIGINT NOT NULL, -- in which it was last cited
    passage    TEXT NOT NULL,   -- its id there; empty for the whole version
    hits       BIGINT NOT NULL,
    people     BIGINT NOT NULL DEFAULT 0,
    feedback   DOUBLE PRECISION NOT NULL DEFAULT 0,
    score      DOUBLE PRECISION NOT NULL DEFAULT 0,
    cleared_at BIGINT NOT NULL DEFAULT 0 -- a reviewer overruled what was said until then
);

CREATE TABLE items (
    id         BIGINT PRIMARY KEY,
    kind       TEXT NOT NULL,
    state      TEXT NOT NULL,
    subject    TEXT NOT NULL, -- tells it from the others of its kind
    question   TEXT NOT NULL,
    excerpt    TEXT NOT NULL,
    refs       TEXT NOT NULL, -- JSON: all that it derives from
    department TEXT NOT NULL,
    other      TEXT NOT NULL, -- a second department that it concerns
    topic      TEXT NOT NULL,
    claimant   TEXT NOT NULL DEFAULT '',
    claimed_at BIGINT NOT NULL DEFAULT 0,
    complaints BIGINT NOT NULL DEFAULT 0, -- people who voted it down
    refusals   BIGINT NOT NULL DEFAULT 0, -- people who got no answer
    draft      TEXT NOT NULL DEFAULT '',  -- an answer that waits for its sources or readers
    opened_at  BIGINT NOT NULL,
    touched_at BIGINT NOT NULL
);
CREATE INDEX items_subject ON items (subject, touched_at);
CREATE INDEX items_question ON items (subject, SUBSTR(question, 1, 200)); -- a whole one may be too long for PostgreSQL to index
CREATE INDEX items_state ON items (state, kind, complaints);
CREATE INDEX items_department ON items (state, department);
CREATE INDEX items_other ON items (state, other);

-- The regression case that each resolved item left.
CREATE TABLE cases (item BIGINT PRIMARY KEY, questions TEXT NOT NULL, refs TEXT NOT NULL);

-- Every version of each approved answer. At most one of an id is serving.
CREATE TABLE approved (
    id       BIGINT NOT NULL,
    version  BIGINT NOT NULL,
    serving  BOOLEAN NOT NULL,
    answer   TEXT NOT NULL, -- JSON
    PRIMARY KEY (id, version)
);
CREATE INDEX approved_serving ON approved (version) WHERE serving;

CREATE TABLE question_vectors (model TEXT NOT NULL, question TEXT NOT NULL, vector BYTEA NOT NULL, stored BIGINT NOT NULL, PRIMARY KEY (model, question));
CREATE INDEX question_vectors_age ON question_vectors (stored);
