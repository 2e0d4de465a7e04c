package plan

import (
	"cmp"
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// maxPrecedents bounds each of the two sorts of precedent in one prompt.
const maxPrecedents = 60

// classify waits for the whole panel, so that one launch sees every account of a defect.
func (p *planner) classify() *step {
	if slices.ContainsFunc(p.seats, func(s seat) bool { return s.pending() && !p.hasUnreadProse(s) }) {
		return nil
	}
	var unread []review.Finding
	for _, finding := range p.st.Findings.All {
		if finding.Reading == review.Unread {
			unread = append(unread, p.inContext(finding.Finding))
		}
	}
	if len(unread) == 0 {
		return nil
	}
	if over := p.overBudget(); over != nil {
		return p.afterFinishedWork(over)
	}
	if rest := p.awaitBudget("reading "+text.Count(len(unread), "finding"), readingSeverity); rest != nil {
		return p.afterFinishedWork(rest)
	}
	return p.act(Classify{unread, p.Rulings, p.plainQuestions()}, "classify "+text.Count(len(unread), "finding"), "the reviews of "+p.st.Branch.Head.Short()+" are in")
}

// inContext adds to a reply what it replies to, if that is a finding: a stranger's opening stays unread.
func (p *planner) inContext(finding review.Finding) review.Finding {
	thread := p.threads[finding.Thread]
	if thread == nil || len(thread.Comments) == 0 || !finding.Reply {
		return finding
	}
	for _, opener := range p.byThread()[thread.ID] {
		if opener.Comment == thread.Comments[0].ID {
			finding.Text += "\n\n(This is a reply to " + opener.Author + ", who wrote: " + text.Cut(opener.Text, detailLimit) + ")"
			break
		}
	}
	return finding
}

// byThread gives each thread's findings, in the order seen.
func (p *planner) byThread() map[string][]*review.Tracked {
	if p.threadFindings == nil {
		p.threadFindings = map[string][]*review.Tracked{}
		for _, finding := range p.st.Findings.All {
			if finding.Thread != "" {
				p.threadFindings[finding.Thread] = append(p.threadFindings[finding.Thread], finding)
			}
		}
	}
	return p.threadFindings
}

// Batches splits findings into launches. One file's findings stay together, since its duplicates are among them.
func Batches(findings []review.Finding) [][]review.Finding {
	const most = 40
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b review.Finding) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Collect(slices.Chunk(sorted, most))
}

// Precedents picks what a batch may repeat: earlier points, rulings and other pull requests' follow-ups, those in its own files first,
// then the newest. It leaves out no house rule.
func Precedents(batch []review.Finding, st *review.State, rulings []review.Ruling, followUps []review.Question) []review.Precedent {
	paths := map[string]bool{}
	for _, finding := range batch {
		paths[finding.Path] = true
	}
	var precedents []review.Precedent
	// What was replied to a question settles no defect.
	defects := slices.DeleteFunc(slices.Clone(st.Findings.Points), func(pt *review.Point) bool { return pt.Asks })
	for _, point := range nearest(defects, func(pt *review.Point) bool { return paths[pt.Path] }) {
		precedents = append(precedents, review.Precedent{
			ID: string(point.ID), Title: point.Title, Path: point.Path, Line: point.Line,
			Text: text.Cut(point.Reason, reasonLimit), Status: precedentStatus(point), FollowUp: point.FollowUpKey(),
		})
	}
	foreign := slices.DeleteFunc(slices.Clone(rulings), func(r review.Ruling) bool {
		return r.Question.Kind != review.AskFinding && r.Question.Kind != review.AskReversal || st.Questions.ByID[r.Question.ID] != nil
	})
	for _, ruling := range nearest(foreign, func(r review.Ruling) bool { return paths[r.Question.Path] }) {
		q, status := ruling.Question, "the user decided, in an earlier pull request: "
		if ruling.Unasked() {
			status = "not applied: "
		}
		precedents = append(precedents, review.Precedent{
			ID: string(q.ID), Title: q.Title, Path: q.Path, Line: q.Line, Text: text.Cut(q.Detail, reasonLimit),
			Status: status + text.Line(q.Chosen(ruling.Answer).Label, titleLimit), FollowUp: q.FollowUp.Key,
		})
	}
	for _, q := range nearest(followUps, func(q review.Question) bool { return paths[q.Path] }) {
		if f := q.FollowUp; !slices.ContainsFunc(precedents, func(p review.Precedent) bool { return p.FollowUp == f.Key }) {
			precedents = append(precedents, review.Precedent{
				ID: f.Key, Title: f.Title, Path: q.Path, Line: q.Line, Text: text.Cut(f.Reason, reasonLimit), Status: "left as a follow-up of an earlier pull request", FollowUp: f.Key,
			})
		}
	}
	for _, r := range rulings {
		if r.House() {
			precedents = append(precedents, review.Precedent{ID: string(r.ID()), Title: r.Subject(), Text: r.Rule.Text, Status: "a house rule of the owner's"})
		}
	}
	return precedents
}

func nearest[T any](all []T, near func(T) bool) []T {
	var picked []T
	for _, wanted := range []bool{true, false} {
		for _, one := range slices.Backward(all) {
			if len(picked) == maxPrecedents {
				return picked
			}
			if near(one) == wanted {
				picked = append(picked, one)
			}
		}
	}
	return picked
}

func precedentStatus(point *review.Point) string {
	if point.FollowUp() {
		return "left as a follow-up"
	}
	switch point.Stage {
	case review.StageFixed:
		return "fixed: " + text.Line(point.Outcome, titleLimit)
	case review.StageSkipped:
		return "not applied: " + text.Line(point.Outcome, titleLimit)
	default:
		return "open"
	}
}
