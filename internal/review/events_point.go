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
			tracked := &Tracked{Finding: finding, Seq: st.Seq}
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
}

func (Dismissed) kind() string { return "dismissed" }
func (e Dismissed) apply(st *State, _ time.Time) {
	if finding := st.Findings[e.Finding]; finding != nil {
		finding.Reading, finding.Note, finding.Tell = ReadDismissed, e.Why, e.Tell
	}
}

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
		if point != nil && !point.Stage.Settled() && !verdict.Conflict && covers(point.Verdict, verdict) {
			point.Findings = slices.Concat(point.Findings, verdict.Findings)
		} else {
			point = e.newPoint(st, verdict)
		}
		for _, id := range verdict.Findings {
			if finding := st.Findings[id]; finding != nil {
				finding.Points = append(finding.Points, point)
			}
		}
	}
}

// covers reports whether a repeat may share an open point's fate. One that is graver stands alone.
func covers(open, repeat Verdict) bool {
	return repeat.Label != Substantive && repeat.Label != BusinessQuestion ||
		open.Label != Cosmetic && open.Label != Outdated && open.Label != Invalid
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
		Round: st.Round, Description: e.Description, Stage: StageUndecided,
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
		point.inherit(ruling.Question.Chosen(ruling.Answer), answeredBy(ruling.Answer)+" in "+ruling.Question.Ref.String())
	} else if earlier := st.points[PointID(verdict.SameAs)]; earlier != nil && earlier.Ruling != nil {
		point.inherit(*earlier.Ruling, earlier.RuledBy)
	}
	st.points[point.ID] = point
	st.Points = append(st.Points, point)
	return point
}

// inherit applies an earlier answer. A ruling to fix does not revive a point that is fixed already.
func (p *Point) inherit(ruling Option, by string) {
	stale := p.Label == Outdated || p.Label == Invalid
	if ruling.Effect == EffectSkip || ruling.Effect == EffectFix && !stale {
		p.Ruling, p.RuledBy = &ruling, by
	}
}

func answeredBy(a Answer) string {
	if a.By == "" {
		return "the user"
	}
	return a.By
}

// Decided is the kernel's call on a docket.
type Decided struct {
	Decisions []Decision `json:"decisions"`
	// Block names what stands in the way, when the docket is a question about the whole pull request.
	Block string `json:"block,omitempty"`
}

func (Decided) kind() string { return "decided" }
func (e Decided) apply(st *State, _ time.Time) {
	for _, decision := range e.Decisions {
		point := st.points[decision.Point]
		var asking *Asking
		if decision.Question != nil {
			asking = &Asking{Question: *decision.Question, Point: point, Block: e.Block, Seq: st.Seq}
			st.Questions[asking.ID] = asking
		}
		if point == nil {
			st.Block = asking
			continue
		}
		if point.Asking != nil && point.Asking.Open() {
			point.Asking.Withdrawn = true
		}
		point.Decisions = append(point.Decisions, decision)
		switch {
		case asking != nil:
			point.Stage, point.Asking = StageAsking, asking
		case decision.Action == ActionFix:
			point.Stage = StageToFix
		default:
			point.Stage, point.Outcome = StageSkipped, point.whySkipped(decision)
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

// Answered is a person's answer, taken from the inbox.
type Answered struct {
	Question QuestionID `json:"question"`
	Answer   Answer     `json:"answer"`
}

func (Answered) kind() string { return "answered" }
func (e Answered) apply(st *State, _ time.Time) {
	asking := st.Questions[e.Question]
	if asking == nil || !asking.Open() {
		return
	}
	asking.Answer = &e.Answer
	chosen := asking.Chosen(e.Answer)
	if asking.Point != nil {
		asking.Point.obey(chosen, answeredBy(e.Answer))
		return
	}
	st.Block = nil
	st.unblock(asking, chosen)
}

func (p *Point) obey(chosen Option, by string) {
	trouble := p.Trouble
	p.Trouble, p.Reverted, p.Stage = nil, false, StageToFix
	switch chosen.Effect {
	case EffectSkip:
		p.Stage, p.Outcome = StageSkipped, "Decided by "+by+": "+chosen.Label
	case EffectDescribe:
		p.Stage = StageToDescribe
	case EffectApprove:
		if trouble != nil {
			p.Approved = trouble.Held
		}
		return
	case EffectRetry:
		return
	default:
		p.Approved = nil
	}
	p.Ruling, p.RuledBy = &chosen, by
}

func (st *State) unblock(asking *Asking, chosen Option) {
	switch chosen.Effect {
	case EffectStop:
		st.Stopped = true
	case EffectRunTests:
		st.Tests, st.ConsentNeeded = TestsRun, false
	case EffectSkipTests:
		st.Tests, st.ConsentNeeded = TestsSkip, false
	case EffectWait:
		st.Accepted[asking.Block] = true
	case EffectNoCI:
		// The answer is a ruling, which the planner reads from the store.
	default:
		st.goOn(asking.Kind, chosen)
	}
}

// goOn lifts whichever limit the question was about.
func (st *State) goOn(kind QuestionKind, chosen Option) {
	switch kind {
	case AskLimit:
		st.Granted.Round, st.Granted.Usage = st.Round, st.Usage
	case AskTrend:
		st.TrendFrom = st.Round + 1
		for _, point := range st.At(StageToFix) {
			point.Guidance = chosen.Text
			if chosen.Effect == EffectRethink {
				point.Rethink = slices.Clone(st.Commits)
			}
		}
	default:
		st.forgiveFailures()
		st.Merge = MergeProgress{}
		update := UpdateState{Instruction: chosen.Text}
		if chosen.Effect == EffectApprove && st.Update.Trouble != nil {
			update.Approved = st.Update.Trouble.Held
		}
		st.Update = update
		if len(st.ReviewedBy()) == 0 {
			st.reinstatePanel()
		}
	}
}

// Withdrawn closes questions that no longer need an answer.
type Withdrawn struct {
	Questions []QuestionID `json:"questions"`
	Why       string       `json:"why"`
}

func (Withdrawn) kind() string { return "withdrawn" }
func (e Withdrawn) apply(st *State, _ time.Time) {
	for _, id := range e.Questions {
		asking := st.Questions[id]
		if asking == nil {
			// Saved just before a crash. Its ID must not be used again, since the inbox never reopens one.
			asking = &Asking{Question: Question{ID: id}}
			st.Questions[id] = asking
		}
		asking.Withdrawn = true
		if asking == st.Block {
			st.Block = nil
		}
		if asking.Point != nil && asking.Point.Asking == asking && asking.Point.Stage == StageAsking {
			asking.Point.Stage = StageUndecided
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
