package review

import "time"

// Label is the classifier's reading of a point.
type Label string

// The six labels, and the one that stands for an unusable reply.
const (
	Substantive          Label = "SUBSTANTIVE"
	Cosmetic             Label = "COSMETIC"
	Outdated             Label = "OUTDATED"
	Invalid              Label = "INVALID"
	BusinessQuestion     Label = "BUSINESS_QUESTION"
	PRDescription        Label = "PR_DESCRIPTION"
	ClassificationFailed Label = "CLASSIFICATION_FAILED"
)

// SureFrom is the confidence below which a verdict is a guess.
const SureFrom = 0.6

// Verdict is the classifier's account of one point: one defect, however many findings raise it.
type Verdict struct {
	// Findings is never empty. A prose finding may be part of several verdicts.
	Findings   []FindingID `json:"findings"`
	Label      Label       `json:"label"`
	Severity   Severity    `json:"severity"`
	Confidence float64     `json:"confidence"`
	Title      string      `json:"title"`
	Reason     string      `json:"reason"`
	Path       string      `json:"path,omitempty"`
	Line       int         `json:"line,omitempty"`
	// SameAs is the ID of the Precedent that this repeats.
	SameAs string `json:"same_as,omitempty"`
	// Conflict says that the findings ask for opposite things. The label is then BusinessQuestion.
	Conflict bool `json:"conflict,omitempty"`
	// Outside is the model's word that the defect was there before the pull request, which does not make it worse.
	// Untouched is the diff's word that the pull request leaves its place alone. See OutOfScope.
	Outside   bool `json:"outside,omitempty"`
	Untouched bool `json:"untouched,omitempty"`
	// SameFollowUp is the key of the follow-up that SameAs stands for, if it stands for one.
	SameFollowUp string `json:"same_follow_up,omitempty"`
	// Asks says that people put a question, which wants a reply and no decision. The label is then BusinessQuestion.
	Asks bool `json:"asks,omitempty"`
	// Choices, when there are any, number two to four.
	Choices Choices `json:"choices,omitzero"`
}

// ClassifyRequest is one launch of the classifier.
type ClassifyRequest struct {
	Title      string
	Body       string
	Findings   []Finding
	Survey     Survey
	Precedents []Precedent
}

// Survey is what the repository says about a batch of findings.
type Survey struct {
	Diff        string // of the whole pull request, cut to a limit
	Conventions string // from the base branch
	Excerpts    map[FindingID]Excerpt
	Changes     Changes
}

// Excerpt is the code that a finding points at, as the head has it.
type Excerpt struct {
	Code string `json:"code,omitempty"` // numbered lines
	// WrittenBy is the loop's own commit that last changed the line, if one did.
	WrittenBy SHA `json:"written_by,omitempty"`
	// Untouched is true when the pull request is known to leave the line alone.
	Untouched bool `json:"-"`
}

// Precedent is an earlier point of this pull request, or a ruling or a follow-up in this repository.
type Precedent struct {
	ID     string
	Title  string
	Path   string
	Line   int
	Text   string
	Status string // in words, such as "declined by the user"
	// FollowUp is its key, if it is one.
	FollowUp string
}

// Classification accounts for every finding of its request: each is in a verdict, in Clean or in Nothing.
type Classification struct {
	Verdicts []Verdict `json:"verdicts,omitempty"`
	// Clean lists prose that reports a finished review with nothing to act on.
	Clean []FindingID `json:"clean,omitempty"`
	// Nothing lists prose and people's comments that ask for nothing.
	Nothing []FindingID `json:"nothing,omitempty"`
}

// Usage is what some work cost.
type Usage struct {
	Launches int           `json:"launches,omitempty"`
	USD      float64       `json:"usd,omitempty"`
	Time     time.Duration `json:"time,omitempty"` // of agents and tests
	// Tokens counts only the launches that have no price, and leaves out what was read from a cache.
	Tokens int64 `json:"tokens,omitempty"`
}

// Plus adds two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Launches + v.Launches, u.USD + v.USD, u.Time + v.Time, u.Tokens + v.Tokens}
}
