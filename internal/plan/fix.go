package plan

import (
	"strings"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/text"
)

// fix waits for the whole panel, since a push would waste the slower reviews.
func (p *planner) fix() *step {
	points := p.st.At(review.StageToFix)
	if len(points) == 0 || !p.panelDone() || p.st.Unpushed != nil && p.st.Unpushed.Update {
		return nil
	}
	if stop := first(p.overBudget, p.outOfRounds, p.trend, p.needConsent); stop != nil {
		return p.afterFinishedWork(stop)
	}
	request := review.FixRequest{PR: p.pr, From: p.st.Head, Earlier: p.st.Commits, Tests: p.consent(), Allowance: p.allowance()}
	if p.st.Unpushed != nil {
		request.From = p.st.Unpushed.Tip
	}
	for _, point := range points {
		task := review.Task{
			Point: point.ID, Title: point.Title, Path: point.Path, Line: point.Line, Findings: p.findingsOf(point),
			Instruction: point.Guidance, Spend: point.Decision().Spend, Approved: point.Approved, Rethink: point.Rethink,
		}
		if point.Ruling != nil && point.Ruling.Effect == review.EffectFix {
			task.Instruction = paragraphs(instruction(*point.Ruling), point.Guidance)
		}
		request.Tasks = append(request.Tasks, task)
	}
	s := p.act(Fix{request}, "fix "+text.Count(len(points), "point"), "they were left to the model, or you chose a fix")
	if s.block != nil {
		return p.afterFinishedWork(s)
	}
	return s
}

func instruction(o review.Option) string {
	if o.Text == "" {
		return o.Label
	}
	return o.Text
}

// afterFinishedWork lets fixes that are made, and replies that are due, go out before the loop stops.
func (p *planner) afterFinishedWork(stop *step) *step {
	if s := first(p.push, p.reply); s != nil {
		return s
	}
	return stop
}

func (p *planner) consent() review.TestConsent {
	switch {
	case p.pr.Author.Writer || p.Policy.TestUntrusted:
		return review.TestsRun
	case p.st.Tests != "":
		return p.st.Tests
	default:
		return review.TestsAsk
	}
}

func (p *planner) needConsent() *step {
	if !p.st.ConsentNeeded || p.consent() != review.TestsAsk {
		return nil
	}
	author := text.Line(p.pr.Author.Login, titleLimit)
	return ask(review.PhaseWaiting, "waiting for your word on running "+author+"'s tests", &block{
		key: "tests",
		Question: review.Question{
			Kind: review.AskTests, Title: "Run the tests of a pull request by " + author + "?",
			Detail: author + " has no write access, and the tests are their code: they would run on this machine. " +
				"A yes holds until someone else pushes.",
			Choices: choices("It runs none of their code here, and CI still has to pass.",
				review.Option{Label: "Push fixes without running the tests", Effect: review.EffectSkipTests},
				review.Option{Label: "Run them here", Effect: review.EffectRunTests}, stopOption),
		},
	})
}

func (p *planner) push() *step {
	work := p.st.Unpushed
	if work == nil {
		return nil
	}
	why := text.Count(len(p.st.At(review.StageUnpushed)), "fix") + " passed the safety floor"
	if work.Update {
		why = "the base is merged in"
	}
	return p.act(Push{work.From, work.Tip}, "push "+work.Tip.Short()+" to "+text.Line(p.pr.HeadBranch, titleLimit), why)
}

func (p *planner) describe() *step {
	for _, point := range p.st.At(review.StageToDescribe) {
		body := withoutNewMentions(point.Ruling.Text, p.pr.Body)
		switch {
		case sameText(body, p.pr.Body):
			return record(review.Described{Point: point.ID})
		case point.Description != review.Digest(p.pr.Body):
			return record(review.Described{Point: point.ID, Stale: true})
		}
		return p.act(Describe{point.ID, body}, "rewrite the description", "you chose the draft")
	}
	return nil
}

// withoutNewMentions disarms the lines that a model wrote, and leaves the author's alone.
func withoutNewMentions(draft, original string) string {
	own := map[string]bool{}
	for line := range strings.Lines(original) {
		own[strings.TrimSpace(line)] = true
	}
	var b strings.Builder
	for line := range strings.Lines(draft) {
		if !own[strings.TrimSpace(line)] {
			line = text.Unmention(line)
		}
		b.WriteString(line)
	}
	return b.String()
}

// sameText allows for GitHub's handling of line ends.
func sameText(a, b string) bool {
	tidy := func(s string) string { return strings.TrimSpace(strings.ReplaceAll(s, "\r\n", "\n")) }
	return tidy(a) == tidy(b)
}
