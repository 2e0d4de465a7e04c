package model

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

type verification struct {
	Checks []check `json:"checks"`
}

type check struct {
	Task   string `json:"task"`
	Reason string `json:"reason"`
	OK     bool   `json:"ok"`
}

func (m *Model) verify(in input) verification {
	out := verification{Checks: []check{}}
	for _, t := range in.Tasks {
		switch veto, vetoed := m.vetoFor(t, in.Diff); {
		case !vetoed:
			out.Checks = append(out.Checks, check{t.ID, "The diff removes the defect.", true})
		case !veto.Omit:
			out.Checks = append(out.Checks, check{t.ID, cmp.Or(veto.Reason, "The defect is still there."), false})
		}
	}
	return out
}

func (m *Model) vetoFor(t task, diff string) (Veto, bool) {
	for i, veto := range m.script.Vetoes {
		if t.holds(veto.When) && holds(diff, veto.Diff) && m.use("veto", i, veto.Times) {
			return veto, true
		}
	}
	return Veto{}, false
}

type reviewAnswer struct {
	Findings []review.Remark `json:"findings"`
	Finished bool            `json:"finished"`
}

func (m *Model) review(in input) reviewAnswer {
	out := reviewAnswer{Findings: []review.Remark{}, Finished: true}
	path, number := "", 0
	for line := range strings.Lines(in.Diff) {
		switch {
		case strings.HasPrefix(line, "+++ "):
			path = strings.TrimPrefix(strings.TrimSpace(line[4:]), "b/")
		case strings.HasPrefix(line, "@@ "):
			_, added, _ := strings.Cut(line, "+")
			_, _ = fmt.Sscanf(added, "%d", &number)
		case strings.HasPrefix(line, " "):
			number++
		case strings.HasPrefix(line, "+"):
			for _, rule := range m.script.Remarks {
				if holds(line[1:], rule.When) {
					out.Findings = append(out.Findings, review.Remark{Path: path, Line: number, Severity: cmp.Or(rule.Severity, review.Medium), Text: rule.Text})
				}
			}
			number++
		}
	}
	return out
}
