package review

import "strings"

// Blocker is one thing that keeps a pull request from merging.
type Blocker struct {
	Kind BlockerKind `json:"kind"`
	// Subject names the label, checks, people or branch concerned, if there are any.
	Subject string `json:"subject,omitempty"`
	Problem string `json:"problem"`
	// Cure says who can clear it, where that is not the loop.
	Cure string `json:"cure,omitempty"`
}

// BlockerKind is a sort of blocker. Its values are stored and printed as JSON, so they never change.
type BlockerKind string

// The kinds that the planner finds on a pull request.
const (
	NotReadable      BlockerKind = "unreadable"
	NotOpen          BlockerKind = "not-open"
	MergeUnmarked    BlockerKind = "merge-unmarked"
	HeadNotShown     BlockerKind = "head-not-shown"
	ReviewPending    BlockerKind = "review-pending"
	Postponed        BlockerKind = "postponed"
	OpenFindings     BlockerKind = "findings"
	FixesUnaudited   BlockerKind = "unaudited"
	RevertPending    BlockerKind = "revert"
	ReviewersAway    BlockerKind = "away"
	Unreviewed       BlockerKind = "unreviewed"
	Conflict         BlockerKind = "conflict"
	CIRunning        BlockerKind = "ci-running"
	CISlow           BlockerKind = "ci-slow"
	CIRed            BlockerKind = "ci-red"
	CIApproval       BlockerKind = "ci-approval"
	CIMissing        BlockerKind = "ci-missing"
	CIAction         BlockerKind = "ci-action"
	CIExpected       BlockerKind = "ci-expected"
	NoCI             BlockerKind = "no-ci"
	CISkipped        BlockerKind = "ci-skipped"
	Draft            BlockerKind = "draft"
	HoldLabel        BlockerKind = "label"
	HoldTitle        BlockerKind = "title"
	HoldDescription  BlockerKind = "description"
	HoldAnswer       BlockerKind = "held"
	Dependency       BlockerKind = "depends"
	ReviewRequested  BlockerKind = "requested"
	Unsubmitted      BlockerKind = "unsubmitted"
	ChangesRequested BlockerKind = "changes"
	OpenThreads      BlockerKind = "threads"
	UnknownAccess    BlockerKind = "unknown-access"
	Stacked          BlockerKind = "stacked"
	BaseMerged       BlockerKind = "base-merged"
	BaseDeleted      BlockerKind = "base-deleted"
	NeedsApproval    BlockerKind = "approval"
	Behind           BlockerKind = "behind"
	SharedUpdate     BlockerKind = "shared-update"
	BranchRules      BlockerKind = "rules"
	CostLimit        BlockerKind = "limit/cost"
	TimeLimit        BlockerKind = "limit/time"
	RoundLimit       BlockerKind = "limit/rounds"
	NoProgress       BlockerKind = "trend"
	SharedFix        BlockerKind = "shared-fix"
	NeedsConsent     BlockerKind = "tests"
	Untested         BlockerKind = "untested"
)

// The kinds that the loop meets only when it acts.
const (
	ActFailing      BlockerKind = "failing"
	UpdateFailed    BlockerKind = "update"
	BaseKeepsMoving BlockerKind = "updates"
	OtherLoop       BlockerKind = "other-loop"
	MergeDropped    BlockerKind = "unmerged"
)

// BlockerKey is the same for as long as the same thing stands in the way, so that one question covers it.
type BlockerKey string

// Key gives the key of one instance of the kind. Without an instance, all of the kind share one.
func (k BlockerKind) Key(instance string) BlockerKey {
	if instance == "" {
		return BlockerKey(k)
	}
	return BlockerKey(string(k) + "/" + instance)
}

// Is reports whether the key is of a kind.
func (key BlockerKey) Is(kind BlockerKind) bool {
	return strings.HasPrefix(string(key)+"/", string(kind)+"/")
}
