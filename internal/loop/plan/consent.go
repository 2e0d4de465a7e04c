package plan

import (
	"fmt"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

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
		key: fmt.Sprint("tests/", p.st.TheirPush),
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
