package bots_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
)

func region(name, body string) string {
	return "\n<!-- " + name + "_start -->\n" + body + "\n<!-- " + name + "_end -->\n"
}

const (
	rabbitSummary = "<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n"
	rabbitVerdict = "No actionable comments were generated in the recent review.\n\nReviewing files that changed between " + older + " and " + head + ".\n"
	rabbitClean   = rabbitSummary + rabbitVerdict
	defect        = "The lock is never released."
)

func TestAMessageIsCleanOnlyIfEveryPartIsKnown(t *testing.T) {
	const (
		minimal  = "**Merge Risk:** _⚪ Minimal_ · up to `bbbbb`\n\nAll is well."
		lowRisk  = "**Architecture risk:** _🔵 Low_\n\nNothing moves.\n\n**Retained concerns**\n"
		checks   = "### ❌ Failed checks (1 warning)\n\n| Check name | Status | Explanation |\n|:-:|:-|:-|\n| Docstrings | ⚠️ Warning | Too few. |\n"
		overview = "## Pull request overview\n\nAdds a cache.\n\n**Changes:**\n- A cache.\n\n"
		none     = "Copilot reviewed 1 out of 1 changed files in this pull request and generated no comments."
		count    = "\n\nbuddhi-review: sha=" + head + " findings=0"
	)
	for name, c := range map[string]struct {
		by      review.Actor
		surface bots.Surface
		body    string
	}{
		"a walkthrough":             {coderabbit, bots.TopLevel, rabbitClean + region("walkthrough", "## Walkthrough\n\nAdds a cache.")},
		"a minimal risk":            {coderabbit, bots.TopLevel, rabbitClean + region("risk", minimal)},
		"no concern":                {coderabbit, bots.TopLevel, rabbitClean + region("design", lowRisk+"No architecture-level concerns identified.")},
		"a warning":                 {coderabbit, bots.TopLevel, rabbitClean + region("checks", checks)},
		"an overview":               {copilot, bots.OnReview, overview + none},
		"one sentence":              {claude, bots.TopLevel, "It adds a cache." + count},
		"a low risk":                {coderabbit, bots.TopLevel, rabbitClean + region("risk", "**Merge Risk:** _🔵 Low_\n\n"+defect)},
		"a minimal risk that asks":  {coderabbit, bots.TopLevel, rabbitClean + region("risk", minimal+" "+defect+" Mend that before merging.")},
		"words after a known part":  {coderabbit, bots.TopLevel, rabbitClean + region("risk", minimal) + defect},
		"a concern":                 {coderabbit, bots.TopLevel, rabbitClean + region("design", lowRisk+"- "+defect)},
		"an error beside a warning": {coderabbit, bots.TopLevel, rabbitClean + region("checks", checks+"| Locks | ❌ Error | "+defect+" |")},
		"a new region":              {coderabbit, bots.TopLevel, rabbitClean + region("novelty", defect)},
		"a region within bulk":      {coderabbit, bots.TopLevel, rabbitClean + region("walkthrough", "<details><summary>Walkthrough</summary>"+region("risk", defect)+"</details>")},
		"bulk that never ends":      {coderabbit, bots.TopLevel, rabbitClean + "<!-- tips_start -->\n" + defect},
		"below a notice":            {coderabbit, bots.TopLevel, "<!-- This is an auto-generated comment: review paused by coderabbit.ai -->\n> Paused.\n\n" + rabbitVerdict + defect},
		"with no verdict":           {coderabbit, bots.TopLevel, rabbitSummary + region("risk", defect)},
		"beside a count":            {coderabbit, bots.OnReview, "**Actionable comments posted: 2**\n\n" + defect},
		"a new heading":             {copilot, bots.OnReview, overview + "### Risks\n\n| a.go | " + defect + " |\n\n" + none},
		"a second paragraph":        {claude, bots.TopLevel, "It adds a cache.\n\n" + defect + count},
		"beside inline findings":    {claude, bots.TopLevel, "One comment.\n\n## Also\n\n" + defect + "\n\nbuddhi-review: sha=" + head + " findings=1"},
		"a reservation":             {claude, bots.TopLevel, "Fine, but: " + defect + count},
		"below a table of passes":   {codex, bots.TopLevel, "<!-- codex-pull-request-review-summary -->\n## Codex Review Summary\n\n" + defect},
	} {
		got := builtIn(t).Read(c.by.Login, c.surface, c.body)
		if named := strings.Contains(c.body, defect); named && !strings.Contains(got.Prose, defect) || !named && got.Kind != review.KindClean {
			t.Errorf("%s: got %s with the prose %q", name, got.Kind, got.Prose)
		}
	}
}

func TestAnUnknownPartNeitherEndsAReviewNorHoldsItUp(t *testing.T) {
	s := newStory(t, "coderabbit")
	summary := s.say(coderabbit, rabbitSummary+region("risk", defect))
	s.wantSignals()
	before := s.wantFindings("coderabbit (prose): " + defect)

	s.edit(summary, coderabbit, rabbitClean+region("risk", defect))
	s.wantSignals("coderabbit clean final @b")
	if after := s.wantFindings("coderabbit (prose): " + defect); after[0].ID != before[0].ID {
		t.Error("the same words would be read twice")
	}
}

func TestAReviewWithAnUnknownPartIsStillOver(t *testing.T) {
	s := newStory(t, "coderabbit")
	s.submit(coderabbit, head, "**Actionable comments posted: 0**\n\n"+defect)
	s.wantSignals("coderabbit clean final @b")
	s.wantFindings("coderabbit (prose): " + defect)
}
