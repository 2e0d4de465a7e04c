-- Times are nanoseconds since 1970, and 0 stands for none. JSON is text.

-- +goose Up
CREATE TABLE pull_requests (
    pr             TEXT PRIMARY KEY,
    repo           TEXT NOT NULL,
    ref            TEXT NOT NULL,
    person         TEXT NOT NULL,
    status         TEXT NOT NULL DEFAULT '{}',
    finished       BOOLEAN NOT NULL DEFAULT FALSE,
    launch         TEXT NOT NULL DEFAULT '{}',
    epoch          BIGINT NOT NULL DEFAULT 0,
    holder         TEXT NOT NULL DEFAULT '{}',
    lease_since    BIGINT NOT NULL DEFAULT 0,
    lease_until    BIGINT NOT NULL DEFAULT 0,
    last_seq       BIGINT NOT NULL DEFAULT 0,
    wanted         BIGINT NOT NULL DEFAULT 0,
    seen           BIGINT NOT NULL DEFAULT 0,
    wake_at        BIGINT NOT NULL,
    stop_requested BOOLEAN NOT NULL DEFAULT FALSE,
    updated_at     BIGINT NOT NULL
);
CREATE INDEX pull_requests_unfinished ON pull_requests (pr) WHERE NOT finished;

CREATE TABLE journal (
    pr      TEXT NOT NULL,
    seq     BIGINT NOT NULL,
    at      BIGINT NOT NULL,
    kind    TEXT NOT NULL,
    version BIGINT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (pr, seq)
);

-- Each row is a counter, and a lock for the transaction that writes it.
CREATE TABLE sequences (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);

CREATE TABLE questions (
    id         TEXT PRIMARY KEY,
    number     BIGINT NOT NULL UNIQUE,
    person     TEXT NOT NULL,
    pr         TEXT NOT NULL,
    body       TEXT NOT NULL,
    scope      TEXT NOT NULL,
    state      TEXT NOT NULL,
    bar        DOUBLE PRECISION NOT NULL,
    reason     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    asked_at   BIGINT NOT NULL,
    open       BOOLEAN NOT NULL DEFAULT TRUE,
    ended_at   BIGINT NOT NULL DEFAULT 0,
    answer     TEXT NOT NULL DEFAULT '{}',
    closed_why TEXT NOT NULL DEFAULT ''
);
CREATE INDEX questions_of_pr ON questions (pr);
CREATE INDEX questions_open ON questions (person) WHERE open;

CREATE TABLE rulings (
    number BIGINT PRIMARY KEY,
    repo   TEXT NOT NULL,
    body   TEXT NOT NULL,
    at     BIGINT NOT NULL
);
CREATE INDEX rulings_of_repo ON rulings (repo);

CREATE TABLE deliveries (
    question  TEXT NOT NULL,
    channel   TEXT NOT NULL,
    tries     BIGINT NOT NULL,
    next_at   BIGINT NOT NULL,
    delivered BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (question, channel)
);

CREATE TABLE holds (
    person     TEXT NOT NULL,
    name       TEXT NOT NULL,
    holder     TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (person, name)
);

CREATE TABLE rate_limits (
    name         TEXT PRIMARY KEY,
    tat          BIGINT NOT NULL DEFAULT 0,
    paused_until BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE credentials (
    hash       TEXT PRIMARY KEY,
    kind       TEXT NOT NULL,
    login      TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
