package fix

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/testgate"
)

func TestDividing(t *testing.T) {
	const before = "import\n\none\n\n\n\n\n\n\ntwo\nthree\n"
	for name, c := range map[string]struct {
		after  string
		lines  [2][]string
		at     [2]int
		shares int
	}{
		"by quotes":               {"import\n\nONE\n\n\n\n\n\n\nTWO\nthree\n", [2][]string{{" ONE"}, {"two"}}, [2]int{}, 2},
		"by the findings' lines":  {"import\n\nONE\n\n\n\n\n\n\nTWO\nthree\n", [2][]string{}, [2]int{3, 10}, 2},
		"an import that is one's": {"import x\n\nONE\n\n\n\n\n\n\nTWO\nthree\n", [2][]string{{"ONE"}, {"TWO", "import x"}}, [2]int{}, 2},
		"an import that is both":  {"import x\n\nONE\n\n\n\n\n\n\nTWO\nthree\n", [2][]string{{"ONE", "import x"}, {"TWO", "import x"}}, [2]int{}, 1},
		"a hunk with no owner":    {"import x\n\nONE\n\n\n\n\n\n\nTWO\nthree\n", [2][]string{{"ONE"}, {"TWO"}}, [2]int{3, 10}, 1},
		"neighbouring lines":      {"import\n\none\n\n\n\n\n\n\nTWO\nTHREE\n", [2][]string{{"TWO"}, {"THREE"}}, [2]int{}, 1},
		"a task with no hunk":     {"import\n\nONE\n\n\n\n\n\n\ntwo\nthree\n", [2][]string{{"ONE"}, nil}, [2]int{3, 10}, 1},
		"a quote in two places":   {"import\n\nSAME\n\n\n\n\n\n\nSAME\nthree\n", [2][]string{{"SAME"}, {"SAME"}}, [2]int{}, 1},
	} {
		var tasks []review.Task
		var claims []agent.Claim
		for i := range 2 {
			tasks = append(tasks, review.Task{Point: review.PointID(fmt.Sprint(i)), Path: "a", Line: c.at[i], Since: "base"})
			claims = append(claims, agent.Claim{Point: tasks[i].Point, Result: agent.Fixed, Lines: c.lines[i]})
		}
		parts := newDraft(tasks, claims, patch.Between(files{"a": before}, files{"a": c.after})).divide(tasks, "base")
		var top pile
		var last patch.Diff
		for _, part := range parts {
			last, _ = top.layer(part)
			top.add(part)
		}
		if len(parts) != c.shares || len(last) != 1 || last[0].After != c.after {
			t.Errorf("%s: %d parts, which end in %q", name, len(parts), last)
		}
	}
}

// Every task is in one file, with a line between neighbours. The agent quotes its lines, and breaks the tests with some.
func TestAFailedFixInASharedFileCostsOnlyItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRig(rapid.IntRange(2, 10).Draw(t, "tasks"))
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		var start, want string
		culprits := map[review.PointID]bool{}
		for i, task := range r.req.Tasks {
			r.req.Tasks[i].Path = "one.go"
			line := fmt.Sprintf("bug <%s>%sgap %d%s", task.Point, ending, i, ending)
			if start += line; rapid.IntRange(0, 3).Draw(t, "fault") == 0 {
				culprits[task.Point] = true
			} else {
				line = strings.Replace(line, "bug", "good", 1)
			}
			want += line
		}
		r.req.From = r.tree.Add("", files{"one.go": start})
		r.fix = func(call agent.FixCall) (reply agent.FixReply, _ error) {
			for _, task := range call.Tasks {
				claim, word := fixed(task), map[bool]string{true: "broken", false: "good"}[culprits[task.Point]]
				claim.Lines = []string{fmt.Sprintf("%s <%s>", word, task.Point)}
				r.replace("one.go", fmt.Sprintf("bug <%s>", task.Point), claim.Lines[0])
				reply.Claims = append(reply.Claims, claim)
			}
			return reply, nil
		}
		report, err := r.Runner.Fix(t.Context(), r.req)
		if got := r.tree.Files(report.Tip)["one.go"]; err != nil || got != want || len(r.calls) != 1+len(culprits) || len(report.Results) != len(r.req.Tasks) {
			t.Fatalf("%v: %q after %d launches", err, got, len(r.calls))
		}
		for _, result := range report.Results {
			if d, _ := r.tree.Change(t.Context(), result.Commit); !culprits[result.Point] && (d.Size() != 2 || !strings.Contains(d.String(), "+good <"+string(result.Point))) {
				t.Fatalf("the commit of %s is %s", result.Point, d)
			}
		}
	})
}

func TestTwoLaunchesThatMeetInOneFile(t *testing.T) {
	for line, launches := range map[string]int{"last": 2, "first": 3} {
		r := newRig(11)
		start := r.tree.Files(r.req.From)
		start["notes.txt"] = "first\ngap\nlast\n"
		r.req.From = r.tree.Add("", start)
		for point, at := range map[review.PointID]string{"p0": "first", "p10": line} {
			r.special[point] = func(task review.Task, _ agent.FixCall) (agent.Claim, error) {
				r.replace("notes.txt", at, at+" "+string(point))
				return fixed(task, "notes.txt"), nil
			}
		}
		report := r.run(t)
		if got := r.tree.Files(report.Tip)["notes.txt"]; !strings.Contains(got, " p0") || !strings.Contains(got, " p10") || len(r.calls) != launches {
			t.Errorf("%q after %d launches", got, len(r.calls))
		}
	}
}

func TestLaunchesBesideTheFirstNeedASlot(t *testing.T) {
	r := newRig(30)
	free := 1
	r.req.Slot = func() (func(), bool) {
		if free == 0 {
			return nil, false
		}
		free--
		return func() { free++ }, true
	}
	if report := r.run(t); r.testRuns != 2 || free != 1 || len(report.Results) != 30 {
		t.Errorf("%d waves, %d free slots", r.testRuns, free)
	}
}

func TestEachFixTellsOfItsOwnSuites(t *testing.T) {
	r := newRig(2)
	r.Tests.Choose = func(_ context.Context, from, to review.SHA) (choice testgate.Choice, _ error) {
		if patch.Between(r.tree.Files(from), r.tree.Files(to)).Touches("f0.go") {
			choice.Suites = []testgate.Suite{{Command: "go test"}}
		}
		return choice, nil
	}
	report := r.run(t)
	covered, other := resultOf(report, "p0").Checked.How, resultOf(report, "p1").Checked.How
	if covered != "Tested: go test passed." || other != "Not tested: no tests cover these files." || r.testRuns != 1 {
		t.Errorf("%q and %q, after %d runs", covered, other, r.testRuns)
	}
}
