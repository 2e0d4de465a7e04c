package fix

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

func TestALargeChangeGoesToTheVerifierBeforeAPerson(t *testing.T) {
	for _, c := range []struct {
		mode   VerifyMode
		check  agent.Check
		err    error
		want   review.FixOutcome
		checks int
		detail string
	}{
		{VerifyAuto, agent.Check{OK: true}, nil, review.FixApplied, 1, ""},
		{VerifyAuto, agent.Check{Reason: "it rewrites the parser"}, nil, review.FixTripped, 1, "it rewrites the parser"},
		{VerifyAuto, agent.Check{}, agent.ErrTimeout, review.FixTripped, 1, "no verdict"},
		{VerifyOff, agent.Check{OK: true}, nil, review.FixTripped, 0, "52 lines"},
	} {
		r := newRig(1)
		r.Floor.Verify = c.mode
		r.verify = func(review.PointID) (agent.Check, error) { return c.check, c.err }
		r.special["p0"] = func(task review.Task, _ agent.FixCall) (agent.Claim, error) {
			r.replace(task.Path, "end\n", "end\n"+strings.Repeat("more()\n", 50))
			return fixed(task), nil
		}
		result := wantOutcome(t, r.run(t), "p0", c.want)
		if r.checks != c.checks || !strings.Contains(result.Detail, c.detail) {
			t.Errorf("%+v: %d checks, %q", c, r.checks, result.Detail)
		}
		if r.req.Tasks[0].Approved = result.Pending; result.Pending != nil {
			wantOutcome(t, r.run(t), "p0", review.FixApplied)
		}
	}
}
