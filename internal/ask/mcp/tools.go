package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// maxOpen bounds what a looping agent can put in the inbox.
	maxOpen = 20
	// answerStands is how long the same words get the same answer. Yesterday's "yes, deploy" is not today's.
	answerStands = 24 * time.Hour
	maxWait      = 600
	lookEvery    = time.Second
)

type numbered struct {
	Number int64 `json:"number" jsonschema:"The number that ask_person gave."`
}

type collection struct {
	numbered
	WaitSeconds int `json:"wait_seconds,omitempty" jsonschema:"How long to wait for the answer, up to 600. Left out, the call returns at once."`
}

func (s *Server) ask(ctx context.Context, source string, a ask) (reply, error) {
	q, err := a.question(source)
	if err != nil {
		return reply{}, err
	}
	s.asking.Lock()
	defer s.asking.Unlock()
	earlier, found, err := s.identify(ctx, &q)
	switch {
	case err != nil:
		return reply{}, err
	case found && earlier.State != store.Deferred:
		return replyTo(earlier), nil
	case found:
		// New stakes may carry it over the bar, but new confidence does not take it back from the person.
		q.Confidence = min(q.Confidence, earlier.Confidence)
	default:
		if err := s.checkRoom(ctx, source); err != nil {
			return reply{}, err
		}
	}
	decision, err := s.Decider.Offer(ctx, q)
	if err != nil {
		return reply{}, err
	}
	s.logf("⚙ [auto] %s asked %q: %s, %s", source, q.Title, decision.Disposition, decision.Reason)
	if decision.Action == review.ActionFix {
		return goAheadReply(q, decision.Reason), nil
	}
	s.nudge()
	saved, err := s.Decider.Store.Question(ctx, q.ID)
	return replyTo(saved), err
}

// identify gives q its ID, and finds the question that it repeats, if that is open or its answer still stands.
func (s *Server) identify(ctx context.Context, q *review.Question) (earlier store.Question, found bool, err error) {
	for edition := 0; ; edition++ {
		q.ID = idOf(*q, s.Dir, edition)
		earlier, err = s.Decider.Store.Question(ctx, q.ID)
		switch {
		case errors.Is(err, store.ErrNotFound):
			return earlier, false, nil
		case err != nil:
			return earlier, false, err
		case earlier.State.Open(), earlier.State == store.Answered && s.Decider.Clock.Now().Sub(earlier.EndedAt) < answerStands:
			return earlier, true, nil
		}
	}
}

func (s *Server) checkRoom(ctx context.Context, source string) error {
	open, err := s.Decider.Store.Questions(ctx, store.QuestionFilter{Person: s.Decider.Person, Open: true})
	if err != nil {
		return err
	}
	var numbers []int64
	for _, q := range open {
		if s.owns(source, q) {
			numbers = append(numbers, q.Number)
		}
	}
	if len(numbers) >= maxOpen {
		slices.Sort(numbers)
		return fmt.Errorf("you have %d open questions, which is the limit: wait for an answer, or withdraw one of %v", len(numbers), numbers)
	}
	return nil
}

func (s *Server) collect(ctx context.Context, source string, c collection) (reply, error) {
	if c.WaitSeconds < 0 || c.WaitSeconds > maxWait {
		return reply{}, fmt.Errorf("wait_seconds is %d: give a number from 0 to %d, and call again to wait longer", c.WaitSeconds, maxWait)
	}
	deadline := s.Decider.Clock.Now().Add(time.Duration(c.WaitSeconds) * time.Second)
	for {
		q, err := s.own(ctx, source, c.Number)
		left := deadline.Sub(s.Decider.Clock.Now())
		if err != nil || !q.State.Open() || left <= 0 {
			return replyTo(q), err
		}
		if err := s.Decider.Clock.Sleep(ctx, min(left, lookEvery)); err != nil {
			return reply{}, err
		}
	}
}

// withdraw gives the answer instead, if that came first.
func (s *Server) withdraw(ctx context.Context, source string, n numbered) (reply, error) {
	q, err := s.own(ctx, source, n.Number)
	if err != nil {
		return reply{}, err
	}
	if err := s.Decider.Store.CloseQuestions(ctx, []review.QuestionID{q.ID}, "the agent withdrew it", s.Decider.Clock.Now()); err != nil {
		return reply{}, err
	}
	return s.collect(ctx, source, collection{numbered: n})
}

// own keeps an agent that mistypes a number from taking another's answer for its own.
func (s *Server) own(ctx context.Context, source string, number int64) (store.Question, error) {
	q, err := s.Decider.Store.QuestionByNumber(ctx, number)
	if errors.Is(err, store.ErrNotFound) || err == nil && !s.owns(source, q) {
		return store.Question{}, fmt.Errorf("you asked no question %d: give the number from ask_person, or ask again in the same words to get it", number)
	}
	return q, err
}

func (s *Server) owns(source string, q store.Question) bool {
	return q.Kind == review.AskAgent && q.Source == source && q.Person == s.Decider.Person
}
