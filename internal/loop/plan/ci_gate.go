package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	// checksStartWithin is how long a head may go with no check, or without a required one, before someone is asked.
	checksStartWithin = 5 * time.Minute
	checksEndWithin   = 3 * time.Hour
)

// unfinished names the checks and workflow runs that have not ended, but for those that the user will not wait for on this head.
func (p *planner) unfinished() []string {
	names := slices.Clone(p.Observation.Queued)
	for _, check := range p.checks(review.CheckPending) {
		names = append(names, check.Name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return p.st.Checks.Excused[p.onHead(name)] })
}

// onHead is the subject of an answer that holds for one head, even if it is given after the next push.
func (p *planner) onHead(name string) string { return string(p.st.Branch.Head) + " " + name }

func (p *planner) running() string { return list(p.unfinished()) }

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

// reportSlow offers a way past whatever the branch rules do not require.
func (p *planner) reportSlow(b *blocker) *step {
	s, pending := waitForOthers(p, b), p.checks(review.CheckPending)
	s.question.Detail = paragraphs(ownWords(pending), b.Cure)
	var optional []string
	for _, name := range p.unfinished() {
		if !p.required(name) {
			optional = append(optional, p.onHead(name))
		}
	}
	if len(optional) == len(p.unfinished()) {
		s.offer(review.Option{Label: "Go on without it, for " + p.st.Branch.Head.Short(), Effect: review.EffectGoWithout, Text: strings.Join(optional, "\n")})
	}
	return p.offerToIgnore(s, pending)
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
	if cause := p.noVerdict(failed[0]); cause != "" {
		b = found(names, b.Problem+"; "+text.Line(failed[0].Name, titleLimit)+" "+cause)
	}
	b.instance = review.Digest(names)
	// Any other failure is being read, or run again.
	if slices.ContainsFunc(failed, func(c review.Check) bool { return p.st.Findings.ByID[ciFinding(c)] == nil && p.noVerdict(c) == "" }) {
		b.meanwhile = wait(review.PhaseChecking, "waiting for CI: "+names, time.Time{})
	}
	return b
}

// reportRed is for failures that no fix is coming for.
func (p *planner) reportRed(b *blocker) *step {
	failed, s := p.checks(review.CheckFailed), waitForOthers(p, b)
	s.question.Detail = "No fix was made for it. " + b.Cure
	if p.noVerdict(failed[0]) != "" {
		said := text.Tail(p.st.Logs[failed[0].ID].Log, detailLimit)
		s.question.Detail = paragraphs("The check has not judged the code, so there is nothing to fix. Once the cause is mended, run it again.", said, failed[0].URL)
	}
	if !slices.ContainsFunc(failed, func(c review.Check) bool { return !p.leftByUser(c.Name) }) {
		s.blocker = nil // the user knows
	}
	return p.offerToIgnore(s, failed[:1])
}

// needingAction gives the workflow runs that wait for approval, or else the other checks that want something done.
func (p *planner) needingAction(workflows bool) []review.Check {
	return slices.DeleteFunc(p.checks(review.CheckNeedsAction), func(c review.Check) bool { return (c.RunID != 0) != workflows })
}

func (p *planner) ciApproval() *blocker {
	names := checkNames(p.needingAction(true))
	if names == "" {
		return nil
	}
	return found(names, names+" needs approval to run")
}

func (p *planner) ciAction() *blocker {
	checks := p.needingAction(false)
	if len(checks) == 0 {
		return nil
	}
	names := checkNames(checks)
	problem := names + " asks for an action"
	if said := cmp.Or(checks[0].Title, checks[0].Summary); said != "" {
		problem += ": " + text.Line(text.Clean(said), titleLimit)
	}
	b := found(names, problem)
	b.instance = review.Digest(names)
	return b
}

func (p *planner) reportAction(b *blocker) *step {
	s, checks := waitForOthers(p, b), p.needingAction(false)
	s.question.Detail = paragraphs(ownWords(checks), b.Cure, checks[0].URL)
	return p.offerToIgnore(s, checks)
}

// ownWords quotes what checks say of themselves.
func ownWords(checks []review.Check) string {
	var said []review.Finding
	for _, c := range checks {
		if words := text.Clean(paragraphs(c.Title, c.Summary, c.Text)); words != "" {
			said = append(said, review.Finding{Author: text.Line(c.Name, titleLimit), Text: words})
		}
	}
	return quote(said)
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

// noCI applies when nothing has tested the head, nothing is known to, and nobody has said that nothing will. An empty list is no pass.
func (p *planner) noCI() *blocker {
	if p.Policy.NoCI || p.ruled(review.EffectNoCI, "") || p.tested() {
		return nil
	}
	// The head's own checks are expected too, and are no sign of any other.
	for name := range p.expectations() {
		if !slices.ContainsFunc(p.reported, func(c review.Check) bool { return c.Name == name }) {
			return nil
		}
	}
	head := p.st.Branch.Head.Short()
	switch {
	case len(p.reported) == 0:
		return p.notStarted(found("", "no check has started on "+head))
	case len(p.Observation.Past.Merged) > 0: // earlier pull requests had no more than this
		return nil
	}
	return p.notStarted(found("", "no test or build has started on "+head+", only "+checkNames(p.reported)))
}

// notStarted gives checks time to start. It drops the blocker where another one, which keeps the gate shut, may be the cause.
func (p *planner) notStarted(b *blocker) *blocker {
	if p.heldBack() {
		return nil
	}
	if by := latest(p.st.Branch.HeadSince, p.st.PR.ReadySince).Add(checksStartWithin); p.Now.Before(by) {
		b.meanwhile = wait(review.PhaseChecking, "waiting for CI to start", by)
	}
	return b
}

func (p *planner) heldBack() bool {
	return p.running() != "" || p.draft() != nil || p.stacked() != nil || p.onDeadBase()
}

func (p *planner) askAboutNoCI(b *blocker) *step {
	return ask(review.PhaseWaiting, b, review.Question{
		Kind: review.AskNoCI, Title: "Does " + p.pr.Ref.Repo.String() + " have CI?", Remember: true,
		Detail: "No test or build has started in " + text.Span(checksStartWithin) + ", and an empty list is not a pass. The answer is kept for this repository.",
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

// offerToIgnore adds that option for as many of the checks as the question has room for.
func (p *planner) offerToIgnore(s *step, checks []review.Check) *step {
	for _, check := range checks {
		if option, ok := p.ignoreOption(check.Name); ok && len(s.question.Options) < mostOptions {
			s.offer(option)
		}
	}
	return s
}

func (p *planner) required(name string) bool {
	return slices.Contains(p.Snapshot.Rules.RequiredChecks, name) ||
		slices.ContainsFunc(p.Snapshot.Checks, func(c review.Check) bool { return c.Name == name && c.Required })
}

// mayIgnore is false for a check that the branch rules require, and for a name that several checks share.
func (p *planner) mayIgnore(name string) bool {
	named := slices.DeleteFunc(slices.Clone(p.Snapshot.Checks), func(c review.Check) bool { return c.Name != name })
	return len(named) == 1 && !p.required(name)
}

func (p *planner) withoutIgnored(checks []review.Check) []review.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c review.Check) bool { return p.ruled(review.EffectIgnoreCheck, c.Name) && p.mayIgnore(c.Name) })
}

func (p *planner) withoutUnrelated(checks []review.Check) []review.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c review.Check) bool { return c.Unrelated && !p.required(c.Name) })
}

// withoutCasualties leaves out the jobs that were cancelled in a run where another has failed. That one keeps the gate shut.
func withoutCasualties(checks []review.Check) []review.Check {
	broken := map[int64]bool{}
	for _, c := range checks {
		if c.Result == review.CheckFailed && !c.Cancelled && c.RunID != 0 {
			broken[c.RunID] = true
		}
	}
	return slices.DeleteFunc(checks, func(c review.Check) bool { return c.Cancelled && broken[c.RunID] })
}
