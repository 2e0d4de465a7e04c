package plan

import (
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	// checksStartWithin is how long a head may go with no check, or without a required one, before someone is asked.
	checksStartWithin = 5 * time.Minute
	checksEndWithin   = 3 * time.Hour
)

// flakySigns are failures of the machinery, not of the code.
var flakySigns = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)connection (reset|refused|timed out)|E(CONNRESET|TIMEDOUT|AI_AGAIN)|i/o timeout|TLS handshake timeout` +
		`|could not resolve host|temporary failure in name resolution|50[234] (bad gateway|service unavailable|gateway time)` +
		`|too many requests|no space left on device|runner has received a shutdown|lost communication with the server` +
		`|operation was canceled|exceeded the maximum execution time|address already in use|\bflak(y|e)\b`)
})

func (p *planner) checks(result review.CheckResult) []review.Check {
	return slices.DeleteFunc(slices.Clone(p.Observation.CI), func(c review.Check) bool { return c.Result != result })
}

func checkNames(checks []review.Check) string {
	names := make([]string, len(checks))
	for i, check := range checks {
		names[i] = text.Line(check.Name, titleLimit)
	}
	return list(names)
}

func ciFinding(check review.Check) review.FindingID { return review.FindingID("ci:" + check.ID) }

// readCI turns a red check into a finding, after one more run if it looks flaky.
func (p *planner) readCI() *step {
	var unread, flaky []review.Check
	var findings []review.Finding
	for _, check := range p.checks(review.CheckFailed) {
		log := p.st.Logs[check.ID]
		switch {
		case p.st.Findings[ciFinding(check)] != nil:
		case log == nil:
			unread = append(unread, check)
		case p.Now.Before(log.ReranAt.Add(githubLag)):
		case p.deservesRerun(check, log):
			flaky = append(flaky, check)
		default:
			findings = append(findings, review.Finding{
				ID: ciFinding(check), Author: check.Name, Origin: review.FromCI, URL: check.URL, Severity: review.High,
				Commit: p.st.Head, At: check.At, Text: "The check " + text.Line(check.Name, titleLimit) + " failed.\n\n" + log.Log,
			})
		}
	}
	if len(unread) > 0 {
		return p.act(ReadLogs{unread}, "read the log of "+checkNames(unread), "CI is red")
	}
	for _, check := range flaky {
		// GitHub starts a run again only as a whole, and only once it is over.
		otherRun := func(c review.Check) bool { return c.RunID != check.RunID }
		if len(slices.DeleteFunc(p.checks(review.CheckPending), otherRun)) == 0 {
			run := slices.DeleteFunc(p.checks(review.CheckFailed), otherRun)
			return p.act(Rerun{run}, "run "+checkNames(run)+" once more", "the failure looks flaky")
		}
	}
	if len(findings) == 0 {
		return nil
	}
	return record(review.Seen{Findings: findings})
}

func (p *planner) deservesRerun(check review.Check, log *review.CheckLog) bool {
	for id, other := range p.st.Logs {
		if id != check.ID && other.Name == check.Name && other.Head == p.st.Head {
			return false
		}
	}
	return check.RunID != 0 && log.ReranAt.IsZero() && flakySigns().MatchString(log.Log)
}

// ciGreen holds the gate until every check has passed. An empty list has not.
func (p *planner) ciGreen() *step {
	startBy := slices.MaxFunc([]time.Time{p.st.HeadSince, p.st.ReadySince}, time.Time.Compare).Add(checksStartWithin)
	failed := p.checks(review.CheckFailed)
	running := slices.Clone(p.Observation.Queued)
	for _, check := range p.Observation.CI {
		if check.Result == review.CheckPending || check.Result == review.CheckFailed && p.st.Findings[ciFinding(check)] == nil {
			running = append(running, check.Name)
		}
	}
	missing := slices.DeleteFunc(slices.Clone(p.Snapshot.Rules.RequiredChecks), func(name string) bool {
		return slices.ContainsFunc(p.Snapshot.Checks, func(c review.Check) bool { return c.Name == name })
	})
	noCI := p.lacksCI()
	switch stuck := p.checks(review.CheckNeedsAction); {
	case len(running) > 0 && p.Now.Sub(p.lastCheckStart()) < checksEndWithin:
		return wait(review.PhaseChecking, "waiting for CI: "+text.Line(list(running), reasonLimit), time.Time{})
	case len(running) > 0:
		return p.blocked("ci-slow", "CI has not finished in "+text.Span(checksEndWithin)+": "+list(running), "Someone with write access can cancel it and run it again.")
	case len(failed) > 0:
		return p.red(failed)
	case len(stuck) > 0:
		return p.blocked("ci-approval", checkNames(stuck)+" needs approval to run", "A maintainer can approve it on the Checks tab.")
	case (len(missing) > 0 || noCI) && first(p.draft, p.stacked) != nil:
		return first(p.draft, p.stacked) // which may be why nothing runs
	case (len(missing) > 0 || noCI) && p.Now.Before(startBy):
		return wait(review.PhaseChecking, "waiting for CI to start", startBy)
	case len(missing) > 0:
		return p.blocked("ci-missing", "a required check has not started: "+list(missing), "A maintainer can start it, or take it out of the branch rules.")
	case noCI:
		return p.askAboutNoCI()
	case p.Now.Before(p.st.ReadySince.Add(githubLag)) && len(p.checks(review.CheckNeutral)) > 0:
		return p.soon(review.PhaseChecking, "waiting for the checks that were skipped to start")
	}
	return nil
}

// lastCheckStart allows for a check that was started again on an old head.
func (p *planner) lastCheckStart() time.Time {
	starts := []time.Time{p.st.HeadSince}
	for _, check := range p.checks(review.CheckPending) {
		starts = append(starts, check.At)
	}
	for _, log := range p.st.Logs {
		starts = append(starts, log.ReranAt)
	}
	return slices.MaxFunc(starts, time.Time.Compare)
}

// lacksCI reports whether there is no check, and nobody has said that there will be none.
func (p *planner) lacksCI() bool {
	return !p.anyCheck && !p.Policy.NoCI && !p.ruled(review.EffectNoCI, "")
}

const noCIKey = "no-ci"

func (p *planner) askAboutNoCI() *step {
	return ask(review.PhaseWaiting, "no check has started on "+p.st.Head.Short(), &block{
		key: noCIKey,
		Question: review.Question{
			Kind: review.AskNoCI, Title: "Does " + p.pr.Ref.Repo.String() + " have CI?", Remember: true,
			Detail: "No check has started in " + text.Span(checksStartWithin) + ", and an empty list is not a pass. The answer is kept for this repository.",
			Choices: choices("CI that exists has usually shown itself by now.",
				review.Option{Label: "It has none; go on without", Effect: review.EffectNoCI},
				review.Option{Label: "It has; keep waiting", Effect: review.EffectWait}),
		},
	})
}
