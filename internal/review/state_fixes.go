package review

import (
	"slices"
	"time"
)

// Fixed is the result of working on a round's fixes. Nothing is on the forge yet.
type Fixed struct {
	Tip     SHA         `json:"tip"`
	Results []FixResult `json:"results"`
}

func (Fixed) kind() string { return "fixed" }
func (e Fixed) apply(st *State, _ time.Time) {
	if e.Tip != "" && e.Tip != st.Branch.Head {
		earlier := st.Branch.Unpushed
		st.Branch.Unpushed = &Unpushed{From: st.Branch.Head, Tip: e.Tip}
		if earlier != nil {
			st.Branch.Unpushed.Unjudged = earlier.Unjudged
		}
	}
	for _, result := range e.Results {
		point := st.Findings.points[result.Point]
		if point == nil {
			continue
		}
		if !st.possible(result, point) {
			result.Outcome, result.Commit = FixDeclined, ""
		}
		point.Checked = result.Checked.How
		if result.Diff != "" {
			st.Branch.Diffs[result.Commit] = result.Diff
		}
		switch {
		case result.Outcome == FixAlready && slices.Contains(st.Branch.Commits, result.Commit):
			point.Stage, point.Commit, point.Outcome = StageFixed, result.Commit, point.told(result.Detail)
		case st.Branch.Unpushed != nil && (result.Outcome == FixApplied || result.Outcome == FixAlready):
			point.Stage, point.Commit, point.Outcome = StageUnpushed, result.Commit, point.told(result.Detail)
			st.Branch.Unpushed.add(result.Checked)
		case result.Outcome == FixMoot:
			point.Stage, point.Outcome = StageSkipped, "A later push has settled it. "+point.told(result.Detail)
			point.Head, point.moot = st.Branch.Head, true
		case result.Outcome == FixLeft:
			point.Stage, point.Outcome = StageSkipped, point.leftBecause(result.Detail)
		default:
			point.Stage, point.Trouble, point.Approved = StageUndecided, &result, nil
		}
	}
}

// possible is false for a result that the journal contradicts: an instruction that nobody gave,
// or a commit as the cure of a point that was raised on a head which had it.
func (st *State) possible(result FixResult, point *Point) bool {
	landed, known := st.Branch.landed[result.Commit]
	raisedDespite := known && st.anyFinding(point.Verdict, func(f *Tracked) bool { return f.head >= landed })
	return (result.Outcome != FixAlready || !raisedDespite) && (result.Outcome != FixLeft || point.Words != "")
}

// Landed lists the changes that points were settled by, and that a push could take away.
func (st *State) Landed() []Landed {
	var all []Landed
	for _, point := range st.Findings.Points {
		switch {
		case point.Stage == StageFixed && point.Commit != "":
			all = append(all, Landed{Point: point.ID, Commit: point.Commit, Path: point.Path})
		case st.SettledByPush(point):
			all = append(all, Landed{Point: point.ID, Commit: point.Head, Theirs: true})
		}
	}
	return all
}

// SettledByPush reports whether a point needed no fix of ours because a later push had made one, which still stands.
func (st *State) SettledByPush(point *Point) bool {
	return point.Stage == StageSkipped && point.Head != "" && (point.moot || point.FixedByHand || st.outdatedByPush(point))
}

func (st *State) outdatedByPush(point *Point) bool {
	return point.Label == Outdated && point.Ruling == nil &&
		st.anyFinding(point.Verdict, func(f *Tracked) bool { return f.head < 0 || st.Branch.heads[f.head] != point.Head })
}

// Audited lists the fixes that a push took away.
type Audited struct {
	Vanished []Vanished `json:"vanished,omitempty"`
}

func (Audited) kind() string { return "audited" }
func (e Audited) apply(st *State, _ time.Time) {
	st.Branch.AuditFrom = ""
	for _, gone := range e.Vanished {
		point := st.Findings.points[gone.Point]
		if point == nil {
			continue
		}
		if point.Stage == StageSkipped {
			point.Head = "" // or it would be looked for again
			for _, id := range point.Findings {
				if finding := st.Findings.ByID[id]; finding != nil {
					finding.Reading, finding.Reactivated = Unread, true
				}
			}
			continue
		}
		if !gone.Reverted {
			st.Branch.Commits = slices.DeleteFunc(st.Branch.Commits, func(c SHA) bool { return c == point.Commit })
		}
		if point.RevertFor != "" {
			point.leaveUnfixed("")
			continue
		}
		by, undone := st.Branch.undone[point.Commit]
		point.Stage, point.Commit, point.Outcome, point.Reactivated = StageToFix, "", "", true
		if undone {
			point.obey(Option{Label: "Undo this fix, in favour of a later finding", Effect: EffectSkip}, by)
		} else if gone.Reverted {
			// Doing it again unasked would be a fight with a colleague.
			point.Stage, point.Reverted = StageUndecided, true
		}
	}
}

// Described ends a point whose answer was a new description.
type Described struct {
	Point PointID `json:"point"`
	// Stale is true when someone has edited the description since the draft, which is then not used.
	Stale bool `json:"stale,omitempty"`
}

func (Described) kind() string { return "described" }
func (e Described) apply(st *State, _ time.Time) {
	point := st.Findings.points[e.Point]
	if point == nil {
		return
	}
	if point.Asked != nil {
		point.Asked.landed = true
	}
	point.Stage, point.Outcome = StageFixed, "The description was rewritten."
	if e.Stale {
		point.Stage, point.Outcome = StageSkipped, "The description has changed since the draft, so the finding is read again."
		st.read(point.Findings, Unread)
	}
}
