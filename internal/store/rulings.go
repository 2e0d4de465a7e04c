package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Ruling is a saved ruling. It has the number of the question that it answered, or one that no question has.
type Ruling struct {
	Number int64 `json:"number"`
	review.Ruling
}

// Rulings lists a repository's rulings, oldest first.
func (s *Store) Rulings(ctx context.Context, repo review.Repo) ([]Ruling, error) {
	rows, err := s.q.ListRulingsOfRepo(ctx, repo.Key())
	if err != nil {
		return nil, about(repo, err)
	}
	return decodeAll(rows, decodeRuling)
}

// AllRulings lists the rulings of every repository, oldest first.
func (s *Store) AllRulings(ctx context.Context) ([]Ruling, error) {
	rows, err := s.q.ListRulings(ctx)
	if err != nil {
		return nil, about("listing rulings", err)
	}
	return decodeAll(rows, decodeRuling)
}

// Forget removes a ruling. The answer still stands for the pull request that asked.
func (s *Store) Forget(ctx context.Context, number int64) error {
	return about(fmt.Sprint("ruling ", number), matched(s.q.DeleteRuling(ctx, number)))
}

func decodeRuling(row dbsql.Ruling) (Ruling, error) {
	ruling := Ruling{Number: row.Number}
	err := json.Unmarshal([]byte(row.Body), &ruling.Ruling)
	return ruling, about(fmt.Sprint("ruling ", row.Number), err)
}

// AddHouseRule saves a house rule as a ruling. It refuses a repeat, and one for which the repository's rules have no room.
func (s *Store) AddHouseRule(ctx context.Context, rule review.HouseRule, now time.Time) (Ruling, error) {
	added := Ruling{Ruling: review.Ruling{Rule: rule, Answer: review.Answer{At: now}}}
	body, err := json.Marshal(added.Ruling)
	if err != nil {
		return added, err
	}
	err = s.transact(ctx, func(q *dbsql.Queries) error {
		// Taking the number also keeps another rule from coming between the check and the write.
		if added.Number, err = takeNumber(ctx, q); err != nil {
			return err
		}
		rows, err := q.ListRulingsOfRepo(ctx, rule.Repo.Key())
		if err != nil {
			return err
		}
		earlier, err := decodeAll(rows, decodeRuling)
		if err = cmp.Or(err, admitRule(rule, earlier)); err != nil {
			return err
		}
		return q.InsertRuling(ctx, dbsql.InsertRulingParams{Number: added.Number, Repo: rule.Repo.Key(), Body: string(body), At: nanos(now)})
	})
	return added, err
}

func admitRule(rule review.HouseRule, earlier []Ruling) error {
	size := len(rule.Text)
	for _, r := range earlier {
		if size += len(r.Rule.Text); r.Rule.Same(rule) {
			return fmt.Errorf("%s has that house rule already, as ruling %d", rule.Repo, r.Number)
		}
	}
	if size > review.MaxHouseRules {
		return fmt.Errorf("the house rules of %s would pass %d KB: forget some, or move them to its AGENTS.md", rule.Repo, review.MaxHouseRules>>10)
	}
	return nil
}

// takeNumber uses up the number that the next question would have.
func takeNumber(ctx context.Context, q *dbsql.Queries) (int64, error) {
	short, err := q.AdvanceSequence(ctx, dbsql.AdvanceSequenceParams{Name: questionNumbers})
	if err != nil {
		return 0, err
	}
	if short < shortNumbers {
		return q.AdvanceSequence(ctx, dbsql.AdvanceSequenceParams{Name: questionNumbers, Step: 1})
	}
	long, err := q.AdvanceSequence(ctx, dbsql.AdvanceSequenceParams{Name: longNumbers})
	if err != nil {
		return 0, err
	}
	return q.AdvanceSequence(ctx, dbsql.AdvanceSequenceParams{Name: longNumbers, Step: max(long, short) + 1 - long})
}
