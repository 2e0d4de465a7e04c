package loopview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Findings is a table of what became of each finding, as result words it.
func Findings(s ui.Screen, title string, findings []report.Finding, result func(report.Finding) ui.Cell) string {
	if len(findings) == 0 {
		return ""
	}
	var rows [][]ui.Cell
	for _, f := range findings {
		rows = append(rows, []ui.Cell{
			result(f), {Text: f.Title}, {Text: text.Place(f.Path, f.Line), Style: ui.Faint}, {Text: strings.Join(f.Authors, ", "), Style: ui.Faint},
		})
	}
	return s.Table([]ui.Column{{Title: title}, {Title: "FINDING", Wrap: true}, {Title: "WHERE"}, {Title: "BY", Wrap: true}}, rows) + "\n"
}

// Closing is the account that a loop ends with.
func Closing(s ui.Screen, r report.Report) string {
	out := "\n" + Findings(s, "RESULT", r.Findings, result)
	if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.FollowUp != nil }) {
		out += s.Paragraph(ui.Faint, "A follow-up is a real defect outside this change. `buddhi file` lists them.") + "\n"
	}
	out += s.Paragraph(PhaseStyle(r.Outcome), fmt.Sprintf("%s: %s", r.PR, Verdict(r.Outcome, r.Why)))
	facts := []string{text.Count(r.Rounds, "round"), text.Count(r.Asked, "question"), Cost(r)}
	if len(r.ReviewedBy) > 0 {
		facts = slices.Insert(facts, 1, "reviewed by "+strings.Join(r.ReviewedBy, ", "))
	}
	return out + s.Paragraph(ui.Faint, strings.Join(facts, " · "))
}

// Verdict joins a phase to its reason, unless the reason says it all.
func Verdict(phase review.Phase, why string) string {
	if word := Words(phase); !strings.Contains(why, word) {
		return word + ": " + why
	}
	return why
}

// Cost says what the model's work came to.
func Cost(r report.Report) string {
	if r.CostUSD == 0 {
		return text.Count(r.Launches, "model call")
	}
	return fmt.Sprintf("%s, $%.2f", text.Count(r.Launches, "model call"), r.CostUSD)
}

func result(f report.Finding) ui.Cell {
	switch f.State {
	case report.Fixed:
		return ui.Cell{Text: strings.TrimSpace("fixed " + f.Commit.Short()), Style: ui.Good}
	case report.Skipped:
		if f.FollowUp != nil {
			return ui.Cell{Text: "follow-up", Style: ui.Warn}
		}
		return ui.Cell{Text: "skipped", Style: ui.Faint}
	default:
		return ui.Cell{Text: string(cmp.Or(f.State, report.Open)), Style: ui.Warn}
	}
}

// Unanswered lists open questions, and how to answer them.
func Unanswered(s ui.Screen, questions []store.Question) string {
	if len(questions) == 0 {
		return ""
	}
	out := "\n"
	for _, q := range questions {
		out += s.Hang(fmt.Sprintf("Question %d: ", q.Number), ui.Plain, q.Title)
	}
	return out + HowToAnswer(s, questions[0])
}

// HowToAnswer names the commands, with one question as the example.
func HowToAnswer(s ui.Screen, q store.Question) string {
	return s.Paragraph(ui.Faint, fmt.Sprintf("Answer with `buddhi inbox` or `buddhi answer %d ANSWER`, and the loop goes on.", q.Number))
}
