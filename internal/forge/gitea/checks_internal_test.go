package gitea

import (
	"net/url"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

func TestASkippedJobHidesNoVerdict(t *testing.T) {
	for took, want := range map[time.Duration]review.CheckResult{time.Minute: review.CheckFailed, 3 * time.Second: review.CheckNeutral} {
		var statuses []status
		post := func(run, state string, at time.Duration) {
			s := status{Context: "CI / test (pull_request)", Status: state, URL: "/o/r/actions/runs/" + run + "/jobs/0", CreatedAt: time.Unix(0, 0).Add(at)}
			s.ID = int64(len(statuses) + 1)
			statuses = append(statuses, s)
		}
		post("1", "pending", 0)
		post("1", "failure", took)
		post("2", "pending", time.Hour)
		post("2", "skipped", time.Hour)
		if got := (&Client{url: &url.URL{}}).newestChecks(statuses); len(got) != 1 || got[0].Result != want {
			t.Errorf("after a failure in %s: got %+v", took, got)
		}
	}
}
