package plan

import (
	"slices"

	"github.com/buddhi/buddhi/internal/review"
)

// taskFor gives all that an agent should know of a point.
func (p *planner) taskFor(point *review.Point) review.Task {
	task := review.Task{
		Point: point.ID, Title: point.Title, Path: point.Path, Line: point.Line, Since: point.Head, Findings: p.findingsOf(point),
		Instruction: point.Guidance, Spend: point.Decision().Spend, Approved: point.Approved, Rethink: point.Rethink, Evidence: point.Evidence,
	}
	if len(task.Findings) > 0 && task.Findings[0].Commit != "" && !task.Findings[0].Reply {
		task.Since = task.Findings[0].Commit
	}
	if point.Ruling != nil && point.Ruling.Effect == review.EffectFix {
		task.Instruction = paragraphs(point.Ruling.Instruction(), point.Guidance)
	}
	if point.Inherited && point.Words != "" {
		task.Instruction = paragraphs("The owner said this earlier, and not to this reviewer. Follow the decision, and pass on no message from it.", task.Instruction)
	}
	if point.Draft != "" {
		task.Evidence = "This reply was drafted, and the owner has read it: " + point.Draft
	}
	task.Follows = []review.SHA{point.Excerpt.WrittenBy}
	if earlier := p.st.Point(review.PointID(point.SameAs)); earlier != nil {
		task.Follows = append(task.Follows, earlier.Commit)
	}
	seen := map[string]bool{}
	for _, finding := range task.Findings {
		thread := p.threads[finding.Thread]
		if thread == nil || seen[thread.ID] {
			continue
		}
		seen[thread.ID] = true
		if talk := p.talkOn(thread); len(talk) > 1 {
			task.Thread = append(task.Thread, talk...)
		}
		for _, other := range p.byThread()[thread.ID] {
			for _, earlier := range other.Points {
				task.Follows = append(task.Follows, earlier.Commit)
			}
		}
	}
	task.Follows = slices.DeleteFunc(task.Follows, func(sha review.SHA) bool { return sha == "" })
	return task
}

// talkOn gives a thread without strangers' words, and without what a bot answered them, which may repeat those words.
func (p *planner) talkOn(thread *review.Thread) []review.Said {
	read := map[string]*review.Tracked{}
	for _, finding := range p.byThread()[thread.ID] {
		read[finding.Comment] = finding
	}
	var talk []review.Said
	afterStranger := false
	for _, c := range thread.Comments {
		_, marked := review.MarkerOf(c.Body)
		said := review.Said{Author: c.Author.Login, Text: review.Unmarked(c.Body)}
		switch finding := read[c.ID]; {
		case finding != nil:
			said = review.Said{Author: finding.Author, Origin: finding.Origin, Text: finding.Text}
		case marked && hasASay(c):
			said.Origin = review.FromBuddhi
		case c.Author.Bot && !afterStranger && !tampered(c):
			said.Origin = review.FromApp
		case !c.Author.Bot && hasASay(c):
			said.Origin = review.FromPerson
		default:
			afterStranger = true
			continue
		}
		afterStranger = afterStranger && said.Origin != review.FromPerson
		talk = append(talk, said)
	}
	return talk
}
