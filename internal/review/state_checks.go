package review

import "time"

// CheckLog is a failed check whose log has been read.
type CheckLog struct {
	LogRead
	ReranAt time.Time
}

// LogRead is the end of a failed check's log.
type LogRead struct {
	Check string `json:"check"`
	Name  string `json:"name"`
	Head  SHA    `json:"head"`
	Log   string `json:"log"`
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
