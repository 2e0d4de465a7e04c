package plan

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// This file is about people who ask something, and the replies that they get.

// plainQuestions gives a verdict for each finding that is a question by its looks, to stand should the classifier take it for praise.
func (p *planner) plainQuestions() (verdicts []review.Verdict) {
	for _, f := range p.st.Findings.All {
		// The user's own replies are put to others, and talk under one of Buddhi's open questions belongs to that.
		aside := f.Author == p.Snapshot.Viewer && !f.OpensThread() || slices.ContainsFunc(p.byThread()[f.Thread], awaitsDecision)
		if f.Reading == review.Unread && f.Origin == review.FromPerson && !aside && asks(f.Text) {
			verdicts = append(verdicts, review.Verdict{
				Findings: []review.FindingID{f.ID}, Label: review.BusinessQuestion, Asks: true, Severity: review.Low, Title: text.Line(f.Text, titleLimit/2),
			})
		}
	}
	return verdicts
}

func awaitsDecision(f *review.Tracked) bool {
	return slices.ContainsFunc(f.Points, func(pt *review.Point) bool { return pt.Stage == review.StageAsking && !pt.Asks })
}

var quotedOrCode = text.Pattern("(?ms)^ *>.*?$|```.*?```|`[^`\\n]*`")

// asks reports whether one of a comment's own sentences ends in a question mark.
func asks(comment string) bool {
	return slices.ContainsFunc(strings.Fields(quotedOrCode().ReplaceAllString(comment, "…")), func(word string) bool {
		word = strings.TrimRight(word, `!)*_"'”`)
		return strings.HasSuffix(word, "?") || strings.ContainsAny(word, "？؟")
	})
}

// answeredByHand reports whether the other side has replied to a question: the user or the author to a colleague's, or anyone else to theirs.
// A colleague's with no thread must be quoted, since nothing else would hold the merge for it.
func (p *planner) answeredByHand(question *review.Tracked) bool {
	ours := func(f *review.Tracked) bool { return f.Author == p.Snapshot.Viewer || f.Author == p.pr.Author.Login }
	all := p.st.Findings.All
	return slices.ContainsFunc(all[slices.Index(all, question)+1:], func(f *review.Tracked) bool {
		// An answer to one of Buddhi's questions is dismissed, or joins its point.
		talk := f.Origin == review.FromPerson && (f.Reading == review.ReadNothing || f.Reading == review.ReadPoints && f.Repeats == "")
		if !talk || f.Thread != question.Thread || f.Author == question.Author {
			return false
		}
		return question.Author == p.Snapshot.Viewer || (ours(f) || ours(question)) && (f.Thread != "" || quotes(f.Text, question.Text))
	})
}

// quotes reports whether a reply quotes a line of a comment.
func quotes(reply, comment string) bool {
	for line := range strings.Lines(reply) {
		if quoted, ok := strings.CutPrefix(strings.TrimSpace(line), ">"); ok && len(strings.Fields(quoted)) > 0 && strings.Contains(comment, strings.TrimSpace(quoted)) {
			return true
		}
	}
	return false
}

// askedByUser reports whether a question is the user's own, which it is for others to answer.
func (p *planner) askedByUser(point *review.Point) bool {
	return !slices.ContainsFunc(p.findingsOf(point), func(f review.Finding) bool { return f.Author != p.Snapshot.Viewer })
}

// askWhatToReply offers the draft. A reply is to one person, so it is no ruling.
func (p *planner) askWhatToReply(q *review.Question, point *review.Point, said string) {
	if p.askedByUser(point) {
		q.Kind, q.Title, q.Detail = review.AskReply, "Your question has no answer yet: "+q.Title, paragraphs(said, "A colleague's reply closes this.")
		q.Choices = choices("It holds the merge until then.",
			review.Option{Label: "I have my answer", Effect: review.EffectSkip}, review.Option{Label: "Go on without one", Effect: review.EffectSkip})
		return
	}
	q.Kind, q.Title = review.AskReply, q.Source+" asks: "+q.Title
	q.Detail = paragraphs(said, `You can also tell Buddhi what to reply, or what to change. Words in "quotation marks" alone are sent as they are.`)
	silence := review.Option{Label: "Send nothing", Effect: review.EffectSkip}
	q.Choices = choices("Buddhi has no reply to offer from the code.", review.Option{Label: "I will reply there myself", Effect: review.EffectSkip}, silence)
	if point.Draft != "" {
		q.Choices = choices("It is drafted from the code.", review.Option{Label: "Send this reply", Effect: review.EffectReply, Text: point.Draft}, silence)
	}
	for _, option := range point.Choices.Options {
		if option.Effect == review.EffectFix && len(q.Options) < mostOptions {
			q.Options = append(q.Options, option)
		}
	}
}

// replyTo gives the reply to a question that is settled with no change. It is empty if none is to be sent.
func replyTo(point *review.Point) string {
	switch {
	case point.Reply != "":
		// The user has seen it, so it keeps its layout.
		return strings.ReplaceAll(text.Unmention(text.Clean(point.Reply)), "<!--", "&lt;!--")
	case point.Words != "":
		return text.Inert(point.Outcome, detailLimit)
	}
	return ""
}

// replyAtTop answers a person whose comment or review has no thread, where the user has something to say to them.
// Other outcomes are in the summary.
func (p *planner) replyAtTop() *step {
	var posted map[string]bool
	for _, finding := range p.st.Findings.All {
		spokenTo := func(pt *review.Point) bool {
			return pt.Asks || pt.Words != "" && !pt.Inherited || pt.Undos > 0 && !pt.Stage.Settled()
		}
		if finding.Origin != review.FromPerson || finding.Thread != "" || !slices.ContainsFunc(finding.Points, spokenTo) {
			continue
		}
		if posted == nil {
			posted = postedKeys(p.Snapshot.Comments...)
		}
		m := message{to: string(finding.ID), sent: p.st.Posts.Sent, posted: posted}
		for _, point := range finding.Points {
			m.say(m.retraction(point))
			if point.Stage.Settled() && spokenTo(point) && !p.toldByAnother(finding, point) {
				m.say(p.news(point, len(finding.Points) > 1))
			}
		}
		if len(m.parts) > 0 {
			who := text.Inert(finding.Author, titleLimit)
			if finding.URL != "" {
				who = "[" + who + "](" + finding.URL + ")"
			}
			m.parts = slices.Insert(m.parts, 0, "> "+who+": "+text.Inert(finding.Text, titleLimit))
			return p.act(Comment{p.body(m, finding), m.keys}, "reply to "+text.Line(finding.Author, titleLimit), "you have answered their comment")
		}
	}
	return nil
}
