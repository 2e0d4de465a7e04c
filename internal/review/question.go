package review

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/buddhi/buddhi"
)

// QuestionID is unique among all of a store's questions. It is also the key of the kernel's ask.
type QuestionID string

// Question is something that only a person can decide.
type Question struct {
	ID   QuestionID   `json:"id"`
	Kind QuestionKind `json:"kind"`
	// Ref is zero for AskAgent.
	Ref Ref `json:"pr,omitzero"`
	// Point is set for a verdict that the kernel judged, so that overruling it finds the point again.
	Point PointID `json:"point,omitempty"`
	// Source names who raised it: reviewers, a person, an agent, or "buddhi".
	Source string `json:"source"`
	Title  string `json:"title"`
	// Detail says what is at stake.
	Detail string `json:"detail,omitempty"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	// Code is an excerpt or a diff.
	Code string `json:"code,omitempty"`
	// Commit is the head that an excerpt was read from, or that a diff was made for.
	Commit SHA    `json:"commit,omitempty"`
	URL    string `json:"url,omitempty"`
	Choices
	Stakes     float64 `json:"stakes"`
	Confidence float64 `json:"confidence"`
	// FreeText says whether an answer may be words in place of an option.
	FreeText bool `json:"free_text"`
	// Remember makes the answer a ruling for the whole repository.
	Remember bool `json:"remember,omitempty"`
	// Worth is what the bar is held against, where the kernel did not take it from Stakes and Confidence.
	Worth float64 `json:"worth,omitempty"`
	// Judgment says why the kernel did not leave it to the model.
	Judgment string `json:"judgment,omitempty"`
	// FollowUp is set for a defect that is outside its pull request, or was left as outside an earlier one.
	FollowUp FollowUp `json:"follow_up,omitzero"`
	// Agent is the name of an agent, whatever its folder, and Project a digest of the repository or folder in which it asked.
	Agent   string `json:"agent,omitempty"`
	Project string `json:"project,omitempty"`
}

// AskWorth gives what the bar is held against.
func (q Question) AskWorth() float64 {
	return cmp.Or(q.Worth, buddhi.AskConfidence(q.Stakes, q.Confidence))
}

// Topic is the same for an agent's questions in one project whose titles have the same words. It is empty for others.
func (q Question) Topic() string {
	if q.Project == "" {
		return ""
	}
	words := strings.FieldsFunc(strings.ToLower(q.Title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	return Digest(append(words, q.Project)...)
}

// QuestionKind says what a question is about.
type QuestionKind string

// The kinds of question.
const (
	AskFinding   QuestionKind = "finding"
	AskReply     QuestionKind = "reply"
	AskFixFailed QuestionKind = "fix_failed"
	AskTripwire  QuestionKind = "tripwire"
	AskReversal  QuestionKind = "reversal"
	AskReverted  QuestionKind = "reverted"
	AskTrend     QuestionKind = "trend"
	AskLimit     QuestionKind = "limit"
	AskNoCI      QuestionKind = "no_ci"
	AskTests     QuestionKind = "tests"
	AskUntested  QuestionKind = "untested"
	AskBlocked   QuestionKind = "blocked"
	AskAgent     QuestionKind = "agent"
)

// Held gives, for a question about a held change, why it is held and its diff, which has the offending lines first.
// Both are empty for any other question.
func (q Question) Held() (reason, diff string) {
	paragraphs := strings.Split(q.Detail, "\n\n")
	switch q.Kind {
	case AskTripwire:
		return paragraphs[0], q.Code
	case AskReversal:
		return paragraphs[len(paragraphs)-1], q.Code
	default:
		return "", ""
	}
}

// Choices are a question's options, of which one is starred.
type Choices struct {
	Options []Option `json:"options,omitempty"`
	Starred int      `json:"starred"`       // an index into Options
	Why     string   `json:"why,omitempty"` // the reason for the star
}

// Taking stars the option that a verdict leads to, and sees to it that there is one against.
// It leaves no hold, since only the answer to an open question can be taken back.
func (c Choices) Taking(effect Effect) Choices {
	if slices.ContainsFunc(c.Options, func(o Option) bool { return o.Hold }) {
		c = Choices{}
	}
	find := func(e Effect) int { return slices.IndexFunc(c.Options, func(o Option) bool { return o.Effect == e }) }
	if find(EffectFix) < 0 || find(EffectSkip) < 0 {
		c.Options, c.Starred = []Option{FixAsAsked, LeaveAsItIs}, 0
	}
	if c.Options[c.Starred].Effect != effect {
		c.Starred, c.Why = find(effect), "It is what the verdict leads to."
	}
	return c
}

// The options that serve any finding.
var (
	FixAsAsked  = Option{Label: "Fix it as the comment asks", Effect: EffectFix, Text: "Do what the finding asks."}
	LeaveAsItIs = Option{Label: "Leave it as it is", Effect: EffectSkip}
	HoldMerge   = Option{Label: "Hold the merge for now", Effect: EffectSkip, Hold: true}
)

// Option is one possible answer.
type Option struct {
	Label  string `json:"label"`
	Effect Effect `json:"effect"`
	// Text is the instruction for EffectFix, the whole new description for EffectDescribe, or the reply to a person for EffectReply.
	Text string `json:"text,omitempty"`
	// FollowUp marks an EffectSkip that leaves a defect for later, and does not decline it.
	FollowUp bool `json:"follow_up,omitempty"`
	// Hold marks an EffectSkip that keeps the pull request from merging until the answer is taken back.
	Hold bool `json:"hold,omitempty"`
}

// Instruction is what a fixer is told of the option.
func (o Option) Instruction() string { return cmp.Or(o.Text, o.Label) }

// words gives the text of an answer that was typed, and not chosen.
func (o Option) words() string {
	if o.Label != o.Text {
		return ""
	}
	return o.Text
}

// Effect is what the loop does with an answer.
type Effect string

// The effects.
const (
	EffectFix      Effect = "fix"
	EffectSkip     Effect = "skip"
	EffectDescribe Effect = "describe"
	EffectApprove  Effect = "approve"
	EffectRethink  Effect = "rethink"
	EffectRetry    Effect = "retry"
	EffectResummon Effect = "resummon"
	EffectWait     Effect = "wait"
	EffectWaive    Effect = "waive" // go on as if this one blocker were not there
	EffectStop     Effect = "stop"
	EffectNoCI     Effect = "no_ci"
	// EffectLongLived and EffectIgnoreCheck are rulings on the branch or the check that Text names.
	EffectLongLived   Effect = "long_lived"
	EffectIgnoreCheck Effect = "ignore_check"
	EffectRunTests    Effect = "run_tests"
	EffectSkipTests   Effect = "skip_tests"
	// EffectPushUntested rules that a change may go up when neither the tests nor CI can judge it.
	EffectPushUntested Effect = "push_untested"
	// EffectGoWithout stops this pull request's wait for the checks that Text names, one on each line.
	// The other two do that too, and rule that those checks do not run on every pull request, or on every push.
	EffectGoWithout      Effect = "go_without"
	EffectNotOnEveryPR   Effect = "not_on_every_pr"
	EffectNotOnEveryPush Effect = "not_on_every_push"
	// EffectRunUnconfined and EffectNeverUnconfined are rulings on running the repository's code with no sandbox.
	EffectRunUnconfined   Effect = "run_unconfined"
	EffectNeverUnconfined Effect = "never_unconfined"
	// EffectReply hands the answer back to the agent or the person that asked.
	EffectReply Effect = "reply"
)

// Answer is a person's decision: an option, or else free text.
type Answer struct {
	Option int       `json:"option,omitempty"` // counted from 1; 0 with free text
	Text   string    `json:"text,omitempty"`
	By     string    `json:"by,omitempty"`
	At     time.Time `json:"at"`
	// Due, if set, is the time before which nothing acts on it, so that a slip can be undone.
	Due time.Time `json:"due,omitzero"`
}

// Pending reports whether nothing may act on the answer yet.
func (a Answer) Pending(now time.Time) bool { return now.Before(a.Due) }

// Is reports whether two answers were given by one act. The same words after an undo are another answer.
func (a Answer) Is(b Answer) bool {
	return a.Option == b.Option && a.Text == b.Text && a.By == b.By && a.At.Equal(b.At) && a.Due.Equal(b.Due)
}

// Chosen gives the option that an answer stands for. Free text is an instruction to whoever does the work.
func (q Question) Chosen(a Answer) Option {
	switch reply, dictated := q.dictated(a.Text); {
	case a.Option >= 1 && a.Option <= len(q.Options):
		return q.Options[a.Option-1]
	case q.Kind == AskAgent:
		return Option{Label: a.Text, Effect: EffectReply, Text: a.Text}
	case dictated:
		return Option{Label: a.Text, Effect: EffectReply, Text: reply}
	default:
		return Option{Label: a.Text, Effect: EffectFix, Text: a.Text}
	}
}

// Agrees reports whether an answer takes the starred option.
func (q Question) Agrees(a Answer) bool { return a.Option == q.Starred+1 }

// Rules reports whether an answer holds for the whole repository.
func (q Question) Rules(a Answer) bool {
	effect := q.Chosen(a).Effect
	return q.Remember && !q.Chosen(a).Hold || effect == EffectPushUntested || effect == EffectLongLived || effect == EffectIgnoreCheck || effect == EffectNotOnEveryPR || effect == EffectNotOnEveryPush
}

// Reservation is a claim on something that a user's loops share, such as a reviewer that is out of quota,
// or the turn to update a branch.
type Reservation struct {
	Owner string // a pull request's key; empty when nobody may have it
	Until time.Time
}
