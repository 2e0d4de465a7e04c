package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Append adds all the records or none, numbered from afterSeq+1. It fails with ErrLeaseLost
// unless the lease is good and the journal ends at afterSeq.
func (s *Store) Append(ctx context.Context, lease Lease, afterSeq int64, records []review.Record) error {
	return s.append(ctx, lease, afterSeq, records, func(*dbsql.Queries) error { return nil })
}

// ErrUndone says that an answer on which an act was planned has been taken back since.
var ErrUndone = errors.New("an answer was taken back")

// Begin is Append for the intent to act on a state. It fails with ErrUndone unless every answer in the state still stands.
// It takes the same lock as [Store.Undo], so either the undo sees the intent, or the intent sees the undo.
func (s *Store) Begin(ctx context.Context, lease Lease, st *review.State, records []review.Record) error {
	return s.append(ctx, lease, st.Seq, records, func(q *dbsql.Queries) error {
		if len(st.Questions.ByID) == 0 {
			return nil
		}
		questions, err := questionsOf(ctx, q, lease.Ref)
		if slices.ContainsFunc(questions, func(saved Question) bool { return saved.UndoneSince(st) }) {
			return ErrUndone
		}
		return err
	})
}

// Record is Append for what a plan has read. The journal cannot give every answer back, so it fails with ErrUndone
// if one among the events no longer stands.
func (s *Store) Record(ctx context.Context, lease Lease, afterSeq int64, events []review.Event, records []review.Record) error {
	return s.append(ctx, lease, afterSeq, records, func(q *dbsql.Queries) error {
		for _, event := range events {
			word, ok := event.(review.Answered)
			if overruling, is := event.(review.Reconsidered); is {
				word = review.Answered{Question: overruling.Question.ID, Answer: overruling.Answer}
			} else if !ok {
				continue
			}
			row, err := q.GetQuestion(ctx, string(word.Question))
			if err != nil {
				return err
			}
			if saved, err := decodeQuestion(row); err != nil || !saved.Answer.Is(word.Answer) {
				return cmp.Or(err, ErrUndone)
			}
		}
		return nil
	})
}

func (s *Store) append(ctx context.Context, lease Lease, afterSeq int64, records []review.Record, check func(*dbsql.Queries) error) error {
	key := lease.Ref.Key()
	return lease.fenced(s.transact(ctx, func(q *dbsql.Queries) error {
		err := matched(q.AdvanceJournal(ctx, dbsql.AdvanceJournalParams{
			PR: key, Epoch: lease.Epoch, AfterSeq: afterSeq, LastSeq: afterSeq + int64(len(records)),
		}))
		if err != nil {
			return err
		}
		if err := check(q); err != nil {
			return err
		}
		for i, r := range records {
			// SQLite would keep what PostgreSQL refuses.
			if !utf8.Valid(r.Body) {
				return fmt.Errorf("the body of a %s record is not UTF-8", r.Kind)
			}
			err := q.InsertRecord(ctx, dbsql.InsertRecordParams{
				PR: key, Seq: afterSeq + 1 + int64(i), At: nanos(r.At), Kind: r.Kind, Version: int64(r.Version), Body: string(r.Body),
			})
			if err != nil {
				return err
			}
		}
		return nil
	}))
}

// Journal gives the records that follow afterSeq, in order.
func (s *Store) Journal(ctx context.Context, ref review.Ref, afterSeq int64) ([]review.Record, error) {
	return journal(ctx, s.q, ref, afterSeq)
}

func journal(ctx context.Context, q *dbsql.Queries, ref review.Ref, afterSeq int64) ([]review.Record, error) {
	rows, err := q.ListRecords(ctx, dbsql.ListRecordsParams{PR: ref.Key(), AfterSeq: afterSeq})
	if err != nil {
		return nil, about(ref, err)
	}
	records := make([]review.Record, len(rows))
	for i, r := range rows {
		records[i] = review.Record{Seq: r.Seq, At: instant(r.At), Kind: r.Kind, Version: int(r.Version), Body: json.RawMessage(r.Body)}
	}
	return records, nil
}
