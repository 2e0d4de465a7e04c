package review

import (
	"slices"
	"strconv"
	"time"
)

// Seen lists new findings. From here on none of them can be lost, whatever happens to its comment.
type Seen struct {
	Findings []Finding `json:"findings"`
}

func (Seen) kind() string { return "seen" }
func (e Seen) apply(st *State, _ time.Time) {
	for _, finding := range e.Findings {
		if st.Findings[finding.ID] == nil {
			tracked := &Tracked{Finding: finding, Seq: st.Seq, head: len(st.heads) - 1}
			if finding.Commit != "" && !finding.Reply {
				tracked.head = slices.IndexFunc(st.heads, finding.Commit.Names)
			}
			st.Findings[finding.ID] = tracked
			st.Tracked = append(st.Tracked, tracked)
		}
	}
}

// Dismissed settles a finding that needs no classifier.
type Dismissed struct {
	Finding FindingID `json:"finding"`
	Why     string    `json:"why"`
	// Tell posts Why on the finding's thread.
	Tell bool `json:"tell,omitempty"`
	// Resolved says that someone has resolved its thread.
	Resolved bool `json:"resolved,omitempty"`
}

func (Dismissed) kind() string { return "dismissed" }
func (e Dismissed) apply(st *State, _ time.Time) {
	if finding := st.Findings[e.Finding]; finding != nil {
		finding.Reading, finding.Note, finding.Tell = ReadDismissed, e.Why, e.Tell
		finding.Resolved = e.Resolved
	}
}

// Reopened says that the thread of a finding that was dismissed unread is open again.
type Reopened struct {
	Finding FindingID `json:"finding"`
}

func (Reopened) kind() string                   { return "reopened" }
func (e Reopened) apply(st *State, _ time.Time) { st.read([]FindingID{e.Finding}, Unread) }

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
		point := st.points[PointID(verdict.SameAs)]
		joins := point != nil && !point.Stage.Settled() && (point.Conflict || !verdict.Conflict) && st.covers(point, verdict)
		if joins {
			point.Findings = slices.Concat(point.Findings, verdict.Findings)
		} else {
			point = e.newPoint(st, verdict)
		}
		for _, id := range verdict.Findings {
			if finding := st.Findings[id]; finding != nil {
				finding.Points = append(finding.Points, point)
				if joins && finding.Repeats == "" {
					finding.Repeats = verdict.Label
				}
			}
		}
	}
}

// covers reports whether a repeat may share an open point's fate. One that is graver stands alone,
// and so does one that the fixer could no longer read.
func (st *State) covers(open *Point, repeat Verdict) bool {
	if open.Stage == StageUnpushed {
		return false
	}
	if open.Stage == StageAsking {
		return !repeat.outranks(open.Severity.Stakes()) || st.anyFinding(repeat, func(f *Tracked) bool { return f.Origin == FromPerson })
	}
	return repeat.Label != Substantive && repeat.Label != BusinessQuestion ||
		open.Label != Cosmetic && open.Label != Outdated && open.Label != Invalid
}

// outranks reports whether a repeat is a critical defect, where what it was likened to was not.
func (v Verdict) outranks(stakes float64) bool {
	return v.Label == Substantive && v.Severity == Critical && stakes < Critical.Stakes()
}

func (st *State) anyFinding(v Verdict, test func(*Tracked) bool) bool {
	return slices.ContainsFunc(v.Findings, func(id FindingID) bool { return st.Findings[id] != nil && test(st.Findings[id]) })
}

func (st *State) read(ids []FindingID, reading Reading) {
	for _, id := range ids {
		if finding := st.Findings[id]; finding != nil {
			finding.Reading = reading
		}
	}
}

func (e Classified) newPoint(st *State, verdict Verdict) *Point {
	point := &Point{
		ID: PointID("p" + strconv.Itoa(len(st.Points)+1)), Verdict: verdict,
		Round: st.Round, Head: st.Head, Description: e.Description, Stage: StageUndecided,
		Reactivated: st.anyFinding(verdict, func(f *Tracked) bool { return f.Reactivated }),
	}
	for _, id := range verdict.Findings {
		if finding := st.Findings[id]; finding != nil && point.Path == "" {
			point.Path, point.Line = finding.Path, finding.Line
		}
		if point.Excerpt.Code == "" {
			point.Excerpt = e.Excerpts[id]
		}
	}
	if ruling, ok := e.Rulings[verdict.SameAs]; ok {
		point.inherit(ruling.Question.Chosen(ruling.Answer), ruling.Question.Stakes, answeredBy(ruling.Answer)+" in "+ruling.Question.Ref.String())
	} else if earlier := st.points[PointID(verdict.SameAs)]; earlier != nil && earlier.Ruling != nil {
		point.inherit(*earlier.Ruling, earlier.Severity.Stakes(), earlier.RuledBy)
	}
	st.points[point.ID] = point
	st.Points = append(st.Points, point)
	return point
}

// inherit applies an earlier answer. A ruling to fix does not revive a point that is surely fixed already.
func (p *Point) inherit(ruling Option, stakes float64, by string) {
	stale := (p.Label == Outdated || p.Label == Invalid) && p.Confidence >= SureFrom
	if ruling.Effect == EffectSkip && !p.outranks(stakes) || ruling.Effect == EffectFix && !stale {
		p.Ruling, p.RuledBy, p.Words = &ruling, by, ruling.words()
	}
}

func answeredBy(a Answer) string {
	if a.By == "" {
		return "the user"
	}
	return a.By
}

// Decided is the kernel's call on a request.
type Decided struct {
	Decisions []Decision `json:"decisions"`
	// Block names what stands in the way, when the request is a question about the whole pull request.
	Block string `json:"block,omitempty"`
}

func (Decided) kind() string { return "decided" }
func (e Decided) apply(st *State, at time.Time) {
	for _, decision := range e.Decisions {
		point := st.points[decision.Point]
		var asking *AskedQuestion
		if decision.Question != nil {
			asking = &AskedQuestion{Question: *decision.Question, Point: point, Block: e.Block, Seq: st.Seq}
			st.Questions[asking.ID] = asking
		}
		if point == nil {
			if asking != nil {
				st.Blocks[e.Block] = asking
			}
			continue
		}
		if decision.Disposition == dispositionResolved {
			st.closeElsewhere(point, at)
		}
		if point.Asked != nil && point.Asked.Open() {
			point.Asked.Withdrawn = true
		}
		point.Decisions = append(point.Decisions, decision)
		switch {
		case asking != nil:
			point.Stage, point.Asked = StageAsking, asking
		case decision.Action == ActionFix:
			point.Stage = StageToFix
		default:
			point.Stage, point.Outcome = StageSkipped, point.whySkipped(decision)
		}
	}
}

// closeElsewhere notes a point's resolved threads. To resolve a question's thread, with no push,
// is to answer it, so a repeat is not asked again.
func (st *State) closeElsewhere(point *Point, at time.Time) {
	for _, id := range point.Findings {
		if finding := st.Findings[id]; finding != nil && finding.Thread != "" {
			st.Closed[finding.Thread] = at
			if point.Stage == StageAsking && point.Trouble == nil && st.TheirPush < point.Asked.Seq {
				point.Ruling, point.RuledBy = &Option{Label: "its thread was resolved.", Effect: EffectSkip}, "someone with write access"
			}
		}
	}
}

func (p *Point) whySkipped(decision Decision) string {
	switch {
	case decision.Disposition == dispositionResolved:
		return "It was settled outside the loop."
	case decision.Disposition == dispositionConverged:
		return "It is cosmetic, and a round of polish has been applied already, so the reviewed head stands."
	case p.Ruling != nil && p.Ruling.Effect == EffectSkip:
		return "The same point was answered earlier by " + p.RuledBy + ": " + p.Ruling.Label
	case p.Label == Outdated:
		return "It is outdated. " + p.Reason
	default:
		return p.Reason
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
	point := st.points[e.Point]
	if point == nil {
		return
	}
	point.Stage, point.Outcome = StageFixed, "The description was rewritten."
	if e.Stale {
		point.Stage, point.Outcome = StageSkipped, "The description has changed since the draft, so the finding is read again."
		st.read(point.Findings, Unread)
	}
}
