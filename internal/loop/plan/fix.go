package plan

import (
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// fix waits for the whole panel, since a push would waste the slower reviews.
func (p *planner) fix() *step {
	points := slices.DeleteFunc(p.st.At(review.StageToFix), func(pt *review.Point) bool { return p.rationFor(pt).Postponed })
	if len(points) == 0 || !p.panelDone() || p.st.Branch.Unpushed != nil && p.st.Branch.Unpushed.Update {
		return nil
	}
	if stop := p.respond(p.firstIn(limit)); stop != nil {
		return p.afterFinishedWork(stop)
	}
	request := review.FixRequest{PR: p.pr, From: p.st.Branch.Head, Earlier: p.st.Branch.Commits, Tests: p.consent(), Allowance: p.allowance()}
	if p.st.Branch.Unpushed != nil {
		request.From = p.st.Branch.Unpushed.Tip
	}
	for _, ruling := range p.Rulings {
		if chosen := ruling.Question.Chosen(ruling.Answer); chosen.Effect == review.EffectApprove && chosen.Text != "" {
			request.Cleared = append(request.Cleared, chosen.Text)
		}
	}
	thrift := ""
	for _, point := range points {
		task := p.taskFor(point)
		if ration := p.rationFor(point); ration.Reason != "" {
			task.Spend, thrift = review.Spend{Model: ration.Lowered.Model, Effort: review.Effort(ration.Lowered.Effort)}, "; "+ration.Reason
		}
		request.Tasks = append(request.Tasks, task)
	}
	s := p.act(Fix{request}, "fix "+text.Count(len(points), "defect"), "they were left to the model, or you chose a fix"+thrift)
	if s.blocker != nil {
		return p.afterFinishedWork(s)
	}
	return s
}

// warmAfter spares a warm-up where the reviews come at once.
const warmAfter = 15 * time.Second

// warm uses the wait for the reviewers.
func (p *planner) warm() *step {
	b := p.st.Branch
	if !p.Policy.Resident || b.Warmed == b.Head || p.panelDone() || p.Now.Sub(b.HeadSince) < warmAfter || p.consent() != review.TestsRun {
		return nil
	}
	return p.optional(Warm{}, "get "+b.Head.Short()+" and its tests ready for fixes", "the reviewers are still at work")
}

// afterFinishedWork lets fixes that are made, and replies that are due, go out before the loop stops.
func (p *planner) afterFinishedWork(stop *step) *step {
	if s := first(p.push, p.reply); s != nil {
		return s
	}
	return stop
}

func (p *planner) push() *step {
	work := p.st.Branch.Unpushed
	if work == nil {
		return nil
	}
	if b := p.blockedBy(review.Untested); b != nil {
		return first(p.reply, func() *step { return p.respond(b) })
	}
	why := text.Count(len(p.st.At(review.StageUnpushed)), "fix") + " passed the safety floor"
	if work.Update {
		why = "the base is merged in"
	} else if work.Revert != nil {
		why = "it reverts a fix"
	}
	what := "push " + work.Tip.Short() + " to " + text.Line(p.pr.HeadBranch, titleLimit)
	if p.Snapshot.Forge.Local {
		what = "keep " + work.Tip.Short() + " with the fixes"
	}
	return p.act(Push{work.From, work.Tip}, what, why)
}
