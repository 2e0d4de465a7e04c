-- Model spend, the kernel's records of trust, and questions that went ahead unasked or are found again by their subject.

-- +goose Up
CREATE TABLE budget_costs (
    person TEXT NOT NULL,
    day    BIGINT NOT NULL,
    scope  TEXT NOT NULL,
    usd    DOUBLE PRECISION NOT NULL,
    tokens BIGINT NOT NULL,
    PRIMARY KEY (person, day, scope)
);

CREATE TABLE budget_records (
    person TEXT NOT NULL,
    name   TEXT NOT NULL,
    record BYTEA NOT NULL,
    PRIMARY KEY (person, name)
);

ALTER TABLE questions ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE questions ADD COLUMN unasked BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE questions ADD COLUMN retired BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX questions_on_subject ON questions (person, subject, number);
CREATE INDEX questions_unasked ON questions (person, created_at) WHERE unasked;

-- What people have told a loop to do. The loop copies each into its journal, in order.
CREATE TABLE orders (
    pr     TEXT NOT NULL,
    number BIGINT NOT NULL,
    id     TEXT NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (pr, number),
    UNIQUE (pr, id)
);

ALTER TABLE deliveries ADD COLUMN failed BOOLEAN NOT NULL DEFAULT FALSE;
