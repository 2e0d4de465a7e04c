package report

import (
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Report is the account of one pull request. Its JSON is what commands print, so fields are only ever added.
type Report struct {
	PR      string       `json:"pr"`
	URL     string       `json:"url,omitempty"`
	Outcome review.Phase `json:"outcome"`
	Why     string       `json:"why"`
	Rounds  int          `json:"rounds"`
	Head    review.SHA   `json:"head"`
	// ReviewedHead is Head, once a reviewer has finished it.
	ReviewedHead review.SHA `json:"reviewed_head,omitempty"`
	ReviewedBy   []string   `json:"reviewed_by,omitempty"`
	MergeCommit  review.SHA `json:"merge_commit,omitempty"`
	Findings     []Finding  `json:"findings"`
	Asked        int        `json:"questions_raised"`
	Launches     int        `json:"launches"`
	CostUSD      float64    `json:"cost_usd"`
	// Tokens is the use of the agents that give no price.
	Tokens int64 `json:"tokens,omitempty"`
	// Ignored lists the accounts whose text was not read.
	Ignored []string `json:"ignored,omitempty"`
}

// Finding is one point, with all who raised it; or one comment that the classifier has not read, or need not.
type Finding struct {
	// Number is what `buddhi revert` takes. A comment that is no point has none.
	Number     string          `json:"number,omitempty"`
	Title      string          `json:"title"`
	Path       string          `json:"path,omitempty"`
	Line       int             `json:"line,omitempty"`
	URL        string          `json:"url,omitempty"`
	Authors    []string        `json:"authors"`
	Round      int             `json:"round,omitempty"`
	Label      review.Label    `json:"label,omitempty"`
	Severity   review.Severity `json:"severity,omitempty"`
	Confidence float64         `json:"confidence,omitempty"`
	// Reason is the classifier's.
	Reason string `json:"reason,omitempty"`
	// Action follows from the last of Decisions.
	Action    review.Action `json:"action,omitempty"`
	Decisions []Decision    `json:"decisions,omitempty"`
	// Answer is the user's word, and AnsweredBy says whose and where.
	Answer     string     `json:"answer,omitempty"`
	AnsweredBy string     `json:"answered_by,omitempty"`
	State      State      `json:"state"`
	Commit     review.SHA `json:"commit,omitempty"`
	// Outcome says what changed, or why nothing did.
	Outcome string `json:"outcome,omitempty"`
	// FollowUp is set for a finding that was skipped as a real defect outside the pull request.
	FollowUp *FollowUp `json:"follow_up,omitempty"`
	// NotOutside is true when the classifier called it outside the pull request, and the diff did not bear that out.
	NotOutside bool `json:"not_outside,omitempty"`
	// RevertedFix is a fix that a person had taken back, and RevertedIn the commit that did so.
	RevertedFix review.SHA `json:"reverted_fix,omitempty"`
	RevertedIn  review.SHA `json:"reverted_in,omitempty"`
	// Evidence is set by [Report.AddEvidence] alone, since it is long.
	Evidence Evidence `json:"evidence,omitzero"`
}

// FollowUp is a defect that is left for later.
type FollowUp struct {
	// Key is the same each time that it is raised in the repository.
	Key string `json:"key"`
	// Number is what `buddhi file` takes, and Issue the URL of its issue. The journal has neither, so only some commands fill them in.
	Number int64  `json:"number,omitempty"`
	Issue  string `json:"issue,omitempty"`
	// CanFile is true if it has a number, and its repository a forge.
	CanFile bool `json:"-"`
}

// Decision is one call of the kernel.
type Decision struct {
	Disposition string        `json:"disposition"`
	Model       string        `json:"model,omitempty"`
	Effort      review.Effort `json:"effort,omitempty"`
	Bar         float64       `json:"bar,omitempty"`
	Reason      string        `json:"reason"`
	// OutOfScope says that the defect was discarded as outside the pull request.
	OutOfScope bool `json:"out_of_scope,omitempty"`
	// Question is the one that the decision raised, if it did.
	Question review.QuestionID `json:"question,omitempty"`
}

// State is how a finding has ended, if it has.
type State string

// The states.
const (
	Open    State = "open"
	Fixed   State = "fixed"
	Skipped State = "skipped"
)

// Of gives the account of a pull request.
func Of(ref review.Ref, st *review.State, status review.Status) Report {
	r := Report{
		PR: ref.String(), URL: status.URL, Outcome: status.Phase, Why: status.Why, Rounds: st.Branch.Round, Head: st.Branch.Head,
		ReviewedBy: st.ReviewedBy(), Findings: []Finding{}, Asked: len(st.Questions.ByID),
		Launches: st.Limits.Usage.Launches, CostUSD: st.Limits.Usage.USD, Tokens: st.Limits.Usage.Tokens, Ignored: st.PR.Ignored,
	}
	if len(r.ReviewedBy) > 0 {
		r.ReviewedHead = st.Branch.Head
	}
	if st.PR.State == review.PRMerged {
		r.MergeCommit = st.Merge.Commit
	}
	for _, point := range st.Findings.Points {
		r.Findings = append(r.Findings, ofPoint(point, st))
	}
	for _, tracked := range pointless(st) {
		row := Finding{
			Title: text.Line(tracked.Text, titleLimit), Path: tracked.Path, Line: tracked.Line, URL: tracked.URL,
			Authors: []string{tracked.Author}, Severity: tracked.Severity, State: Open,
		}
		if tracked.Reading == review.ReadDismissed {
			row.State, row.Action, row.Outcome = Skipped, review.ActionSkip, tracked.Note
		}
		r.Findings = append(r.Findings, row)
	}
	return r
}

// pointless lists the comments that have a row though they made no point.
func pointless(st *review.State) []*review.Tracked {
	return slices.DeleteFunc(slices.Clone(st.Findings.All), func(f *review.Tracked) bool {
		return f.Reading != review.Unread && (f.Reading != review.ReadDismissed || f.Prose)
	})
}

const titleLimit = 120

func ofPoint(point *review.Point, st *review.State) Finding {
	row := Finding{
		Title: point.Title, Path: point.Path, Line: point.Line, Round: point.Round,
		Label: point.Label, Severity: point.Severity, Confidence: point.Confidence, Reason: point.Reason,
		Action: point.Decision().Action, State: Open,
		Number: point.ID.Number(), RevertedFix: point.Undone, RevertedIn: point.UndoneIn,
	}
	for _, id := range point.Findings {
		if finding := st.Findings.ByID[id]; finding != nil && !slices.Contains(row.Authors, finding.Author) {
			row.Authors = append(row.Authors, finding.Author)
			if row.URL == "" {
				row.URL = finding.URL
			}
		}
	}
	for _, d := range point.Decisions {
		decision := Decision{Disposition: d.Disposition, Model: d.Spend.Model, Effort: d.Spend.Effort, Bar: d.Bar, Reason: d.Reason}
		decision.OutOfScope = point.OutOfScope() && d.Disposition == discarded
		if d.Question != nil {
			decision.Question = d.Question.ID
		}
		row.Decisions = append(row.Decisions, decision)
	}
	if row.NotOutside = point.Outside && !point.Untouched && point.Label.Defect(); point.FollowUp() {
		row.FollowUp = &FollowUp{Key: point.FollowUpKey()}
	}
	if point.Ruling != nil {
		row.Answer, row.AnsweredBy = point.Ruling.Label, point.RuledBy
	}
	switch point.Stage {
	case review.StageFixed:
		row.State, row.Commit, row.Outcome = Fixed, point.Commit, point.Outcome
	case review.StageSkipped:
		row.State, row.Outcome = Skipped, point.Outcome
	default:
	}
	return row
}
