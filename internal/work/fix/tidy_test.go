package fix

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/tidy"
)

func TestAMadeFileJoinsOnlyTheClaimsThatMayHaveCausedIt(t *testing.T) {
	for _, c := range []struct {
		made  string
		first []string
		joins bool
	}{
		{"units_gen.go", []string{"units.txt", "units_gen.go"}, false},
		{"units_gen.go", []string{"units.txt"}, true},
		{"units_gen.go", []string{"source", "units_gen.go"}, true},
		{"uv.lock", []string{"other/pyproject.toml", "uv.lock"}, true},
	} {
		claims := []agent.Claim{{Result: agent.Fixed, Files: c.first}, {Result: agent.Fixed, Files: []string{"source"}}}
		if claimMade(claims, c.made, []string{"source", c.made}); slices.Contains(claims[1].Files, c.made) != c.joins {
			t.Errorf("beside a claim on %v, the other has %v", c.first, claims[1].Files)
		}
	}
}

// The tool copies two files into one, far enough apart for a merge of the text to fit.
func TestTwoLaunchesEditsToAMadeFileAreNotMergedAsText(t *testing.T) {
	r := newRig(11)
	start := r.tree.Files(r.req.From)
	start["uv.lock"] = start["f0.go"] + start["f10.go"]
	r.req.From = r.tree.Add("", start)
	var written []string
	r.Tidy = func(context.Context, Tree, tidy.Change) (tidy.Result, error) {
		lock := r.tree.Read("f0.go") + r.tree.Read("f10.go")
		r.tree.Write("uv.lock", lock)
		written = append(written, lock)
		return tidy.Result{Files: files{"uv.lock": lock}, Sources: map[string][]string{"uv.lock": {"f0.go", "f10.go"}}}, nil
	}
	if got := r.tree.Files(r.run(t).Tip)["uv.lock"]; strings.Contains(got, "bug") || !slices.Contains(written, got) {
		t.Errorf("got %q, where the tool wrote %q", got, written)
	}
}

func TestAToolsRefusalIsLaidOnTheFixThatNamesItsFile(t *testing.T) {
	r := newRig(10)
	r.Tidy = func(_ context.Context, _ Tree, change tidy.Change) (result tidy.Result, _ error) {
		if change.Diff.Touches("f3.go") {
			result.Problem, result.About = "f3.go is generated", "f3.go"
		}
		return result, nil
	}
	report := r.run(t)
	wantOutcome(t, report, "p3", review.FixFailed)
	if wantOutcome(t, report, "p4", review.FixApplied); len(r.calls) != 3 {
		t.Errorf("%d launches", len(r.calls))
	}
}

func TestARepairKeepsTheFileOfAFixThatNamedNone(t *testing.T) {
	r := newRig(1)
	r.special["p0"] = func(task review.Task, call agent.FixCall) (agent.Claim, error) {
		claim := agent.Claim{Point: task.Point, Result: agent.Fixed}
		if call.Failure == "" {
			r.replace(task.Path, "end", "broken")
		} else {
			r.replace(task.Path, "broken", "end")
			r.tree.Write("helper.go", "help\n")
			claim.Files = []string{"helper.go"}
		}
		return claim, nil
	}
	if got := r.tree.Files(r.run(t).Tip); got["f0.go"] != "top\ngood0\nend\n" || got["helper.go"] == "" {
		t.Errorf("got %q", got)
	}
}

func TestADoubtedMergeIsLandedOnceApprovedThoughAToolWroteAPartOfIt(t *testing.T) {
	const marked = "<<<<<<< ours\none\n=======\ntwo\n>>>>>>> theirs\n"
	r := newRig(1)
	r.LinesPerTask = 1
	conflicts := files{"f0.go": marked, "uv.lock": marked}
	merge := Merge{
		Base: r.req.From, Draft: r.tree.Add(r.req.From, conflicts), Conflicts: conflicts,
		Derived: map[string]tidy.Conflict{"uv.lock": {Marked: marked, Base: "two\n"}},
		Join:    func(_ context.Context, resolved review.SHA) (review.SHA, error) { return resolved, nil },
	}
	r.fix = func(call agent.FixCall) (agent.FixReply, error) {
		r.tree.Write("f0.go", strings.Repeat("both()\n", 20))
		return agent.FixReply{Claims: []agent.Claim{fixed(call.Tasks[0], "f0.go")}}, nil
	}
	r.Tidy = func(context.Context, Tree, tidy.Change) (tidy.Result, error) {
		r.tree.Write("uv.lock", "both\n")
		return tidy.Result{Files: files{"uv.lock": "both\n"}}, nil
	}
	r.verify = func(review.PointID) (agent.Check, error) { return agent.Check{Reason: "too much"}, nil }
	req := review.UpdateRequest{PR: review.PullRequest{Head: r.req.From}, Tests: review.TestsRun}
	for _, want := range []review.FixOutcome{review.FixTripped, review.FixApplied} {
		report, err := r.Update(t.Context(), req, merge)
		if err != nil {
			t.Fatal(err)
		}
		req.Approved = wantOutcome(t, report, "", want).Pending
	}
	if len(r.calls) != 1 {
		t.Errorf("the fixer was launched %d times", len(r.calls))
	}
}
