package review

import "time"

// Policy is the settings that the planner reads.
type Policy struct {
	Panel []Reviewer
	// AutoMerge is the user's opt-in to merging.
	AutoMerge bool
	// MergeOnLocalReview lets a local reviewer alone stand behind a merge.
	MergeOnLocalReview bool
	// Method is the preferred merge method; another is used where the repository forbids it.
	Method     MergeMethod
	KeepBranch bool
	HoldLabels []string
	// NoCI declares that the repository has no CI.
	NoCI bool
	// TestUntrusted runs the tests of an author without write access, unasked.
	TestUntrusted bool
	// NoSandbox says that nothing would confine the pull request's code, so that to run it takes the user's consent.
	NoSandbox bool
	// Resident says that one process stays with the pull request, so that work can go on while it waits.
	Resident bool
	// Machine tells this installation from the user's others, and outlasts its database. Without one, the loop makes and heeds no claim.
	Machine   string
	MaxRounds int
	// MaxUSD and MaxTime bound model cost and the time of agents and tests. Zero is no limit.
	MaxUSD  float64
	MaxTime time.Duration
}

// UsualHolds is the default of Policy.HoldLabels.
func UsualHolds() []string {
	return []string{
		"hold", "on-hold", "do-not-merge", "dont-merge", "no-merge", "dnm", "wip", "work-in-progress", "blocked",
		"not-ready", "not-for-merge", "do-not-land", "do-not-submit", "no-automerge", "do-not-automerge",
	}
}
