package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// State is where a question stands.
type State string

// The states. The first three are open: in the inbox, and answerable.
const (
	// Asked: the budget admitted it, so the notifiers deliver it.
	Asked State = "asked"
	// Deferred: it pings nobody until a later offer is admitted.
	Deferred State = "deferred"
	// Incomplete: it pings nobody, and is never offered again.
	Incomplete State = "held"
	Answered   State = "answered"
	// Closed: it no longer needs an answer.
	Closed State = "closed"
	// WentAhead: the starred option was taken, and nobody was asked. Overruling makes it Answered.
	WentAhead State = "unasked"
)

// Open reports whether a question in this state can be answered.
func (s State) Open() bool { return s == Asked || s == Deferred || s == Incomplete }

// Offer is a question, with what the kernel made of it.
type Offer struct {
	Question review.Question
	Scope    string
	State    State // an open one, or WentAhead
	Bar      float64
	Reason   string
	// Subject, if set, is what [Store.OnSubject] finds it by.
	Subject string
	// Unasked says that the work went ahead. With an open state, the question only checks it.
	Unasked bool
}

// Question is a saved question.
type Question struct {
	review.Question
	// Number is what people type. It is unique in the store and never reused.
	Number    int64     `json:"number"`
	Person    string    `json:"person"`
	Scope     string    `json:"scope,omitempty"`
	State     State     `json:"state"`
	Bar       float64   `json:"bar"`
	Reason    string    `json:"reason,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	AskedAt   time.Time `json:"asked_at,omitzero"`
	// EndedAt is when it was answered or closed.
	EndedAt   time.Time     `json:"ended_at,omitzero"`
	Answer    review.Answer `json:"answer,omitzero"`
	ClosedWhy string        `json:"closed_why,omitempty"`
	Subject   string        `json:"subject,omitempty"`
	// Unasked stays true when what went ahead is overruled.
	Unasked bool `json:"unasked,omitempty"`
	// Retired says that whoever asked is done with it.
	Retired bool `json:"retired,omitempty"`

	Custody Custody `json:"-"`
}

// Overruled reports whether the answer is other than the starred option.
func (q Question) Overruled() bool { return q.State == Answered && !q.Agrees(q.Answer) }

// QuestionFilter narrows Questions. Zero fields let everything through.
type QuestionFilter struct {
	Person string
	Ref    review.Ref
	Open   bool
	State  State
	// Since leaves out those that were answered or closed before it.
	Since time.Time
}

func (f QuestionFilter) rejects(row dbsql.Question) bool {
	return f.Person != "" && row.Person != f.Person || f.Open && !row.Open || f.State != "" && State(row.State) != f.State ||
		!row.Open && row.EndedAt < nanos(f.Since)
}

// Transactions that write several questions lock this sequence, so they cannot deadlock.
const questionNumbers = "questions"

// The loop's verdicts far outnumber its questions, so they take their numbers from above the short ones, which people type most.
// Once those are used up, questions do too.
const longNumbers, shortNumbers = "long numbers", 1000

// SaveQuestions saves all the offers or none, numbering new questions in order. An open question
// takes the new wording, but only a deferred one takes the new state, bar and reason.
// An answered or closed one is left as it is.
func (s *Store) SaveQuestions(ctx context.Context, person string, now time.Time, offers []Offer) error {
	if len(offers) == 0 {
		return nil
	}
	return about("saving questions", s.transact(ctx, func(q *dbsql.Queries) error {
		lastShort, err := q.AdvanceSequence(ctx, dbsql.AdvanceSequenceParams{Name: questionNumbers})
		if err != nil {
			return err
		}
		lastLong, err := q.AdvanceSequence(ctx, dbsql.AdvanceSequenceParams{Name: longNumbers})
		if err != nil {
			return err
		}
		short, long := lastShort, max(lastLong, lastShort, shortNumbers)
		for _, offer := range offers {
			last := &short
			if short >= shortNumbers || offer.Unasked && offer.Question.Point != "" {
				last = &long
			}
			params, err := encodeOffer(offer, person, *last+1, now)
			if err != nil {
				return err
			}
			number, err := q.UpsertQuestion(ctx, params)
			if allowMissing(err) != nil {
				return err
			}
			if number == params.Number {
				*last++
			}
		}
		if _, err = q.AdvanceSequence(ctx, dbsql.AdvanceSequenceParams{Name: questionNumbers, Step: short - lastShort}); err != nil {
			return err
		}
		_, err = q.AdvanceSequence(ctx, dbsql.AdvanceSequenceParams{Name: longNumbers, Step: long - lastLong})
		return err
	}))
}

func encodeOffer(offer Offer, person string, number int64, now time.Time) (dbsql.UpsertQuestionParams, error) {
	question := offer.Question
	if question.ID == "" || !offer.State.Open() && offer.State != WentAhead {
		return dbsql.UpsertQuestionParams{}, fmt.Errorf("an offer needs an ID and an open state, but has %q and %q", question.ID, offer.State)
	}
	body, err := json.Marshal(question)
	params := dbsql.UpsertQuestionParams{
		ID: string(question.ID), Number: number, Person: person, Body: string(body),
		Scope: offer.Scope, State: string(offer.State), Bar: offer.Bar, Reason: text.Plain(offer.Reason), CreatedAt: nanos(now),
		Subject: offer.Subject, Unasked: offer.Unasked || offer.State == WentAhead, Open: offer.State.Open(),
	}
	if question.FollowUp.Key != "" {
		params.Subject = followUpSubject
	}
	if !params.Open {
		params.EndedAt = nanos(now)
	}
	if question.Ref != (review.Ref{}) {
		params.PR = question.Ref.Key()
	}
	if offer.State == Asked {
		params.AskedAt = nanos(now)
	}
	return params, err
}

// CloseQuestions withdraws those of the questions that are still open.
func (s *Store) CloseQuestions(ctx context.Context, ids []review.QuestionID, why string, now time.Time) error {
	if len(ids) == 0 {
		return nil
	}
	return about("closing questions", s.transact(ctx, func(q *dbsql.Queries) error {
		if err := lock(ctx, q, questionNumbers); err != nil {
			return err
		}
		for _, id := range ids {
			if err := q.CloseQuestion(ctx, dbsql.CloseQuestionParams{ID: string(id), Why: text.Plain(why), Now: nanos(now)}); err != nil {
				return err
			}
		}
		return nil
	}))
}

// Lapse turns a spot check that is still open into what simply went ahead.
func (s *Store) Lapse(ctx context.Context, id review.QuestionID) error {
	return about("closing a spot check", s.transact(ctx, func(q *dbsql.Queries) error {
		row, err := q.LockQuestion(ctx, string(id))
		if err != nil || !row.Open || !row.Unasked {
			return err
		}
		return q.ReopenQuestion(ctx, dbsql.ReopenQuestionParams{ID: row.ID, State: string(WentAhead), EndedAt: row.CreatedAt})
	}))
}

// Question gives one question, or ErrNotFound.
func (s *Store) Question(ctx context.Context, id review.QuestionID) (Question, error) {
	row, err := s.q.GetQuestion(ctx, string(id))
	if err != nil {
		return Question{}, about("question "+id, err)
	}
	return decodeQuestion(row)
}

// QuestionByNumber gives one question, or ErrNotFound.
func (s *Store) QuestionByNumber(ctx context.Context, number int64) (Question, error) {
	row, err := s.q.GetQuestionByNumber(ctx, number)
	if err != nil {
		return Question{}, about(fmt.Sprint("question ", number), err)
	}
	return decodeQuestion(row)
}

// Retire closes a question if it is open, and marks it as done with.
func (s *Store) Retire(ctx context.Context, id review.QuestionID, why string, now time.Time) error {
	return about("closing a question", s.transact(ctx, func(q *dbsql.Queries) error {
		if err := q.CloseQuestion(ctx, dbsql.CloseQuestionParams{ID: string(id), Why: text.Plain(why), Now: nanos(now)}); err != nil {
			return err
		}
		return q.RetireQuestion(ctx, string(id))
	}))
}

// OnSubject lists a person's questions on a subject, newest first: the newest of all, the open ones, and those that ended since a time.
func (s *Store) OnSubject(ctx context.Context, person, subject string, since time.Time) ([]Question, error) {
	rows, err := s.q.ListQuestionsOnSubject(ctx, dbsql.ListQuestionsOnSubjectParams{Person: person, Subject: subject, Since: nanos(since)})
	if err != nil {
		return nil, about("listing questions", err)
	}
	return decodeAll(rows, decodeQuestion)
}

// Unasked lists what went ahead for a person since a time, the most doubtful first.
func (s *Store) Unasked(ctx context.Context, person string, since time.Time) ([]Question, error) {
	rows, err := s.q.ListUnasked(ctx, dbsql.ListUnaskedParams{Person: person, Since: nanos(since)})
	if err != nil {
		return nil, about("listing what went ahead", err)
	}
	questions, err := byStakes(rows)
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Compare(a.Confidence, b.Confidence) })
	return questions, err
}

// Overruled lists those of [Store.Unasked] that a person has overruled.
func (s *Store) Overruled(ctx context.Context, person string, since time.Time) ([]Question, error) {
	rows, err := s.q.ListOverruled(ctx, dbsql.ListOverruledParams{Person: person, Since: nanos(since)})
	if err != nil {
		return nil, about("listing what was overruled", err)
	}
	questions, err := byStakes(rows)
	return slices.DeleteFunc(questions, func(q Question) bool { return !q.Overruled() }), err
}

// Questions lists questions by falling stakes, then oldest first. It leaves out those in the state WentAhead.
func (s *Store) Questions(ctx context.Context, filter QuestionFilter) ([]Question, error) {
	var rows []dbsql.Question
	var err error
	switch {
	case filter.Ref != review.Ref{}:
		rows, err = s.q.ListQuestionsOfPR(ctx, filter.Ref.Key())
	case filter.Open || filter.State.Open():
		rows, err = s.q.ListOpenQuestions(ctx, filter.Person)
	default:
		rows, err = s.q.ListQuestions(ctx, dbsql.ListQuestionsParams{Person: filter.Person, Since: nanos(filter.Since)})
	}
	if err != nil {
		return nil, about("listing questions", err)
	}
	return byStakes(slices.DeleteFunc(rows, filter.rejects))
}

// byStakes puts the gravest first, and then the oldest.
func byStakes(rows []dbsql.Question) ([]Question, error) {
	questions, err := decodeAll(rows, decodeQuestion)
	slices.SortFunc(questions, func(a, b Question) int {
		return cmp.Or(cmp.Compare(b.Stakes, a.Stakes), cmp.Compare(a.Number, b.Number))
	})
	return questions, err
}

func decodeQuestion(row dbsql.Question) (Question, error) {
	q := Question{
		Number: row.Number, Person: row.Person, Scope: row.Scope, State: State(row.State), Bar: row.Bar, Reason: row.Reason,
		CreatedAt: instant(row.CreatedAt), AskedAt: instant(row.AskedAt), EndedAt: instant(row.EndedAt), ClosedWhy: row.ClosedWhy,
		Subject: row.Subject, Unasked: row.Unasked, Retired: row.Retired,
	}
	err := errors.Join(json.Unmarshal([]byte(row.Body), &q.Question), json.Unmarshal([]byte(row.Answer), &q.Answer), json.Unmarshal([]byte(row.Answer), &q.Custody))
	return q, about("question "+row.ID, err)
}
