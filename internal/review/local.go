package review

import "slices"

// NoHost is the host of a repository that is on no forge. Its owner is its Work.Checkout.
const NoHost = "local.invalid"

// Work says where local work is.
type Work struct {
	// Checkout is a digest of the repository's place on this machine, which its worktrees share.
	Checkout string `json:"checkout"`
	// Branch is empty on a detached head.
	Branch string `json:"branch,omitempty"`
}

// Local reports whether it names a review of local work.
func (r Ref) Local() bool { return r.Number < 0 }

// Again is the command with which a person goes on with a review.
func (r Ref) Again() string {
	if r.Local() {
		return "buddhi review"
	}
	return "buddhi review-pr " + r.String()
}

// byVerdict stands where a person's name would, in a ruling that only repeats a verdict.
const byVerdict = "the local review"

// Unasked reports whether the ruling is a model's verdict that went ahead, and no person's word.
func (r Ruling) Unasked() bool { return r.Answer.By == byVerdict }

// Binds reports whether the ruling settles a repeat. A verdict only spares a question: it yields to a person's finding,
// and to a sure verdict that there is something to fix.
func (r Ruling) Binds(repeat Verdict, batch []Finding) bool {
	wantsFix := repeat.Label.Defect() && repeat.Confidence >= SureFrom
	byPerson := slices.ContainsFunc(batch, func(f Finding) bool { return !f.Origin.Bot() && slices.Contains(repeat.Findings, f.ID) })
	return !r.Unasked() || !wantsFix && !byPerson
}

// Settled gives what a review has settled for its own work alone, in the form of rulings for a later review of that work:
// the skips that stand, and the held changes that were approved. It leaves out the repository's rulings, and the points in doubt.
func (st *State) Settled(ref Ref, inDoubt map[PointID]bool) []Ruling {
	var all []Ruling
	for _, point := range st.Findings.Points {
		kind, by, chosen := AskFinding, point.RuledBy, Option{Effect: EffectSkip}
		skipped, asked := point.Stage == StageSkipped, st.Questions.ByID[point.ruledIn]
		switch {
		case inDoubt[point.ID]:
			continue
		case point.Approved != nil && !skipped:
			kind, chosen = AskTripwire, Option{Label: "Approve exactly this diff", Effect: EffectApprove, Text: point.Approved.Digest}
		case skipped && point.Ruling == nil && point.Label == Invalid && !st.SettledByPush(point):
			by, chosen.Label = byVerdict, point.Reason
		case skipped && point.Ruling != nil && point.Ruling.Effect == EffectSkip && !point.Ruling.Hold &&
			(point.ruledIn == "" || asked != nil && asked.Answer != nil && !asked.Rules(*asked.Answer)):
			chosen.Label = point.Ruling.Label
		default:
			continue
		}
		all = append(all, Ruling{Answer: Answer{Option: 1, By: by, At: st.LastAt}, Question: Question{
			ID: QuestionID("q" + Digest(ref.Key(), "settled", string(point.ID))), Kind: kind, Ref: ref, Title: point.Title, Detail: point.Reason,
			Path: point.Path, Line: point.Line, Stakes: point.Severity.Stakes(), Choices: Choices{Options: []Option{chosen}},
		}})
	}
	return all
}
