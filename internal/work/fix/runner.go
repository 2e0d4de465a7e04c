// Package fix has an agent change a pull request, and lets through only what passes its checks: a change must be accounted for
// by a task, pass the tripwire and the tests, undo no earlier fix and, where asked, satisfy a verifier.
//
// A Workspace does that on real git. The policy itself is Runner, which starts no process and touches no disk.
// To run it in memory, as a simulator does:
//
//	tree := memtree.New()                              // or any other Tree
//	head := tree.Add("", map[string]string{"a.go": …}) // a commit; tree.Files(sha) reads one back
//	runner := fix.Runner{Tree: tree, Agent: script, Tests: tests}
//	report, err := runner.Fix(ctx, review.FixRequest{From: head, Tasks: tasks, Tests: review.TestsRun})
//
// The scripted Fixer edits with tree.Write and returns its claims. Tests is a testgate.Single,
// or nil. Runner.Update takes a Merge, in which the caller stands in for git's own merge.
package fix

import (
	"cmp"
	"context"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/convention"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/testgate"
	"github.com/buddhi/buddhi/internal/work/tidy"
)

// Tree is a working tree, and the commits behind it.
type Tree interface {
	// Dir is where the agent works.
	Dir() string
	// Reset makes the tree hold a commit's files and nothing else.
	Reset(ctx context.Context, commit review.SHA) error
	// LendSubmodules puts the submodules in place, as far as it can, until takeBack is called.
	LendSubmodules(ctx context.Context) (takeBack func())
	// Move renames a file, or deletes it if to is empty.
	Move(from, to string) error
	// Apply makes a commit's change to the files. It gives false if the commit is gone or does not fit them.
	Apply(ctx context.Context, commit review.SHA) (bool, error)
	// Diff gives what has changed since Reset.
	Diff(ctx context.Context) (patch.Diff, error)
	// Draft records the last Diff as a commit that is never pushed.
	Draft(ctx context.Context) (review.SHA, error)
	// Commit records the last Diff, without some paths, on top of the commit of the last Reset. The files stay as they are.
	Commit(ctx context.Context, message string, leaveOut []string) (review.SHA, error)
	// Pick commits some paths of a draft on top of another commit, with other texts for some of them. The files stay as they are.
	Pick(ctx context.Context, onto, draft review.SHA, paths []string, texts map[string]string, message string) (review.SHA, error)
	// Change gives what a commit changed: nothing for a merge, or for a commit that is gone.
	Change(ctx context.Context, commit review.SHA) (patch.Diff, error)
}

// Fixer is the part of *agent.Agent that fixes need.
type Fixer interface {
	Fix(context.Context, agent.FixCall) (agent.FixReply, review.Usage, error)
	Verify(context.Context, agent.VerifyCall) (map[review.PointID]agent.Check, review.Usage, error)
}

// VerifyMode says which changes a second model call checks.
type VerifyMode string

// The modes. The empty one is VerifyAuto.
const (
	VerifyOff  VerifyMode = "off"
	VerifyAuto VerifyMode = "auto"
	VerifyOn   VerifyMode = "on"
)

// Floor holds the settings of the checks that need no tests.
type Floor struct {
	Verify VerifyMode
	// LinesPerTask is how many lines a task may remove and add before the verifier must see it; 40 by default.
	LinesPerTask int
}

func (f Floor) lines(tasks int) int { return cmp.Or(f.LinesPerTask, 40) * tasks }

// Runner is the policy for fixes, over any Tree.
type Runner struct {
	Floor
	Tree  Tree
	Agent Fixer
	// NewTree gives one more tree, for a launch that runs beside another. If it is nil, all work is done in turn, on one goroutine.
	NewTree func() (Tree, error)
	// Tests judges commits, away from Tree. If there are none to run it is nil, and Untested says why.
	Tests    *testgate.Gate
	Untested review.Checked
	// Tidy has the project's own tools finish the change that a tree's last Diff gave. It may be nil.
	Tidy func(context.Context, Tree, tidy.Change) (tidy.Result, error)
	// Shell runs the fixer's commands. It is nil if none of the project's code may run.
	Shell agent.Shell
	// Background is shown to the fixer.
	Background Background
	// Style is how commit messages are written.
	Style convention.Style
	// Inherited gives the base branch's text of a commit's files, without those that the pull request added.
	// If it is nil, everything counts as the base branch's.
	Inherited func(ctx context.Context, commit review.SHA, paths []string) (map[string]string, error)
	// Moved reports whether a push has changed a task's file since the task was read. It may be nil.
	Moved func(review.Task) bool
}
