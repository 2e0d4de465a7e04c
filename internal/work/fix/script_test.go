package fix

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/fake/memtree"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/testgate"
)

type files = map[string]string

// script is an agent whose every launch costs a dollar.
type script struct {
	fix    func(agent.FixCall) (agent.FixReply, error)
	verify func(review.PointID) (agent.Check, error)
	calls  []agent.FixCall
	checks int
}

var oneLaunch = review.Usage{Launches: 1, USD: 1}

func (s *script) Fix(_ context.Context, call agent.FixCall) (agent.FixReply, review.Usage, error) {
	s.calls = append(s.calls, call)
	reply, err := s.fix(call)
	return reply, oneLaunch, err
}

func (s *script) Verify(_ context.Context, call agent.VerifyCall) (map[review.PointID]agent.Check, review.Usage, error) {
	s.checks++
	checks := map[review.PointID]agent.Check{}
	for _, task := range call.Tasks {
		check, err := agent.Check{OK: true}, error(nil)
		if s.verify != nil {
			check, err = s.verify(task.Point)
		}
		if err != nil {
			return nil, oneLaunch, err
		}
		checks[task.Point] = check
	}
	return checks, oneLaunch, nil
}

func fixed(task review.Task, more ...string) agent.Claim {
	return agent.Claim{Point: task.Point, Result: agent.Fixed, Files: append(more, task.Path), Summary: "done"}
}

// rig is a Runner in memory. Task pN is about "bugN" in fN.go, and by default the agent turns that into "goodN".
type rig struct {
	Runner
	*script
	tree *memtree.Tree
	req  review.FixRequest
	// special replaces the agent's work on some tasks.
	special  map[review.PointID]func(review.Task, agent.FixCall) (agent.Claim, error)
	testRuns int
}

func newRig(tasks int) *rig {
	r := &rig{tree: memtree.New(), script: &script{}, special: map[review.PointID]func(review.Task, agent.FixCall) (agent.Claim, error){}}
	start := files{"a_test.go": "check(1)\n"}
	for i := range tasks {
		task := review.Task{Point: review.PointID(fmt.Sprint("p", i)), Path: fmt.Sprintf("f%d.go", i), Title: "a bug"}
		start[task.Path], r.req.Tasks = fmt.Sprintf("top\nbug%d\nend\n", i), append(r.req.Tasks, task)
	}
	r.req.From, r.req.Tests = r.tree.Add("", start), review.TestsRun
	r.Runner = Runner{Tree: r.tree, Agent: r.script, Tests: testgate.Single(r.runTests)}
	r.fix = func(call agent.FixCall) (reply agent.FixReply, err error) {
		for _, task := range call.Tasks {
			r.replace(task.Path, "bug", "good")
			claim := fixed(task)
			if work := r.special[task.Point]; work != nil {
				if claim, err = work(task, call); err != nil {
					return reply, err
				}
			}
			reply.Claims = append(reply.Claims, claim)
		}
		return reply, nil
	}
	return r
}

func (r *rig) replace(path, old, replacement string) {
	r.tree.Write(path, strings.ReplaceAll(r.tree.Read(path), old, replacement))
}

// runTests fails a test for each file that says "broken".
func (r *rig) runTests(_ context.Context, commit review.SHA) (testgate.Result, error) {
	r.testRuns++
	result, all := testgate.Result{Status: testgate.Passed}, r.tree.Files(commit)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if strings.Contains(all[path], "broken") {
			result.Status, result.Failing = testgate.Failed, append(result.Failing, path)
		}
	}
	return result, nil
}

func (r *rig) run(t *testing.T) review.FixReport {
	t.Helper()
	report, err := r.Runner.Fix(t.Context(), r.req)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func resultOf(report review.FixReport, point review.PointID) review.FixResult {
	for _, result := range report.Results {
		if result.Point == point {
			return result
		}
	}
	return review.FixResult{}
}

func wantOutcome(t *testing.T, report review.FixReport, point review.PointID, want review.FixOutcome) review.FixResult {
	t.Helper()
	result := resultOf(report, point)
	if result.Outcome != want {
		t.Fatalf("%q is %q (%s), want %q; notes: %q", point, result.Outcome, result.Detail, want, report.Notes)
	}
	return result
}

func wantNote(t *testing.T, report review.FixReport, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(report.Notes, "\n"), part) {
		t.Errorf("no note says %q: %q", part, report.Notes)
	}
}
