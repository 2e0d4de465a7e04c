package github

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

func TestASkippedJobHidesNoVerdict(t *testing.T) {
	job := func(id, run int64, conclusion string, took time.Duration) *checkNode {
		n := &checkNode{DatabaseID: id, Name: "test", Status: completed, Conclusion: conclusion, CompletedAt: time.Time{}.Add(took)}
		n.CheckSuite.WorkflowRun.DatabaseID = run
		return n
	}
	failed, skipped := job(1, 1, "FAILURE", time.Minute), job(3, 3, "SKIPPED", 0)
	running := job(1, 1, "", 0)
	running.Status = "IN_PROGRESS"
	for name, c := range map[string]struct {
		jobs []*checkNode
		want review.CheckResult
	}{
		"a failure":               {[]*checkNode{failed, skipped}, review.CheckFailed},
		"in either order":         {[]*checkNode{skipped, failed}, review.CheckFailed},
		"a job that still runs":   {[]*checkNode{running, skipped}, review.CheckPending},
		"a pass in between":       {[]*checkNode{failed, job(2, 2, "SUCCESS", time.Minute), skipped}, review.CheckPassed},
		"an objection to a label": {[]*checkNode{job(1, 1, "FAILURE", 3*time.Second), skipped}, review.CheckNeutral},
		"a second attempt":        {[]*checkNode{failed, job(2, 1, "SKIPPED", 0)}, review.CheckNeutral},
	} {
		if got := newestChecks(c.jobs); len(got) != 1 || got[0].Result != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
