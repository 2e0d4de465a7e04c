package mcp

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// The limits of an ask, in characters. The tags below repeat them for the agent.
const (
	maxQuestion = 300
	maxContext  = 8000
	maxOption   = 200
	maxWhy      = 500

	minOptions, maxOptions = 2, 4
)

type ask struct {
	Question    string   `json:"question" jsonschema:"One line that a person can answer in ten seconds. At most 300 characters."`
	Context     string   `json:"context,omitempty" jsonschema:"What is at stake, with the specifics: the person does not see your conversation. At most 8000 characters."`
	Options     []string `json:"options" jsonschema:"Two to four answers, of at most 200 characters each. The person may also answer in their own words."`
	Recommended int      `json:"recommended" jsonschema:"The option that you would take, counted from 1."`
	Why         string   `json:"why,omitempty" jsonschema:"Why you recommend it. At most 500 characters."`
	Stakes      float64  `json:"stakes" jsonschema:"What a wrong choice costs, from 0 to 1: 0.3 is easily undone, 0.5 means rework, 0.7 is costly, 0.9 cannot be undone or needs the person's consent."`
	Confidence  float64  `json:"confidence,omitempty" jsonschema:"How sure you are that the person would take your recommendation, from 0 to 1. Left out, it is 0."`
}

// question checks an ask and gives it as the inbox holds it, without its ID.
func (a ask) question(from caller) (review.Question, error) {
	if err := a.checkSizes(); err != nil {
		return review.Question{}, err
	}
	q := review.Question{
		Kind: review.AskAgent, Source: from.source, Agent: from.agent, Project: from.project,
		Title: oneLine(a.Question), Detail: strings.TrimSpace(text.Clean(a.Context)),
		Choices: review.Choices{Starred: a.Recommended - 1, Why: oneLine(a.Why)},
		Stakes:  a.Stakes, Confidence: a.Confidence, FreeText: true,
	}
	for i, option := range a.Options {
		label := oneLine(option)
		if label == "" || slices.ContainsFunc(q.Options, func(o review.Option) bool { return strings.EqualFold(o.Label, label) }) {
			return q, fmt.Errorf("option %d is blank or repeats another: give each its own words", i+1)
		}
		q.Options = append(q.Options, review.Option{Label: label, Effect: review.EffectReply})
	}
	switch {
	case q.Title == "":
		return q, errors.New("question is blank: say what the person is to decide")
	case q.Starred < 0 || q.Starred >= len(q.Options):
		return q, fmt.Errorf("recommended is %d: give an option's number, from 1 to %d", a.Recommended, len(q.Options))
	case a.Stakes < 0 || a.Stakes > 1:
		return q, fmt.Errorf("stakes is %v: give a number from 0 to 1", a.Stakes)
	case a.Confidence < 0 || a.Confidence > 1:
		return q, fmt.Errorf("confidence is %v: give a number from 0 to 1", a.Confidence)
	}
	return q, nil
}

func (a ask) checkSizes() error {
	if n := len(a.Options); n < minOptions || n > maxOptions {
		return fmt.Errorf("options has %d: give from %d to %d", n, minOptions, maxOptions)
	}
	errs := []error{within("question", a.Question, maxQuestion), within("context", a.Context, maxContext), within("why", a.Why, maxWhy)}
	for i, option := range a.Options {
		errs = append(errs, within(fmt.Sprint("option ", i+1), option, maxOption))
	}
	return errors.Join(errs...)
}

func within(field, value string, limit int) error {
	if n := utf8.RuneCountInString(value); n > limit {
		return fmt.Errorf("%s has %d characters: shorten it to %d", field, n, limit)
	}
	return nil
}

func oneLine(s string) string { return strings.Join(strings.Fields(text.Clean(s)), " ") }
