package review

import (
	"slices"
	"strconv"
	"time"
)

// The rules in this file give a Classified event its meaning. They decide which points exist, and later events name
// points by number, so the rules are part of the stored format: to change one takes a new version of the event.

// Classified is the result of one launch of the classifier.
type Classified struct {
	Classification
	Excerpts map[FindingID]Excerpt `json:"excerpts,omitempty"`
	// Rulings holds the repository's rulings that the verdicts point to.
	Rulings map[string]Ruling `json:"rulings,omitempty"`
	// Description is the digest of the description that the classifier read.
	Description string `json:"description"`
}

func (Classified) kind() string { return "classified" }
func (e Classified) apply(st *State, _ time.Time) {
	st.read(e.Clean, ReadClean)
	st.read(e.Nothing, ReadNothing)
	for _, verdict := range e.Verdicts {
		st.read(verdict.Findings, ReadPoints)
		point := st.Findings.points[PointID(verdict.SameAs)]
		joins := point != nil && !point.Stage.Settled() && (point.Conflict || !verdict.Conflict) && st.covers(point, verdict)
		if joins {
			point.Findings = slices.Concat(point.Findings, verdict.Findings)
		} else {
			point = e.newPoint(st, verdict)
		}
		for _, id := range verdict.Findings {
			if finding := st.Findings.ByID[id]; finding != nil {
				finding.Points = append(finding.Points, point)
				if joins && finding.Repeats == "" {
					finding.Repeats = verdict.Label
				}
			}
		}
	}
}

// covers reports whether a repeat may share an open point's fate. One that is graver stands alone,
// and so does one that the fixer could no longer read, or a defect of the pull request beside one outside it.
func (st *State) covers(open *Point, repeat Verdict) bool {
	// A person's word on an open question may be its answer.
	answers := open.Stage == StageAsking && st.anyFinding(repeat, func(f *Tracked) bool { return f.Origin == FromPerson })
	inside := !repeat.Untouched || repeat.Label.Defect() && !repeat.Outside && !answers
	if open.Stage == StageUnpushed || open.OutOfScope() && open.Stage != StageToFix && inside {
		return false
	}
	if open.Stage == StageAsking {
		return !repeat.outranks(open.Severity.Stakes()) || answers
	}
	return repeat.Label != Substantive && repeat.Label != BusinessQuestion ||
		open.Label != Cosmetic && open.Label != Outdated && open.Label != Invalid
}

// outranks reports whether a repeat is a critical defect, where what it was likened to was not.
func (v Verdict) outranks(stakes float64) bool {
	return v.Label == Substantive && v.Severity == Critical && stakes < Critical.Stakes()
}

func (e Classified) newPoint(st *State, verdict Verdict) *Point {
	point := &Point{
		ID: PointID("p" + strconv.Itoa(len(st.Findings.Points)+1)), Verdict: verdict,
		Round: st.Branch.Round, Head: st.Branch.Head, Description: e.Description, Stage: StageUndecided, ReadAt: st.Seq,
		Reactivated: st.anyFinding(verdict, func(f *Tracked) bool { return f.Reactivated }),
	}
	for _, id := range verdict.Findings {
		if finding := st.Findings.ByID[id]; finding != nil && point.Path == "" {
			point.Path, point.Line = finding.Path, finding.Line
		}
		if point.Excerpt.Code == "" {
			point.Excerpt = e.Excerpts[id]
		}
	}
	if ruling, ok := e.Rulings[verdict.SameAs]; ok {
		point.follow(ruling)
	} else if earlier := st.Findings.points[PointID(verdict.SameAs)]; earlier != nil && earlier.Ruling != nil {
		point.inherit(*earlier.Ruling, earlier.Severity.Stakes(), earlier.RuledBy, earlier.ruledIn)
	}
	st.Findings.points[point.ID] = point
	st.Findings.Points = append(st.Findings.Points, point)
	return point
}

// inherit applies an earlier answer. A ruling to fix does not revive a point that is surely fixed already,
// and what was left as a follow-up is left again only where it is outside again.
func (p *Point) inherit(ruling Option, stakes float64, by string, in QuestionID) {
	if ruling.FollowUp && !p.OutOfScope() {
		return
	}
	stale := (p.Label == Outdated || p.Label == Invalid) && p.Confidence >= SureFrom
	if ruling.Effect == EffectSkip && !p.outranks(stakes) || ruling.Effect == EffectFix && !stale {
		p.Ruling, p.RuledBy, p.Words, p.ruledIn = &ruling, by, ruling.words(), in
		p.Inherited = true
	}
}
