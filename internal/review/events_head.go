package review

import (
	"slices"
	"time"
)

// HeadSeen is a head that the loop did not push.
type HeadSeen struct {
	Head SHA `json:"head"`
}

func (HeadSeen) kind() string { return "head_seen" }
func (e HeadSeen) apply(st *State, at time.Time) {
	if st.AuditFrom == "" && len(st.Landed()) > 0 {
		st.AuditFrom = st.Head
	}
	if st.Head != "" {
		st.History = append(st.History, false)
	}
	if st.Tests == TestsRun {
		st.Tests = ""
	}
	// New work on a head that had come out clean starts a new trend.
	if st.OpenFindings() == 0 && len(st.ReviewedBy()) > 0 {
		st.TrendFrom = max(st.TrendFrom, st.Round)
	}
	st.TheirPush = st.Seq
	st.discardUnpushed()
	st.moveHead(e.Head, false, at)
}

// BaseSeen is the pull request's base branch, at first and after each change.
type BaseSeen struct {
	Branch string `json:"branch"`
}

func (BaseSeen) kind() string { return "base_seen" }
func (e BaseSeen) apply(st *State, at time.Time) {
	// Against another base, the same head brings commits that its reviewers never saw.
	if st.Base != "" {
		st.voidReviews()
		st.ofOldBase = slices.DeleteFunc(slices.Clone(st.heads), st.Head.Names)
		st.Update, st.Retargeted, st.ReadySince = UpdateState{}, at, at
	}
	st.Base = e.Branch
}

// voidReviews has the head reviewed again, also by those who are reviewing it now.
func (st *State) voidReviews() {
	for _, m := range st.Members {
		if pass := m.pass(st.Head); pass.AskedAt.IsZero() || pass.Finished() || pass.TimedOut {
			*pass = Pass{Awaited: true, anew: true}
		} else {
			pass.stale = true
		}
	}
}

// DraftSeen is the pull request becoming a draft, or ready for review.
type DraftSeen struct {
	Draft bool `json:"draft"`
}

func (DraftSeen) kind() string { return "draft_seen" }
func (e DraftSeen) apply(st *State, at time.Time) {
	if st.Draft = e.Draft; e.Draft {
		return
	}
	// Reviewers and workflows that leave drafts alone start now.
	st.ReadySince = at
	for _, m := range st.Members {
		if m.Pass(st.Head).Declined == KindSkipped {
			m.Passes[st.Head] = &Pass{Awaited: true}
		}
	}
}

// Landed lists the changes that points were settled by, and that a push could take away.
func (st *State) Landed() []Landed {
	var all []Landed
	for _, point := range st.Points {
		switch {
		case point.Stage == StageFixed && point.Commit != "":
			all = append(all, Landed{Point: point.ID, Commit: point.Commit, Path: point.Path})
		case point.Stage == StageSkipped && point.Head != "" && (point.moot || st.outdatedByPush(point)):
			all = append(all, Landed{Point: point.ID, Commit: point.Head, Theirs: true})
		}
	}
	return all
}

func (st *State) outdatedByPush(point *Point) bool {
	return point.Label == Outdated && point.Ruling == nil &&
		st.anyFinding(point.Verdict, func(f *Tracked) bool { return f.head < 0 || st.heads[f.head] != point.Head })
}

// Audited lists the fixes that a push took away.
type Audited struct {
	Vanished []Vanished `json:"vanished,omitempty"`
}

func (Audited) kind() string { return "audited" }
func (e Audited) apply(st *State, _ time.Time) {
	st.AuditFrom = ""
	for _, gone := range e.Vanished {
		point := st.points[gone.Point]
		if point == nil {
			continue
		}
		if point.Stage == StageSkipped {
			point.Head = "" // or it would be looked for again
			for _, id := range point.Findings {
				if finding := st.Findings[id]; finding != nil {
					finding.Reading, finding.Reactivated = Unread, true
				}
			}
			continue
		}
		if !gone.Reverted {
			st.Commits = slices.DeleteFunc(st.Commits, func(c SHA) bool { return c == point.Commit })
		}
		by, undone := st.undone[point.Commit]
		point.Stage, point.Commit, point.Outcome, point.Reactivated = StageToFix, "", "", true
		if undone {
			point.obey(Option{Label: "Undo this fix, in favour of a later finding", Effect: EffectSkip}, by)
		} else if gone.Reverted {
			// Doing it again unasked would be a fight with a colleague.
			point.Stage, point.Reverted = StageUndecided, true
		}
	}
}
