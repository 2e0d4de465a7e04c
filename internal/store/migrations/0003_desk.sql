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

-- A tally is what a journal adds up to, as of entry tallied_seq. Each repository has the sum of its pull requests' tallies.
ALTER TABLE pull_requests ADD COLUMN tally TEXT NOT NULL DEFAULT '{}';
ALTER TABLE pull_requests ADD COLUMN tallied_seq BIGINT NOT NULL DEFAULT -1;
CREATE INDEX pull_requests_untallied ON pull_requests (pr) WHERE tallied_seq <> last_seq;
CREATE INDEX pull_requests_by_state ON pull_requests (finished, updated_at DESC, pr);
CREATE INDEX pull_requests_of_repo ON pull_requests (repo, finished, updated_at DESC, pr);
CREATE TABLE tallies (
    repo  TEXT PRIMARY KEY,
    tally TEXT NOT NULL
);

-- A follow-up is a question with that subject. Its issue has a row from the first try to open it, and a URL once it is known to exist.
CREATE INDEX questions_following_up ON questions (created_at) WHERE subject = 'follow-up';
CREATE TABLE issues (
    repo       TEXT NOT NULL,
    follow_up  TEXT NOT NULL,
    url        TEXT NOT NULL DEFAULT '',
    first_try  BIGINT NOT NULL,
    busy_until BIGINT NOT NULL,
    PRIMARY KEY (repo, follow_up)
);
