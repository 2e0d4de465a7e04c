package clitest

import (
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
)

// Lines that Shop's reviewer and Script's model know.
const (
	// Bug, in any file, is fixed, and becomes Fixed.
	Bug   = "_ = err\n"
	Fixed = "return err\n"
	// FalseAlarm, in any file, is skipped.
	FalseAlarm = "total := 0\n"
	// Doubt, in keep.txt, raises a question. Its first option, the starred one, makes it "90 days"; the second leaves it.
	Doubt = "30 days\n"
)

// Shop is acme/shop. Copilot reviews it and its CI passes, both at once; "panic(" fails the CI.
func Shop() *hub.RepoConfig {
	return &hub.RepoConfig{
		Name: "acme/shop", Access: map[string]hub.Permission{User: hub.Write},
		Files: hub.Files{"README.md": "A shop.\n", config.RepoFile: "reviewers: [copilot]\n"},
		CI:    []hub.Job{{Name: "test", Run: hub.FailsOn("panic(")}},
		Bots: []hub.Bot{{Voice: hub.Copilot, SayOnce: true, Rules: []hub.Rule{
			hub.LineContains("_ = err", "This error is dropped."),
			hub.LineContains("total := 0", "The total is never used."),
			hub.LineContains("30 days", "Is that long enough?"),
		}}},
	}
}

// Script is a model that knows what to do about Shop's findings.
func Script() *model.Script {
	return &model.Script{
		Labels: []model.Label{
			{When: "dropped", Title: "The error is dropped", Group: "error"},
			{When: "never used", Title: "The total is unused", Label: review.Invalid, Severity: "low", Reason: "the next line uses it"},
			{When: "long enough", Title: "How long are carts kept?", Label: review.BusinessQuestion, SameAs: "carts kept", Choices: review.Choices{
				Options: []review.Option{
					{Label: "Keep them for 90 days", Effect: review.EffectFix, Text: "Keep carts for 90 days."},
					{Label: "Leave it at 30 days", Effect: review.EffectSkip},
				},
				Why: "orders are kept that long",
			}},
		},
		Fixes: []model.Fix{
			{When: "dropped", Edits: []model.Edit{{Old: Bug, New: Fixed}}},
			{When: "long enough", Edits: []model.Edit{{Path: "keep.txt", Old: Doubt, New: "90 days\n"}}},
		},
	}
}
