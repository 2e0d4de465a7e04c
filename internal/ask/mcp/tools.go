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
	maxOpen  = 20
	maxRaces = 10
	maxWait  = 600
	// longestCall ends a wait before clients give up on the call, which many do after a minute, progress or not.
	longestCall   = 50 * time.Second
	progressEvery = 10 * time.Second
	lookEvery     = time.Second
)

type numbered struct {
	Number int64 `json:"number" jsonschema:"The number that ask_person gave."`
}

type collection struct {
	numbered
	WaitSeconds int `json:"wait_seconds,omitempty" jsonschema:"How long to wait for the answer, up to 600. One call waits 50 at most, so call again to wait longer. Left out, the call returns at once."`
}

func (s *Server) ask(ctx context.Context, from caller, a ask) (reply, error) {
	q, err := a.question(from)
	if err != nil {
		return reply{}, err
	}
	s.asking.Lock()
	defer s.asking.Unlock()
	for range maxRaces {
		saved, err := s.file(ctx, from, q)
		if err != nil {
			return reply{}, err
		}
		// An answer, or another agent's ask, may have come between the look and the write, and cover less.
		if saved.Stakes >= q.Stakes && saved.Detail == q.Detail && (saved.State != store.WentAhead || saved.Starred == q.Starred && saved.Confidence <= q.Confidence) {
			saved, err = s.hand(ctx, saved)
			s.given[saved.Number] = saved.State == store.WentAhead
			return replyTo(saved), err
		}
	}
	return reply{}, errors.New("other agents keep changing this question: ask again in a moment")
}

// file gives the saved question that stands for q, which goes before the kernel unless it is settled already.
func (s *Server) file(ctx context.Context, from caller, q review.Question) (store.Question, error) {
	db, now := s.Decider.Store, s.Decider.Clock.Now()
	past, err := db.OnSubject(ctx, s.Decider.Person, q.Topic(), now.Add(-refusalStands))
	if err != nil {
		return store.Question{}, err
	}
	q, settled := recall(q, past, now)
	if settled != nil {
		return *settled, nil
	}
	if err := s.checkRoom(ctx, from, q.ID); err != nil {
		return store.Question{}, err
	}
	decision, err := s.Decider.Offer(ctx, q)
	if err != nil {
		return store.Question{}, err
	}
	s.logf("⚙ [auto] %s asked %q: %s, %s", from.source, q.Title, decision.Disposition, decision.Reason)
	s.nudge()
	return db.Question(ctx, q.ID)
}

func (s *Server) checkRoom(ctx context.Context, from caller, id review.QuestionID) error {
	open, err := s.Decider.Store.Questions(ctx, store.QuestionFilter{Person: s.Decider.Person, Open: true})
	if err != nil {
		return err
	}
	var numbers []int64
	for _, q := range open {
		if q.ID == id {
			return nil
		}
		if s.raised(from, q) {
			numbers = append(numbers, q.Number)
		}
	}
	if len(numbers) >= maxOpen {
		slices.Sort(numbers)
		return fmt.Errorf("you have %d open questions, which is the limit: wait for an answer, or withdraw one of %v", len(numbers), numbers)
	}
	return nil
}

func (s *Server) collect(ctx context.Context, from caller, c collection) (reply, error) {
	if c.WaitSeconds < 0 || c.WaitSeconds > maxWait {
		return reply{}, fmt.Errorf("wait_seconds is %d: give a number from 0 to %d, and call again to wait longer", c.WaitSeconds, maxWait)
	}
	began, limit := s.Decider.Clock.Now(), min(time.Duration(c.WaitSeconds)*time.Second, longestCall)
	var told time.Duration
	for {
		q, err := s.own(ctx, from, c.Number)
		if err == nil {
			q, err = s.hand(ctx, q)
		}
		waited := s.Decider.Clock.Now().Sub(began)
		if err != nil || !q.State.Open() || waited >= limit {
			return replyTo(q), err
		}
		if waited-told >= progressEvery {
			told = waited
			from.progress(ctx, waited, limit)
		}
		if err := s.Decider.Clock.Sleep(ctx, min(limit-waited, lookEvery)); err != nil {
			return reply{}, err
		}
	}
}

// hand gives a question as the agent may know it: an answer from a page is held back for the seconds of its Undo.
func (s *Server) hand(ctx context.Context, q store.Question) (store.Question, error) {
	return s.Decider.Store.Collect(ctx, q, s.Decider.Clock.Now())
}

// withdraw gives the answer instead, if that came first.
func (s *Server) withdraw(ctx context.Context, from caller, n numbered) (reply, error) {
	q, err := s.own(ctx, from, n.Number)
	if err != nil {
		return reply{}, err
	}
	if now := s.Decider.Clock.Now(); q.Pending(now) {
		if err := s.Decider.Clock.Sleep(ctx, q.Answer.Due.Sub(now)); err != nil {
			return reply{}, err
		}
		return s.withdraw(ctx, from, n)
	}
	if q.State.Open() && !s.raised(from, q) {
		q.State, q.ClosedWhy = store.Closed, "it stays in the inbox for "+q.Source+", which asked it first"
		return replyTo(q), nil
	}
	if err := s.Decider.Store.CloseQuestions(ctx, []review.QuestionID{q.ID}, "the agent withdrew it", s.Decider.Clock.Now()); err != nil {
		return reply{}, err
	}
	return s.collect(ctx, from, collection{numbered: n})
}

// own keeps an agent that mistypes a number from taking another's answer for its own.
func (s *Server) own(ctx context.Context, from caller, number int64) (store.Question, error) {
	s.asking.Lock()
	_, given := s.given[number]
	s.asking.Unlock()
	q, err := s.Decider.Store.QuestionByNumber(ctx, number)
	if errors.Is(err, store.ErrNotFound) || err == nil && !given && !s.raised(from, q) {
		return store.Question{}, fmt.Errorf("you asked no question %d: give the number from ask_person, or ask again in the same words to get it", number)
	}
	return q, err
}

// raised reports whether the caller was the first to ask a question. One from before format 3 has no subject and names no project.
func (s *Server) raised(from caller, q store.Question) bool {
	return q.Kind == review.AskAgent && q.Person == s.Decider.Person && q.Source == from.source && (q.Project == from.project || q.Subject == "")
}

// tellOverrulings adds to a reply, once, what the person has overruled of this session's choices. The agent would not think to look.
func (s *Server) tellOverrulings(ctx context.Context, r *reply) error {
	s.asking.Lock()
	defer s.asking.Unlock()
	overruled, err := s.Decider.Store.Overruled(ctx, s.Decider.Person, s.began.Add(-answerStands))
	for _, q := range overruled {
		if !s.given[q.Number] {
			continue
		}
		if q, err = s.hand(ctx, q); err != nil {
			return err
		}
		if q.Overruled() {
			s.given[q.Number], r.Overruled = false, append(r.Overruled, overruling{q.Number, q.Title, answerOf(q)})
		}
	}
	if len(r.Overruled) > 0 {
		r.Advice += ` The person has also overruled what is under "overruled": undo it where you can, and follow their answer.`
	}
	return err
}
