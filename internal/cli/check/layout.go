package check

import (
	"fmt"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/ui"
)

const mostFindings = 15

func layout(s ui.Screen, r Result, now time.Time) string {
	out := s.Paragraph(ui.Bold, r.PR+"  "+r.Title)
	if r.merged {
		return out + s.Paragraph(ui.Good, "It is merged.")
	}
	out += loopview.Reviewers(s, r.Reviewers, now) + "\n"
	if r.Ready {
		return out + s.Paragraph(ui.Good, "Ready: "+r.Head.Short()+" is reviewed, and nothing stands in the way of a merge.")
	}
	out += s.Paragraph(ui.Bad, "Not ready") + loopview.Blockers(s, r.Blockers)
	if len(r.open) == 0 {
		return out
	}
	var rows [][]ui.Cell
	for _, finding := range r.open[:min(len(r.open), mostFindings)] {
		rows = append(rows, ui.Row(finding.Author, text.Place(finding.Path, finding.Line), strings.TrimSpace(finding.Text)))
	}
	out += "\n" + s.Table([]ui.Column{{Title: "BY"}, {Title: "WHERE"}, {Title: "FINDING"}}, rows)
	if more := len(r.open) - len(rows); more > 0 {
		out += fmt.Sprintf("… and %d more\n", more)
	}
	return out + "\n" + s.Paragraph(ui.Faint, "`buddhi review-pr "+r.PR+" --dry-run` shows what would be done about them.")
}
