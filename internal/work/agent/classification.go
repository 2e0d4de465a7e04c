package agent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	maxVerdicts    = 500
	maxOptions     = 4
	maxOptionLabel = 160
)

type classifyAnswer struct {
	Verdicts []json.RawMessage `json:"verdicts"`
	Clean    []string          `json:"clean"`
	Nothing  []string          `json:"nothing"`
}

type verdictAnswer struct {
	Title      string         `json:"title"`
	Findings   []string       `json:"findings"`
	Path       string         `json:"path"`
	Line       int            `json:"line"`
	Reason     string         `json:"reason"`
	Label      string         `json:"label"`
	Severity   string         `json:"severity"`
	Confidence float64        `json:"confidence"`
	SameAs     string         `json:"same_as"`
	Conflict   bool           `json:"conflict"`
	Outside    bool           `json:"outside"`
	Asks       bool           `json:"asks"`
	Options    []optionAnswer `json:"options"`
	Why        string         `json:"why"`
}

type optionAnswer struct {
	Label   string `json:"label"`
	Effect  string `json:"effect"`
	Text    string `json:"text"`
	Starred bool   `json:"starred"`
}

// draft is a verdict whose label is known and whose findings are indexes into the request.
type draft struct {
	verdictAnswer
	label   review.Label
	members []int
}

// parseClassification makes any answer keep the promises of review.Classification, or calls it unusable.
func parseClassification(answer string, req review.ClassifyRequest) (review.Classification, error) {
	var said classifyAnswer
	if err := decodeAnswer(answer, &said); err != nil {
		return review.Classification{}, err
	}
	if n := len(said.Verdicts); n > maxVerdicts {
		return review.Classification{}, unusable("it has %d verdicts", n)
	}
	drafts, doubts := readDrafts(said.Verdicts, req.Findings)
	clean, nothing := indexes(said.Clean, len(req.Findings)), indexes(said.Nothing, len(req.Findings))
	if len(drafts)+len(clean)+len(nothing) == 0 {
		return review.Classification{}, unusable("it has no valid verdict on any finding")
	}

	var result review.Classification
	judged := make([]bool, len(req.Findings))
	for _, d := range placeOnce(drafts, req.Findings) {
		result.Verdicts = append(result.Verdicts, d.verdict(req))
		for _, i := range d.members {
			judged[i] = true
		}
	}
	for i, f := range req.Findings {
		dismissed := slices.Contains(clean, i) || slices.Contains(nothing, i)
		if f.Prose && f.Origin != review.FromCI && len(f.Text) > maxFinding {
			doubts[i] = "It is too long to be read whole."
		}
		switch {
		// One good verdict settles a single finding, but not the other parts of prose.
		case doubts[i] != "" && (f.Prose || !judged[i]):
			result.Verdicts = append(result.Verdicts, failedVerdict(f, doubts[i]))
		case judged[i]:
		case !dismissed:
			result.Verdicts = append(result.Verdicts, failedVerdict(f, "The classifier left it out."))
		case !f.Prose && f.Origin != review.FromApp || f.Origin == review.FromCI:
			result.Verdicts = append(result.Verdicts, failedVerdict(f, "The classifier dismissed it without a verdict."))
		case f.Origin != review.FromReviewer || slices.Contains(nothing, i):
			result.Nothing = append(result.Nothing, f.ID)
		default:
			result.Clean = append(result.Clean, f.ID)
		}
	}
	return result, nil
}

// indexes gives the known findings among ids, in order and once each.
func indexes(ids []string, n int) []int {
	var known []int
	for _, id := range ids {
		if i, ok := indexOf(id, findingPrefix, n); ok {
			known = append(known, i)
		}
	}
	slices.Sort(known)
	return slices.Compact(known)
}

// readDrafts gives the verdicts that can be used, and for each finding why one of its own could not.
func readDrafts(verdicts []json.RawMessage, findings []review.Finding) (drafts []draft, doubts []string) {
	doubts = make([]string, len(findings))
	for _, raw := range verdicts {
		var d draft
		_ = json.Unmarshal(raw, &d.verdictAnswer) // a field of the wrong type counts as missing
		d.members = indexes(d.Findings, len(findings))
		d.label = review.Label(strings.ToUpper(keyword(d.Label)))
		switch {
		case len(d.members) == 0:
			// It may be a part of any prose, which then cannot be called clean or fully read.
			for i, f := range findings {
				if f.Prose {
					doubts[i] = "The classifier gave a verdict without saying which comment it was about."
				}
			}
		case !slices.Contains(labels, d.label):
			for _, i := range d.members {
				doubts[i] = "The classifier gave it no known label."
			}
		default:
			d.Asks = d.Asks && !d.Conflict && !slices.ContainsFunc(d.members, func(i int) bool { return findings[i].Origin != review.FromPerson })
			// A defect is fixed even if it was put as a question. Any other question gets a reply, and not from the classifier.
			d.Asks = d.Asks && (d.label == review.BusinessQuestion || d.label == review.Invalid || d.label == review.Outdated)
			if d.Conflict || d.Asks {
				d.label = review.BusinessQuestion
			}
			drafts = append(drafts, d)
		}
	}
	return drafts, doubts
}

// placeOnce leaves each finding that is not prose in one verdict: the one that gets it the most attention.
func placeOnce(drafts []draft, findings []review.Finding) []draft {
	attention := func(d draft) int {
		return slices.Index([]review.Label{review.Cosmetic, review.PRDescription, review.Substantive, review.BusinessQuestion}, d.label)
	}
	home := map[int]int{}
	for n, d := range drafts {
		for _, i := range d.members {
			if best, ok := home[i]; !ok || attention(d) > attention(drafts[best]) {
				home[i] = n
			}
		}
	}
	var kept []draft
	for n, d := range drafts {
		d.members = slices.DeleteFunc(d.members, func(i int) bool { return !findings[i].Prose && home[i] != n })
		if len(d.members) > 0 {
			kept = append(kept, d)
		}
	}
	return kept
}

func (d draft) verdict(req review.ClassifyRequest) review.Verdict {
	v := review.Verdict{
		Label: d.label, Conflict: d.Conflict && len(d.members) > 1, Asks: d.Asks, Outside: d.Outside, Choices: d.choices(),
		Title:  cmp.Or(cleanLine(d.Title, maxTitle), cleanLine(req.Findings[d.members[0]].Text, maxTitle)),
		Reason: strings.TrimSpace(cleanText(d.Reason, maxReason)),
	}
	var members []review.Finding
	for _, i := range d.members {
		members = append(members, req.Findings[i])
		v.Findings = append(v.Findings, req.Findings[i].ID)
	}
	v.Path, v.Line = d.place(members)
	if severity, ok := severityOf(d.Severity); ok {
		v.Severity = severity
	} else {
		v.Severity = markedSeverity(members...)
	}
	if d.Confidence > 0 && d.Confidence <= 1 {
		v.Confidence = d.Confidence
	}
	// Each question gets a reply of its own.
	if i, ok := indexOf(d.SameAs, precedentPrefix, len(req.Precedents)); ok && !d.Asks {
		v.SameAs = req.Precedents[i].ID
	}
	return v
}

// place trusts where a reviewer put a finding over where the model says that it is.
func (d draft) place(members []review.Finding) (string, int) {
	if i := slices.IndexFunc(members, func(f review.Finding) bool { return f.Path != "" && !f.Prose }); i >= 0 {
		return members[i].Path, members[i].Line
	}
	if path, ok := repoPath(d.Path); ok {
		return text.Clean(path), max(d.Line, 0)
	}
	return members[0].Path, members[0].Line
}

// choices gives two to four sound options with one star, or none: the caller has general ones to fall back on.
func (d draft) choices() review.Choices {
	choices := review.Choices{Starred: -1, Why: cleanLine(d.Why, maxReason)}
	for _, said := range d.Options {
		option, ok := said.option()
		repeated := slices.ContainsFunc(choices.Options, func(o review.Option) bool { return strings.EqualFold(o.Label, option.Label) })
		if !ok || repeated || len(choices.Options) == maxOptions {
			continue
		}
		if said.Starred && choices.Starred < 0 {
			choices.Starred = len(choices.Options)
		}
		choices.Options = append(choices.Options, option)
	}
	if d.label == review.PRDescription && (choices.Starred < 0 || choices.Options[choices.Starred].Effect != review.EffectDescribe) {
		choices.Starred = slices.IndexFunc(choices.Options, func(o review.Option) bool { return o.Effect == review.EffectDescribe })
		choices.Why = "The draft answers the finding, and changes no code."
	}
	if len(choices.Options) < 2 || choices.Starred < 0 {
		return review.Choices{}
	}
	return choices
}

// option refuses text that is too long, since half an instruction or description would be acted on.
func (o optionAnswer) option() (review.Option, bool) {
	option := review.Option{
		Label: cleanLine(o.Label, maxOptionLabel), Effect: review.Effect(keyword(o.Effect)), Text: strings.TrimSpace(text.Clean(o.Text)),
	}
	ok := option.Label != ""
	switch option.Effect {
	case review.EffectSkip, effectHold:
		option.Hold, option.Effect, option.Text = option.Effect == effectHold, review.EffectSkip, ""
		return option, ok
	case review.EffectFix:
		return option, ok && option.Text != "" && len(option.Text) <= maxInstruction
	case review.EffectDescribe:
		return option, ok && option.Text != "" && len(option.Text) <= maxDescription
	default:
		return option, false
	}
}

// markedSeverity is the highest that the authors gave, or medium.
func markedSeverity(findings ...review.Finding) review.Severity {
	for _, severity := range severities {
		if slices.ContainsFunc(findings, func(f review.Finding) bool { return f.Severity == severity }) {
			return severity
		}
	}
	return review.Medium
}

func failedVerdict(f review.Finding, reason string) review.Verdict {
	return review.Verdict{
		Findings: []review.FindingID{f.ID}, Label: review.ClassificationFailed, Severity: markedSeverity(f),
		Title: cleanLine(f.Text, maxTitle), Reason: cleanLine(reason, maxReason), Path: f.Path, Line: f.Line,
	}
}
