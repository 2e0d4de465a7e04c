package review

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/base/text"
)

// Ruling is a person's word that holds for a whole repository: the answer to a question, or a house rule.
type Ruling struct {
	Question Question `json:"question,omitzero"`
	// Answer has only the time of a house rule.
	Answer Answer    `json:"answer"`
	Rule   HouseRule `json:"rule,omitzero"`
}

// HouseRule is a ruling that nobody asked for.
type HouseRule struct {
	Repo Repo   `json:"repo"`
	Text string `json:"text"`
}

// Every prompt has all of a repository's house rules whole, so they are bounded: each in characters, and all in bytes.
const (
	MaxHouseRule  = 500
	MaxHouseRules = 12 << 10
)

// NewHouseRule reads what a person typed. The error says what to type instead.
func NewHouseRule(repo Repo, typed string) (HouseRule, error) {
	words := strings.Join(strings.Fields(strings.TrimPrefix(typed, "\ufeff")), " ")
	if utf8.RuneCountInString(words) > MaxHouseRule {
		return HouseRule{}, fmt.Errorf("a house rule has at most %d characters: split it up, or put it in the repository's AGENTS.md", MaxHouseRule)
	}
	if words = text.Clean(words); !strings.ContainsFunc(words, unicode.IsLetter) {
		return HouseRule{}, errors.New(`the house rule has no words: write one such as "Never ask for comments on private functions"`)
	}
	return HouseRule{repo, words}, nil
}

// Same reports whether two rules differ only in letter case, or in the marks around them.
func (r HouseRule) Same(other HouseRule) bool { return sameWords(r.Text, other.Text) }

// House reports whether the ruling is a house rule.
func (r Ruling) House() bool { return r.Rule.Text != "" }

// ID is what a verdict names the ruling by.
func (r Ruling) ID() QuestionID {
	if r.House() {
		return QuestionID("rule" + Digest(r.Rule.Text))
	}
	return r.Question.ID
}

// Repo gives the repository for which the ruling holds.
func (r Ruling) Repo() Repo { return cmp.Or(r.Rule.Repo, r.Question.Ref.Repo) }

// Subject says what the ruling is about.
func (r Ruling) Subject() string {
	if r.House() {
		return "House rule"
	}
	return r.Question.Title
}

// Chosen gives what was decided. A house rule is an instruction, as an answer in free text is.
func (r Ruling) Chosen() Option {
	if r.House() {
		return Option{Label: r.Rule.Text, Effect: EffectFix, Text: r.Rule.Text}
	}
	return r.Question.Chosen(r.Answer)
}

const byHouseRule = "a house rule"

// By says whose word the ruling is, and where they gave it.
func (r Ruling) By() string {
	if r.House() {
		return byHouseRule
	}
	return answeredBy(r.Answer) + " in " + r.Question.Ref.String()
}

// HouseRules gives the words of the house rules among some rulings.
func HouseRules(rulings []Ruling) (rules []string) {
	for _, r := range rulings {
		if r.House() {
			rules = append(rules, r.Rule.Text)
		}
	}
	return rules
}

// follow applies a ruling that a verdict names. Nobody has seen this finding under a house rule, so the model's word on
// which way the rule cuts is taken only where it is sure, and never dismisses what would be critical.
func (p *Point) follow(r Ruling) {
	chosen := r.Chosen()
	switch {
	case !r.House():
		p.inherit(chosen, r.Question.Stakes, r.By(), r.ID())
	case p.Confidence < SureFrom || p.OutOfScope():
	case p.Label == Invalid && p.Severity != Critical:
		p.inherit(Option{Label: chosen.Label, Effect: EffectSkip}, 0, r.By(), r.ID())
	case p.Label.Defect(), p.Label == BusinessQuestion && !p.Conflict && !p.Asks:
		p.inherit(chosen, 0, r.By(), r.ID())
	}
}
