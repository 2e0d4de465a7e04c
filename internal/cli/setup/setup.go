// Package setup is the command that finds out what it can about a repository, asks the rest, and saves the answers.
package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/work/agent"
)

type options struct {
	target target.Flags
	// given holds the flags that are settings, and workflow is nil unless its flag was given.
	given    config.Layer
	workflow *bool
	// local is the value of --local-reviewer, which needs the agent to become a setting.
	local string

	global, noSkills, yes, dryRun, json bool
}

// New makes the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Choose a repository's reviewers, and install the skills",
		Long: `Find out what can be found out (the logins, your plan, the test command, CI, and
which review bots answer in this repository), ask the rest, and save it in your
config.yaml. What that file already holds stays, comments included.

Every question has a flag. Without a terminal nothing is asked: if questions
remain, they are listed, nothing is saved, and the exit code is 3, unless --yes
takes the suggested answers. The exit code is 4 if the answers were saved but
something still keeps a review from running.`,
		Example: `  buddhi setup
  buddhi setup --yes
  buddhi setup --dry-run --json
  buddhi setup --reviewers copilot,codex --plan pro --auto-merge --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.readAnswers(cmd.Flags())
			var person asker
			if streams.CanPrompt() && !o.yes && !o.json && !o.dryRun {
				person = terminal{streams}
			}
			return run(cmd.Context(), streams, a, o, person)
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	o.target.Register(f)
	f.String(flagReviewers, "", "the bots to summon, as `NAME,NAME` or none")
	f.String("unasked", "", "`bots` that review a new PR by themselves")
	f.Bool(flagWorkflow, false, "write the workflow that makes Claude a reviewer")
	f.StringVar(&o.local, flagLocal, "", "`when` your agent reviews: always, fallback, off")
	f.String(flagAgent, "", "the `program` that fixes: claude, codex or gemini")
	f.String(flagPlan, "", "your Claude `plan`: pro (no opus), max or api")
	f.String(flagTests, "", "the `command` that runs the tests")
	f.String(flagCI, "", "the `mode`: auto, or none if there is no CI")
	f.Bool(flagMerge, false, "merge pull requests that are ready")
	f.Bool(flagMergeLocal, false, "merge even if only a local agent has reviewed")
	f.Bool(flagDesktop, false, "show questions as desktop notifications")
	f.BoolVar(&o.global, "global", false, "save the answers for every repository")
	f.BoolVar(&o.noSkills, "no-skills", false, "do not install the Claude Code skills")
	f.BoolVarP(&o.yes, "yes", "y", false, "take the suggested answers")
	f.BoolVar(&o.dryRun, "dry-run", false, "show the findings and questions; save nothing")
	f.BoolVar(&o.json, "json", false, "print one JSON object, and ask nothing")
	for flag, values := range map[string][]string{
		flagLocal: localChoices, flagAgent: {"claude", "codex", "gemini"}, flagPlan: {"pro", "max", "api"}, flagCI: {"auto", none},
	} {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // each flag is above
	}
	return cmd
}

var localChoices = []string{string(config.Always), string(config.Fallback), "off"}

// The flags that answer questions.
const (
	flagAgent      = "agent"
	flagPlan       = "plan"
	flagReviewers  = "reviewers"
	flagWorkflow   = "workflow"
	flagLocal      = "local-reviewer"
	flagTests      = "test-command"
	flagCI         = "ci"
	flagDesktop    = "desktop"
	flagMerge      = "auto-merge"
	flagMergeLocal = "merge-on-local-review"
)

func (o *options) readAnswers(f *pflag.FlagSet) {
	o.given = config.Layer{
		Agent: word[agent.Kind](f, flagAgent), Plan: word[config.Plan](f, flagPlan), CI: word[config.CI](f, flagCI),
		AutoMerge: truth(f, flagMerge), MergeOnLocalReview: truth(f, flagMergeLocal), Reviewers: names(f, flagReviewers),
	}
	o.given.Notify.Desktop = truth(f, flagDesktop)
	o.workflow = truth(f, flagWorkflow)
	if f.Changed(flagTests) {
		o.given.TestCommand = new(f.Lookup(flagTests).Value.String())
	}
	if unasked := names(f, "unasked"); unasked != nil {
		o.given.AutoOnOpen = map[string]bool{}
		for _, name := range *unasked {
			o.given.AutoOnOpen[name] = true
		}
	}
}

func word[T ~string](f *pflag.FlagSet, name string) *T {
	if !f.Changed(name) {
		return nil
	}
	return new(T(strings.ToLower(strings.TrimSpace(f.Lookup(name).Value.String()))))
}

func truth(f *pflag.FlagSet, name string) *bool {
	if !f.Changed(name) {
		return nil
	}
	return new(f.Lookup(name).Value.String() == "true")
}

func names(f *pflag.FlagSet, name string) *config.Names {
	typed := word[string](f, name)
	if typed == nil {
		return nil
	}
	return new(config.ParseNames(*typed))
}

const none = "none"

// run asks person the questions. Where there is none, it takes the suggested answers, and saves them only with --yes.
func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options, person asker) error {
	here, err := o.target.Here(ctx, a)
	if err != nil {
		return err
	}
	w := &wizard{options: o, app: a, here: here, person: person, out: newPrinter(streams, o.json)}
	if err := w.checkFlags(); err != nil {
		return err
	}
	if err := w.examine(ctx); err != nil {
		return err
	}
	w.out.found(w.exam)
	if err := w.interview(ctx); err != nil {
		return err
	}
	outcome := w.outcome()
	var code error
	switch {
	case o.dryRun:
	case len(w.unanswered) > 0 && !o.yes:
		code = cmdutil.ExitWaiting
	default:
		if err := w.apply(&outcome); err != nil {
			return err
		}
		if len(outcome.Problems) > 0 {
			code = cmdutil.ExitNotReady
		}
	}
	return cmp.Or(w.out.outcome(outcome), code)
}

// checkFlags refuses a wrong value before anything is asked.
func (w *wizard) checkFlags() error {
	if _, err := w.app.Settings(config.Layer{}); err != nil {
		return fmt.Errorf("setup keeps what your settings hold, so correct them first: %w", err)
	}
	w.local = strings.ToLower(strings.TrimSpace(w.local))
	if w.local != "" && !slices.Contains(localChoices, w.local) {
		return cmdutil.Usagef("--%s is always, fallback or off", flagLocal)
	}
	if _, err := w.app.Settings(w.given); err != nil {
		return cmdutil.Usagef("%w", err)
	}
	_, forRepo := split(w.given)
	if w.here.Repo.Name == "" && !w.global && (w.local != "" || len(describe(forRepo)) > 0) {
		return cmdutil.Usagef("these answers are saved for one repository: run this in its clone, or pass --repo, or --global for all")
	}
	if w.workflow != nil && *w.workflow && w.here.Root == "" {
		return cmdutil.Usagef("--%s writes a file into the repository: run this in its clone", flagWorkflow)
	}
	return nil
}
