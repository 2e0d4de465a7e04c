// Package checkup examines what a review needs, on this machine and in one repository. It calls no model and writes nothing to the forge.
package checkup

import (
	"context"
	"errors"
	"slices"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/forge/detect"
	"github.com/buddhi/buddhi/internal/review"
)

// Check is one prerequisite. Unless it passed, it has a cure.
type Check struct {
	Name   Subject `json:"name"`
	Result Result  `json:"result"`
	Detail string  `json:"detail"`
	Cure   string  `json:"cure,omitempty"`
}

// Subject is what a check is about.
type Subject string

// The subjects, in the order in which they are examined.
const (
	Settings   Subject = "settings"
	Storage    Subject = "storage"
	Git        Subject = "git"
	GitHub     Subject = "github"
	Gitea      Subject = "gitea"
	Agent      Subject = "agent"
	Sandbox    Subject = "sandbox"
	Notifier   Subject = "notifier"
	Skills     Subject = "skills"
	Repository Subject = "repository"
	Reviewers  Subject = "reviewers"
	CI         Subject = "ci"
	Tests      Subject = "tests"
	Merging    Subject = "merging"
)

// Result is how a check came out.
type Result string

// The results. A review can run despite a warning, and not despite a failure.
const (
	Passed  Result = "ok"
	Warning Result = "warning"
	Failed  Result = "failed"
)

// Place is the repository to examine. Repo has only its Host where there is none, and Root is empty without a checkout of it.
type Place struct {
	Repo review.Repo
	Site forge.Site
	Root string
}

// Exam is the checks, and what they found out on the way.
type Exam struct {
	Checks []Check
	// Settings are the repository's if it could be read, and otherwise the user's. They are nil if they do not load.
	Settings *config.Settings
	Catalog  *bots.Catalog
	// OnGitea is true where GitHub's apps and workflows are not to be had.
	OnGitea bool
	// Seen is nil unless the repository could be read.
	Seen *detect.Report
	// TestCommand is the one that is set or detected.
	TestCommand string
}

// Run examines all that it can: a failure skips only the checks that depend on it.
func Run(ctx context.Context, a *app.App, place Place, flags config.Layer) (Exam, error) {
	e := examiner{app: a, place: place, flags: flags}
	e.settings()
	stored := e.storage(ctx)
	e.git(ctx)
	if stored {
		if client := e.signIn(ctx); client != nil {
			e.repository(ctx, client)
		}
	}
	if e.Settings != nil {
		e.agents(ctx)
		e.sandbox(ctx)
		e.notifier()
	}
	e.skills()
	order := []Subject{Settings, Storage, Git, GitHub, Gitea, Agent, Sandbox, Notifier, Skills, Repository, Reviewers, CI, Tests, Merging}
	slices.SortStableFunc(e.Checks, func(a, b Check) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	return e.Exam, ctx.Err()
}

// Failures lists the failed checks on the given subjects, or on all.
func (e Exam) Failures(subjects ...Subject) []Check {
	return slices.DeleteFunc(slices.Clone(e.Checks), func(c Check) bool {
		return c.Result != Failed || len(subjects) > 0 && !slices.Contains(subjects, c.Name)
	})
}

type examiner struct {
	Exam
	app   *app.App
	place Place
	flags config.Layer
}

func (e *examiner) note(subject Subject, result Result, detail, cure string) {
	e.Checks = append(e.Checks, Check{subject, result, text.Clean(detail), text.Clean(cure)})
}

func (e *examiner) pass(subject Subject, detail string) { e.note(subject, Passed, detail, "") }

// fail prefers the cure that the error carries.
func (e *examiner) fail(subject Subject, err error, cure string) {
	if refused, ok := errors.AsType[*review.RefusedError](err); ok && refused.Cure != "" {
		e.note(subject, Failed, refused.Problem, refused.Cure)
		return
	}
	e.note(subject, Failed, err.Error(), cure)
}
