package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// unreadableFor outlasts a rate limit, which lifts within the hour.
const unreadableFor = 90 * time.Minute

func (p *planner) unreadable() *blocker {
	if len(p.Snapshot.Gaps) == 0 {
		return nil
	}
	return found("", text.Redact("could not read all of the pull request: "+strings.Join(p.Snapshot.Gaps, "; ")))
}

func (p *planner) notOpen() *blocker {
	if p.pr.State == review.PROpen {
		return nil
	}
	return found("", "it is "+strings.ToLower(string(p.pr.State)))
}

// headShownWithin is how long the forge may take to show a push before a person is asked to nudge it.
const headShownWithin = 10 * time.Minute

func (p *planner) branchAhead() bool { return p.pr.BranchTip != "" && p.pr.BranchTip != p.pr.Head }

func (p *planner) headNotShown() *blocker {
	if p.pr.Head == p.st.Branch.Head && !p.branchAhead() {
		return nil
	}
	tip := cmp.Or(p.pr.BranchTip, p.st.Branch.Head)
	b := found(tip.Short(), p.forge()+" does not show the branch's latest commit, "+tip.Short()+", on the pull request")
	b.instance = string(tip)
	if p.Now.Before(p.st.LastAt.Add(headShownWithin)) && !p.raised(review.HeadNotShown.Key(b.instance)) {
		b.meanwhile = p.soon(review.PhaseChecking, b.Problem+" yet")
	}
	return b
}

// awaitHead keeps the loop from reviewing or fixing a head that the branch has left behind.
func (p *planner) awaitHead() *step { return p.respond(p.blockedBy(review.HeadNotShown)) }

// incomplete keeps every other rule from a snapshot that may lack the one comment that matters.
func (p *planner) incomplete() *step {
	since := p.st.PR.UnreadableSince
	b := p.blockedBy(review.NotReadable)
	if b == nil {
		if since.IsZero() {
			return nil
		}
		return record(review.Unreadable{})
	}
	if since.IsZero() {
		return record(review.Unreadable{Why: b.Problem})
	}
	if s := first(p.journalAnswers, p.awaitUndo); s != nil {
		return s
	}
	if p.st.Questions.Stopped {
		return wait(review.PhaseNotReady, stoppedWhy, time.Time{})
	}
	next := pause(b.Problem, p.Now.Add(max(p.Now.Sub(since)/2, quickPoll)))
	if p.Now.Sub(since) >= unreadableFor {
		stuck := p.respond(b)
		next.phase, next.blocker, next.question = stuck.phase, b, stuck.question
		if s := p.syncQuestions(next); s != nil {
			return s
		}
	}
	return next
}

// seeCalls runs before seeHead: a summons that arrives with a new head may have been for the old one.
func (p *planner) seeCalls() *step {
	var events []review.Event
	if p.st.Branch.Head == "" {
		events = append(events, review.HeadSeen{Head: p.pr.Head})
	}
	for _, call := range p.Observation.Calls {
		if _, known := p.st.Panel.Calls[call.ID]; !known {
			events = append(events, review.Called{Reviewer: call.Reviewer, ID: call.ID, At: call.At, Head: p.headOf(call)})
		}
	}
	return record(events...)
}

// headOf is the head that a new summons was for, if that is known. A reviewer that joins the panel brings its old ones along.
// The loop's own summons is not judged by its time, since the forge's clock may differ from ours.
func (p *planner) headOf(call review.Call) review.SHA {
	ours := p.st.Tries[review.ActSummon].Count > 0 || !p.st.Panel.Members[call.Reviewer].Pass(p.st.Branch.Head).AskedAt.IsZero()
	if !ours && call.At.Before(p.st.Branch.HeadSince) {
		return ""
	}
	return p.st.Branch.Head
}

// settlePush finds out what became of a push that began, before a new head can be taken for someone else's.
func (p *planner) settlePush() *step {
	work := p.st.Branch.Unpushed
	switch {
	case work == nil || p.st.Tries[review.ActPush].Count == 0 || p.pr.Head == work.From:
		return nil
	case p.pr.Head == work.Tip:
		return record(review.Pushed{Result: review.PushLanded})
	case p.pr.State != review.PROpen:
		return nil
	}
	if s := p.push(); s.blocker == nil {
		return s
	}
	return nil
}

func (p *planner) seeState() *step {
	if p.pr.State == p.st.PR.State {
		return nil
	}
	return record(review.StateSeen{State: p.pr.State, Commit: p.pr.MergeCommit, Forge: p.Snapshot.Forge.Name})
}

func (p *planner) seeHead() *step {
	lagging := p.pr.Head == p.st.Branch.Before && p.st.Branch.OwnHead && p.Now.Before(p.st.Branch.HeadSince.Add(forgeLag)) ||
		p.pr.Head == p.st.Branch.Head && p.Now.Before(p.st.Branch.Overtaken.Add(forgeLag))
	switch {
	case p.branchAhead() && p.pr.State == review.PROpen && (p.pr.Head == p.st.Branch.Before || p.pr.Head == p.st.Branch.Head):
		return nil // awaitHead responds
	case lagging && p.pr.State == review.PROpen && !p.Snapshot.Forge.Local:
		return p.awaitForge("show the new head")
	case p.pr.Head != p.st.Branch.Head:
		return record(review.HeadSeen{Head: p.pr.Head})
	}
	return nil
}

// seeTarget runs after seeMessages: a verdict that arrives with a new base may have been about the old one.
func (p *planner) seeTarget() *step {
	switch {
	case p.pr.BaseBranch != p.st.PR.Base:
		return record(review.BaseSeen{Branch: p.pr.BaseBranch, Local: p.Snapshot.Forge.Local})
	case p.pr.Draft != p.st.PR.Draft:
		return record(review.DraftSeen{Draft: p.pr.Draft})
	}
	return nil
}

// seeMessages saves findings before the signals that say a review is over.
func (p *planner) seeMessages() *step {
	var events []review.Event
	var findings []review.Finding
	for _, finding := range p.Observation.Findings {
		if p.st.Findings.ByID[finding.ID] == nil {
			findings = append(findings, finding)
		}
	}
	if len(findings) > 0 {
		events = append(events, review.Seen{Findings: findings})
	}
	for _, signal := range p.Observation.Signals {
		// A verdict that is edited in place reads the same for the same head, whatever the base.
		if since := p.st.PR.Retargeted; !since.IsZero() && signal.At.After(since) && signal.Commit != "" && signal.Commit.Names(p.st.Branch.Head) {
			signal.Key += "/" + p.st.PR.Base
		}
		if !p.st.Panel.Signals[signal.Key] {
			events = append(events, review.Heard{Signal: signal})
		}
	}
	var strangers []string
	for _, login := range p.Observation.Ignored {
		if _, known := slices.BinarySearch(p.st.PR.Ignored, login); !known {
			strangers = append(strangers, login)
		}
	}
	if len(strangers) > 0 {
		events = append(events, review.Ignored{Logins: strangers})
	}
	return record(events...)
}

func (p *planner) unaudited() *blocker {
	if p.st.Branch.AuditFrom == "" {
		return nil
	}
	return found("", "someone has pushed since Buddhi's fixes, which have yet to be looked for in the new head")
}

// audit reopens the findings whose fixes a push has taken away.
func (p *planner) audit() *step {
	if p.st.Branch.AuditFrom == "" {
		return nil
	}
	return p.act(Audit{p.st.Branch.AuditFrom, p.st.Landed()}, "look for the earlier fixes in "+p.st.Branch.Head.Short(), "the branch has changed since")
}
