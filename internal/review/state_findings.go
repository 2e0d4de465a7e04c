package review

import (
	"slices"
	"time"
)

// Findings is every finding that the loop has seen, and the points that the classifier made of them.
type Findings struct {
	ByID   map[FindingID]*Tracked
	All    []*Tracked // in the order seen
	Points []*Point
	points map[PointID]*Point
}

// Point finds a point, or gives nil.
func (st *State) Point(id PointID) *Point { return st.Findings.points[id] }

// At lists the points at one stage.
func (st *State) At(stage Stage) []*Point {
	var points []*Point
	for _, point := range st.Findings.Points {
		if point.Stage == stage {
			points = append(points, point)
		}
	}
	return points
}

// OpenFindings counts the findings that are not settled.
func (st *State) OpenFindings() int {
	open := 0
	for _, finding := range st.Findings.All {
		if !finding.Settled() {
			open++
		}
	}
	return open
}

// Seen lists new findings. From here on none of them can be lost, whatever happens to its comment.
type Seen struct {
	Findings []Finding `json:"findings"`
}

func (Seen) kind() string { return "seen" }
func (e Seen) apply(st *State, _ time.Time) {
	for _, finding := range e.Findings {
		if st.Findings.ByID[finding.ID] == nil {
			tracked := &Tracked{Finding: finding, Seq: st.Seq, head: len(st.Branch.heads) - 1}
			if finding.Commit != "" && !finding.Reply {
				tracked.head = slices.IndexFunc(st.Branch.heads, finding.Commit.Names)
			}
			st.Findings.ByID[finding.ID] = tracked
			st.Findings.All = append(st.Findings.All, tracked)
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
	if finding := st.Findings.ByID[e.Finding]; finding != nil {
		finding.Reading, finding.Note, finding.Tell = ReadDismissed, e.Why, e.Tell
		finding.Resolved = e.Resolved
	}
}

// Reopened says that a finding that was dismissed unread is open again.
type Reopened struct {
	Finding FindingID `json:"finding"`
}

func (Reopened) kind() string                   { return "reopened" }
func (e Reopened) apply(st *State, _ time.Time) { st.read([]FindingID{e.Finding}, Unread) }

func (st *State) anyFinding(v Verdict, test func(*Tracked) bool) bool {
	return slices.ContainsFunc(v.Findings, func(id FindingID) bool { return st.Findings.ByID[id] != nil && test(st.Findings.ByID[id]) })
}

func (st *State) read(ids []FindingID, reading Reading) {
	for _, id := range ids {
		if finding := st.Findings.ByID[id]; finding != nil {
			finding.Reading = reading
		}
	}
}
