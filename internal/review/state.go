package review

import "time"

// State is the fold of a pull request's journal, with one part for each concern. Only Apply changes it.
// The fold records what happened. It reads no setting, and what to do about a fact is the planner's call.
type State struct {
	Seq     int64
	FirstAt time.Time
	LastAt  time.Time

	PR        PRFacts
	Branch    Branch
	Panel     Panel
	Findings  Findings
	Questions Questions
	Posts     Posts
	// Logs holds the failed checks that have been read, by check ID.
	Logs   map[string]*CheckLog
	Checks CheckFacts
	Merge  MergeProgress
	Limits Limits
	Tries  Tries
	Orders Orders
}

// Fold gives the state after a journal.
func Fold(entries []Entry) *State {
	st := &State{
		PR:        PRFacts{State: PROpen},
		Branch:    Branch{Round: 1, landed: map[SHA]int{}, undone: map[SHA]string{}, Diffs: map[SHA]string{}},
		Panel:     Panel{Members: map[string]*Member{}, Signals: map[string]bool{}, Calls: map[string]SHA{}},
		Findings:  Findings{ByID: map[FindingID]*Tracked{}, points: map[PointID]*Point{}},
		Questions: Questions{ByID: map[QuestionID]*AskedQuestion{}, OnBlockers: map[BlockerKey]*AskedQuestion{}, Accepted: map[BlockerKey]bool{}, Waived: map[BlockerKey]bool{}},
		Posts:     Posts{Sent: map[string]bool{}, Resolved: map[string]bool{}, Closed: map[string]time.Time{}},
		Logs:      map[string]*CheckLog{},
		Checks:    CheckFacts{Seen: map[string]SHA{}, Excused: map[string]bool{}},
		Tries:     Tries{},
	}
	for _, entry := range entries {
		st.Apply(entry)
	}
	return st
}

// Apply folds one more entry in.
func (st *State) Apply(entry Entry) {
	if st.Seq == 0 {
		st.FirstAt = entry.At
	}
	st.Seq++
	if !routine(entry.Event) {
		st.LastAt = entry.At
	}
	entry.Event.apply(st, entry.At)
}

// Noted is something that the user should hear, and that changes nothing.
type Noted struct {
	Text string `json:"text"`
}

func (Noted) kind() string            { return "noted" }
func (Noted) apply(*State, time.Time) {}
