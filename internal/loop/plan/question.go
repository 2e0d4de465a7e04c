package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// questionAbout words what would be asked about a point.
func (p *planner) questionAbout(point *review.Point) review.Question {
	findings := p.findingsOf(point)
	q := review.Question{
		ID: p.questionID(string(point.ID)), Kind: review.AskFinding, Ref: p.pr.Ref, URL: p.pr.URL,
		Source: list(authors(findings)), Title: point.Title, Path: point.Path, Line: point.Line,
		Code: point.Excerpt.Code, Commit: point.Head, FreeText: true,
	}
	if len(findings) > 0 {
		q.URL = cmp.Or(findings[0].URL, q.URL)
		q.Title = cmp.Or(q.Title, text.Line(findings[0].Text, titleLimit))
	}
	said := quote(findings)
	if key := point.FollowUpKey(); key != "" {
		q.FollowUp = review.FollowUp{Key: key, Title: q.Title, Reason: point.Reason, Said: said}
	}
	switch {
	case point.Reverted:
		q.Kind, q.Title = review.AskReverted, "Someone took out the fix for: "+q.Title
		q.Detail = paragraphs("A later commit on the branch removes the change that fixed this.", said)
		q.Choices = choices("It was removed on purpose, as far as git can tell.",
			review.Option{Label: "Leave it out", Effect: review.EffectSkip},
			review.Option{Label: "Fix it again", Effect: review.EffectRetry})
	case point.Trouble != nil:
		p.askAboutTrouble(&q, *point.Trouble, said)
	case point.Asks:
		p.askWhatToReply(&q, point, said)
	case point.OutOfScope():
		q.Detail, q.Remember = paragraphs(point.Reason, "It is older than this change, which leaves that code alone.", said), true
		q.Choices = choices("The change makes nothing worse, and a follow-up stays listed.", review.LeaveAsFollowUp, review.FixHere)
	default:
		q.Detail, q.Choices = paragraphs(point.Reason, said), point.Choices
		describes := slices.ContainsFunc(q.Options, func(o review.Option) bool { return o.Effect == review.EffectDescribe })
		if len(q.Options) == 0 || describes && p.Snapshot.Forge.Local {
			q.Choices, describes = stockChoices(point), false
		}
		// Free text goes to the fixer, which cannot edit a description; and a description is no rule for other pull requests.
		q.FreeText, q.Remember = !describes, !describes && point.Label != review.ClassificationFailed && point.Label != review.PRDescription
	}
	if len(findings) == 1 && findings[0].Origin == review.FromCI && len(q.Options) < mostOptions && q.Kind != review.AskTripwire {
		if option, ok := p.ignoreOption(findings[0].Author); ok {
			q.Options = append(slices.Clone(q.Options), option)
		}
	}
	return q
}

const mostOptions = 4

// threadless reports whether a person's words have no thread of their own, which would hold the merge once the point is settled.
func threadless(f review.Finding) bool { return f.Origin == review.FromPerson && !f.OpensThread() }

// offerHold lets the user agree with "do not merge yet", which changes no code and so would otherwise settle it.
func offerHold(q *review.Question) {
	i := slices.IndexFunc(q.Options, func(o review.Option) bool { return o.Hold })
	if i < 0 {
		i, q.Options = len(q.Options), append(slices.Clone(q.Options), review.HoldMerge)
	}
	q.Detail = paragraphs(q.Detail, fmt.Sprintf("To keep it from merging, choose option %d: an answer in your own words lets it go on.", i+1))
}

func (p *planner) askAboutTrouble(q *review.Question, trouble review.FixResult, said string) {
	if trouble.Pending != nil {
		q.Code, q.Commit = trouble.Pending.Diff, p.st.Branch.Head
	}
	skip := review.Option{Label: "Leave the code as it is", Effect: review.EffectSkip}
	switch trouble.Outcome {
	case review.FixTripped:
		q.Kind, q.Title = review.AskTripwire, "This fix needs your approval: "+q.Title
		q.Detail = paragraphs(sentence(trouble.Detail)+" Nothing has been pushed.", said)
		q.Choices = choices("A fix seldom needs a change of this kind.",
			review.Option{Label: "Fix it another way", Effect: review.EffectFix, Text: "An earlier attempt was refused; avoid this: " + trouble.Detail},
			review.Option{Label: "Approve exactly this diff", Effect: review.EffectApprove}, skip)
	case review.FixReverses:
		q.Kind, q.Title, q.Remember = review.AskReversal, "This would undo an earlier fix: "+q.Title, true
		var earlier []review.Finding
		for _, other := range p.st.Findings.Points {
			if (other.Commit == trouble.Reverses || other.UndoneIn == trouble.Reverses) && (other.Path == q.Path || q.Path == "") {
				earlier = append(earlier, p.findingsOf(other)...)
			}
		}
		q.Detail = paragraphs("For the earlier fix, "+trouble.Reverses.Short()+":", quote(earlier), "Against it, now:", said, sentence(trouble.Detail))
		q.Choices = choices("Going back and forth changes nothing.",
			review.Option{Label: "Keep the earlier fix", Effect: review.EffectSkip},
			review.Option{Label: "Undo it with this diff", Effect: review.EffectApprove})
	case review.FixDeclined:
		q.Kind, q.Title = review.AskFixFailed, "The fixer sees nothing to change: "+q.Title
		q.Detail = paragraphs("The fixer says: "+sentence(trouble.Detail), said)
		q.Choices = choices("The fixer read the code; the reviewer may have misread it.", skip,
			review.Option{Label: "Fix it all the same", Effect: review.EffectFix, Text: "The user holds that the finding is right. Make the change."})
	default:
		q.Kind, q.Title = review.AskFixFailed, "The fix failed: "+q.Title
		q.Detail = paragraphs(text.Cut(sentence(trouble.Detail), detailLimit), "It was rolled back. You can also say how to fix it.", said)
		q.Choices = choices("The finding still stands.", review.Option{Label: "Try again", Effect: review.EffectRetry}, skip)
	}
}

// stockChoices serve a point for which the classifier wrote none.
func stockChoices(point *review.Point) review.Choices {
	fix, skip := review.FixAsAsked, review.LeaveAsItIs
	switch point.Label {
	case review.Invalid, review.Outdated:
		return choices("The classifier thinks that no change is needed, but a mistake would be costly.", skip, fix)
	case review.PRDescription:
		return choices("No new description could be drafted, so edit it before you answer.", review.Option{Label: "I have mended the description", Effect: review.EffectSkip}, skip)
	default:
		return choices("A finding stands until someone shows it to be wrong.", fix, skip)
	}
}

// choices stars the first option.
func choices(why string, options ...review.Option) review.Choices {
	return review.Choices{Options: options, Why: why}
}

func retryOrStop(retry, why string) review.Choices {
	return choices(why, review.Option{Label: retry, Effect: review.EffectRetry}, stopOption)
}

var stopOption = review.Option{Label: "Stop; I will take it from here", Effect: review.EffectStop}

func authors(findings []review.Finding) []string {
	var names []string
	for _, finding := range findings {
		if !slices.Contains(names, finding.Author) {
			names = append(names, finding.Author)
		}
	}
	return names
}

// quote gives the first few findings, sharing the room between them.
func quote(findings []review.Finding) string {
	const most = 4
	var parts []string
	for _, finding := range findings[:min(len(findings), most)] {
		if strings.TrimSpace(finding.Text) != "" {
			parts = append(parts, finding.Author+": "+text.Cut(finding.Text, detailLimit/min(len(findings), most)))
		}
	}
	return paragraphs(parts...)
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n\n")
}
