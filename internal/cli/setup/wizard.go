package setup

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/checkup"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge/detect"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// wizard adds to given, one step at a time. A step passes over what a flag or a setting has already said.
type wizard struct {
	options
	app    *app.App
	here   target.Here
	person asker
	out    printer

	exam       checkup.Exam
	unanswered []question
}

func (w *wizard) examine(ctx context.Context) (err error) {
	// The reviewers' names are checked below, where a wrong one is a mistake in the command line.
	flags := w.given
	flags.Reviewers, flags.AutoOnOpen = nil, nil
	if w.exam, err = checkup.Run(ctx, w.app, checkup.Place{Repo: w.here.Repo, Site: w.here.Site, Root: w.here.Root}, flags); err != nil {
		return err
	}
	if w.exam.Settings == nil {
		failure := w.exam.Failures(checkup.Settings)[0]
		return &review.RefusedError{Problem: failure.Detail, Cure: failure.Cure}
	}
	if w.exam.OnGitea && w.workflow != nil && *w.workflow {
		return cmdutil.Usagef("Claude's workflow does not run on this server: for its review, pass --%s always", flagLocal)
	}
	names := slices.Sorted(maps.Keys(w.given.AutoOnOpen))
	if w.given.Reviewers != nil {
		names = append(names, *w.given.Reviewers...)
	}
	for _, name := range names {
		if _, known := w.exam.Catalog.Reviewer(name); !known {
			return cmdutil.Usagef("there is no reviewer %q: choose from %s", name, strings.Join(w.exam.Catalog.Names(), ", "))
		}
	}
	return nil
}

func (w *wizard) interview(ctx context.Context) error {
	for _, step := range []func(context.Context) error{
		w.chooseAgent, w.choosePlan, w.chooseReviewers, w.offerWorkflow, w.offerLocalReviewer, w.chooseTests, w.chooseCI, w.chooseMerging,
		w.offerDesktop,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// settled reports whether a flag, a variable or a file has given a key its value.
func (w *wizard) settled(key string) bool { return w.exam.Settings.Origin(key) != "default" }

// inRepository reports whether there is a repository to ask about.
func (w *wizard) inRepository() bool { return w.exam.Seen != nil }

func (w *wizard) program(kind agent.Kind) (agent.Program, error) {
	settings := *w.exam.Settings
	if kind != settings.Agent {
		settings.AgentCommand = nil
	}
	return w.app.NewProgram(settings.AgentConfig(kind))
}

func (w *wizard) chooseAgent(ctx context.Context) error {
	if w.settled("agent") || len(w.exam.Failures(checkup.Agent)) == 0 {
		return nil
	}
	q := question{Flag: flagAgent, Kind: oneOf, Title: "Which agent should classify and fix?", Detail: "It runs on this machine, on your own login."}
	for _, kind := range []agent.Kind{agent.Codex, agent.Gemini} {
		if program, err := w.program(kind); err == nil && program.Check(ctx) == nil {
			q.Options = append(q.Options, option{Value: string(kind), Label: "ready"})
		}
	}
	if len(q.Options) == 0 {
		return nil
	}
	q.Suggested, q.Options = q.Options[0].Value, append(q.Options, option{Value: string(agent.Claude), Label: "not ready yet"})
	answer, err := w.ask(ctx, q)
	if err != nil || answer == string(agent.Claude) {
		return err
	}
	w.given.Agent = new(agent.Kind(answer))
	return w.examine(ctx)
}

func (w *wizard) choosePlan(ctx context.Context) error {
	if w.settled("plan") || w.exam.Settings.Agent != agent.Claude {
		return nil
	}
	q := question{
		Flag: flagPlan, Kind: oneOf, Title: "Which Claude plan are you on?", Detail: "Classifying and fixing spend it.", Suggested: string(config.PlanMax),
		Options: []option{
			{Value: string(config.PlanPro), Label: "no opus: sonnet makes the hardest fixes"},
			{Value: string(config.PlanMax), Label: "opus makes the hardest fixes; also for Team and Enterprise"},
			{Value: "api", Label: "as max, billed to an API key"},
		},
	}
	if program, err := w.program(agent.Claude); err == nil {
		if plan := agent.Subscription(ctx, program); slices.ContainsFunc(q.Options, func(o option) bool { return o.Value == plan }) {
			w.given.Plan = new(config.Plan(plan))
			return nil
		}
	}
	answer, err := w.ask(ctx, q)
	if w.person != nil {
		w.given.Plan = new(config.Plan(answer))
	}
	return err
}

func (w *wizard) chooseTests(ctx context.Context) error {
	if !w.inRepository() || w.here.Root == "" || w.exam.TestCommand != "" || !w.exam.Settings.Tests || w.settled("test_command") {
		return nil
	}
	answer, err := w.ask(ctx, question{
		Flag: flagTests, Kind: freeText, Title: "Which command runs the tests?", Detail: "It runs before each fix is pushed. Leave it empty if there are none.",
	})
	if answer = strings.TrimSpace(answer); answer != "" {
		w.given.TestCommand = &answer
	}
	return err
}

func (w *wizard) chooseCI(ctx context.Context) error {
	if !w.inRepository() || w.settled("ci") || w.exam.Seen.CI.Presence == detect.Present || w.global {
		return nil
	}
	if w.exam.Seen.CI.Presence == detect.Absent {
		w.given.CI = new(config.CINone)
		return nil
	}
	answer, err := w.ask(ctx, question{
		Flag: flagCI, Kind: oneOf, Title: "Does CI check pull requests here?", Detail: "None was found.", Suggested: string(config.CIAuto),
		Options: []option{
			{Value: string(config.CIAuto), Label: "yes or not sure: wait for checks, and ask if none comes"},
			{Value: string(config.CINone), Label: "no: do not wait for any"},
		},
	})
	if w.person != nil {
		w.given.CI = new(config.CI(answer))
	}
	return err
}

// chooseMerging never suggests a yes: merging is opt-in.
func (w *wizard) chooseMerging(ctx context.Context) error {
	if !w.inRepository() {
		return nil
	}
	merges := w.exam.Settings.AutoMerge
	if !w.settled("auto_merge") {
		var err error
		if merges, err = w.confirm(ctx, flagMerge, "Merge a pull request once it is ready?",
			"Ready means that its last commit was reviewed, no finding is open, and CI is green.", false); err != nil {
			return err
		}
		if w.person != nil {
			w.given.AutoMerge = &merges
		}
	}
	if !merges || len(w.hosted()) > 0 || len(w.locals()) == 0 || w.settled("merge_on_local_review") {
		return nil
	}
	enough, err := w.confirm(ctx, flagMergeLocal, "Is a local review enough for a merge?", "The agent would then be the only judge of its own fixes.", false)
	if w.person != nil {
		w.given.MergeOnLocalReview = &enough
	}
	return err
}

// lacksNotifier is false once the user has said anything about notifiers, even no.
func (w *wizard) lacksNotifier() bool {
	return w.given.Notify.Desktop == nil && !w.settled("notify") && !w.settled("notify.desktop")
}

// offerDesktop asks only a person: a script may be setting up a machine that has no desktop.
func (w *wizard) offerDesktop(ctx context.Context) error {
	if w.person == nil || !w.lacksNotifier() {
		return nil
	}
	wanted, err := w.confirm(ctx, flagDesktop, "Show questions as desktop notifications?", "With no notifier, a question waits in the inbox until you look.", true)
	w.given.Notify.Desktop = &wanted
	return err
}
