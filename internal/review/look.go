package review

import (
	"errors"
	"time"
)

// ErrNoLook says that the agent refused a look or botched it, as one that does not know the job will.
var ErrNoLook = errors.New("the agent could not look into the code")

// Doubt is why an agent should read the code before a person is asked about a point.
type Doubt string

// The doubts.
const (
	// DoubtUnsure: the classifier, which sees little of the code, guessed.
	DoubtUnsure Doubt = "unsure"
	// DoubtQuestion: it took the point for a matter of intent, which the repository may settle.
	DoubtQuestion Doubt = "question"
	// DoubtAsked: a person has asked something, and the code may hold the reply.
	DoubtAsked Doubt = "asked"
	// DoubtDeclined: the fixer found nothing to change.
	DoubtDeclined Doubt = "declined"
	// DoubtPushed: someone has pushed since the point was read, and may have fixed it.
	DoubtPushed Doubt = "pushed"
)

// Inquiry is one point to look into.
type Inquiry struct {
	Task
	Doubt Doubt
	// Label, Outside and Reason are what is thought of it so far, and Code the lines as they were then.
	Label        Label
	Outside      bool
	Reason, Code string
}

// LookRequest is one launch of an agent that reads the head's files.
type LookRequest struct {
	PR        PullRequest
	Inquiries []Inquiry
	Spend     Spend
}

// Sight is what a look made of one point.
type Sight struct {
	Point PointID `json:"point"`
	Doubt Doubt   `json:"doubt"`
	// Label is empty if the look gave no verdict.
	Label      Label    `json:"label,omitempty"`
	Severity   Severity `json:"severity,omitempty"`
	Confidence float64  `json:"confidence,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Choices    Choices  `json:"choices,omitzero"`
	// Reply is a draft for DoubtAsked.
	Reply   string `json:"reply,omitempty"`
	Outside bool   `json:"outside,omitempty"`
}

// Looked is the result of a look. Its verdicts replace the classifier's, and the kernel then decides.
type Looked struct {
	Sights []Sight `json:"sights"`
}

func (Looked) kind() string { return "looked" }
func (e Looked) apply(st *State, _ time.Time) {
	for _, sight := range e.Sights {
		point := st.Findings.points[sight.Point]
		if point == nil {
			continue
		}
		point.ReadAt = st.Seq
		sure := sight.Label != "" && sight.Confidence >= SureFrom
		if sight.Doubt == DoubtPushed {
			// A question that is out is never reworded: it is either closed or left as it is.
			if sure && sight.Label == Outdated {
				point.FixedByHand, point.Head, point.Reason = true, st.Branch.Head, sight.Reason
			}
			continue
		}
		point.LookedInto = true
		if sight.Doubt == DoubtAsked {
			point.drafted(sight)
		}
		if sight.Label == "" || sight.Doubt == DoubtAsked {
			continue
		}
		if sight.Label != point.Label || len(sight.Choices.Options) > 0 {
			point.Choices = sight.Choices
		}
		point.Label, point.Confidence, point.Reason, point.Evidence = sight.Label, sight.Confidence, sight.Reason, sight.Reason
		point.Conflict, point.Outside = point.Conflict && sight.Label == BusinessQuestion, sight.Outside
		if point.LeftEarlier() && (!sure || !point.OutOfScope()) {
			point.Ruling, point.RuledBy, point.Words, point.ruledIn, point.Inherited = nil, "", "", "", false
		}
		if sight.Severity != "" {
			point.Severity = sight.Severity
		}
		if sure {
			point.Trouble = nil
		}
	}
}
