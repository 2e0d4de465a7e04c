package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// freshFor is how old a snapshot may be when an act is planned from it.
	freshFor = 15 * time.Second
	// slowLook is longer than a snapshot takes with one short pause for a rate limit.
	slowLook = 75 * time.Second
	// maxPlans ends a step that would never rest. A round takes about twenty.
	maxPlans = 2000
	slotWait = 5 * time.Second
)

var errNoSlot = errors.New("no agent is free")

// Step plans and acts until there is nothing to do but wait, and gives the plan at which it rests.
// An error leaves everything as a crash would: the next step carries on.
func (s *Session) Step(ctx context.Context) (plan.Plan, error) {
	s.observedAt, s.onlySummoned = time.Time{}, false
	if err := s.reoffer(ctx); err != nil {
		return plan.Plan{}, err
	}
	for range maxPlans {
		next, err := s.plan(ctx)
		if err != nil {
			return plan.Plan{}, err
		}
		if next.Rests() {
			return s.rest(ctx, next)
		}
		if err := s.append(ctx, next.Record...); errors.Is(err, store.ErrUndone) {
			continue
		} else if err != nil {
			return plan.Plan{}, err
		}
		if err := s.do(ctx, next); errors.Is(err, errNoSlot) {
			next.Status.Phase, next.Status.Why = review.PhasePaused, "waiting for a free agent to "+next.Status.Why
			retry := s.now().Add(slotWait)
			return s.rest(ctx, plan.Plan{Status: next.Status, WakeAt: retry, Deadline: retry})
		} else if err != nil {
			return plan.Plan{}, err
		}
	}
	return plan.Plan{}, fmt.Errorf("%s did not come to rest in %d steps; this is a fault in Buddhi", s.lease.Ref, maxPlans)
}

// reoffer gives this pull request's deferred questions, and the person's others, another chance at the bar.
func (s *Session) reoffer(ctx context.Context) error {
	if len(s.state.Questions.ByID) == 0 {
		return nil
	}
	deferred, err := s.db.Questions(ctx, store.QuestionFilter{Ref: s.lease.Ref, State: store.Deferred})
	if err != nil || len(deferred) == 0 {
		return err
	}
	return s.loop.Decider.Reoffer(ctx)
}

func (s *Session) plan(ctx context.Context) (plan.Plan, error) {
	if s.onlySummoned {
		// Replies do not depend on a summons, so they need no new look.
		s.onlySummoned = false
		next, err := s.planAsSeen(ctx)
		if act, ok := next.Do.(plan.Act); err != nil || ok && act.Action == review.ActReply {
			return next, err
		}
	}
	// A look that waited out rate limits half way is old by its end, so it is taken once more.
	for second := false; s.observedAt.IsZero(); second = true {
		began := s.now()
		if err := s.observe(ctx); err != nil {
			return plan.Plan{}, err
		}
		if !second && s.observedAt.Sub(began) > slowLook {
			s.observedAt = time.Time{}
		}
	}
	return s.planAsSeen(ctx)
}

func (s *Session) planAsSeen(ctx context.Context) (plan.Plan, error) {
	in, err := s.loop.Inputs(ctx, s.lease.Ref, s.state)
	if err != nil {
		return plan.Plan{}, err
	}
	s.snapshot.PR.HouseRules = review.HouseRules(in.Rulings)
	in.Snapshot, in.Observation, in.Rulings = s.snapshot, s.observation, slices.Concat(s.loop.settled, in.Rulings)
	return plan.Next(in), nil
}

// Inputs gathers what a plan needs from the store. The caller adds what the forge shows.
func (l Loop) Inputs(ctx context.Context, ref review.Ref, st *review.State) (plan.Inputs, error) {
	db := l.Decider.Store
	in := plan.Inputs{
		State: st, Policy: l.Policy, Pack: l.Decider.Pack, Now: l.Decider.Clock.Now(),
		Inbox: map[review.QuestionID]bool{}, Answers: map[review.QuestionID]review.Answer{},
	}
	rulings, err := db.Rulings(ctx, ref.Repo)
	if err != nil {
		return in, err
	}
	// One read, so that an answer or an undo cannot fall between two.
	questions, err := db.Questions(ctx, store.QuestionFilter{Ref: ref})
	if err != nil {
		return in, err
	}
	for _, q := range questions {
		if q.Unasked && q.Behind(st) {
			in.Reconsidered = append(in.Reconsidered, review.Reconsidered{Question: q.Question, Answer: q.Answer})
		}
		if q.State.Open() && !q.Unasked { // a spot check holds nothing up
			in.Inbox[q.ID] = q.State == store.Asked
		} else if q.State == store.Answered {
			in.Answers[q.ID] = q.Answer
		}
	}
	for _, ruling := range rulings {
		_, reopened := in.Inbox[ruling.Question.ID]
		answer, own := in.Answers[ruling.Question.ID]
		if !ruling.Answer.Pending(in.Now) && !reopened && (!own || answer.Is(ruling.Answer)) {
			in.Rulings = append(in.Rulings, ruling.Ruling)
		}
	}
	if in.Spending, err = l.Decider.Spending(ctx); err != nil {
		return in, err
	}
	// Orders are read last, so that an answer is never acted on without those that came before it.
	if in.Orders, err = db.Orders(ctx, ref, st.Orders.Taken); err != nil {
		return in, err
	}
	in.Reservations, err = db.Reservations(ctx, l.Decider.Person)
	return in, err
}

// observe fetches a snapshot. A failure that may pass becomes a gap in the last one, which the planner waits out.
func (s *Session) observe(ctx context.Context) error {
	snapshot, err := s.loop.source().Snapshot(ctx, s.lease.Ref)
	s.observedAt, s.readAfter = s.now(), time.Time{}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.As(err, new(*review.RefusedError)):
		return err
	case err != nil:
		snapshot.Gaps = []string{err.Error()}
		if limit, ok := errors.AsType[*review.LimitError](err); ok {
			s.readAfter = limit.Until
		}
	}
	if len(snapshot.Gaps) == 0 {
		if err := s.followBase(ctx, snapshot.PR); err != nil {
			snapshot.Gaps = []string{fmt.Sprintf("the settings of its new base, %s: %v", snapshot.PR.BaseBranch, err)}
		}
	}
	if len(snapshot.Gaps) > 0 {
		s.snapshot.PR.Ref, s.snapshot.Gaps = s.lease.Ref, snapshot.Gaps
		return nil
	}
	// The store knows the pull request by the name that it was tracked under, even after a rename.
	snapshot.PR.Ref, snapshot.PR.Commits = s.lease.Ref, snapshot.CommitRules()
	s.snapshot, s.observation = snapshot, s.loop.Reader.Observe(snapshot, s.loop.Policy.Panel)
	if s.loop.Settled != nil {
		if s.loop.settled, err = s.loop.Settled(ctx, snapshot); err != nil {
			return err
		}
		s.loop.Settled = nil
	}
	return nil
}

// followBase keeps a pull request from going on under the settings of a branch that it no longer targets.
func (s *Session) followBase(ctx context.Context, pr review.PullRequest) error {
	l := &s.loop
	if l.ForBase == nil || pr.BaseBranch == l.Base || pr.State != review.PROpen {
		return nil
	}
	next, err := l.ForBase(ctx, pr.BaseBranch)
	if err == nil {
		l.Workspace.Cool(ctx)
		l.Base, l.Policy, l.Reader, l.Workspace = next.Base, next.Policy, next.Reader, next.Workspace
	}
	return err
}

func (s *Session) rest(ctx context.Context, next plan.Plan) (plan.Plan, error) {
	if s.readAfter.After(next.WakeAt) {
		next.WakeAt, next.Deadline, next.Idle = s.readAfter, s.readAfter, false
	}
	if next.Status.Stale && next.Status.URL == "" {
		if last, err := s.db.PR(ctx, s.lease.Ref); err == nil {
			next.Status.Title, next.Status.URL = last.Status.Title, last.Status.URL
		}
	}
	if next.Status.Questions > 0 {
		s.notify(ctx)
	}
	if next.Status.Phase.Ended() {
		_ = s.db.Recount(ctx, s.lease.Ref, report.Tally) // `buddhi stats` counts whatever is not counted here
	}
	return next, s.show(ctx, next.Status, next.WakeAt)
}

func (s *Session) show(ctx context.Context, status review.Status, wakeAt time.Time) error {
	if err := s.db.SetStatus(ctx, s.lease, status, wakeAt, s.now()); err != nil {
		return err
	}
	if s.loop.OnStatus != nil {
		s.loop.OnStatus(status)
	}
	return nil
}

func (s *Session) notify(ctx context.Context) {
	if s.loop.Notify != nil {
		s.loop.Notify(ctx)
	}
}
