package plan

import (
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	// checksStartWithin is how long a head may go with no check, or without a required one, before someone is asked.
	checksStartWithin = 5 * time.Minute
	checksEndWithin   = 3 * time.Hour
)

// running names the checks and workflow runs that have not ended.
func (p *planner) running() string {
	names := slices.Clone(p.Observation.Queued)
	for _, check := range p.checks(review.CheckPending) {
		names = append(names, check.Name)
	}
	return list(names)
}

func (p *planner) ciRunning() *blocker {
	running := p.running()
	if running == "" || p.Now.Sub(p.lastCheckStart()) >= checksEndWithin {
		return nil
	}
	return found(running, "waiting for CI: "+running)
}

func (p *planner) ciSlow() *blocker {
	running := p.running()
	if running == "" || p.blockedBy(review.CIRunning) != nil {
		return nil
	}
	return found(running, "CI has not finished in "+text.Span(checksEndWithin)+": "+running)
}

// lastCheckStart allows for a check that was started again on an old head.
func (p *planner) lastCheckStart() time.Time {
	starts := []time.Time{p.st.Branch.HeadSince}
	for _, check := range p.checks(review.CheckPending) {
		starts = append(starts, check.At)
	}
	for _, log := range p.st.Logs {
		starts = append(starts, log.ReranAt)
	}
	return latest(starts...)
}

func (p *planner) ciRed() *blocker {
	failed := p.checks(review.CheckFailed)
	if len(failed) == 0 {
		return nil
	}
	names := checkNames(failed)
	b := found(names, "CI is red: "+names)
	b.instance = review.Digest(names)
	// A failure that is no finding yet is being read, or run again.
	if slices.ContainsFunc(failed, func(c review.Check) bool { return p.st.Findings.ByID[ciFinding(c)] == nil }) {
		b.meanwhile = wait(review.PhaseChecking, "waiting for CI: "+names, time.Time{})
	}
	return b
}

// reportRed is for failures that no fix is coming for.
func (p *planner) reportRed(b *blocker) *step {
	failed, s := p.checks(review.CheckFailed), waitForOthers(p, b)
	s.question.Detail = "No fix was made for it. " + b.Cure
	if !slices.ContainsFunc(failed, func(c review.Check) bool { return !p.leftByUser(c.Name) }) {
		s.blocker = nil // the user knows
	} else if option, ok := p.ignoreOption(failed[0].Name); ok {
		s.offer(option)
	}
	return s
}

func (p *planner) ciApproval() *blocker {
	names := checkNames(p.checks(review.CheckNeedsAction))
	if names == "" {
		return nil
	}
	return found(names, names+" needs approval to run")
}

func (p *planner) ciMissing() *blocker {
	missing := list(slices.DeleteFunc(slices.Clone(p.Snapshot.Rules.RequiredChecks), func(name string) bool {
		return slices.ContainsFunc(p.Snapshot.Checks, func(c review.Check) bool { return c.Name == name })
	}))
	if missing == "" {
		return nil
	}
	return p.notStarted(found(missing, "a required check has not started: "+missing))
}

// noCI applies when there is no check, and nobody has said that there will be none. An empty list is no pass.
func (p *planner) noCI() *blocker {
	if p.anyCheck || p.Policy.NoCI || p.ruled(review.EffectNoCI, "") {
		return nil
	}
	return p.notStarted(found("", "no check has started on "+p.st.Branch.Head.Short()))
}

// notStarted gives checks time to start. It drops the blocker where another one, which keeps the gate shut, may be the cause.
func (p *planner) notStarted(b *blocker) *blocker {
	if p.running() != "" || p.draft() != nil || p.stacked() != nil || p.baseMerged() != nil {
		return nil
	}
	if by := latest(p.st.Branch.HeadSince, p.st.PR.ReadySince).Add(checksStartWithin); p.Now.Before(by) {
		b.meanwhile = wait(review.PhaseChecking, "waiting for CI to start", by)
	}
	return b
}

func (p *planner) askAboutNoCI(b *blocker) *step {
	return ask(review.PhaseWaiting, b, review.Question{
		Kind: review.AskNoCI, Title: "Does " + p.pr.Ref.Repo.String() + " have CI?", Remember: true,
		Detail: "No check has started in " + text.Span(checksStartWithin) + ", and an empty list is not a pass. The answer is kept for this repository.",
		Choices: choices("CI that exists has usually shown itself by now.",
			review.Option{Label: "It has none; go on without", Effect: review.EffectNoCI},
			review.Option{Label: "It has; keep waiting", Effect: review.EffectWait}),
	})
}

// ciSkipped allows for jobs that were skipped on a draft, or on another base, and start now.
func (p *planner) ciSkipped() *blocker {
	skipped := checkNames(p.checks(review.CheckNeutral))
	if skipped == "" || !p.Now.Before(p.st.PR.ReadySince.Add(forgeLag)) {
		return nil
	}
	b := found(skipped, "waiting for the checks that were skipped to start")
	b.meanwhile = p.soon(review.PhaseChecking, b.Problem)
	return b
}

// leftByUser reports whether the user has chosen, on this pull request, to leave a check's failure.
func (p *planner) leftByUser(name string) bool {
	return slices.ContainsFunc(p.st.At(review.StageSkipped), func(pt *review.Point) bool {
		return pt.Asked != nil && pt.Asked.Answer != nil &&
			slices.ContainsFunc(p.findingsOf(pt), func(f review.Finding) bool { return f.Origin == review.FromCI && f.Author == name })
	})
}

// ignoreOption lets the user rule out a check that is red for reasons of its own.
func (p *planner) ignoreOption(name string) (review.Option, bool) {
	return review.Option{Label: "Always ignore the check " + text.Line(name, titleLimit), Effect: review.EffectIgnoreCheck, Text: name}, p.mayIgnore(name)
}

// mayIgnore is false for a check that the branch rules require, and for a name that several checks share.
func (p *planner) mayIgnore(name string) bool {
	named := slices.DeleteFunc(slices.Clone(p.Snapshot.Checks), func(c review.Check) bool { return c.Name != name })
	return len(named) == 1 && !named[0].Required && !slices.Contains(p.Snapshot.Rules.RequiredChecks, name)
}

func (p *planner) withoutIgnored(checks []review.Check) []review.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c review.Check) bool { return p.ruled(review.EffectIgnoreCheck, c.Name) && p.mayIgnore(c.Name) })
}
