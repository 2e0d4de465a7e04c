package review

import (
	"slices"
	"time"
)

// Fixed is the result of working on a round's fixes. Nothing is on GitHub yet.
type Fixed struct {
	Tip     SHA         `json:"tip"`
	Results []FixResult `json:"results"`
}

func (Fixed) kind() string { return "fixed" }
func (e Fixed) apply(st *State, _ time.Time) {
	if e.Tip != "" && e.Tip != st.Head {
		st.Unpushed = &Unpushed{From: st.Head, Tip: e.Tip}
	}
	for _, result := range e.Results {
		point := st.points[result.Point]
		if point == nil {
			continue
		}
		if result.Outcome == FixAlready && st.raisedDespite(point, result.Commit) || result.Outcome == FixLeft && point.Words == "" {
			result.Outcome, result.Commit = FixDeclined, ""
		}
		switch {
		case result.Outcome == FixAlready && slices.Contains(st.Commits, result.Commit):
			point.Stage, point.Commit, point.Outcome = StageFixed, result.Commit, result.Detail
		case st.Unpushed != nil && (result.Outcome == FixApplied || result.Outcome == FixAlready):
			point.Stage, point.Commit, point.Outcome = StageUnpushed, result.Commit, result.Detail
		case result.Outcome == FixMoot:
			point.Stage, point.Outcome = StageSkipped, "A later push has settled it. "+result.Detail
			point.Head, point.moot = st.Head, true
		case result.Outcome == FixLeft:
			point.Stage, point.Outcome = StageSkipped, "Decided by "+point.RuledBy+": "+point.Words
		default:
			point.Stage, point.Trouble, point.Approved = StageUndecided, &result, nil
		}
	}
}

// raisedDespite reports whether someone raised the point on a head that had the commit, which then cannot have settled it.
func (st *State) raisedDespite(point *Point, commit SHA) bool {
	landed, known := st.landed[commit]
	return known && st.anyFinding(point.Verdict, func(f *Tracked) bool { return f.head >= landed })
}

// Updated is the result of merging the base into the head. Nothing is on GitHub yet.
type Updated struct {
	Tip    SHA       `json:"tip"`
	Result FixResult `json:"result"`
}

func (Updated) kind() string { return "updated" }
func (e Updated) apply(st *State, at time.Time) {
	st.Update.At = at
	switch e.Result.Outcome {
	case FixApplied:
		st.Unpushed = &Unpushed{From: st.Head, Tip: e.Tip, Update: true}
	case FixAlready:
		st.Update.Count++
	default:
		st.Update.Trouble = &e.Result
	}
}

// Pushed is what became of the unpushed work.
type Pushed struct {
	Result PushResult `json:"result"`
}

func (Pushed) kind() string { return "pushed" }
func (e Pushed) apply(st *State, at time.Time) {
	work := st.Unpushed
	if work == nil {
		return
	}
	if e.Result == PushOvertaken {
		st.Overtaken = at
	}
	if e.Result != PushLanded {
		st.discardUnpushed()
		return
	}
	st.Unpushed = nil
	mayUndo := work.Update || slices.ContainsFunc(st.At(StageUnpushed), func(p *Point) bool { return p.Rethink != nil || p.Approved != nil })
	if mayUndo && st.AuditFrom == "" && len(st.Commits) > 0 {
		st.AuditFrom = st.Head
	}
	st.moveHead(work.Tip, true, at)
	if work.Update {
		st.Update.Count++
		return
	}
	cosmetic := true
	for _, point := range st.At(StageUnpushed) {
		point.Stage = StageFixed
		cosmetic = cosmetic && point.Label == Cosmetic
		if !slices.Contains(st.Commits, point.Commit) {
			st.Commits, st.landed[point.Commit] = append(st.Commits, point.Commit), len(st.heads)-1
		}
	}
	st.History = append(st.History, cosmetic)
	st.Round++
}

func (st *State) discardUnpushed() {
	st.Unpushed = nil
	for _, point := range st.At(StageUnpushed) {
		point.Stage, point.Commit, point.Outcome = StageToFix, "", ""
	}
}

// ConsentNeeded says that the author's tests would run next, and that the user has not allowed it.
type ConsentNeeded struct{}

func (ConsentNeeded) kind() string                 { return "consent_needed" }
func (ConsentNeeded) apply(st *State, _ time.Time) { st.ConsentNeeded = true }
