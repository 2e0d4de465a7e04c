// Package report says in words, and in JSON, what a journal holds. It is pure.
package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Line is one thing that happened, as one line of plain text.
type Line struct {
	At   time.Time `json:"at"`
	Tone Tone      `json:"tone"`
	Text string    `json:"text"`
}

// Tone is the sort of thing that a line tells.
type Tone string

// The tones.
const (
	// Auto is an act of Buddhi's own.
	Auto    Tone = "auto"
	Info    Tone = "info"
	Done    Tone = "done"
	Skip    Tone = "skip"
	Ask     Tone = "ask"
	Warning Tone = "warning"
)

// Mark is what stands before a line of this tone.
func (t Tone) Mark() string {
	switch t {
	case Auto:
		return "⚙ [auto]"
	case Done:
		return "✓"
	case Skip:
		return "⊘"
	case Ask:
		return "?"
	case Warning:
		return "⚠"
	default:
		return "·"
	}
}

func (l Line) String() string { return l.Tone.Mark() + " " + l.Text }

const lineLimit, quoteLimit = 400, 60

// Timeline tells a whole journal.
func Timeline(entries []review.Entry) []Line {
	var lines []Line
	st := review.Fold(nil)
	for _, entry := range entries {
		st.Apply(entry)
		lines = append(lines, Lines(entry, st)...)
	}
	return lines
}

// Lines tells one entry, given the state just after it. Most bookkeeping makes none.
func Lines(entry review.Entry, st *review.State) []Line {
	t := teller{at: entry.At, st: st}
	t.tellRun(entry.Event)
	t.tellPanel(entry.Event)
	t.tellPoints(entry.Event)
	return t.lines
}

type teller struct {
	at    time.Time
	st    *review.State
	lines []Line
}

func (t *teller) say(tone Tone, format string, args ...any) {
	t.lines = append(t.lines, Line{t.at, tone, text.Line(text.Clean(fmt.Sprintf(format, args...)), lineLimit)})
}

func (t *teller) tellRun(event review.Event) {
	switch e := event.(type) {
	case review.Began:
		t.say(Auto, "%s (%s)", e.What, e.Why)
	case review.Failed:
		t.say(Warning, "%s failed: %s", e.Action, e.Error)
	case review.Noted:
		t.say(Warning, "%s", e.Text)
	case review.Ordered:
		t.tellOrder(e.Order)
	case review.Reverted:
		if e.Tip == "" {
			t.say(Done, "the fix of %s is no longer on the branch", t.name(e.Point))
		} else {
			t.say(Done, "committed %s to revert the fix of %s", e.Tip.Short(), t.name(e.Point))
		}
	case review.Unreadable:
		if e.Why != "" {
			t.say(Warning, "%s", e.Why)
		}
	case review.Ignored:
		t.say(Skip, "ignored %s: no write access, and not a reviewer", strings.Join(e.Logins, ", "))
	case review.HeadSeen:
		if t.st.PR.Local {
			t.say(Info, "your work has changed; %s needs a review of its own", e.Head.Short())
		} else if t.st.Branch.Before != "" {
			t.say(Info, "someone pushed %s; it needs a review of its own", e.Head.Short())
		}
	case review.Carried:
		t.say(Done, "%s's review holds for %s, whose diff is the same", e.Reviewer, t.st.Branch.Head.Short())
	case review.BaseSeen:
		if len(t.st.Branch.Stack.Reviewers) > 0 {
			t.say(Info, "the base is now %s, so %s needs a review again unless its diff stays the same", e.Branch, t.st.Branch.Head.Short())
		} else if !t.st.PR.Retargeted.IsZero() {
			t.say(Info, "the base is now %s, so %s needs a review again", e.Branch, t.st.Branch.Head.Short())
		}
	case review.Pushed:
		switch e.Result {
		case review.PushLanded:
			verb := "pushed"
			if t.st.PR.Local {
				verb = "kept"
			}
			t.say(Done, "%s %s; round %d", verb, t.st.Branch.Head.Short(), t.st.Branch.Round)
		case review.PushDropped:
			t.say(Auto, "drop the unpushed polish (a person has approved the head)")
		default:
			t.say(Warning, "nothing was pushed (%s); the work will be done again", e.Result)
		}
	case review.StateSeen:
		if !t.st.PR.Local {
			t.say(Done, "%s shows the pull request %s %s", cmp.Or(e.Forge, "GitHub"), strings.ToLower(string(e.State)), e.Commit.Short())
		}
	case review.BranchSettled:
		if e.Kept != "" {
			t.say(Info, "kept the branch: %s", e.Kept)
		}
	}
}

var orderWords = map[review.OrderKind]string{
	review.OrderStop:     "stopped the loop",
	review.OrderResume:   "resumed the loop",
	review.OrderMergeOn:  "turned merging on",
	review.OrderMergeOff: "turned merging off",
	review.OrderRevert:   "asked to revert the fix of",
}

func (t *teller) tellOrder(o review.Order) {
	t.say(Info, "%s %s %s", o.Who(), orderWords[o.Kind], t.name(o.Point))
}

var signalWords = map[review.Kind]string{
	review.KindClean:         "found nothing",
	review.KindQuota:         "is out of quota",
	review.KindTooLarge:      "finds the pull request too large",
	review.KindError:         "failed to review",
	review.KindNotConfigured: "is not set up here",
	review.KindSkipped:       "skipped the review",
}

func (t *teller) tellPanel(event review.Event) {
	switch e := event.(type) {
	case review.Heard:
		t.tellSignal(e.Signal)
	case review.Awaited:
		t.say(Info, "%s should review unasked", e.Reviewer)
	case review.Summoned:
		if e.Refusal != "" {
			t.say(Warning, "%s cannot be summoned: %s", e.Reviewer, e.Refusal)
		}
	case review.Concluded:
		t.say(Done, "%s has finished: %s", e.Reviewer, e.Why)
	case review.GaveUp:
		t.say(Auto, "go on without %s (no answer in %s)", e.Reviewer, text.Span(e.After))
	}
}

func (t *teller) tellSignal(s review.Signal) {
	on := ""
	if s.Commit != "" {
		on = " in " + s.Commit.Short()
	}
	switch {
	case !s.RetryAt.IsZero():
		t.say(Warning, "%s %s until %s", s.Reviewer, signalWords[s.Kind], s.RetryAt.UTC().Format("Jan 2 15:04 UTC"))
	case s.Kind.Refusal():
		t.say(Warning, "%s %s", s.Reviewer, signalWords[s.Kind])
	case s.Kind == review.KindClean:
		t.say(Done, "%s %s%s", s.Reviewer, signalWords[s.Kind], on)
	case s.Kind == review.KindFindings && s.Final:
		t.say(Info, "%s has findings%s", s.Reviewer, on)
	}
}

func (t *teller) tellPoints(event review.Event) {
	switch e := event.(type) {
	case review.Dismissed:
		t.tellUnneeded(e.Finding, e.Why)
	case review.Classified:
		for _, id := range e.Nothing {
			t.tellUnneeded(id, "It asks for nothing.")
		}
	case review.Looked:
		for _, sight := range e.Sights {
			if sight.Reply != "" {
				t.say(Info, "drafted a reply to %s", t.name(sight.Point))
			} else if sight.Label != "" && sight.Doubt != review.DoubtPushed && sight.Doubt != review.DoubtAsked {
				t.say(Info, "%s is %s: %s", t.name(sight.Point), LabelWords(sight.Label), sight.Reason)
			}
		}
	case review.Decided:
		for _, decision := range e.Decisions {
			t.tellDecision(decision)
		}
	case review.Answered:
		if asking := t.st.Questions.ByID[e.Question]; asking != nil {
			t.say(Done, "answered %q: %s", asking.Title, asking.Chosen(e.Answer).Label)
		}
	case review.Undone:
		if asking := t.st.Questions.ByID[e.Question]; asking != nil {
			t.say(Info, "the answer to %q was taken back", asking.Title)
		}
	case review.Reconsidered:
		if !e.Question.Agrees(e.Answer) {
			t.say(Done, "overruled on %s: %s", t.name(e.Question.Point), e.Question.Chosen(e.Answer).Label)
		}
	case review.Withdrawn:
		t.say(Auto, "close %s (%s)", text.Count(len(e.Questions), "question"), e.Why)
	case review.Fixed:
		for _, result := range e.Results {
			t.tellResult(t.name(result.Point), result)
		}
	case review.Updated:
		t.tellResult("the merge of the base", e.Result)
	case review.Audited:
		for _, gone := range e.Vanished {
			if point := t.st.Point(gone.Point); point != nil && point.Stage == review.StageSkipped {
				t.say(Info, "the change that settled %s is no longer in the branch's history", t.name(gone.Point))
			} else {
				t.say(Warning, "reopened %s: its fix is no longer on the branch", t.name(gone.Point))
			}
		}
	}
}

// tellUnneeded is about a comment that never becomes a point.
func (t *teller) tellUnneeded(id review.FindingID, why string) {
	if f := t.st.Findings.ByID[id]; f != nil {
		t.say(Skip, "%s's comment %q: %s", f.Author, text.Line(f.Text, quoteLimit), why)
	}
}

func (t *teller) name(id review.PointID) string {
	point := t.st.Point(id)
	if point == nil {
		return string(id)
	}
	return strings.TrimSpace(text.Place(point.Path, point.Line) + " " + point.Title)
}

func (t *teller) tellDecision(d review.Decision) {
	switch point := t.st.Point(d.Point); {
	case d.Action == review.ActionEscalate:
		t.say(Ask, "ask: %s", d.Question.Title)
	case d.Action == review.ActionDefer:
		t.say(Ask, "defer, with no ping: %s", d.Question.Title)
	case point == nil:
	case d.Action == review.ActionFix:
		t.say(Info, "fix %s (%s, on %s)", t.name(d.Point), LabelWords(point.Label), d.Spend.Model)
	default:
		t.say(Skip, "skip %s: %s", t.name(d.Point), point.Outcome)
	}
}

func (t *teller) tellResult(name string, result review.FixResult) {
	switch result.Outcome {
	case review.FixApplied:
		t.say(Done, "committed %s for %s", result.Commit.Short(), name)
	case review.FixAlready, review.FixMoot, review.FixLeft:
		t.say(Done, "%s: nothing left to do", name)
	default:
		t.say(Warning, "%s: %s: %s", name, result.Outcome, result.Detail)
	}
}
