package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const longest = 600

type teller struct {
	screen ui.Screen
	// questions holds those that have not been told yet.
	questions map[review.QuestionID]store.Question
	out       strings.Builder
}

func (t *teller) tell(a account) {
	t.out.WriteString(t.screen.Paragraph(ui.Bold, sentence(": ", a.PR, a.Why)))
	t.out.WriteString(t.screen.Paragraph(ui.Faint, fmt.Sprintf("%s, %s, %s, %v of model cost",
		text.Count(len(a.Findings), "finding"), text.Count(a.Rounds, "round"), text.Count(a.Asked, "question"), buddhi.Cost{USD: a.CostUSD, Tokens: a.Tokens})))
	for _, finding := range a.Findings {
		t.finding(finding)
	}
	for _, q := range a.saved {
		if _, untold := t.questions[q.ID]; untold && q.Unasked {
			t.heading(ui.Warn, "?", q.Title)
			t.field("about", "a verdict that went ahead on "+q.Reason)
			t.question(q)
		} else if untold {
			t.heading(ui.Warn, "?", q.Title)
			t.field("about", "the pull request as a whole")
			t.field("decision", decisionOn(q))
			t.question(q)
		}
	}
}

func (t *teller) heading(style ui.Style, mark, title string) {
	t.out.WriteString("\n" + t.screen.Hang(t.screen.Paint(style, mark+" "), ui.Bold, text.Line(title, longest)))
}

func (t *teller) field(name, words string) {
	if words != "" {
		t.out.WriteString(t.screen.Hang(t.screen.Paint(ui.Faint, fmt.Sprintf("  %-10s", name)), ui.Plain, text.Line(words, longest)))
	}
}

func (t *teller) finding(f report.Finding) {
	title := sentence("  ", text.Place(f.Path, f.Line), f.Title)
	switch f.State {
	case report.Fixed:
		t.heading(ui.Good, "✓", title)
	case report.Skipped:
		t.heading(ui.Faint, "⊘", title)
	default:
		t.heading(ui.Warn, "?", title)
	}
	raised := strings.Join(f.Authors, ", ")
	if f.Round > 0 {
		raised += fmt.Sprint(", in round ", f.Round)
	}
	t.field("raised by", raised)
	for _, comment := range f.Evidence.Comments {
		t.field("wrote", comment.Author+": "+text.Clean(comment.Text))
	}
	if f.Label != "" {
		t.field("label", sentence(": ", fmt.Sprintf("%s, %s, confidence %.2f", report.LabelWords(f.Label), cmp.Or(f.Severity, "no severity"), f.Confidence), f.Reason))
	}
	if f.NotOutside {
		t.field("scope", "it was called outside the change, but the diff does not bear that out")
	}
	answered := false
	for _, d := range f.Decisions {
		t.field("decision", d.Words())
		if q, ok := t.questions[d.Question]; ok {
			if d.Disposition == buddhi.Denied.String() && !q.AskedAt.IsZero() {
				t.field("later", decisionOn(q))
			}
			t.question(q)
			answered = answered || q.State == store.Answered
		}
	}
	if f.Answer != "" && !answered {
		t.field("ruling", f.Answer+" (by "+f.AnsweredBy+")")
	}
	t.field("outcome", outcome(f))
	if later := f.FollowUp; later != nil && later.CanFile {
		t.field("issue", cmp.Or(later.Issue, fmt.Sprintf("none yet: `buddhi file %d` opens one", later.Number)))
	}
	t.field("number", f.Number)
	t.field("commit", f.Evidence.CommitURL)
	t.diff(f.Evidence.Diff)
}

// diff is never wrapped, so that it can be copied.
func (t *teller) diff(diff string) {
	styles := map[byte]ui.Style{'+': ui.Good, '-': ui.Bad, '@': ui.Faint}
	for line := range strings.Lines(text.Clean(diff)) {
		t.out.WriteString("    " + t.screen.Paint(cmp.Or(styles[line[0]], ui.Plain), strings.TrimSuffix(line, "\n")) + "\n")
	}
}

func (t *teller) question(q store.Question) {
	delete(t.questions, q.ID)
	switch q.State {
	case store.Answered:
		t.field("answer", fmt.Sprintf("%s (question %d, by %s)", q.Chosen(q.Answer).Label, q.Number, cmp.Or(q.Answer.By, "you")))
	case store.Closed:
		t.field("question", fmt.Sprintf("%d was closed: %s", q.Number, q.ClosedWhy))
	default:
		t.field("question", fmt.Sprintf("%d is open: `buddhi inbox %[1]d` shows it", q.Number))
	}
}

func decisionOn(q store.Question) string {
	disposition := buddhi.Denied
	if !q.AskedAt.IsZero() {
		disposition = buddhi.Escalated
	}
	return report.Decision{Disposition: disposition.String()}.Words()
}

func outcome(f report.Finding) string {
	switch {
	case f.State == report.Open && f.Label == "":
		return "open: the classifier has not read it yet"
	case f.Commit != "":
		return sentence(": ", "fixed in "+f.Commit.Short(), f.Outcome)
	default:
		return sentence(": ", string(f.State), f.Outcome)
	}
}

// sentence joins two parts, of which either may be missing.
func sentence(joint, first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + joint + second
}
