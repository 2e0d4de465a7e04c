package app

import (
	"context"
	"errors"
	"slices"

	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/forge/detect"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/fix"
	"github.com/buddhi/buddhi/internal/work/git"
	"github.com/buddhi/buddhi/internal/work/sandbox"
	"github.com/buddhi/buddhi/internal/work/testgate"
)

// Review is the settings of one base branch, with what follows from them.
type Review struct {
	Base     string
	Settings config.Settings
	Catalog  *bots.Catalog
	Panel    []review.Reviewer
	// Detected is where the panel came from, if the settings name no reviewers.
	Detected []detect.Reviewer
	// Shared is true on a server. Without a sandbox, its operator's setting decides whether code runs, and no author is asked.
	Shared bool
	// Checkout is the user's own, whose git settings hold for commits. It may be empty.
	Checkout string
}

// Loop assembles a loop. It tries the sandbox, and sends no request. The caller adds what shows its progress.
func (a *App) Loop(ctx context.Context, client forge.Forge, person string, r Review) (reconcile.Loop, error) {
	clones, err := a.clones(client, r.Checkout)
	if err != nil {
		return reconcile.Loop{}, err
	}
	loop, err := a.loop(ctx, person, r, clones, client.PushRules)
	if err != nil {
		return loop, err
	}
	loop.Forge, loop.Policy.Machine = client, a.machine(loop.Decider.Store)
	return loop, nil
}

// loop is all of a loop but where its work comes from.
func (a *App) loop(ctx context.Context, person string, r Review, clones *git.Cache,
	pushRules func(context.Context, review.Repo, string) (review.CommitRules, error),
) (reconcile.Loop, error) {
	s := r.Settings
	decider, err := a.Decider(ctx, person, s)
	if err != nil {
		return reconcile.Loop{}, err
	}
	programs, err := a.programs(s)
	if err != nil {
		return reconcile.Loop{}, err
	}
	for kind, program := range programs {
		programs[kind] = metered{program, decider}
	}
	classifier := agent.New(programs[s.Classifier])
	classifier.ClassifyTimeout = s.ClassifyTimeout
	reviewers := map[string]fix.Reviewer{}
	for _, local := range s.LocalReviewers {
		reviewers[string(local.Agent)] = agent.New(programs[local.Agent])
	}
	confined, policy := a.Sandbox(s), s.Policy(r.Panel)
	policy.NoSandbox = !r.Shared && s.Tests && confined.Means() == sandbox.None
	policy.Resident = !r.Shared
	workspace := fix.New(fix.Config{
		Git: clones, Rules: pushRules, Agent: agent.New(programs[s.Fixer]), Looker: classifier, Reviewers: reviewers, Instructions: s.Instructions,
		Floor: fix.Floor{Verify: s.VerifyFixes, LinesPerTask: s.TripwireLines}, Background: a.Background,
		Tests: testgate.Config{
			Off: !s.Tests, Command: s.TestCommand, Setup: s.TestSetup, Timeout: s.TestTimeout,
			Exec: a.Exec, Sandbox: confined, NeedSandbox: r.Shared && !s.Serve.UnsandboxedTests,
		},
	})
	return reconcile.Loop{
		Workspace: workspace, Classifier: classifier, Reader: r.Catalog, Decider: decider,
		Policy: policy, Base: r.Base, Settled: a.settled(r),
	}, nil
}

// CheckAgents says which agent program is missing or logged out, and how to cure that. It calls no model.
func (a *App) CheckAgents(ctx context.Context, s config.Settings) error {
	programs, err := a.programs(s)
	for _, program := range programs {
		err = errors.Join(err, program.Check(ctx))
	}
	return err
}

// Agents lists the kinds of agent that the settings use.
func Agents(s config.Settings) []agent.Kind {
	kinds := []agent.Kind{s.Classifier, s.Fixer}
	for _, local := range s.LocalReviewers {
		kinds = append(kinds, local.Agent)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func (a *App) programs(s config.Settings) (map[agent.Kind]agent.Program, error) {
	programs := map[agent.Kind]agent.Program{}
	for _, kind := range Agents(s) {
		how := s.AgentConfig(kind)
		how.Clock = a.Clock
		program, err := a.NewProgram(how)
		if err != nil {
			return nil, err
		}
		programs[kind] = program
	}
	return programs, nil
}
