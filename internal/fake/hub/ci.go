package hub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	actionsApp = "github-actions"
	outsideApp = "outside-ci"
)

// Job is a CI job, run on each new head of a pull request.
type Job struct {
	Name     string
	Workflow string // jobs with the same one share a workflow run; "CI" if empty
	// Queued is how long the workflow run exists without listing this job.
	Queued time.Duration
	// Delay is how long the job then runs.
	Delay time.Duration
	// Run judges the commit's files, and must not call the hub. If it is nil the job passes.
	Run func(Files) (log string, ok bool)
	// FlakyOnce fails the first attempt on each commit, with a network timeout in the log.
	FlakyOnce bool
	// Status reports through a commit status, as CI outside GitHub does: no log, no re-run.
	Status bool
}

// FailsOn gives a Job.Run that fails, naming the place, while any line contains the text.
func FailsOn(text string) func(Files) (string, bool) {
	rule := LineContains(text, "unexpected "+text)
	return func(files Files) (string, bool) {
		var log strings.Builder
		for _, f := range rule(files) {
			fmt.Fprintf(&log, "FAIL %s:%d: %s\n", f.Path, f.Line, f.Body)
		}
		return log.String(), log.Len() == 0
	}
}

func (j Job) verdict(r *Repo, sha string) (string, bool) {
	if j.Run == nil {
		return "", true
	}
	return j.Run(r.files(sha))
}

// Result is a check's conclusion as GraphQL spells it, or Pending.
type Result string

// The usual results. Any other conclusion of GitHub's, such as TIMED_OUT, can be given as a string.
const (
	Pending Result = ""
	Success Result = "SUCCESS"
	Failure Result = "FAILURE"
	Neutral Result = "NEUTRAL"
	Skipped Result = "SKIPPED"
)

func (r Result) passes() bool { return r == Success || r == Neutral || r == Skipped }

// Check is a check run or a commit status.
type Check struct {
	Name    string
	App     string // its slug; "github-actions" if empty
	Result  Result
	Title   string
	Summary string // a status's description
	Text    string
	Log     string
	Status  bool // a commit status, not a check run
	// Event sets off a workflow run of the check's own. By default it joins one for "pull_request".
	Event       string
	Annotations []Annotation
}

// Annotation is a failure that a check notes on a line or, with no path, on itself.
type Annotation struct {
	Path    string
	Line    int
	Message string
}

type check struct {
	Check
	identity
	suite          *suite
	job            *Job
	started, ended time.Time
}

// suite is a check suite and, for Actions, its workflow run.
type suite struct {
	identity
	pr       *PR
	sha      string
	app      string
	workflow string
	event    string
	created  time.Time
	attempt  int
	waiting  int // jobs that are not listed yet
	checks   []*check
}

// SetCheck reports a check on a commit ("" for the head). It completes a pending one of that name, or adds a run.
func (p *PR) SetCheck(commit string, c Check) {
	defer p.hub.enter()()
	commit = cmp.Or(commit, p.head)
	run := find(p.repo.newestChecks(commit), func(o *check) bool { return o.Name == c.Name && o.Result == Pending })
	if run == nil {
		app, home := cmp.Or(c.App, actionsApp), cmp.Or(c.App, actionsApp)
		if c.Status && app == actionsApp { // a status is part of no workflow run, whoever sets it
			home = outsideApp
		}
		s := p.suite(commit, home, cmp.Or(c.Event, "Checks"))
		s.event = c.Event
		run = s.start(c.Name, c.Status)
		run.App = app
	}
	c.App = run.App
	run.Check = c
	if c.Result != Pending {
		run.finish(c.Result)
	}
}

func (p *PR) suite(sha, app, workflow string) *suite {
	s := find(p.repo.suites[sha], func(s *suite) bool { return s.app == app && s.workflow == workflow })
	if s == nil {
		s = &suite{pr: p, sha: sha, app: app, workflow: workflow, created: p.hub.now, attempt: 1}
		s.identity = p.hub.register("CS", s)
		p.repo.suites[sha] = append(p.repo.suites[sha], s)
		p.hub.runs[s.id] = s
	}
	return s
}

func (p *PR) startCI() {
	for _, job := range p.repo.config.CI {
		app := actionsApp
		if job.Status {
			app = outsideApp
		}
		s := p.suite(p.head, app, cmp.Or(job.Workflow, "CI"))
		s.waiting++
		p.hub.after(job.Queued, func() {
			s.waiting--
			s.run(&job, job.FlakyOnce)
		})
	}
}

func (s *suite) run(job *Job, flake bool) {
	c := s.start(job.Name, job.Status)
	c.job = job
	s.pr.hub.after(job.Delay, func() {
		log, ok := job.verdict(s.pr.repo, s.sha)
		if flake {
			log, ok = "dial tcp 192.0.2.1:443: i/o timeout\nconnection reset by peer\n", false
		}
		if c.Log = log; ok {
			c.finish(Success)
			return
		}
		c.Log += "##[error]Process completed with exit code 1.\n"
		c.finish(Failure)
	})
}

func (s *suite) start(name string, status bool) *check {
	h := s.pr.hub
	c := &check{Check: Check{Name: name, App: s.app, Status: status}, suite: s, started: h.now}
	c.identity = h.register("CR", c)
	if status { // a status replaces the one before it, while check runs pile up
		s.checks = filter(s.checks, func(o *check) bool { return !o.Status || o.Name != name })
	}
	s.checks = append(s.checks, c)
	h.jobs[c.id] = c
	c.notify("created")
	return c
}

func (c *check) finish(result Result) {
	p := c.suite.pr
	c.Result, c.ended = result, p.hub.now
	p.record(c.reporter(), Event{Kind: CheckFinished, ID: c.Name, SHA: c.suite.sha, Body: string(result)})
	c.notify("completed")
	updated := p.updated // a check does not count as an update of the pull request
	p.touch()
	p.updated = updated
}

func (c *check) reporter() *account { return c.suite.pr.hub.account(c.App + "[bot]") }

func (c *check) url() string { return fmt.Sprintf("%s/job/%d", c.suite.url(), c.id) }

func (s *suite) url() string { return fmt.Sprintf("%s/actions/runs/%d", s.pr.repo.webURL(), s.id) }

func (s *suite) status() string {
	switch {
	case len(s.checks) == 0:
		return "QUEUED"
	case s.waiting > 0 || find(s.checks, func(c *check) bool { return c.Result == Pending }) != nil:
		return "IN_PROGRESS"
	}
	return "COMPLETED"
}

func (s *suite) rerunFailed(by *account) error {
	failed := filter(newest(s.checks), func(c *check) bool { return !c.Result.passes() })
	if s.status() != "COMPLETED" || len(failed) == 0 {
		return &apiError{http.StatusForbidden, "FORBIDDEN", "This workflow run cannot be retried"}
	}
	s.attempt++
	s.pr.record(by, Event{Kind: Reran, SHA: s.sha})
	for _, c := range failed {
		if c.job != nil {
			s.run(c.job, false)
		} else {
			s.start(c.Name, false) // for the test to complete
		}
	}
	return nil
}

func (r *Repo) checks(sha string) []*check {
	var checks []*check
	for _, s := range r.suites[sha] {
		checks = append(checks, s.checks...)
	}
	slices.SortFunc(checks, func(a, b *check) int { return cmp.Compare(a.id, b.id) })
	return checks
}

func (r *Repo) newestChecks(sha string) []*check { return newest(r.checks(sha)) }

func newest(checks []*check) []*check {
	last := map[string]*check{}
	for _, c := range checks {
		last[c.Name] = c
	}
	return filter(checks, func(c *check) bool { return last[c.Name] == c })
}

// rollup sums up checks as a StatusState.
func rollup(checks []*check) string {
	state := "SUCCESS"
	for _, c := range checks {
		if c.Result == Pending {
			state = "PENDING"
		} else if !c.Result.passes() {
			return "FAILURE"
		}
	}
	return state
}

func (c *call) listAnnotations(r *Repo) reply {
	run := c.hub.jobs[c.number("id")]
	if run == nil || run.suite.pr.repo != r {
		return c.fail(notFound())
	}
	return c.json(http.StatusOK, paged(c, run.Annotations, func(a Annotation) object {
		return object{
			"path": cmp.Or(a.Path, ".github"), "start_line": a.Line, "end_line": a.Line, "start_column": nil, "end_column": nil,
			"annotation_level": "failure", "title": nil, "message": a.Message, "raw_details": nil, "blob_href": r.webURL(),
		}
	}))
}
