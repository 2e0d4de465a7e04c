package plan

import (
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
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
	if s := p.journalAnswers(); s != nil {
		return s
	}
	if p.st.Stopped {
		return wait(review.PhaseNotReady, stoppedWhy, time.Time{})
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
			events = append(events, review.Called{Reviewer: call.Reviewer, ID: call.ID, At: call.At, Head: p.headOf(call)})
		}
	}
	return record(events...)
}

// headOf is the head that a new summons was for, if that is known. A reviewer that joins the panel brings its old ones along.
// The loop's own is not judged by its time, which is by another clock.
func (p *planner) headOf(call review.Call) review.SHA {
	ours := p.st.Tries[review.ActSummon].Count > 0 || !p.st.Members[call.Reviewer].Pass(p.st.Head).AskedAt.IsZero()
	if !ours && call.At.Before(p.st.HeadSince) {
		return ""
	}
	return p.st.Head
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

// seeTarget runs after seeMessages: a verdict that arrives with a new base may have been about the old one.
func (p *planner) seeTarget() *step {
	switch {
	case p.pr.BaseBranch != p.st.Base:
		return record(review.BaseSeen{Branch: p.pr.BaseBranch})
	case p.pr.Draft != p.st.Draft:
		return record(review.DraftSeen{Draft: p.pr.Draft})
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
		// A verdict that is edited in place reads the same for the same head, whatever the base.
		if since := p.st.Retargeted; !since.IsZero() && signal.At.After(since) && signal.Commit != "" && signal.Commit.Names(p.st.Head) {
			signal.Key += "/" + p.st.Base
		}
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

// audit reopens the findings whose fixes a push has taken away.
func (p *planner) audit() *step {
	if p.st.AuditFrom == "" {
		return nil
	}
	return p.act(Audit{p.st.AuditFrom, p.st.Landed()}, "look for the earlier fixes in "+p.st.Head.Short(), "the branch has changed since")
}
