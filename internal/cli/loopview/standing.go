package loopview

import (
	"fmt"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
)

// Standing says what a loop waits for and for how long, and where each reviewer stands.
func Standing(s ui.Screen, mark string, status review.Status, now time.Time) string {
	parts := []string{fmt.Sprint("Round ", status.Round), status.Why}
	if !status.Since.IsZero() {
		parts = append(parts, elapsed(now.Sub(status.Since)))
	}
	out := s.Hang(s.Paint(ui.Accent, mark)+" ", ui.Bold, strings.Join(parts, " · ")) + Reviewers(s, status.Reviewers, now)
	if status.Open > 0 || status.Questions > 0 {
		out += s.Hang("  ", ui.Faint, text.Count(status.Open, "open finding")+", "+text.Count(status.Questions, "question")+" for you")
	}
	return out
}

// Reviewers gives an indented row to each.
func Reviewers(s ui.Screen, reviewers []review.ReviewerStatus, now time.Time) string {
	var rows [][]ui.Cell
	for _, r := range reviewers {
		state := ui.Cell{Text: Words(r.Standing), Style: ui.Faint}
		switch r.Standing {
		case review.Finished:
			state.Style = ui.Good
		case review.Asked, review.Reviewing:
			state = ui.Cell{Text: state.Text + ", " + elapsed(now.Sub(r.Since))}
		case review.TimedOut, review.Excluded:
			state = ui.Cell{Text: state.Text + ": " + r.Detail, Style: ui.Warn}
		default:
		}
		rows = append(rows, []ui.Cell{{}, {Text: r.Name}, state})
	}
	return s.Table(make([]ui.Column, 3), rows)
}

// Words gives a phase or a standing as it is spoken.
func Words[T review.Phase | review.Standing](name T) string {
	return strings.ReplaceAll(string(name), "_", " ")
}

// elapsed keeps the seconds for the first hour, so that a wait is seen to move.
func elapsed(d time.Duration) string {
	if d = max(d, 0); d < time.Minute || d >= time.Hour {
		return text.Span(d)
	}
	return fmt.Sprintf("%dm %02ds", d/time.Minute, d%time.Minute/time.Second)
}

// PhaseStyle gives a phase's colour.
func PhaseStyle(phase review.Phase) ui.Style {
	switch phase {
	case review.PhaseMerged, review.PhaseReady:
		return ui.Good
	case review.PhaseWaiting, review.PhaseBlocked, review.PhasePaused:
		return ui.Warn
	case review.PhaseNotReady, review.PhaseClosed:
		return ui.Bad
	default:
		return ui.Plain
	}
}

// Exit gives the error with which a command ends when a loop is left in a phase: nil if it is ready or merged.
func Exit(phase review.Phase) error {
	switch phase {
	case review.PhaseMerged, review.PhaseReady:
		return nil
	case review.PhaseWaiting:
		return cmdutil.ExitWaiting
	default:
		return cmdutil.ExitNotReady
	}
}

// Blockers lists what stands in the way of a merge, and who can clear it.
func Blockers(s ui.Screen, blockers []review.Blocker) (out string) {
	for _, blocker := range blockers {
		out += s.Hang("  - ", ui.Plain, blocker.Problem)
		if blocker.Cure != "" {
			out += s.Hang("    ", ui.Faint, blocker.Cure)
		}
	}
	return out
}
