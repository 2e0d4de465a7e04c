package review

// Case is something put before the kernel: a point, or a blocker.
type Case struct {
	Point      PointID
	Label      Label
	Severity   Severity
	Confidence float64
	// Marked is true when the severity is an author's own mark, above the classifier's rating.
	Marked bool
	// OutOfScope is true for a defect outside the pull request.
	OutOfScope bool
	// Ruled is the effect of an earlier answer that covers the point.
	Ruled Effect
	// Binding is true when a person or a check asks for it. Only the bots' nits converge.
	Binding bool
	// NeedsPerson is true when the loop cannot go on alone, whatever the label says.
	NeedsPerson bool
	// Settled is true when someone has dealt with it outside the loop.
	Settled bool
	// Question is what will be asked, should the kernel want a person.
	Question Question
}

// Dismisses reports whether the verdict is that nothing should change.
func (c Case) Dismisses() bool { return c.Label == Invalid || c.Label == Outdated || c.OutOfScope }

// Kind is the sort of verdict, for which trust is earned apart.
func (c Case) Kind() string {
	if c.OutOfScope {
		return "OUT_OF_SCOPE"
	}
	return string(c.Label)
}

// Judged reports whether the kernel weighs a model's verdict, which no person has given or must give.
func (c Case) Judged() bool {
	return !c.NeedsPerson && c.Ruled == "" && (c.Dismisses() || c.Label.Defect())
}

// Stakes is the harm of acting on the verdict, should it be wrong.
func (c Case) Stakes() float64 {
	stakes := c.Severity.Stakes()
	switch {
	case !c.Judged():
		return max(stakes, Medium.Stakes())
	case c.Confidence < SureFrom && stakes >= High.Stakes():
		return stakes
	case c.Label == Cosmetic, c.Severity == Low:
		return 0
	case (c.Label == Invalid || c.OutOfScope) && !c.Marked:
		return stakes
	case c.Dismisses():
		return min(stakes, High.Stakes())
	// A needless fix is still tested and reviewed, so it risks less than a defect that stays.
	case stakes >= High.Stakes():
		return Medium.Stakes()
	default:
		return Low.Stakes()
	}
}

// DecideRequest puts a round's cases before the kernel.
type DecideRequest struct {
	Ref   Ref
	Cases []Case
	// History says, for each earlier change of the pull request, whether it was cosmetic alone.
	History []bool
	// Busy is true when a fix that is not cosmetic is pending already.
	Busy bool
	// Approved is true when a person has approved the head, which a push could void.
	Approved   bool
	RoundsLeft int
}

// Decision is the kernel's call on a case.
type Decision struct {
	Point PointID `json:"point,omitempty"`
	// Disposition is the kernel's own word, and Action what the loop makes of it.
	Disposition string  `json:"disposition"`
	Action      Action  `json:"action"`
	Spend       Spend   `json:"spend,omitzero"`
	Bar         float64 `json:"bar,omitempty"`
	Reason      string  `json:"reason"`
	// Question is set when the action leaves one open.
	Question *Question `json:"question,omitempty"`
}

// Action is what the loop does with a disposition.
type Action string

// The actions.
const (
	ActionFix      Action = "fix"
	ActionSkip     Action = "skip"
	ActionEscalate Action = "escalate"
	ActionDefer    Action = "defer"
)

// The dispositions whose skips need a reason of their own.
const (
	dispositionConverged = "CONVERGED"
	dispositionResolved  = "RESOLVED_OOB"
)
