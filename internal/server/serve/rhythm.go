package serve

import (
	"math/rand/v2"
	"time"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
)

// Rhythm says how often the server looks at the forge unasked. Each look spends the account's hourly points.
// The times are averages.
type Rhythm struct {
	// Poll is the least time between two listings of all open pull requests.
	Poll time.Duration
	// Busy is the least time between two looks at a pull request that waits for reviewers or CI.
	Busy time.Duration
	// Idle is the most time between two looks at one that waits for people.
	Idle time.Duration
	// Agent is the time between two looks at one that waits for a free agent, should this server die before it has one.
	Agent time.Duration
	// Steady turns off the random spread of a pull request's looks, so that a run can be repeated.
	Steady bool
}

// RhythmFor gives the usual rhythm. Even webhooks leave something to look for: there is none for a reaction.
func RhythmFor(webhooks bool) Rhythm {
	if webhooks {
		return Rhythm{Poll: 5 * time.Minute, Busy: time.Minute, Idle: 6 * time.Hour, Agent: 2 * time.Minute}
	}
	return Rhythm{Poll: time.Minute, Idle: time.Hour, Agent: 2 * time.Minute}
}

// pollPoints is how much of GitHub's 5,000 points an hour the listing may take.
const pollPoints = 1000

// nextPoll gives the wait after a listing of so many pages.
func (r Rhythm) nextPoll(pages int) time.Duration {
	return max(r.Poll, time.Duration(pages)*time.Hour/pollPoints)
}

// nextLook stretches a plan's polling, by more the longer nothing has happened, but never past the plan's deadline.
// Luck is from 0 to 1, and spreads out pull requests that were adopted together.
func (r Rhythm) nextLook(rest plan.Plan, now time.Time, luck float64) time.Time {
	var wait time.Duration
	switch rest.Status.Phase {
	case review.PhaseReviewing, review.PhaseChecking:
		wait = r.Busy
	case review.PhaseWaiting, review.PhaseBlocked, review.PhaseNotReady, review.PhaseReady:
		wait = min(max(now.Sub(rest.Status.Since), r.Idle/12), r.Idle)
	default:
		return rest.WakeAt
	}
	if !r.Steady {
		wait = jitter(wait, luck)
	}
	at := now.Add(wait)
	if !rest.Deadline.IsZero() && rest.Deadline.Before(at) {
		at = rest.Deadline
	}
	if at.Before(rest.WakeAt) || rest.Status.Stale {
		return rest.WakeAt
	}
	return at
}

// jitter gives from half to one and a half times d.
func jitter(d time.Duration, luck float64) time.Duration {
	return time.Duration((0.5 + luck) * float64(d))
}

func luck() float64 { return rand.Float64() }

// retryAt backs off by how long a step has been failing.
func retryAt(failingSince, now time.Time) time.Time {
	return now.Add(min(max(now.Sub(failingSince), 15*time.Second), 30*time.Minute))
}
