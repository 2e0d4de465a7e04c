// Package digest tells a person's day: what was decided without them, and what waits for them.
package digest

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Digest is a public format, described in docs/reference/json.md: add to it, but change nothing.
type Digest struct {
	Since time.Time `json:"since"`
	// Unasked has the most doubtful first, and Waiting the gravest.
	Unasked []Entry `json:"unasked"`
	Waiting []Entry `json:"waiting"`
	// Pings and Budget are today's.
	Pings  int `json:"pings"`
	Budget int `json:"budget"`
}

// Entry is one question.
type Entry struct {
	Number     int64       `json:"number"`
	State      store.State `json:"state"`
	PR         string      `json:"pr,omitempty"`
	Source     string      `json:"source"`
	Title      string      `json:"title"`
	Detail     string      `json:"detail,omitempty"`
	Options    []string    `json:"options"`
	Stakes     float64     `json:"stakes"`
	Confidence float64     `json:"confidence"`
	Reason     string      `json:"reason,omitempty"`
	At         time.Time   `json:"at"`
	// Taken is the option that went ahead, and Overruled what the person said in its place.
	Taken     string `json:"taken,omitempty"`
	Overruled string `json:"overruled,omitempty"`
}

// Read gathers the last few days, counting today, in the person's time zone.
func Read(ctx context.Context, of triage.Decider, days int) (Digest, error) {
	now := of.Clock.Now().In(cmp.Or(of.Pack.Zone, time.UTC))
	d := Digest{Since: time.Date(now.Year(), now.Month(), now.Day()-days+1, 0, 0, 0, 0, now.Location())}
	unasked, err := of.Store.Unasked(ctx, of.Person, d.Since)
	if err != nil {
		return d, err
	}
	waiting, err := of.Store.Questions(ctx, store.QuestionFilter{Person: of.Person, Open: true})
	if err != nil {
		return d, err
	}
	standing, err := of.Standing(ctx)
	d.Unasked, d.Waiting, d.Pings, d.Budget = entries(unasked), entries(waiting), standing.Spent, standing.Ceiling
	return d, err
}

func entries(questions []store.Question) []Entry {
	all := make([]Entry, len(questions))
	for i, q := range questions {
		all[i] = EntryOf(q)
	}
	return all
}

// EntryOf gives a question as the digest has it.
func EntryOf(q store.Question) Entry {
	e := Entry{
		Number: q.Number, State: q.State, Source: q.Source, Title: q.Title, Detail: q.Detail, Options: []string{},
		Stakes: q.Stakes, Confidence: q.Confidence, Reason: q.Reason, At: q.CreatedAt,
	}
	for _, option := range q.Options {
		e.Options = append(e.Options, option.Label)
	}
	if q.Ref != (review.Ref{}) {
		e.PR = q.Ref.String()
	}
	if q.Unasked {
		e.Taken = q.Chosen(review.Answer{Option: q.Starred + 1}).Label
	}
	if q.Unasked && q.Overruled() {
		e.Overruled = q.Chosen(q.Answer).Label
	}
	return e
}

// Section is one part of the digest in plain text, for a terminal, a page or a notification.
type Section struct {
	Title string
	Lines []string
	// Hint says what can be done about the lines.
	Hint string
}

// Sections puts the digest into words, with at most so many entries in each part, or all if most is 0.
func (d Digest) Sections(most int) []Section {
	return []Section{
		section("Went ahead unasked", d.Unasked, most, "`buddhi overrule NUMBER` shows one, and overrules it.", func(e Entry) string {
			if e.Overruled != "" {
				return "→ overruled: " + short(e.Overruled)
			}
			return fmt.Sprintf("→ %s (%.0f%% sure)", short(e.Taken), 100*e.Confidence)
		}),
		section("Waiting for you", d.Waiting, most, "`buddhi inbox` goes through them.", func(e Entry) string { return "(" + string(e.State) + ")" }),
		{Title: fmt.Sprintf("Pings today: %d of %d", d.Pings, d.Budget)},
	}
}

func section(title string, all []Entry, most int, hint string, ending func(Entry) string) Section {
	if len(all) == 0 {
		return Section{Title: title + ": nothing"}
	}
	s := Section{Title: fmt.Sprintf("%s: %d", title, len(all)), Hint: hint}
	for i, e := range all {
		if most > 0 && i == most {
			s.Lines = append(s.Lines, fmt.Sprintf("and %d more", len(all)-most))
			break
		}
		s.Lines = append(s.Lines, fmt.Sprintf("%d. %s: %s %s", e.Number, short(cmp.Or(e.PR, e.Source)), short(e.Title), ending(e)))
	}
	return s
}

func short(words string) string {
	const longest = 100
	return text.Line(text.Clean(words), longest)
}
