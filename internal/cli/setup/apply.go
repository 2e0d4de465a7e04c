package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/app/checkup"
	"github.com/buddhi/buddhi/internal/claudecode/skills"
	"github.com/buddhi/buddhi/internal/claudecode/workflow"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge/detect"
	"github.com/buddhi/buddhi/internal/review"
)

// outcome is what --json prints.
type outcome struct {
	Repository  string         `json:"repository,omitempty"`
	Detected    *detect.Report `json:"detected,omitempty"`
	TestCommand string         `json:"test_command,omitempty"`
	// Questions are those that nobody answered. With --yes, their suggested answers were taken.
	Questions []question `json:"questions"`
	Panel     []seat     `json:"panel"`
	// Changes are in File if Saved is true.
	Changes  []change        `json:"changes"`
	Saved    bool            `json:"saved"`
	File     string          `json:"file,omitempty"`
	Workflow string          `json:"workflow,omitempty"`
	Skills   []skills.Result `json:"skills,omitempty"`
	Problems []checkup.Check `json:"problems"`
	Next     []string        `json:"next,omitempty"`
}

type change struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	// Repository is empty for a setting that holds everywhere.
	Repository string `json:"repository,omitempty"`
}

// split parts what describes the person from what describes a repository.
func split(answers config.Layer) (everywhere, forRepo config.Layer) {
	everywhere = config.Layer{Agent: answers.Agent, Plan: answers.Plan, Notify: answers.Notify}
	answers.Agent, answers.Plan, answers.Notify = nil, nil, config.NotifyLayer{}
	return everywhere, answers
}

func describe(l config.Layer) []change {
	var changes []change
	add := func(key, value string) { changes = append(changes, change{Key: key, Value: value}) }
	if l.Agent != nil {
		add("agent", string(*l.Agent))
	}
	if l.Plan != nil {
		add("plan", string(*l.Plan))
	}
	if l.Notify.Desktop != nil {
		add("notify.desktop", strconv.FormatBool(*l.Notify.Desktop))
	}
	if l.Reviewers != nil {
		add("reviewers", joinNames(*l.Reviewers))
	}
	for _, name := range slices.Sorted(maps.Keys(l.AutoOnOpen)) {
		add("auto_on_open."+name, strconv.FormatBool(l.AutoOnOpen[name]))
	}
	if l.LocalReviewers != nil {
		var names []string
		for _, local := range *l.LocalReviewers {
			names = append(names, strings.TrimSpace(string(local.Agent)+" "+string(local.When)))
		}
		add("local_reviewers", joinNames(names))
	}
	if l.TestCommand != nil {
		add("test_command", *l.TestCommand)
	}
	if l.CI != nil {
		add("ci", string(*l.CI))
	}
	if l.AutoMerge != nil {
		add("auto_merge", strconv.FormatBool(*l.AutoMerge))
	}
	if l.MergeOnLocalReview != nil {
		add("merge_on_local_review", strconv.FormatBool(*l.MergeOnLocalReview))
	}
	return changes
}

// scope is where a repository's answers are saved: the zero Repo is the top level.
func (w *wizard) scope() review.Repo {
	if w.global || w.here.Repo.Name == "" {
		return review.Repo{}
	}
	return w.here.Repo
}

func (w *wizard) outcome() outcome {
	everywhere, forRepo := split(w.given)
	o := outcome{
		Detected: w.exam.Seen, TestCommand: w.exam.TestCommand, Panel: w.panel(),
		Questions: append([]question{}, w.unanswered...), Changes: append([]change{}, describe(everywhere)...),
		Problems: slices.DeleteFunc(w.exam.Failures(), func(c checkup.Check) bool { return c.Name == checkup.Reviewers }),
	}
	if w.here.Repo.Name != "" {
		o.Repository = w.here.Repo.String()
	}
	for _, c := range describe(forRepo) {
		if !w.global {
			c.Repository = o.Repository
		}
		o.Changes = append(o.Changes, c)
	}
	if w.inRepository() && len(o.Panel) == 0 {
		o.Problems = append(o.Problems, checkup.Check{
			Name: checkup.Reviewers, Result: checkup.Failed, Detail: "there are none, so no pull request can become ready",
			Cure: "install a review bot, or run `buddhi setup --local-reviewer fallback`",
		})
	}
	return o
}

func (w *wizard) apply(o *outcome) error {
	folders, err := w.app.Folders()
	if err != nil {
		return err
	}
	everywhere, forRepo := split(w.given)
	// Even with nothing to say, a first save carries over the Python tool's file.
	if err := config.Save(w.app.Env, review.Repo{}, everywhere); err != nil {
		return err
	}
	if len(describe(forRepo)) > 0 {
		if err := config.Save(w.app.Env, w.scope(), forRepo); err != nil {
			return err
		}
	}
	o.Saved, o.File = true, folders.ConfigFile
	if w.workflow != nil && *w.workflow {
		w.addWorkflow(o)
	}
	if !w.noSkills {
		w.installSkills(o)
	}
	w.suggestNext(o)
	return nil
}

func (w *wizard) addWorkflow(o *outcome) {
	switch err := workflow.Add(w.here.Root); {
	case errors.Is(err, fs.ErrExist):
		o.Next = append(o.Next, "Your own "+workflow.Path+" was kept. For the bundled one, delete it and run `buddhi setup --workflow`.")
	case err != nil:
		o.Problems = append(o.Problems, checkup.Check{Name: checkup.Reviewers, Result: checkup.Failed, Detail: err.Error(), Cure: "make that folder writable, and run `buddhi setup --workflow`"})
	default:
		o.Workflow = workflow.Path
		o.Next = append(o.Next,
			"Install the Claude app on the repository: https://github.com/apps/claude",
			"Run `claude setup-token`, and store the token as the Actions secret CLAUDE_CODE_OAUTH_TOKEN, or else a key as ANTHROPIC_API_KEY.",
			"Merge the workflow into the default branch: it runs only from there.",
		)
		if !slices.Contains(w.hosted(), claude) && (w.given.Reviewers != nil || w.exam.Settings.Reviewers != nil) {
			o.Next = append(o.Next, fmt.Sprintf("Then run `buddhi setup --reviewers %s`.", joinNames(append(slices.Clone(w.hosted()), claude))))
		}
	}
}

func (w *wizard) installSkills(o *outcome) {
	dir, err := skills.Dir(w.app.Env)
	if err == nil {
		o.Skills, err = skills.Install(dir, false)
	}
	if err != nil {
		o.Problems = append(o.Problems, checkup.Check{Name: checkup.Skills, Result: checkup.Failed, Detail: err.Error(), Cure: "make that folder writable, and run `buddhi install-skills`"})
	}
}

func (w *wizard) suggestNext(o *outcome) {
	if others := w.unseated(); others != "" && w.given.Reviewers == nil && w.person == nil {
		o.Next = append(o.Next, "Also answering here, but not among your reviewers: "+others+". --reviewers changes them.")
	}
	if w.person == nil && w.lacksNotifier() {
		o.Next = append(o.Next, "Nothing will ping you about a question. `buddhi setup --desktop` has your desktop do so.")
	}
	switch {
	case len(o.Problems) > 0 && w.inRepository():
		o.Next = append(o.Next, "Cure what is marked ✗, and check with `buddhi doctor`.")
	case len(o.Problems) > 0:
		o.Next = append(o.Next, "Cure what is marked ✗, and run `buddhi setup` again.")
	case !w.inRepository():
		o.Next = append(o.Next, "Run `buddhi setup` in a clone to choose its reviewers.")
	default:
		o.Next = append(o.Next, "Run `buddhi create-pr` on new work, or `buddhi review-pr` on an open PR.")
	}
}
