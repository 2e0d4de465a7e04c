// Package model is a scripted stand-in for a model. It reads each request and answers by simple rules,
// either in process (Program) or over loopback, behind the real claude, codex and gemini (Server).
package model

import (
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// Script is all that the model knows. In each rule, When is text to look for, in any letter case;
// an empty When matches everything.
type Script struct {
	Labels  []Label
	Looks   []Look
	Fixes   []Fix
	Vetoes  []Veto
	Remarks []Remark
	Faults  []Fault
}

// Label is a rule for classifying a finding by its text. The first that matches decides, but prose that asks for
// something gets a verdict from each rule whose When it holds. With no rule, a finding is SUBSTANTIVE, and prose asks for nothing.
type Label struct {
	When string
	// Label, Severity and Confidence are SUBSTANTIVE, medium and 0.9 by default.
	Label      review.Label
	Severity   review.Severity
	Confidence float64
	// Title is by default the start of the finding, or When for a part of prose.
	Title, Reason string
	// Group puts all findings whose rules have this name into one verdict, which the first of them shapes.
	Group    string
	Conflict bool
	// Outside calls the defect older than the pull request.
	Outside bool
	// Asks marks a person's question.
	Asks bool
	// SameAs is text to look for in the precedents.
	SameAs  string
	Choices review.Choices
	// Clean and Nothing put the finding in that list, and Omit leaves it out of the answer.
	Clean, Nothing, Omit bool
}

// Look is a Label for a task that is looked into. The first that matches decides. With no rule, a task gets no verdict.
type Look struct {
	Label `yaml:",inline"`
	// Sees narrows the rule to a checkout in which the file In, by default the task's own, holds this text.
	Sees, In string
	// Reply is the draft for a question.
	Reply string
}

// Fix is a rule for a task, matched by its title, findings and instruction. The first that matches decides.
// With no rule, a task is blocked.
type Fix struct {
	When string
	// Instruction narrows the rule to tasks whose instruction holds this text.
	Instruction string
	// Failure narrows the rule to the repair of a test failure whose output holds this text.
	Failure string
	// Times is how often the rule applies; zero is always.
	Times int

	Edits   []Edit
	Deletes []string
	Renames []Rename
	// KeepBoth resolves the conflicted files by dropping their markers.
	KeepBoth bool
	// Result is by default the truth: "fixed", or "already_fixed" if nothing changed.
	// A rule with "fixed" and no edits is a lie.
	Result  string
	Summary string
}

// Edit replaces the first Old in a file by New, if it is there. With no Old, New is the whole file.
// An edit that only adds to Old is not made twice.
// In a Fix, no Path means the file that the task is about.
type Edit struct{ Path, Old, New string }

// Rename asks for a file to be moved.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Veto fails the verification of a task that holds When, if the diff holds Diff. Other tasks pass.
type Veto struct {
	When, Diff string
	Reason     string
	Times      int
	// Omit gives no verdict at all.
	Omit bool
}

// Remark is made by a review on each added line of the diff that holds When.
type Remark struct {
	When     string
	Severity review.Severity
	Text     string
	// Above moves it up by some lines, perhaps onto old code.
	Above int
}

// Fault spoils a launch whose input holds When, after any edits have been made. The first that matches decides.
type Fault struct {
	// Role is classify, look, fix, verify or review; empty is any.
	Role  string
	When  string
	Times int
	Kind  FaultKind
	// Until is when a Limit ends.
	Until time.Time
	// Status and Message are the API's answer to a Rejected launch.
	Status  int
	Message string
	// Edits are tried whatever the role and its access.
	Edits []Edit
	// Run is a line of shell to try with the run tool, after the edits. A Server plays it, for claude and codex.
	Run string
}

// FaultKind is how a launch ends. The zero value is with its answer.
type FaultKind string

// The faults.
const (
	Hang      FaultKind = "hang"
	Prose     FaultKind = "prose"
	Crash     FaultKind = "crash"
	Limit     FaultKind = "limit"
	Outage    FaultKind = "outage"
	LoggedOut FaultKind = "logged_out"
	// Rejected is played only by a Server.
	Rejected FaultKind = "rejected"
)
