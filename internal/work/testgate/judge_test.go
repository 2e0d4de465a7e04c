package testgate

import (
	"context"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestCompare(t *testing.T) {
	failed := func(names ...string) Result { return Result{Status: Failed, Failing: names} }
	chain := func(steps ...Result) Result { return Result{Status: Failed, Failing: steps[0].Failing, Steps: steps} }
	ok, none, lint := Result{Status: Passed}, Result{Status: NoneRan}, Result{Status: Failed, Aside: true}
	missing, unbuilt := Read("sh: 1: jest: not found\n", 127), Read("FAIL\tm [build failed]\n", 1)
	full := func(name string) Result { return Read("no space left on device\n--- FAIL: "+name+"\n", 1) }
	slow := Result{Status: Failed, Failing: []string{"the time limit"}, Obstacle: OutOfTime}
	for i, c := range []struct {
		before, after Result
		want          standing
	}{
		{ok, failed(), broken}, {ok, none, broken}, {none, failed("a"), broken}, {failed("a"), failed("a", "b"), broken}, {failed("a"), failed(), broken},
		{failed("a"), failed("a", "a"), broken}, {ok, unbuilt, broken}, {ok, slow, broken}, {failed("a"), missing, broken},
		{failed("a", "b"), failed("a"), noWorse}, {none, none, empty}, {failed("a"), ok, passed},
		{failed(), failed(), unjudged}, {missing, missing, unjudged}, {unbuilt, unbuilt, unjudged}, {slow, slow, unjudged}, {full("A"), full("B"), unjudged},
		{chain(failed("a"), ok), chain(failed("a"), failed("b")), broken},
		{chain(lint, ok), chain(lint, ok), noWorse},
		{chain(lint, missing), chain(lint, missing), unjudged},
		{chain(failed("a"), failed("b")), Result{Status: Failed, Failing: []string{"b"}, Steps: []Result{ok, failed("b")}}, noWorse},
	} {
		if got := compare(c.after, c.before); got.standing != c.want {
			t.Errorf("case %d: got %+v, want %d", i, got, c.want)
		}
	}
}

func TestJudge(t *testing.T) {
	runs := 0
	outputs := map[string][2]Result{
		"good": {{Status: Passed}, {Status: Passed}}, "breaks": {{Status: Passed}, {Status: Failed}}, "none": {{Status: NoneRan}, {Status: NoneRan}},
		"absent": {Read("", 127), Read("", 127)}, "old": {Read("not ok 1 a", 1), Read("not ok 1 a", 1)},
	}
	run := func(_ context.Context, commit review.SHA, suite Suite) (Result, error) {
		runs++
		return outputs[suite.Command][len(commit)-1], nil
	}
	for want, choice := range map[string]Choice{
		"Tested: good passed.":                   {Suites: []Suite{{Command: "absent", Else: &Suite{Command: "good"}}}},
		"broken":                                 {Suites: []Suite{{Command: "old", Opaque: true, Else: &Suite{Command: "breaks"}}}},
		"old has no new failure":                 {Suites: []Suite{{Command: "old", Else: &Suite{Command: "breaks"}}}},
		"missing, before the change too. (open)": {Suites: []Suite{{Command: "good"}, {Command: "absent"}}},
		"none found no tests.":                   {Suites: []Suite{{Command: "none", Bare: true}}},
		"it ran no tests. (open)":                {Suites: []Suite{{Command: "none"}}},
		"Not tested: why. (open)":                {Gap: "why"},
		"no tests cover these files.":            {},
	} {
		gate := Gate{Run: run, Choose: func(context.Context, review.SHA, review.SHA) (Choice, error) { return choice, nil }}
		v, err := gate.Judge(t.Context(), "ab", "a")
		got := v.Checked.How
		if v.Problem != "" {
			got = "broken"
		} else if v.Checked.Unjudged {
			got += " (open)"
		}
		if err != nil || !strings.Contains(got, want) || v.Checked.Unjudged != strings.HasSuffix(want, "(open)") {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
		before := runs
		if _, err := gate.Judge(t.Context(), "ab", "a"); err != nil || runs != before {
			t.Errorf("%s: a suite ran twice on one commit (%v)", want, err)
		}
	}
}
