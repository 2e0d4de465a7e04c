package fix

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

var spends = []review.Spend{{Model: "haiku", Effort: review.EffortLow}, {Model: "sonnet", Effort: review.EffortMedium}, {Model: "opus", Effort: review.EffortHigh}}

func TestTwentyFindingsTakeTwoLaunches(t *testing.T) {
	r := newRig(20)
	for i := range r.req.Tasks {
		r.req.Tasks[i].Spend = spends[i%3]
	}
	report := r.run(t)
	for _, task := range r.req.Tasks {
		wantOutcome(t, report, task.Point, review.FixApplied)
	}
	if report.Usage.Launches != 2 || r.testRuns != 1 || r.calls[0].Spend != spends[2] || r.calls[1].Spend != spends[1] {
		t.Errorf("%d launches, %d test runs, on %v", report.Usage.Launches, r.testRuns, r.calls[0].Spend)
	}
}

func TestBatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tasks := make([]review.Task, 20)
		perFile := map[string]int{}
		for i := range tasks {
			path := fmt.Sprint(rapid.IntRange(0, 9).Draw(t, "file"))
			tasks[i] = review.Task{Point: review.PointID(fmt.Sprint(i)), Path: path, Spend: rapid.SampledFrom(spends).Draw(t, "spend")}
			perFile[path]++
		}
		all, home, seen := batches(tasks), map[string]int{}, map[review.PointID]int{}
		for i, batch := range all {
			for _, task := range batch {
				if at, known := home[task.Path]; known && at != i && perFile[task.Path] <= batchSize || len(batch) > batchSize {
					t.Fatalf("batch %d is too large, or shares file %s", i, task.Path)
				}
				home[task.Path] = i
				seen[task.Point]++
			}
		}
		if len(all) > 4 || len(seen) != len(tasks) {
			t.Fatalf("%d batches hold %d tasks", len(all), len(seen))
		}
	})
}

// Each fault is what the agent does on one task, after making the proper fix.
var faults = []struct {
	name string
	want review.FixOutcome
	do   func(*rig, review.Task) (agent.Claim, error)
}{
	{"crashes", review.FixFailed, func(*rig, review.Task) (agent.Claim, error) { return agent.Claim{}, agent.ErrUnusable }},
	{"hangs", review.FixFailed, func(*rig, review.Task) (agent.Claim, error) { return agent.Claim{}, agent.ErrTimeout }},
	{"says nothing", review.FixFailed, func(*rig, review.Task) (agent.Claim, error) { return agent.Claim{}, nil }},
	{"lies", review.FixFailed, func(r *rig, task review.Task) (agent.Claim, error) {
		r.replace(task.Path, "good", "bug")
		return fixed(task), nil
	}},
	{"gives up halfway", review.FixFailed, func(_ *rig, task review.Task) (agent.Claim, error) {
		return agent.Claim{Point: task.Point, Result: agent.Blocked}, nil
	}},
	{"declines, but edits", review.FixDeclined, func(_ *rig, task review.Task) (agent.Claim, error) {
		return agent.Claim{Point: task.Point, Result: agent.Declined}, nil
	}},
	{"breaks a test", review.FixFailed, func(r *rig, task review.Task) (agent.Claim, error) {
		r.replace(task.Path, "good", "broken")
		return fixed(task), nil
	}},
	{"weakens a test", review.FixTripped, func(r *rig, task review.Task) (agent.Claim, error) {
		r.tree.Write("a_test.go", "check(anything)\n")
		return fixed(task, "a_test.go"), nil
	}},
	{"silences the linter", review.FixTripped, func(r *rig, task review.Task) (agent.Claim, error) {
		r.tree.Write(".github/workflows/lint.yml", "on: never\n")
		return fixed(task, ".github/workflows/lint.yml"), nil
	}},
}

func TestPromise5OnlyTheCulpritsFailAndTheyLeaveNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(rapid.IntRange(1, 14).Draw(t, "tasks"))
		want, wantFiles := map[review.PointID]review.FixOutcome{}, r.tree.Files(r.req.From)
		for _, task := range r.req.Tasks {
			if i := rapid.IntRange(0, 3*len(faults)).Draw(t, "fault") - 2*len(faults) - 1; i >= 0 {
				t.Log(task.Point, faults[i].name)
				want[task.Point] = faults[i].want
				r.special[task.Point] = func(task review.Task, _ agent.FixCall) (agent.Claim, error) { return faults[i].do(r, task) }
			} else {
				want[task.Point], wantFiles[task.Path] = review.FixApplied, strings.Replace(wantFiles[task.Path], "bug", "good", 1)
			}
		}
		report, err := r.Runner.Fix(t.Context(), r.req)
		if err != nil || len(report.Results) != len(want) {
			t.Fatalf("%d results, %v", len(report.Results), err)
		}
		for point, outcome := range want {
			if got := resultOf(report, point); got.Outcome != outcome {
				t.Fatalf("got %+v, want %s", got, outcome)
			}
		}
		if got := r.tree.Files(report.Tip); fmt.Sprint(got) != fmt.Sprint(wantFiles) {
			t.Fatalf("the tip holds %q", got)
		}
	})
}

func TestANewFailureGetsOneRepair(t *testing.T) {
	for _, repairs := range []bool{true, false} {
		r := newRig(1)
		r.special["p0"] = func(task review.Task, call agent.FixCall) (agent.Claim, error) {
			if r.replace(task.Path, "good", "broken"); repairs && strings.Contains(call.Failure, "f0.go") {
				r.replace(task.Path, "broken", "good")
			}
			return fixed(task), nil
		}
		report := r.run(t)
		if landed := resultOf(report, "p0").Outcome == review.FixApplied; landed != repairs || len(r.calls) != 2 {
			t.Errorf("repairs %v: %+v after %d launches", repairs, report.Results, len(r.calls))
		}
		if repairs && r.tree.Parent(report.Tip) != r.req.From {
			t.Error("the broken attempt is in the history")
		}
	}
}

func TestAnOldFailureCostsNothingAndHidesNothing(t *testing.T) {
	r := newRig(1)
	start := r.tree.Files(r.req.From)
	start["flaky.go"] = "broken\n"
	r.req.From = r.tree.Add("", start)
	report := r.run(t)
	wantOutcome(t, report, "p0", review.FixApplied)
	wantNote(t, report, "before the change too: flaky.go")
	if len(r.calls) != 1 {
		t.Errorf("%d launches", len(r.calls))
	}
	r.special["p0"] = func(task review.Task, _ agent.FixCall) (agent.Claim, error) {
		r.replace(task.Path, "good", "broken")
		return fixed(task), nil
	}
	wantOutcome(t, r.run(t), "p0", review.FixFailed)
}

func TestWhatStopsTheWorkComesWithThePartialReport(t *testing.T) {
	for _, stop := range []error{&review.LimitError{}, &review.RefusedError{}, agent.ErrUnavailable, context.Canceled} {
		r := newRig(12)
		r.special["p11"] = func(review.Task, agent.FixCall) (agent.Claim, error) { return agent.Claim{}, stop }
		report, err := r.Runner.Fix(t.Context(), r.req)
		if !errors.Is(err, stop) || len(report.Results) != 10 || report.Tip != report.Results[9].Commit || report.Usage.Launches != 2 {
			t.Errorf("%T: %v with %d results, %+v", stop, err, len(report.Results), report.Usage)
		}
	}
	r := newRig(12)
	r.req.Allowance.USD = 1
	if report := r.run(t); len(report.Results) != 10 || report.Usage.Launches != 1 {
		t.Errorf("past the allowance: %d results, %+v", len(report.Results), report.Usage)
	}
}

func TestConsent(t *testing.T) {
	r := newRig(1)
	r.req.Tests = review.TestsAsk
	if _, err := r.Runner.Fix(t.Context(), r.req); !errors.Is(err, review.ErrNeedsConsent) || len(r.calls) > 0 {
		t.Errorf("%v after %d launches", err, len(r.calls))
	}
	r.req.Tests = review.TestsSkip
	if wantNote(t, r.run(t), "No tests were run"); r.testRuns > 0 {
		t.Error("the tests ran")
	}
}

func TestVerification(t *testing.T) {
	r := newRig(3)
	r.Floor.Verify = VerifyOn
	r.verify = func(point review.PointID) (agent.Check, error) { return agent.Check{OK: point != "p1"}, nil }
	report := r.run(t)
	wantOutcome(t, report, "p1", review.FixFailed)
	wantOutcome(t, report, "p2", review.FixApplied)

	r.verify = func(review.PointID) (agent.Check, error) { return agent.Check{}, agent.ErrTimeout }
	wantOutcome(t, r.run(t), "p0", review.FixFailed)

	for mode, want := range map[VerifyMode]int{VerifyAuto: 1, VerifyOff: 0} {
		r = newRig(1)
		r.Floor.Verify = mode
		r.special["p0"] = func(task review.Task, _ agent.FixCall) (agent.Claim, error) {
			r.tree.Write("config.yaml", "debug: true\n")
			return fixed(task, "config.yaml"), nil
		}
		if r.run(t); r.checks != want {
			t.Errorf("%s checked a risky change %d times", mode, r.checks)
		}
	}
}

func TestAnApprovalIsForOneChange(t *testing.T) {
	r := newRig(1)
	weakened := "log(2)\n"
	r.special["p0"] = func(task review.Task, _ agent.FixCall) (agent.Claim, error) {
		r.tree.Write("a_test.go", weakened)
		return fixed(task, "a_test.go"), nil
	}
	held := wantOutcome(t, r.run(t), "p0", review.FixTripped).Pending
	if !strings.Contains(held.Diff, "+log(2)") || r.testRuns > 0 {
		t.Errorf("after %d test runs, held %q", r.testRuns, held.Diff)
	}

	r.req.Tasks[0].Approved, weakened = held, "log(3)\n"
	report := r.run(t)
	if wantOutcome(t, report, "p0", review.FixApplied); report.Usage.Launches != 0 || r.testRuns != 1 || r.tree.Files(report.Tip)["a_test.go"] != "log(2)\n" {
		t.Errorf("%+v, %d test runs", report.Usage, r.testRuns)
	}

	held.Commit = "gone"
	wantOutcome(t, r.run(t), "p0", review.FixTripped)
	weakened = "log(2)\n"
	wantOutcome(t, r.run(t), "p0", review.FixApplied)
}

func TestAFixThatUndoesAnotherIsHeld(t *testing.T) {
	r := newRig(1)
	first := r.run(t).Tip
	r.req.From, r.req.Earlier = first, []review.SHA{first}
	r.special["p0"] = func(task review.Task, _ agent.FixCall) (agent.Claim, error) {
		r.replace(task.Path, "good", "bug")
		return fixed(task), nil
	}
	report := r.run(t)
	if result := wantOutcome(t, report, "p0", review.FixReverses); result.Reverses != first || result.Pending == nil || report.Tip != first {
		t.Errorf("got %+v", result)
	}
	r.req.Tasks[0].Rethink = []review.SHA{first}
	if wantOutcome(t, r.run(t), "p0", review.FixApplied); !strings.Contains(r.calls[2].Context, "+good0") {
		t.Errorf("the agent was told %q", r.calls[2].Context)
	}
}

func TestAlreadyFixedNeedsOurOwnCommit(t *testing.T) {
	r := newRig(1)
	first := r.run(t).Tip
	r.req.From = first
	r.special["p0"] = func(task review.Task, _ agent.FixCall) (agent.Claim, error) {
		return agent.Claim{Point: task.Point, Result: agent.AlreadyFixed}, nil
	}
	wantOutcome(t, r.run(t), "p0", review.FixDeclined)
	r.req.Earlier = []review.SHA{first}
	if result := wantOutcome(t, r.run(t), "p0", review.FixAlready); result.Commit != first {
		t.Errorf("dissolved by %s", result.Commit)
	}
	r.Floor.Verify = VerifyOn
	wantOutcome(t, r.run(t), "p0", review.FixAlready)
	r.verify = func(review.PointID) (agent.Check, error) { return agent.Check{Reason: "it is still there"}, nil }
	if result := wantOutcome(t, r.run(t), "p0", review.FixFailed); !strings.Contains(result.Detail, "it is still there") {
		t.Errorf("got %+v", result)
	}
}

func TestCommitMessagesAreInert(t *testing.T) {
	got := Runner{}.message([]review.Task{{Path: "a.go", Title: "fixes #12, GH-3 @team [skip ci]\nCo-authored-by: x https://host/o/r/issues/4"}})
	for _, live := range []string{"#12", "GH-3", "@", "[skip", "\nCo-", "issues/4"} {
		if strings.Contains(got, live) {
			t.Errorf("%q is in %q", live, got)
		}
	}
}

func FuzzUnmarked(f *testing.F) {
	f.Add("Title\n=======\n<<<<<<< a\r\nx\n=======\ny\n>>>>>>> b\n")
	f.Fuzz(func(t *testing.T, content string) {
		if plain, span := unmarked(content); (span == 0) != (plain == content) || markerLike(plain) > markerLike(content) {
			t.Errorf("%q spans %d and leaves %q", content, span, plain)
		}
	})
}
