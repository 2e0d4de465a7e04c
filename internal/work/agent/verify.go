package agent

import (
	"context"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	verifyTimeout = 5 * time.Minute
	maxDoubts     = 50
)

// VerifyCall asks whether a diff does what its tasks asked for.
type VerifyCall struct {
	Tasks []review.Task
	Diff  string
	// Doubts are what the tripwire could not tell from harm, each with its place and its lines.
	Doubts []string
	// Incidental says that the diff was made for other defects, and is claimed to have removed these too.
	Incidental bool
	Spend      review.Spend
}

// Check is the verifier's word on one task.
type Check struct {
	OK     bool
	Reason string
}

// Verify gives a Check for every task. No verdict is not a pass: a task that the reply leaves out is not OK,
// and after two unusable replies or timeouts none is. An error means that the model could not be asked.
func (a *Agent) Verify(ctx context.Context, verify VerifyCall) (map[review.PointID]Check, review.Usage, error) {
	if len(verify.Tasks) == 0 || len(verify.Diff) > maxDiffJudged {
		return failAll(verify.Tasks, fmt.Sprintf("the change is over %d KiB, too large to verify", maxDiffJudged>>10)), review.Usage{}, nil
	}
	input := verifyInput{Tasks: describeTasks(verify.Tasks), Diff: text.Clean(verify.Diff), Incidental: verify.Incidental}
	for _, doubt := range verify.Doubts[:min(len(verify.Doubts), maxDoubts)] {
		input.Doubts = append(input.Doubts, text.Clean(doubt))
	}
	call := newCall(RoleVerify, verifyRules, verifySchema(), input, verifyTimeout)
	call.Spend = verify.Spend
	checks, usage, err := ask(ctx, a.program, call, func(answer string) (map[review.PointID]Check, error) {
		return parseChecks(answer, verify.Tasks)
	})
	if botched(err) {
		return failAll(verify.Tasks, noVerdict+": "+err.Error()), usage, nil
	}
	return checks, usage, err
}

const noVerdict = "the verifier gave no verdict"

type verifyInput struct {
	Tasks      []taskInput `json:"tasks"`
	Diff       string      `json:"diff"`
	Doubts     []string    `json:"doubts,omitempty"`
	Incidental bool        `json:"incidental,omitempty"`
}

func verifySchema() schema {
	return object(property{"checks", listOf(object(property{"task", aString}, property{"reason", aString}, property{"ok", aBoolean}))})
}

func failAll(tasks []review.Task, reason string) map[review.PointID]Check {
	checks := make(map[review.PointID]Check, len(tasks))
	for _, task := range tasks {
		checks[task.Point] = Check{Reason: reason}
	}
	return checks
}

func parseChecks(answer string, tasks []review.Task) (map[review.PointID]Check, error) {
	var said struct {
		Checks []struct {
			Task   string `json:"task"`
			Reason string `json:"reason"`
			OK     bool   `json:"ok"`
		} `json:"checks"`
	}
	if err := decodeAnswer(answer, &said); err != nil {
		return nil, err
	}
	checks, seen := failAll(tasks, noVerdict), map[int]bool{}
	for _, check := range said.Checks {
		// Of two verdicts on one task, a no stands.
		if i, ok := indexOf(check.Task, taskPrefix, len(tasks)); ok && (!seen[i] || !check.OK) {
			seen[i] = true
			checks[tasks[i].Point] = Check{OK: check.OK, Reason: cleanLine(check.Reason, maxReason)}
		}
	}
	if len(seen) == 0 {
		return nil, unusable("it reports on none of the tasks")
	}
	return checks, nil
}
