package plan

import (
	"fmt"

	"github.com/buddhi/buddhi/internal/review"
)

// consent says whether the pull request's own code may run here. A yes for an author lapses when someone else pushes.
func (p *planner) consent() review.TestConsent {
	switch given := p.st.Questions; {
	case p.Policy.NoSandbox && p.ruled(review.EffectNeverUnconfined, ""):
		return review.TestsSkip
	case p.unconfinedUnasked():
		return review.TestsAsk
	case p.pr.Author.Writer, p.Policy.TestUntrusted, given.Tests == review.TestsRun && given.TestsAsked > p.st.Branch.TheirPush:
		return review.TestsRun
	case given.Tests == review.TestsSkip:
		return review.TestsSkip
	default:
		return review.TestsAsk
	}
}

func (p *planner) unconfinedUnasked() bool {
	return p.Policy.NoSandbox && !p.ruled(review.EffectRunUnconfined, "")
}

func (p *planner) needsConsent() *blocker {
	if !p.st.Questions.ConsentNeeded || p.consent() != review.TestsAsk || !p.needsFix() && !p.needsUpdate() {
		return nil
	}
	if p.unconfinedUnasked() {
		b := found("", "waiting for your word on running the tests with no sandbox")
		b.instance = "unconfined"
		return b
	}
	b := found(p.pr.Author.Login, "waiting for your word on running "+p.pr.Author.Login+"'s tests")
	b.instance = fmt.Sprint(p.st.Branch.TheirPush)
	return b
}

func (p *planner) askForConsent(b *blocker) *step {
	if p.unconfinedUnasked() {
		return ask(review.PhaseWaiting, b, review.Question{
			Kind: review.AskTests, Title: "Run the code of " + p.pr.Ref.Repo.String() + " with no sandbox?", Remember: true,
			Detail: "No sandbox works on this machine, and `buddhi doctor` says why. The tests and the fixer's commands would run as you, " +
				"and could read your files and logins. The answer is kept for this repository.",
			Choices: choices("It runs none of the code here, and CI still has to pass.",
				review.Option{Label: "Push fixes without running the tests", Effect: review.EffectNeverUnconfined},
				review.Option{Label: "Run them with no sandbox", Effect: review.EffectRunUnconfined}),
		})
	}
	title, whose := "a pull request by "+b.Subject, b.Subject+" has no write access, and the tests are their code"
	if p.pr.Author.Login == p.Snapshot.Viewer {
		title, whose = p.pr.Ref.Repo.String(), "You have no write access there, and the tests are other people's code"
	}
	return ask(review.PhaseWaiting, b, review.Question{
		Kind: review.AskTests, Title: "Run the tests of " + title + "?",
		Detail: whose + ": they would run on this machine. A yes holds until someone else pushes.",
		Choices: choices("It runs none of their code here, and CI still has to pass.",
			review.Option{Label: "Push fixes without running the tests", Effect: review.EffectSkipTests},
			review.Option{Label: "Run them here", Effect: review.EffectRunTests}, stopOption),
	})
}
