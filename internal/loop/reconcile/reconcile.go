// Package reconcile takes a pull request one step further: it observes, plans, journals the intent,
// acts, and journals the outcome. The command line and the server run the same step.
package reconcile

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Workspace is Buddhi's own clone, and the agents that work in it.
type Workspace interface {
	// CanCommit refuses a pull request on which no commit could be made that meets the rules.
	CanCommit(ctx context.Context, pr review.PullRequest) error
	Survey(ctx context.Context, pr review.PullRequest, findings []review.Finding, own []review.SHA) (review.Survey, error)
	// Look gives a sight for each inquiry that the agent judged.
	Look(ctx context.Context, req review.LookRequest) ([]review.Sight, review.Usage, error)
	// Warm starts work in the background, which goes on until ctx ends or Cool is called.
	Warm(ctx context.Context, pr review.PullRequest) error
	Cool(ctx context.Context)
	Fix(ctx context.Context, req review.FixRequest) (review.FixReport, error)
	Update(ctx context.Context, req review.UpdateRequest) (review.FixReport, error)
	Revert(ctx context.Context, req review.RevertRequest) (review.Reverted, error)
	Push(ctx context.Context, pr review.PullRequest, from, to review.SHA) (review.PushResult, error)
	// Merged gives the commit by which the base has gained the head's changes since it was at onto, or "".
	Merged(ctx context.Context, pr review.PullRequest, onto review.SHA) (review.SHA, error)
	Vanished(ctx context.Context, pr review.PullRequest, before review.SHA, fixes []review.Landed) ([]review.Vanished, error)
	Review(ctx context.Context, pr review.PullRequest, agent string, spend review.Spend) ([]review.Remark, review.Usage, error)
}

// Classifier reads a batch of findings in one launch.
type Classifier interface {
	Classify(ctx context.Context, req review.ClassifyRequest, spend review.Spend) (review.Classification, review.Usage, error)
}

// Reader knows what the reviewers' messages mean.
type Reader interface {
	Observe(snap review.Snapshot, panel []review.Reviewer) review.Observation
}

// Loop is everything that a pull request is reviewed with.
type Loop struct {
	// Forge is nil for local work, which is read from Local and written by Workspace alone.
	Forge      forge.Pulls
	Local      forge.Source
	Workspace  Workspace
	Classifier Classifier
	Reader     Reader
	// Decider brings the store, the clock and the person whose attention is spent.
	Decider triage.Decider
	Policy  review.Policy
	// Base is the branch whose settings these are.
	Base string

	// The rest may be nil.

	// ForBase gives the loop under another branch's settings, for a pull request whose base changes.
	ForBase func(ctx context.Context, base string) (Loop, error)
	// Settled gives what local reviews of the same work have settled. A session asks once.
	Settled func(ctx context.Context, snapshot review.Snapshot) ([]review.Ruling, error)
	// Notify sends the person's undelivered questions.
	Notify func(ctx context.Context)
	// OnEntry sees each journal entry once it is saved and folded into the state, which it must not keep.
	OnEntry func(review.Entry, *review.State)
	// OnStatus sees the status before each act and at each rest.
	OnStatus func(review.Status)
	// AgentSlot is asked before an agent runs. Without a free slot the step rests, and comes back soon.
	AgentSlot func() (release func(), ok bool)
}

func (l Loop) source() forge.Source {
	if l.Local != nil {
		return l.Local
	}
	return l.Forge
}

// LeaseTTL is how long a dead owner keeps others from a pull request.
const LeaseTTL = 30 * time.Second

// Begin takes a tracked pull request's lease and reads its journal. If another owner has it, the error is a *store.LeasedError.
func (l Loop) Begin(ctx context.Context, ref review.Ref, owner store.Owner) (*Session, error) {
	lease, err := l.Decider.Store.Acquire(ctx, ref, owner, l.Decider.Clock.Now(), LeaseTTL)
	if err != nil {
		return nil, err
	}
	return l.Under(ctx, lease)
}

// Under reads the journal under a lease that the caller has taken. If it cannot, it gives the lease up.
func (l Loop) Under(ctx context.Context, lease store.Lease) (s *Session, err error) {
	s = &Session{loop: l, db: l.Decider.Store, lease: lease}
	if s.state, err = Load(ctx, s.db, lease.Ref); err != nil {
		s.End(ctx)
		return nil, err
	}
	return s, nil
}

// History reads a pull request's journal. It needs no lease.
func History(ctx context.Context, db *store.Store, ref review.Ref) ([]review.Entry, error) {
	records, err := db.Journal(ctx, ref, 0)
	if err != nil {
		return nil, err
	}
	return review.Decode(records)
}

// Load folds a pull request's journal. It needs no lease.
func Load(ctx context.Context, db *store.Store, ref review.Ref) (*review.State, error) {
	entries, err := History(ctx, db, ref)
	if err != nil {
		return nil, err
	}
	return review.Fold(entries), nil
}

// Expect is Load, with the orders folded in that the loop has yet to take. It gives those too.
func Expect(ctx context.Context, db *store.Store, ref review.Ref) (*review.State, []review.Order, error) {
	state, err := Load(ctx, db, ref)
	if err != nil {
		return nil, nil, err
	}
	orders, err := db.Orders(ctx, ref, state.Orders.Taken)
	for _, event := range review.Taking(orders) {
		state.Apply(review.Entry{At: state.LastAt, Event: event})
	}
	return state, orders, err
}
