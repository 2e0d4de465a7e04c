package plan

import (
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/text"
)

// unreadableFor outlasts a rate limit, which lifts within the hour.
const unreadableFor = 90 * time.Minute

// incomplete keeps every other rule from a snapshot that may lack the one comment that matters.
func (p *planner) incomplete() *step {
	since := p.st.UnreadableSince
	if len(p.Snapshot.Gaps) == 0 {
		if since.IsZero() {
			return nil
		}
		return record(review.Unreadable{})
	}
	why := text.Line(text.Redact("could not read all of the pull request: "+strings.Join(p.Snapshot.Gaps, "; ")), reasonLimit)
	if since.IsZero() {
		return record(review.Unreadable{Why: why})
	}
	next := pause(why, p.Now.Add(max(p.Now.Sub(since)/2, quickPoll)))
	if p.Now.Sub(since) >= unreadableFor {
		stuck := p.blocked("unreadable", why, "Check the network, the token and GitHub's status page.")
		next.phase, next.block = stuck.phase, stuck.block
		if s := p.syncBlock(next); s != nil {
			return s
		}
	}
	return next
}

// seeCalls runs before seeHead: a summons that arrives with a new head may have been for the old one.
func (p *planner) seeCalls() *step {
	var events []review.Event
	if p.st.Head == "" {
		events = append(events, review.HeadSeen{Head: p.pr.Head})
	}
	for _, call := range p.Observation.Calls {
		if _, known := p.st.Calls[call.ID]; !known {
			events = append(events, review.Called{Reviewer: call.Reviewer, ID: call.ID, At: call.At, Head: p.st.Head})
		}
	}
	return record(events...)
}

// settlePush finds out what became of a push that began, before a new head can be taken for someone else's.
func (p *planner) settlePush() *step {
	work := p.st.Unpushed
	switch {
	case work == nil || p.st.Tries[review.ActPush].Count == 0 || p.pr.Head == work.From:
		return nil
	case p.pr.Head == work.Tip:
		return record(review.Pushed{Result: review.PushLanded})
	case p.pr.State != review.PROpen:
		return nil
	}
	if s := p.push(); s.block == nil {
		return s
	}
	return nil
}

func (p *planner) seeState() *step {
	if p.pr.State == p.st.PRState {
		return nil
	}
	return record(review.StateSeen{State: p.pr.State, Commit: p.pr.MergeCommit})
}

func (p *planner) seeHead() *step {
	lagging := p.pr.Head == p.st.Before && p.st.OwnHead && p.Now.Before(p.st.HeadSince.Add(githubLag)) ||
		p.pr.Head == p.st.Head && p.Now.Before(p.st.Overtaken.Add(githubLag))
	switch {
	case lagging && p.pr.State == review.PROpen:
		return p.soon(review.PhaseChecking, "waiting for GitHub to show the new head")
	case p.pr.Head != p.st.Head:
		return record(review.HeadSeen{Head: p.pr.Head})
	}
	return nil
}

// seeMessages saves findings before the signals that say a review is over.
func (p *planner) seeMessages() *step {
	var events []review.Event
	var findings []review.Finding
	for _, finding := range p.Observation.Findings {
		if p.st.Findings[finding.ID] == nil {
			findings = append(findings, finding)
		}
	}
	if len(findings) > 0 {
		events = append(events, review.Seen{Findings: findings})
	}
	for _, signal := range p.Observation.Signals {
		if !p.st.Signals[signal.Key] {
			events = append(events, review.Heard{Signal: signal})
		}
	}
	var strangers []string
	for _, login := range p.Observation.Ignored {
		if _, known := slices.BinarySearch(p.st.Ignored, login); !known {
			strangers = append(strangers, login)
		}
	}
	if len(strangers) > 0 {
		events = append(events, review.Ignored{Logins: strangers})
	}
	return record(events...)
}

// dismissSettled spares the classifier what someone has dealt with before the loop read it.
func (p *planner) dismissSettled() *step {
	var events []review.Event
	for _, finding := range p.st.Tracked {
		if finding.Reading != review.Unread {
			continue
		}
		if why := p.settledElsewhere(finding); why != "" {
			events = append(events, review.Dismissed{Finding: finding.ID, Why: why})
		}
	}
	return record(events...)
}

// settledElsewhere says how a finding was dealt with outside the loop, if it was.
func (p *planner) settledElsewhere(finding *review.Tracked) string {
	if finding.Origin == review.FromCI {
		if slices.ContainsFunc(p.Observation.CI, func(c review.Check) bool {
			return c.Name == finding.Author && c.Result == review.CheckPassed
		}) {
			return "The check passes now."
		}
		return ""
	}
	thread := p.threads[finding.Thread]
	if thread == nil || !thread.Resolved || p.st.Resolved[thread.ID] || len(thread.Comments) == 0 {
		return ""
	}
	opener := thread.Comments[0]
	// A pull request's author can resolve threads without write access, and has no say.
	trusted := thread.ResolvedBy.Writer || opener.Author.Bot && thread.ResolvedBy == opener.Author
	// A later reply may be an objection to the very resolution.
	covered := finding.Comment == opener.ID || finding.At.Before(p.st.FirstAt)
	if !trusted || !covered {
		return ""
	}
	return "The thread was resolved by " + thread.ResolvedBy.Login + "."
}

// audit reopens the findings whose fixes someone else's push has taken away.
func (p *planner) audit() *step {
	if p.st.AuditFrom == "" {
		return nil
	}
	work := Audit{Before: p.st.AuditFrom}
	for _, point := range p.st.At(review.StageFixed) {
		if point.Commit != "" {
			work.Fixes = append(work.Fixes, review.Landed{Point: point.ID, Commit: point.Commit, Path: point.Path})
		}
	}
	return p.act(work, "look for the earlier fixes in "+p.st.Head.Short(), "someone else has pushed")
}
