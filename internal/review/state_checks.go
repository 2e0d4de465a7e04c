package review

import "time"

// CheckFacts is what the loop has learnt about the pull request's checks.
type CheckFacts struct {
	// Seen gives, by name, the last head on which a check reported.
	Seen map[string]SHA
	// Excused holds the subjects of the answers that said to go on without a check.
	Excused map[string]bool
}

// ChecksSeen names checks that have appeared on the head. The forge forgets them after a force-push, and during a re-run.
type ChecksSeen struct {
	Names []string `json:"names"`
}

func (ChecksSeen) kind() string { return "checks_seen" }
func (e ChecksSeen) apply(st *State, _ time.Time) {
	for _, name := range e.Names {
		st.Checks.Seen[name] = st.Branch.Head
	}
}

// CheckLog is a failed check whose log has been read.
type CheckLog struct {
	LogRead
	ReranAt time.Time
}

// LogRead is the part of a failed check's log that says why.
type LogRead struct {
	Check string `json:"check"`
	Name  string `json:"name"`
	Head  SHA    `json:"head"`
	Log   string `json:"log"`
	// NeverRan is as in CheckOutput.
	NeverRan bool `json:"never_ran,omitempty"`
}

func (LogRead) kind() string                   { return "log_read" }
func (e LogRead) apply(st *State, _ time.Time) { st.Logs[e.Check] = &CheckLog{LogRead: e} }

// Reran says that failed checks were started again, or that the forge would not start them.
type Reran struct {
	Checks []string `json:"checks"`
}

func (Reran) kind() string { return "reran" }
func (e Reran) apply(st *State, at time.Time) {
	for _, id := range e.Checks {
		if log := st.Logs[id]; log != nil {
			log.ReranAt = at
		}
	}
}
