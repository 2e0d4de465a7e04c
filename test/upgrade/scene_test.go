package upgrade

import (
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
)

// The pull requests, by number, named for where the release left them.
const (
	merged = iota + 1
	openQuestion
	outOfMoney
	outOfRounds
	watchingLabel
	askingAboutLabel
	watchingThread
	pushRefused
	killedAfterReply
	killedInPush
)

const launchUSD = 0.25

// newScene gives the world as it was before the release ran. The recording depends on every byte of the files.
func newScene(t *testing.T) *clitest.World {
	choices := func(fix, leave string) review.Choices {
		return review.Choices{Why: "it is safer", Options: []review.Option{
			{Label: fix, Effect: review.EffectFix, Text: fix + "."}, {Label: leave, Effect: review.EffectSkip},
		}}
	}
	w := clitest.New(t, clitest.Options{
		Repo: &hub.RepoConfig{
			Name: "acme/shop", Access: map[string]hub.Permission{clitest.User: hub.Write, "maintainer": hub.Write},
			Files: hub.Files{"README.md": "A shop.\n"}, CI: []hub.Job{{Name: "test"}},
			Bots: []hub.Bot{{Voice: hub.Copilot, SayOnce: true, Rules: []hub.Rule{
				hub.LineContains("_ = err", "This error is dropped."),
				hub.LineContains("30 days", "Is that long enough?"),
				hub.LineContains("round down", "Who gets the odd cent?"),
				hub.LineContains("first flaw", "The first flaw."),
				hub.LineContains("second flaw", "The second flaw."),
			}}},
		},
		Script: &model.Script{
			Labels: []model.Label{
				{When: "long enough", Label: review.BusinessQuestion, Title: "How long are carts kept?", SameAs: "carts kept", Choices: choices("Keep them for 90 days", "Leave it")},
				{When: "odd cent", Label: review.BusinessQuestion, Title: "Which way do prices round?", Choices: choices("Round up", "Leave it")},
				{When: "naming", Label: review.Invalid, Severity: "low", Reason: "the name is the usual one"},
				{When: "dropped", Title: "The error is dropped"},
			},
			Fixes: []model.Fix{
				{When: "dropped", Edits: []model.Edit{{Old: "_ = err", New: "return err"}}},
				{When: "odd cent", Edits: []model.Edit{{Old: "round down", New: "round up"}}},
				{When: "first flaw", Edits: []model.Edit{{Old: "first flaw", New: "second flaw"}}},
				{When: "second flaw", Edits: []model.Edit{{Old: "second flaw", New: "no flaw"}}},
			},
		},
	})
	w.Model.USD = launchUSD
	w.Configure("reviewers: [copilot]\n")
	for _, files := range []hub.Files{
		merged - 1:           {"cart.txt": "_ = err\n", "keep.txt": "30 days\n"},
		openQuestion - 1:     {"price.txt": "round down\n"},
		outOfMoney - 1:       {"tax.txt": "_ = err\n"},
		outOfRounds - 1:      {"stock.txt": "first flaw\n"},
		watchingLabel - 1:    {"logo.txt": "A logo.\n"},
		askingAboutLabel - 1: {"menu.txt": "A menu.\n"},
		watchingThread - 1:   {"names.txt": "A name.\n"},
		pushRefused - 1:      {"mail.txt": "_ = err\n"},
		killedAfterReply - 1: {"pay.txt": "_ = err\n"},
		killedInPush - 1:     {"ship.txt": "_ = err\n"},
	} {
		w.Repo.Open(hub.PRConfig{Author: clitest.User, Title: "Extend the shop", Files: files})
	}
	w.Repo.PR(watchingLabel).SetLabel("maintainer", "do not merge", true)
	w.Repo.PR(askingAboutLabel).SetLabel("maintainer", "do not merge", true)
	w.Repo.PR(watchingThread).Review("maintainer", hub.Comment, "", "", hub.Finding{Path: "names.txt", Line: 1, Body: "I dislike the naming."})
	return w
}
