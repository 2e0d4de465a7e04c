package web

import (
	"cmp"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// The pages tell two states apart that a loop cannot record of itself.
const (
	// stopped: a person has stopped the loop.
	stopped review.Phase = "stopped"
	// notRunning: there is work left, and nothing has come to do it.
	notRunning review.Phase = "not_running"
)

// tile is a pull request as it is shown.
type tile struct {
	*store.PR
	// Owner is empty for the person's own.
	Owner string
	// Phase and Why are the status's, unless its loop is stopped or gone.
	Phase review.Phase
	Why   string
	// Asking counts the questions that are open now.
	Asking int
}

// overdue is how late a server's look at a pull request may be before it is said that nothing runs.
const overdue = 5 * time.Minute

func newTile(pr *store.PR, asking int, person string, now time.Time) tile {
	t := tile{PR: pr, Phase: pr.Status.Phase, Why: pr.Status.Why, Asking: asking}
	if pr.Person != person {
		t.Owner = pr.Person
	}
	// A loop of the command line holds its lease for as long as it lives, and a server's only during a step.
	gone := !pr.Leased(now) && (len(pr.Launch.Args) > 0 || !pr.WakeAt.IsZero() && now.Sub(pr.WakeAt) > overdue)
	switch waiting := t.Phase == review.PhaseWaiting; {
	case t.Phase.Final():
	case pr.StopRequested || pr.Status.Stopped:
		t.Phase, t.Why = stopped, "Stopped on request. Nothing happens until it is resumed."
	case waiting && asking == 0 && gone:
		t.Phase, t.Why = notRunning, "It has its answers, but its loop has not started again."
	case waiting && asking == 0:
		t.Phase, t.Why = review.PhaseWorking, "It has its answers, and is about to go on."
	case gone && !waiting && !t.Phase.Ended():
		t.Phase, t.Why = notRunning, "Its loop has ended. It had got to: "+cmp.Or(t.Why, "the start")
	}
	return t
}

// ID tells the script which element is which.
func (t tile) ID() string { return "pr" + review.Digest(t.Ref.Key()) }

// Since is when the last thing happened.
func (t tile) Since() time.Time { return cmp.Or(t.Status.Since, t.UpdatedAt) }

// Halted reports whether no loop will go on unless someone resumes it.
func (t tile) Halted() bool { return t.Phase == stopped || t.Phase == notRunning }

// NeedsYou reports whether it is the person's own, and waits for them.
func (t tile) NeedsYou() bool {
	switch t.Phase {
	case review.PhaseWaiting, review.PhaseBlocked, review.PhaseNotReady, review.PhaseReady, notRunning:
		return t.Owner == ""
	default:
		return t.Owner == "" && t.Asking > 0 && !t.Phase.Final()
	}
}
