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
					out.Findings = append(out.Findings, review.Remark{Path: path, Line: number - rule.Above, Severity: cmp.Or(rule.Severity, review.Medium), Text: rule.Text})
				}
			}
			number++
		}
	}
	return out
}

type sights struct {
	Verdicts []sight `json:"verdicts"`
}

type sight struct {
	Task       string          `json:"task"`
	Reason     string          `json:"reason"`
	Label      review.Label    `json:"label"`
	Severity   review.Severity `json:"severity"`
	Confidence float64         `json:"confidence"`
	Options    []option        `json:"options"`
	Why        string          `json:"why"`
	Outside    bool            `json:"outside"`
	Reply      string          `json:"reply"`
}

func (m *Model) look(in input, files *draftFiles) sights {
	out := sights{Verdicts: []sight{}}
	for _, t := range in.Tasks {
		for _, rule := range m.script.Looks {
			if content, _ := files.read(cmp.Or(rule.In, t.Path)); t.holds(rule.When) && holds(content, rule.Sees) {
				v := rule.verdict(finding{}, in)
				out.Verdicts = append(out.Verdicts, sight{t.ID, v.Reason, v.Label, v.Severity, v.Confidence, v.Options, v.Why, v.Outside, rule.Reply})
				break
			}
		}
	}
	return out
}
