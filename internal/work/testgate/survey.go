package testgate

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/project"
)

// Survey finds a repository's suites, as the settings have it. If none will be run, untested says why.
func (c Config) Survey(root fs.FS) (layout Layout, untested review.Checked) {
	if c.Off {
		return layout, NotTested("the tests are turned off")
	}
	if command := strings.TrimSpace(c.Command); command == "" {
		layout = Detect(root)
	} else if layout.fixed = (&Suite{Command: command}); len(project.Chain(command)) > 1 {
		layout.fixed.Steps = project.Chain(command)
	}
	switch none := len(layout.Suites()) == 0; {
	case none && !layout.HasTests():
		untested = NotTested("the project has no tests")
	case none:
		untested = review.Checked{How: NotTested("no command was found for the project's tests").How, Unjudged: true}
	case !c.MayRun():
		untested = review.Checked{How: NotTested("this machine has no sandbox").How, Unjudged: true}
	}
	return layout, untested
}

// runSteps runs each link of a chain that has failed, so that the first failure hides no other.
func (c Config) runSteps(ctx context.Context, suite Suite, dir string, whole *Result) {
	const mostSteps = 20
	if len(suite.Steps) > mostSteps || whole.Obstacle == OutOfTime {
		return
	}
	for _, step := range suite.Steps {
		res, err := c.Shell(ctx, project.In(suite.Dir, step), dir)
		result := readRun(res, err)
		result.Aside = aside(step)
		whole.Steps, whole.Took = append(whole.Steps, result), whole.Took+res.Took
	}
}

func readRun(res proc.Result, err error) Result {
	result := Read(res.Stdout, res.Code)
	if result.Took = res.Took; errors.Is(err, proc.ErrTimeout) {
		result.Status, result.Failing, result.Obstacle = Failed, append(result.Failing, "the time limit"), OutOfTime
	}
	return result
}
