package inbox

import (
	"context"
	"fmt"
	"slices"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Progress is what became of a pull request after an answer.
type Progress struct {
	PR   string          `json:"pr,omitempty"`
	Loop background.Loop `json:"loop,omitzero"`
	// Next says in a sentence what happens now.
	Next string `json:"next"`
	// Problem is why its loop could not be started. The answer is saved all the same.
	Problem string `json:"problem,omitempty"`
}

// Move has a pull request's answers and orders acted on. If its loop has exited, one is started with the same options.
func (b *Inbox) Move(ctx context.Context, ref review.Ref) Progress {
	loop, next, err := b.move(ctx, ref)
	progress := Progress{PR: ref.String(), Loop: loop, Next: next}
	if err != nil {
		progress.Problem = text.Clean(err.Error())
		progress.Next = fmt.Sprintf("The answer is saved, but %s is not moving. `buddhi inbox` will try again.", ref)
	}
	return progress
}

func (b *Inbox) move(ctx context.Context, ref review.Ref) (loop background.Loop, next string, err error) {
	pr, err := b.db.PR(ctx, ref)
	if err != nil {
		return loop, "", err
	}
	questions, err := b.db.Questions(ctx, store.QuestionFilter{Ref: ref})
	if err != nil {
		return loop, "", err
	}
	state, orders, err := reconcile.Expect(ctx, b.db, ref)
	switch {
	case err != nil:
		return loop, "", err
	case pr.Status.Phase.Final():
		return loop, fmt.Sprintf("%s is %s already.", ref, pr.Status.Phase), nil
	case staysStopped(questions, state):
		// Starting a loop would lift the stop, and could merge what the user has taken over.
		return loop, fmt.Sprintf("%s is stopped at your word. `%s` goes on.", ref, ref.Again()), nil
	case allTaken(questions, state) && !needLoop(orders, pr):
		return loop, fmt.Sprintf("The loop on %s has the answer.", ref), nil
	}
	switch loop, err = background.Resume(ctx, b.app, ref); {
	case loop.Started:
		return loop, fmt.Sprintf("%s is moving again. `buddhi logs -f %[1]s` follows it.", ref), err
	case loop.PID != 0:
		return loop, fmt.Sprintf("The loop on %s is running, and will act on it.", ref), err
	default:
		return loop, fmt.Sprintf("The next loop on %s will act on it.", ref), err
	}
}

// needLoop reports whether orders are worth starting a loop for. Merging needs none to be off, unless a merge is under way.
func needLoop(orders []review.Order, pr store.PR) bool {
	return slices.ContainsFunc(orders, func(o review.Order) bool {
		return o.Kind != review.OrderMergeOff || pr.Status.Phase == review.PhaseMerging
	})
}

func allTaken(questions []store.Question, state *review.State) bool {
	return !slices.ContainsFunc(questions, func(q store.Question) bool {
		return q.Behind(state) || q.State == store.Answered && state.Questions.ByID[q.ID] == nil
	})
}

// staysStopped is false once the answer that stopped the loop has been taken back.
func staysStopped(questions []store.Question, state *review.State) bool {
	return state.Orders.Stopped || state.Questions.Stopped && !slices.ContainsFunc(questions, func(q store.Question) bool {
		return q.UndoneSince(state) && q.Chosen(*state.Questions.ByID[q.ID].Answer).Effect == review.EffectStop
	})
}

// stalled lists the pull requests that have an answer waiting and no loop, as after a failed start.
// It leaves out those that the user has stopped.
func (b *Inbox) stalled(ctx context.Context) ([]review.Ref, error) {
	prs, err := b.db.PRs(ctx, store.PRFilter{Person: app.Me, Unfinished: true})
	if err != nil {
		return nil, err
	}
	var stalled []review.Ref
	for _, pr := range prs {
		if pr.StopRequested || len(pr.Launch.Args) == 0 || background.Running(b.app, pr) {
			continue
		}
		questions, err := b.db.Questions(ctx, store.QuestionFilter{Ref: pr.Ref})
		if err != nil {
			return nil, err
		} else if len(questions) == 0 {
			continue
		}
		state, _, err := reconcile.Expect(ctx, b.db, pr.Ref)
		if err != nil {
			return nil, err
		}
		if !staysStopped(questions, state) && slices.ContainsFunc(questions, func(q store.Question) bool { return q.Behind(state) }) {
			stalled = append(stalled, pr.Ref)
		}
	}
	return stalled, nil
}
