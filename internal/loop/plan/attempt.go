package plan

import (
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

const (
	// maxTries, with the backoff below, rides out an outage of about 40 minutes before anyone is asked.
	maxTries     = 10
	firstBackoff = 5 * time.Second
	maxBackoff   = 20 * time.Minute
	// maxOptionalTries bounds an act that the pull request can do without.
	maxOptionalTries = 4
	// refusalLasts is how long a refusal is believed. Someone may mend its cause and never answer the question.
	refusalLasts = time.Hour
	// longLimit marks a weekly or monthly allowance. It is tried as often as a refusal, since someone may raise it.
	longLimit = 24 * time.Hour
)

// try gives the earlier attempts at an act. Those at another act of its kind say nothing about it, unless they met a limit.
func (p *planner) try(kind review.ActionKind, what string) review.Try {
	try := p.st.Tries[kind]
	if try.Head == p.st.Branch.Head && try.What == what || try.Failure != nil && try.Failure.Until.After(p.Now) {
		return try
	}
	return review.Try{}
}

// act proposes work, unless its last failure calls for a wait or for a person.
func (p *planner) act(work Work, what, why string) *step {
	try := p.try(work.kind(), what)
	if p.hopeless(try) {
		return p.failing(work.kind(), what, try)
	}
	if try.Failure != nil && !try.Refused() {
		if until := retryAt(try); until.After(p.Now) {
			return pause(fmt.Sprintf("will try again to %s: %s", what, try.Failure.Error), until)
		}
	}
	phase := review.PhaseWorking
	if work.kind() == review.ActMerge {
		phase = review.PhaseMerging
	}
	return &step{do: Act{review.Began{Action: work.kind(), What: what, Why: why}, work}, phase: phase, why: what}
}

// optional is act for work that is not worth a question: after a few failures it is left out for a while.
func (p *planner) optional(work Work, what, why string) *step {
	try := p.try(work.kind(), what)
	if p.hopeless(try) || try.Count >= maxOptionalTries && p.Now.Before(try.At.Add(maxBackoff)) {
		return nil
	}
	return p.act(work, what, why)
}

func (p *planner) hopeless(try review.Try) bool {
	if try.Refused() {
		return p.Now.Before(try.At.Add(refusalLasts))
	}
	return try.Count >= maxTries
}

func retryAt(try review.Try) time.Time {
	if try.Failure.Until.Sub(try.At) > longLimit {
		return try.At.Add(refusalLasts)
	}
	if !try.Failure.Until.IsZero() {
		return try.Failure.Until
	}
	return try.At.Add(min(firstBackoff<<max(try.Count-1, 0), maxBackoff))
}

func (p *planner) failing(kind review.ActionKind, what string, try review.Try) *step {
	problem := fmt.Sprintf("It was interrupted %d times.", try.Count)
	if try.Failure != nil {
		problem = try.Failure.Error
	}
	b := met(review.ActFailing, string(kind), "could not "+what+": "+problem)
	if try.Refused() {
		b.until = try.At.Add(refusalLasts)
	}
	return ask(review.PhaseNotReady, b, review.Question{
		Kind: review.AskBlocked, Title: "Buddhi could not " + what, Detail: problem,
		Choices: retryOrStop("Try again", "Nothing was lost; once the cause is mended the loop goes on from here."),
	})
}
