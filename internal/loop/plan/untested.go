package plan

import (
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// inspectionWords name a check that reads the code, and does not run it.
var inspectionWords = text.Pattern(`(?i)lint|format|fmt|style|prettier|pre-commit|spell|typos|docs?\b|codeql|analy[sz]|sonar|snyk|semgrep|security|audit|scan|dependency`)

// ciWillJudge reports whether a check that runs the code is due on the next head.
func (p *planner) ciWillJudge() bool {
	if p.Policy.NoCI || p.ruled(review.EffectNoCI, "") {
		return false
	}
	names := slices.Clone(p.Snapshot.Rules.RequiredChecks)
	for name, why := range p.expectations() {
		if why != onSomeMerges && !p.excused(name, why) && !p.ruled(review.EffectIgnoreCheck, name) {
			names = append(names, name)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool {
		job := review.Check{Name: name}
		return !isFormality(job) && runsCode(job)
	})
}

// untested applies to work that the tests here could not judge, and that CI will not.
func (p *planner) untested() *blocker {
	work := p.st.Branch.Unpushed
	if work == nil || work.Unjudged == "" || p.ruled(review.EffectPushUntested, "") || p.ciWillJudge() {
		return nil
	}
	b := found("", "the tests could not judge a change, and no CI will")
	by := p.ciCouldStart().Add(checksStartWithin)
	if p.Now.Before(by) && !p.Policy.NoCI && !p.ruled(review.EffectNoCI, "") {
		b.meanwhile = wait(review.PhaseChecking, "waiting to see whether CI will test a change that could not be tested here", by)
	}
	return b
}

func (p *planner) askAboutUntested(b *blocker) *step {
	title, yes := "Push fixes to ", "Push them untested"
	if p.Snapshot.Forge.Local {
		title, yes = "Keep fixes to ", "Keep them untested"
	}
	return ask(review.PhaseWaiting, b, review.Question{
		Kind: review.AskUntested, Title: title + p.pr.Ref.Repo.String() + " that nothing has tested?",
		Detail: paragraphs(text.Cut(p.st.Branch.Unpushed.Unjudged, detailLimit),
			"No CI is known to run the tests either. You can install what is missing, or set test_command. A yes is kept for this repository."),
		Choices: choices("The reviewers still see each fix, and each reply says that it was not tested.",
			review.Option{Label: yes, Effect: review.EffectPushUntested},
			review.Option{Label: "I have mended it; fix and test again", Effect: review.EffectRetry}, stopOption),
	})
}
