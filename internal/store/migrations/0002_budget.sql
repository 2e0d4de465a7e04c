-- The kernel's state, for each person. A day is a count of days since 1970 in their time zone.

-- +goose Up
CREATE TABLE budget_spent (
    person TEXT NOT NULL,
    day    BIGINT NOT NULL,
    scope  TEXT NOT NULL,
    spent  BIGINT NOT NULL,
    PRIMARY KEY (person, day, scope)
);

CREATE TABLE budget_history (
    person TEXT NOT NULL,
    pool   TEXT NOT NULL,
    day    BIGINT NOT NULL,
    record BYTEA NOT NULL,
    PRIMARY KEY (person, pool, day)
);

CREATE TABLE budget_asks (
    person TEXT NOT NULL,
    ask    TEXT NOT NULL,
    state  BIGINT NOT NULL,
    PRIMARY KEY (person, ask)
);

CREATE TABLE budget_exclusions (
    person TEXT NOT NULL,
    source TEXT NOT NULL,
    tier   BIGINT NOT NULL,
    PRIMARY KEY (person, source)
);
