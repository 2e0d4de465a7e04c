package testgate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Choice is what tests a change.
type Choice struct {
	Suites []Suite
	// Gap says why tests that exist for some of the changed files cannot be run.
	Gap string
}

// Verdict is what the tests say of a change.
type Verdict struct {
	// Problem is set when the change is to blame for a failure, and Output is then that run's.
	Problem, Output string
	Checked         review.Checked
	// Notes are for the user, and may quote the output.
	Notes []string
	Took  time.Duration
}

// Gate judges commits, and runs no suite twice on one commit. It is safe for concurrent use if its functions are.
type Gate struct {
	// Choose gives the suites for what differs between two commits.
	Choose func(ctx context.Context, from, to review.SHA) (Choice, error)
	Run    func(context.Context, review.SHA, Suite) (Result, error)

	runs sync.Map // of *run, by runKey
}

type runKey struct {
	commit  review.SHA
	command string
}

type run struct {
	sync.Mutex
	result *Result
}

// Single gives a Gate that has one suite, whatever has changed.
func Single(test func(context.Context, review.SHA) (Result, error)) *Gate {
	return &Gate{
		Choose: func(context.Context, review.SHA, review.SHA) (Choice, error) {
			return Choice{Suites: []Suite{{Command: "the suite"}}}, nil
		},
		Run: func(ctx context.Context, commit review.SHA, _ Suite) (Result, error) { return test(ctx, commit) },
	}
}

// Result runs a suite on a commit, unless that has been done. Only the call that ran it sees the time that it took.
func (g *Gate) Result(ctx context.Context, commit review.SHA, suite Suite) (Result, error) {
	entry, _ := g.runs.LoadOrStore(runKey{commit, suite.String()}, &run{})
	r := entry.(*run)
	r.Lock()
	defer r.Unlock()
	if r.result != nil {
		return *r.result, nil
	}
	result, err := g.Run(ctx, commit, suite)
	if kept := result; err == nil {
		kept.Took, r.result = 0, &kept
	}
	return result, err
}

// ForgetObstacles drops the results of runs that could not judge, since the cause may be cleared before the next job.
func (g *Gate) ForgetObstacles() {
	for key, entry := range g.runs.Range {
		r := entry.(*run)
		if r.Lock(); r.result != nil && r.result.Obstacle != "" {
			g.runs.Delete(key)
		}
		r.Unlock()
	}
}

// Judge runs the suites for what a commit changes in the last of the commits before it.
// Those commits are tested only where it does not pass. The verdict's time is good even beside an error.
func (g *Gate) Judge(ctx context.Context, commit review.SHA, before ...review.SHA) (Verdict, error) {
	return g.JudgePart(ctx, before[len(before)-1], commit, commit, before...)
}

// JudgePart is Judge with only the suites for what differs between from and to. After Judge, their results are at hand.
func (g *Gate) JudgePart(ctx context.Context, from, to, commit review.SHA, before ...review.SHA) (Verdict, error) {
	var v Verdict
	choice, err := g.Choose(ctx, from, to)
	if err != nil {
		return v, err
	}
	var words []string
	for _, suite := range choice.Suites {
		c, err := g.judge(ctx, &v, suite, commit, before)
		if err != nil || v.Problem != "" {
			return v, err
		}
		words, v.Checked.Unjudged = append(words, c.words), v.Checked.Unjudged || c.standing == unjudged
		if c.note != "" {
			v.Notes = append(v.Notes, c.note)
		}
	}
	if choice.Gap != "" {
		words, v.Checked.Unjudged = append(words, NotTested(choice.Gap).How), true
	}
	v.Checked.How = cmp.Or(strings.Join(words, " "), NotTested("no tests cover these files").How)
	return v, nil
}

// NotTested tells why no test was run.
func NotTested(why string) review.Checked { return review.Checked{How: "Not tested: " + why + "."} }

// judge turns to a suite's stand-in where the suite could not run, or where its old failure may hide a new one.
func (g *Gate) judge(ctx context.Context, v *Verdict, suite Suite, commit review.SHA, before []review.SHA) (comparison, error) {
	after, err := g.Result(ctx, commit, suite)
	v.Took += after.Took
	if err != nil {
		return comparison{}, err
	}
	c := compare(after)
	var baselines []Result
	for _, old := range before {
		if c.standing == passed || len(baselines) > 0 && c.standing != broken {
			break
		}
		baseline, err := g.Result(ctx, old, suite)
		v.Took += baseline.Took
		if err != nil {
			return c, err
		}
		baselines = append(baselines, baseline)
		c = compare(after, baselines...)
	}
	if c.standing == broken {
		v.Problem, v.Output = c.note, c.output
		return c, nil
	}
	if c.standing == empty && !suite.Bare {
		c.standing = unjudged
	}
	c.words = c.tell(text.Line(suite.String(), 120))
	if c.standing == passed || suite.Else == nil || after.Obstacle == OutOfTime || c.standing == noWorse && (!suite.Opaque || len(after.Steps) > 0) {
		return c, nil
	}
	other, err := g.judge(ctx, v, *suite.Else, commit, before)
	if c.standing == unjudged && other.standing < empty {
		return other, err
	}
	return c, err
}

// A standing is how a run compares with those before the change, from the best to the worst.
type standing int

const (
	passed standing = iota
	noWorse
	empty
	unjudged
	broken
)

type comparison struct {
	standing standing
	// why completes "could not judge it:", and words is the whole sentence. Neither quotes the output.
	why, words   string
	note, output string
}

func (c comparison) tell(command string) string {
	switch c.standing {
	case passed:
		return "Tested: " + command + " passed."
	case noWorse:
		return "Tested: " + command + " has no new failure, though it was failing before."
	case empty:
		return NotTested(command + " found no tests").How
	default:
		return NotTested(command + " could not judge it, since " + c.why).How
	}
}

// compare judges a run against runs from before the change. Where a chain failed on both sides, its steps speak for it.
func compare(after Result, before ...Result) comparison {
	whole := compareWhole(after, before)
	before = slices.DeleteFunc(slices.Clone(before), func(b Result) bool { return len(b.Steps) != len(after.Steps) })
	if len(after.Steps) == 0 || len(before) == 0 {
		return whole
	}
	worst := comparison{standing: noWorse, note: whole.note}
	tested := false
	for i, step := range after.Steps {
		var olds []Result
		for _, b := range before {
			olds = append(olds, b.Steps[i])
		}
		switch c := compareWhole(step, olds); {
		case c.standing == broken:
			return c
		case step.Aside:
		case c.standing == unjudged:
			worst = c
		case c.standing != empty:
			tested = true
		}
	}
	if !tested && worst.standing == noWorse || whole.standing == broken {
		return whole
	}
	return worst
}

func compareWhole(after Result, before []Result) comparison {
	if after.Status == Passed {
		return comparison{standing: passed}
	}
	old := map[string]int{}
	var anyRan, unnamed, sameObstacle bool
	for _, b := range before {
		anyRan = anyRan || b.Status != NoneRan
		unnamed = unnamed || b.Status == Failed && len(b.Failing) == 0
		sameObstacle = sameObstacle || b.Obstacle != "" && b.Obstacle == after.Obstacle
		for name, times := range b.failures() {
			old[name] = max(old[name], times)
		}
	}
	fresh := slices.DeleteFunc(slices.Clone(after.Failing), func(name string) bool {
		old[name]--
		return old[name] >= 0
	})
	blame := func(problem string) comparison {
		return comparison{standing: broken, note: problem, output: after.Output}
	}
	noVerdict := func(why string) comparison {
		return comparison{standing: unjudged, why: why + ", before the change too",
			note: "The tests failed before the change too, and could not judge it: " + why + ". The output ends: " + lastWords(after.Output)}
	}
	switch {
	case after.Status == NoneRan && anyRan:
		return blame("no tests run after the change, though some ran before it")
	case after.Status == NoneRan:
		return comparison{standing: empty, why: "it ran no tests", note: "The test command ran no tests, so nothing was checked."}
	// A full disk fails other tests each time.
	case sameObstacle && (len(fresh) == 0 || after.Obstacle == FullDisk):
		return noVerdict(string(after.Obstacle))
	case len(fresh) > 0:
		return blame("the change breaks " + list(fresh))
	case len(after.Failing) > 0 && after.Obstacle == "":
		return comparison{standing: noWorse, note: "Failing before the change too: " + list(after.Failing) + "."}
	case unnamed && len(after.Failing) == 0:
		return noVerdict("it fails and names no test")
	}
	return blame("the change breaks the tests: " + lastWords(after.Output))
}

func list(names []string) string {
	const most = 5
	names = slices.Compact(slices.Clone(names))
	shown := text.Line(strings.Join(names[:min(len(names), most)], ", "), 400)
	if len(names) > most {
		return shown + " and others"
	}
	return shown
}

func lastWords(output string) string {
	return text.Line(text.Tail(strings.TrimSpace(output), 200), 200)
}
