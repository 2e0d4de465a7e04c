package plan

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/buddhi/buddhi/internal/review"
)

// decide puts before the kernel every point that awaits a disposition, and every open one
// that someone may have settled elsewhere.
func (p *planner) decide() *step {
	polishOnly := p.approved() && p.onlyPolishPending()
	if polishOnly && p.st.Branch.Unpushed != nil && !p.st.Branch.Unpushed.Update && p.st.Tries[review.ActPush].Count == 0 {
		return record(review.Pushed{Result: review.PushDropped})
	}
	var cases []review.Case
	for _, point := range p.st.Findings.Points {
		if point.Stage == review.StageUndecided && !p.st.AwaitsItsOriginal(point) || (point.Stage == review.StageAsking || point.Stage == review.StageToFix) && p.settled(point) {
			cases = append(cases, p.caseOf(point))
		} else if point.Stage == review.StageToFix && polishOnly && p.st.Branch.Unpushed == nil {
			// The approval came after the decision, or the fix that the nit rode along with has failed.
			c := p.caseOf(point)
			c.NeedsPerson = false
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		return nil
	}
	p.keyVerdicts(cases)
	return updateStore(Decide{DecideRequest: p.decideRequest(cases...), Unresolved: p.unresolvedOf(cases)})
}

// unresolvedOf lists the threads on which a reply has settled a case, and not their resolution.
func (p *planner) unresolvedOf(cases []review.Case) (threads []string) {
	for _, c := range cases {
		for _, finding := range p.findingsOf(p.st.Point(c.Point)) {
			if thread := p.threads[finding.Thread]; c.Settled && thread != nil && !thread.Resolved {
				threads = append(threads, thread.ID)
			}
		}
	}
	return threads
}

func (p *planner) decideRequest(cases ...review.Case) review.DecideRequest {
	return review.DecideRequest{
		Ref: p.pr.Ref, Cases: cases, History: p.st.Branch.History, RoundsLeft: p.roundsLeft(), Approved: p.approved(),
		Busy: slices.ContainsFunc(p.st.Findings.Points, func(pt *review.Point) bool {
			return pt.Label != review.Cosmetic && (pt.Stage == review.StageToFix || pt.Stage == review.StageUnpushed)
		}),
	}
}

// approved reports whether a writer's last verdict approves the head.
func (p *planner) approved() bool {
	approves := map[string]bool{}
	for _, r := range p.Snapshot.Reviews {
		if r.Author.Writer && r.State != review.ReviewCommented {
			approves[r.Author.Login] = r.State == review.ReviewApproved && r.Commit == p.st.Branch.Head
		}
	}
	return slices.Contains(slices.Collect(maps.Values(approves)), true)
}

// onlyPolishPending reports whether fixes are pending, and all are bots' nits that no person has asked for.
func (p *planner) onlyPolishPending() bool {
	pending := slices.Concat(p.st.At(review.StageToFix), p.st.At(review.StageUnpushed))
	return len(pending) > 0 && !slices.ContainsFunc(pending, func(pt *review.Point) bool {
		return pt.Label != review.Cosmetic || pt.Ruling != nil || pt.Reactivated || p.caseOf(pt).Binding
	})
}

func (p *planner) caseOf(point *review.Point) review.Case {
	c := review.Case{
		Point: point.ID, Label: point.Label, Confidence: point.Confidence, OutOfScope: point.OutOfScope(),
		NeedsPerson: point.Trouble != nil || point.Reverted || point.Stage != review.StageUndecided,
		Settled:     p.settled(point), Question: p.questionAbout(point),
	}
	c.Severity, c.Marked = p.severityOf(point)
	if point.Ruling != nil {
		// Doubt about the label is what the person has settled. Were it to count, each repeat would ask again.
		c.Ruled, c.Confidence = point.Ruling.Effect, 1
	} else if point.Stage == review.StageUndecided {
		// Only a look shows that the change makes a serious old defect no worse. What waits for another loop's person needs a person here too.
		unseen := c.OutOfScope && point.Label == review.Substantive && point.Evidence == "" && c.Severity.Stakes() >= review.High.Stakes()
		c.NeedsPerson = c.NeedsPerson || unseen || point.Label != review.Outdated && p.askedByAnother(point)
	}
	for _, finding := range p.findingsOf(point) {
		c.Binding = c.Binding || !finding.Origin.Bot()
		// A person whose own thread does not hold the merge up is not overruled by a model, or by an older answer.
		dismissed := point.Label == review.Invalid || c.OutOfScope || point.Label == review.Outdated && !p.pushedSince(finding)
		overruled := c.Ruled == review.EffectSkip || c.Ruled == "" && dismissed
		if overruled && threadless(finding) {
			c.NeedsPerson = true
		}
	}
	if c.Question.Kind == review.AskFinding && !c.Judged() && slices.ContainsFunc(p.findingsOf(point), threadless) {
		offerHold(&c.Question)
	}
	return c
}

// pushedSince reports whether the head is known to be newer than a finding. Of one that is older than the journal,
// only a review's commit or the head's checks can tell.
func (p *planner) pushedSince(f review.Finding) bool {
	older := f.Commit != "" && !f.Reply && !f.Commit.Names(p.st.Branch.Head) // a reply has its thread's commit
	checkedSince := len(p.reported) > 0 && !slices.ContainsFunc(p.reported, func(c review.Check) bool { return !c.At.After(f.At) })
	return f.At.Before(p.st.Branch.HeadSince) && (p.st.Branch.Before != "" || older || checkedSince)
}

// severityOf lets an author's mark count too, since the classifier may be as unsure of the severity as of the label.
func (p *planner) severityOf(point *review.Point) (severity review.Severity, marked bool) {
	severity = point.Severity
	for _, finding := range p.findingsOf(point) {
		if finding.Severity != "" && finding.Severity.Stakes() > severity.Stakes() && point.Label != review.Cosmetic {
			severity, marked = finding.Severity, true
		}
	}
	return severity, marked
}

// keyVerdicts gives each verdict to be judged a question of its own. What goes ahead is saved under that ID,
// which no later question may then have, so the ID covers all that the judgment depends on.
func (p *planner) keyVerdicts(cases []review.Case) {
	for i := range cases {
		if c := &cases[i]; c.Judged() {
			point := p.st.Point(c.Point)
			c.Question.Point = c.Point
			c.Question.ID = p.questionID(fmt.Sprintln(c.Point, len(point.Decisions), c.Kind(), c.Stakes(), c.Confidence, p.Pack.Autonomy.Mode))
		}
	}
}

func (p *planner) findingsOf(point *review.Point) []review.Finding {
	var findings []review.Finding
	for _, id := range point.Findings {
		if finding := p.st.Findings.ByID[id]; finding != nil {
			findings = append(findings, finding.Finding)
		}
	}
	return findings
}

// questionID gives the first ID for a subject that the journal has not used, so a repeat after a crash gets the same one.
func (p *planner) questionID(subject string) review.QuestionID {
	for n := 0; ; n++ {
		id := review.QuestionID("q" + review.Digest(p.pr.Ref.Key(), subject, strconv.Itoa(n)))
		if p.st.Questions.ByID[id] == nil {
			return id
		}
	}
}
