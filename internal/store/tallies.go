package store

import (
	"context"
	"encoding/json"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Counter gives what one journal adds up to.
type Counter func(*review.State) review.Tally

// RecountAll is Recount for every pull request whose journal has grown since its last count.
func (s *Store) RecountAll(ctx context.Context, count Counter) error {
	const perTransaction = 200
	for after := ""; ; {
		rows, err := s.q.ListUntallied(ctx, dbsql.ListUntalliedParams{AfterPR: after, Most: perTransaction})
		if err == nil && len(rows) > 0 {
			err = s.recount(ctx, rows, count)
		}
		if err != nil || len(rows) < perTransaction {
			return about("adding up the journals", err)
		}
		after = rows[len(rows)-1].PR
	}
}

// Recount brings a pull request's tally up to date, and with it that of its repository.
func (s *Store) Recount(ctx context.Context, ref review.Ref, count Counter) error {
	row, err := s.q.GetPR(ctx, ref.Key())
	if err == nil && row.TalliedSeq != row.LastSeq {
		err = s.recount(ctx, []dbsql.PullRequest{row}, count)
	}
	return about(ref, err)
}

// recount folds the journals before it takes a lock. A row that someone else has counted meanwhile is left as it is.
func (s *Store) recount(ctx context.Context, rows []dbsql.PullRequest, count Counter) error {
	updates, growth := make([]dbsql.SetTallyParams, len(rows)), make([]review.Tally, len(rows))
	for i, row := range rows {
		pr, err := decodePR(row)
		if err != nil {
			return err
		}
		st, err := fold(ctx, s.q, pr.Ref)
		if err != nil {
			return about(pr.Ref, err)
		}
		growth[i] = count(st)
		body, err := json.Marshal(growth[i])
		if err != nil {
			return err
		}
		growth[i].Remove(pr.Tally)
		updates[i] = dbsql.SetTallyParams{PR: row.PR, Tally: string(body), Seq: st.Seq, OldSeq: row.TalliedSeq}
	}
	return s.transact(ctx, func(q *dbsql.Queries) error {
		if err := lock(ctx, q, "tallies"); err != nil {
			return err
		}
		byRepo := map[string]review.Tally{}
		for i, update := range updates {
			if changed, err := q.SetTally(ctx, update); err != nil {
				return err
			} else if changed > 0 {
				sum := byRepo[rows[i].Repo]
				sum.Add(growth[i])
				byRepo[rows[i].Repo] = sum
			}
		}
		for repo, more := range byRepo {
			if err := addToRepo(ctx, q, repo, more); err != nil {
				return err
			}
		}
		return nil
	})
}

func addToRepo(ctx context.Context, q *dbsql.Queries, repo string, more review.Tally) error {
	sum, err := repoTally(ctx, q, repo)
	if err != nil {
		return err
	}
	sum.Add(more)
	body, err := json.Marshal(sum)
	if err != nil {
		return err
	}
	return q.SetRepoTally(ctx, dbsql.SetRepoTallyParams{Repo: repo, Tally: string(body)})
}

// Tally gives the sum of a repository's pull requests, each as of its last count.
func (s *Store) Tally(ctx context.Context, repo review.Repo) (review.Tally, error) {
	sum, err := repoTally(ctx, s.q, repo.Key())
	return sum, about(repo, err)
}

func repoTally(ctx context.Context, q *dbsql.Queries, repo string) (sum review.Tally, err error) {
	body, err := q.GetRepoTally(ctx, repo)
	if err != nil {
		return sum, allowMissing(err)
	}
	err = json.Unmarshal([]byte(body), &sum)
	return sum, err
}
