package digest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

// TooLate is what becomes of an overruling once its pull request is merged or closed.
const TooLate = "Buddhi changes nothing there, so that takes a new pull request. Your answer is a ruling for the repository's later ones."

// Section is one part of the digest in plain text, for a terminal or a notification.
type Section struct {
	Title string
	Lines []string
	// Hint says what can be done about the lines.
	Hint string
}

// Sections puts the digest into words, with at most so many entries in each part, or all if most is 0.
func (d Digest) Sections(most int) []Section {
	half := (most + 1) / 2
	sections := []Section{
		section("Merged", d.Merged, half, "", func(pr PR) string { return short(pr.Name) + ": " + short(pr.Title) }),
		section("Went ahead unasked", d.OtherUnasked(), most, "`buddhi overrule NUMBER` shows one, and overrules it.", func(e Entry) string {
			if e.Overruled != "" {
				return e.line("→ overruled: " + short(e.Overruled))
			}
			return e.line(fmt.Sprintf("→ %s (%.0f%% sure)", short(e.Taken), 100*e.Confidence))
		}),
		section("Waiting for you", d.Waiting, half, "`buddhi inbox` goes through them.", func(e Entry) string { return e.line("(" + string(e.State) + ")") }),
	}
	if len(d.FollowUps) > 0 {
		hint := "`buddhi overrule NUMBER 2` has one fixed after all."
		if slices.ContainsFunc(d.FollowUps, FollowUp.CanFile) {
			hint += " `buddhi file NUMBER` makes an issue of it."
		}
		sections = append(sections, section("Follow-ups", d.FollowUps, most, hint, func(f FollowUp) string {
			return f.line("(" + cmp.Or(text.Plain(f.Issue), "no issue yet") + ")")
		}))
	}
	if len(d.Postponed) > 0 {
		sections = append(sections, section("Waiting for the model budget", d.Postponed, half, "", func(pr PR) string { return short(pr.Name) + ": " + pr.Why }))
	}
	return append(sections, Section{Title: fmt.Sprintf("Budget spent today: %d of %d. Model cost: %s", d.Pings, d.Budget, d.Spend())})
}

// Spend puts the model's cost into words.
func (d Digest) Spend() string {
	if d.Used == 0 {
		return d.Cost.String()
	}
	return fmt.Sprintf("%v (%.0f%% of today's budget is spent)", d.Cost, math.Floor(100*d.Used))
}

// Text is the sections as one message.
func (d Digest) Text(most int) string {
	var lines []string
	for _, s := range d.Sections(most) {
		lines = append(lines, s.Title)
		for _, line := range s.Lines {
			lines = append(lines, "  "+line)
		}
	}
	return strings.Join(lines, "\n")
}

func (e Entry) line(ending string) string {
	return fmt.Sprintf("%d. %s: %s %s", e.Number, short(cmp.Or(e.PR, e.Source)), short(e.Title), ending)
}

func section[T any](title string, all []T, most int, hint string, line func(T) string) Section {
	if len(all) == 0 {
		return Section{Title: title + ": nothing"}
	}
	s := Section{Title: fmt.Sprintf("%s: %d", title, len(all)), Hint: hint}
	for i, one := range all {
		if most > 0 && i == most {
			s.Lines = append(s.Lines, fmt.Sprintf("and %d more", len(all)-most))
			break
		}
		s.Lines = append(s.Lines, line(one))
	}
	return s
}

func short(words string) string {
	const longest = 100
	return text.Line(text.Clean(words), longest)
}
