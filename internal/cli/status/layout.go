package status

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/ui"
)

func table(s ui.Screen, entries []Entry, older bool, now time.Time) string {
	more := ""
	if older {
		more = s.Paragraph(ui.Faint, "`buddhi status --all` lists the older ones too.")
	}
	if len(entries) == 0 {
		return "No loops. `buddhi review-pr` starts one.\n" + more
	}
	var rows [][]ui.Cell
	for _, e := range entries {
		loop, age := ui.Cell{Text: "running"}, ""
		if !e.Running {
			loop = ui.Cell{Text: "ended", Style: ui.Faint}
		}
		if e.cutShort() {
			loop = ui.Cell{Text: "stopped", Style: ui.Warn}
		}
		if !e.Since.IsZero() {
			age = text.Span(max(now.Sub(e.Since), 0))
		}
		rows = append(rows, []ui.Cell{
			{Text: e.PR}, loop, {Text: strconv.Itoa(e.Round)}, {Text: age},
			{Text: e.verdict(), Style: loopview.PhaseStyle(e.Phase)},
		})
	}
	return s.Table([]ui.Column{{Title: "PR"}, {Title: "LOOP"}, {Title: "ROUND", Right: true}, {Title: "FOR", Right: true}, {Title: "STATE", Wrap: true}}, rows) + more
}

func detail(s ui.Screen, e Entry, now time.Time) string {
	out := s.Paragraph(ui.Bold, e.PR+"  "+e.Title)
	if e.URL != "" {
		out += s.Paint(ui.Faint, e.URL) + "\n"
	}
	status := e.Status
	status.Why = e.verdict()
	out += "\n" + loopview.Standing(s, "·", status, now) + "\n"
	if blockers := e.OtherBlockers(); len(blockers) > 0 {
		heading := "In the way of a merge"
		if e.ref.Local() {
			heading = "In the way"
		}
		out += s.Paragraph(ui.Bold, heading) + loopview.Blockers(s, blockers) + "\n"
	}
	switch {
	case e.Running:
		out += fmt.Sprintf("Process %d is at work on it.\n", e.PID)
	case e.cutShort():
		out += s.Paragraph(ui.Warn, fmt.Sprintf("Its loop has stopped. `%s` goes on from here.", e.ref.Again()))
	default:
		out += "Its loop has ended.\n"
	}
	if e.ref.Local() && !e.Phase.Final() {
		out += s.Paragraph(ui.Faint, "This is local work. On its branch, `buddhi review` shows any fixes and offers them.")
	}
	for _, q := range e.open {
		out += "\n" + s.Panel(q, "")
	}
	if len(e.open) > 0 {
		out += loopview.HowToAnswer(s, e.open[0])
	}
	return out
}

// cutShort reports whether the loop ended with work to do that no answer will set going.
func (e Entry) cutShort() bool { return !e.Running && !e.Phase.Ended() && len(e.Questions) == 0 }

func (e Entry) verdict() string {
	if e.Phase.Ended() {
		return loopview.Verdict(e.Phase, e.Why)
	}
	return cmp.Or(e.Why, "starting")
}
