package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// makeConsistent restores what the store relies on, among rows of which some are lost.
func makeConsistent(ctx context.Context, tx *sql.Tx) error {
	if err := trackOrphans(ctx, tx); err != nil {
		return err
	}
	for _, statement := range []string{
		// A record builds on all before it, so a journal ends at its first gap, as if the loop had crashed there.
		`DELETE FROM journal WHERE rowid IN (SELECT id FROM
			(SELECT rowid AS id, seq <> ROW_NUMBER() OVER (PARTITION BY pr ORDER BY seq) AS past FROM journal) WHERE past)`,
		"UPDATE pull_requests SET last_seq = (SELECT COUNT(*) FROM journal WHERE journal.pr = pull_requests.pr)",
		"DELETE FROM tallies; UPDATE pull_requests SET tally = '{}', tallied_seq = -1",
		// An order that the journal has taken is not read again, but it holds its number.
		`INSERT OR IGNORE INTO orders (pr, number, id, body)
			SELECT pr, ROW_NUMBER() OVER (PARTITION BY pr ORDER BY seq), 'lost ' || seq, '{}' FROM journal WHERE kind = 'ordered'`,
		`CREATE TEMP TABLE renumbered AS SELECT pr, ROW_NUMBER() OVER (PARTITION BY pr ORDER BY number), id, body FROM orders;
			DELETE FROM orders; INSERT INTO orders (pr, number, id, body) SELECT * FROM renumbered; DROP TABLE renumbered`,
		// An answer's ruling is shown and forgotten through its question, of which it has a copy.
		`INSERT OR IGNORE INTO questions (id, number, person, pr, body, scope, state, bar, reason, created_at, asked_at, open, ended_at, answer)
			SELECT body ->> '$.question.id', number, '` + Me + `', repo || '#' || (body ->> '$.question.pr.number'), body -> '$.question',
				'', 'answered', 0, '', at, at, FALSE, at, body -> '$.answer'
			FROM rulings WHERE json_valid(body) AND body -> '$.question' IS NOT NULL`,
		passNumbers(questionNumbers, "number <= "+strconv.Itoa(shortNumbers)),
		passNumbers(longNumbers, "TRUE"),
	} {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// passNumbers moves a counter past the numbers that are in use.
func passNumbers(counter, among string) string {
	return "INSERT INTO sequences (name, value) SELECT '" + counter + "', COALESCE(MAX(number), 0)" +
		" FROM (SELECT number FROM questions UNION ALL SELECT number FROM rulings) WHERE " + among +
		" ON CONFLICT (name) DO UPDATE SET value = MAX(value, excluded.value)"
}

// trackOrphans gives a row back to each pull request that has only its journal left.
func trackOrphans(ctx context.Context, tx *sql.Tx) error {
	keys, err := column(ctx, tx, "SELECT DISTINCT pr FROM journal WHERE pr NOT IN (SELECT pr FROM pull_requests WHERE pr IS NOT NULL)")
	if err != nil {
		return err
	}
	for _, key := range keys {
		repo, digits, _ := strings.Cut(key, "#")
		parts := strings.Split(repo, "/")
		number, err := strconv.Atoi(digits)
		if err != nil || len(parts) < 3 {
			continue
		}
		n := len(parts) - 2
		ref, err := json.Marshal(review.Ref{Repo: review.Repo{Host: strings.Join(parts[:n], "/"), Owner: parts[n], Name: parts[n+1]}, Number: number})
		if err != nil {
			return err
		}
		const track = "INSERT INTO pull_requests (pr, repo, ref, person, wake_at, updated_at) SELECT ?1, ?2, ?3, ?4, 0, MAX(at) FROM journal WHERE pr = ?1"
		if _, err := tx.ExecContext(ctx, track, key, repo, string(ref), Me); err != nil {
			return err
		}
	}
	return nil
}
