package model

import (
	"cmp"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

type classification struct {
	Verdicts []verdict `json:"verdicts"`
	Clean    []string  `json:"clean"`
	Nothing  []string  `json:"nothing"`
}

type verdict struct {
	Title      string          `json:"title"`
	Findings   []string        `json:"findings"`
	Path       string          `json:"path"`
	Line       int             `json:"line"`
	Reason     string          `json:"reason"`
	Label      review.Label    `json:"label"`
	Severity   review.Severity `json:"severity"`
	Confidence float64         `json:"confidence"`
	SameAs     string          `json:"same_as"`
	Conflict   bool            `json:"conflict"`
	Asks       bool            `json:"asks"`
	Outside    bool            `json:"outside"`
	Options    []option        `json:"options"`
	Why        string          `json:"why"`
}

type option struct {
	Label   string        `json:"label"`
	Effect  review.Effect `json:"effect"`
	Text    string        `json:"text"`
	Starred bool          `json:"starred"`
}

func (m *Model) classify(in input) classification {
	out := classification{Verdicts: []verdict{}, Clean: []string{}, Nothing: []string{}}
	groups := map[string]int{}
	for _, f := range in.Findings {
		for _, rule := range m.labelsFor(f) {
			at, grouped := groups[rule.Group]
			switch {
			case rule.Omit:
			case rule.Clean:
				out.Clean = append(out.Clean, f.ID)
			case rule.Nothing:
				out.Nothing = append(out.Nothing, f.ID)
			case grouped && rule.Group != "":
				out.Verdicts[at].Findings = append(out.Verdicts[at].Findings, f.ID)
			default:
				groups[rule.Group] = len(out.Verdicts)
				out.Verdicts = append(out.Verdicts, rule.verdict(f, in))
			}
		}
	}
	return out
}

func (m *Model) labelsFor(f finding) []Label {
	var rules []Label
	for _, rule := range m.script.Labels {
		if holds(f.Text, rule.When) && (len(rules) == 0 || f.Prose && rule.When != "" && !rules[0].Nothing) {
			rules = append(rules, rule)
		}
	}
	if len(rules) == 0 {
		return []Label{{Nothing: f.Prose && f.Origin != string(review.FromCI)}}
	}
	return rules
}

func (rule Label) verdict(f finding, in input) verdict {
	title := text.Line(f.Text, 72)
	if f.Prose {
		title = cmp.Or(rule.When, title)
	}
	v := verdict{
		Title: cmp.Or(rule.Title, title), Findings: []string{f.ID}, Path: f.Path, Line: f.Line,
		Reason: cmp.Or(rule.Reason, "The script says so."), Label: cmp.Or(rule.Label, review.Substantive),
		Severity: cmp.Or(rule.Severity, review.Medium), Confidence: cmp.Or(rule.Confidence, 0.9),
		Conflict: rule.Conflict, Outside: rule.Outside, Asks: rule.Asks, Options: []option{}, Why: rule.Choices.Why,
	}
	for i, o := range rule.Choices.Options {
		v.Options = append(v.Options, option{o.Label, o.Effect, o.Text, i == rule.Choices.Starred})
	}
	for _, p := range in.Precedents {
		if rule.SameAs != "" && v.SameAs == "" && holds(p.Title+"\n"+p.Text, rule.SameAs) {
			v.SameAs = p.ID
		}
	}
	return v
}
