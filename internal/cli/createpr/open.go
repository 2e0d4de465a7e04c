package createpr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/reviewlocal"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/publish"
)

type command struct {
	options
	streams  *cmdutil.Streams
	app      *app.App
	checkout publish.Checkout
	prompter *ui.Prompter

	client forge.Forge
	// repo gets the pull request, and pushed the branch. They differ for a fork.
	repo, pushed review.Repo
	link         forge.Link
	// landed says that link is merged, and has all the local work.
	landed bool
	result result
}

// open leaves a pull request that has all the local work. Whatever can be refused is refused before the first change.
func (c *command) open(ctx context.Context) error {
	state, err := c.checkout.Inspect(ctx, c.request)
	if err != nil {
		return err
	}
	if state.Remote == "" {
		state, err = c.withoutRemote(ctx, state)
	} else if err = c.locate(ctx, state.Remote); err == nil {
		if state, err = c.findOpen(ctx, state); err == nil {
			err = c.findLanded(ctx, state)
		}
	}
	if err != nil {
		return err
	}
	if c.landed {
		c.say("This work is already merged, as %s", c.link.Ref)
		return nil
	}
	plan, err := c.decide(ctx, state)
	if err == nil {
		plan, err = c.conform(ctx, plan)
	}
	if err != nil {
		return err
	}
	if c.reviewFirst && !c.dryRun {
		if err := c.reviewLocally(ctx, plan); err != nil {
			return err
		}
		// The fixes call for a new plan.
		c.reviewFirst = false
		if err = c.open(ctx); errors.Is(err, errDeclined) && c.result.LocalReview.Fixes != nil {
			return errors.New("nothing was published; your work keeps the fixes")
		}
		return err
	}
	if c.result.Plan = &plan; plan.NewBranch {
		c.link = forge.Link{}
	}
	if !c.reviewFirst && reviewlocal.Untaken(ctx, c.app, c.checkout) {
		plan.Notices = append(plan.Notices, "A local review has fixes that are not in this work. `buddhi review apply` takes them.")
	}
	c.show(plan, state)
	if c.dryRun {
		c.say("Nothing was changed.")
		return nil
	}
	if len(plan.Commit) > 0 || c.result.NewRepository != "" {
		if err := c.confirm(ctx); err != nil {
			return err
		}
	}
	if c.result.NewRepository != "" {
		if err := c.createRepository(ctx); err != nil {
			return err
		}
	}
	if err := c.checkout.Apply(ctx, plan); err != nil {
		return err
	}
	if c.link.URL != "" {
		return nil
	}
	return c.create(ctx, plan)
}

func (c *command) locate(ctx context.Context, remote string) error {
	here, err := c.target.Here(ctx, c.app)
	if err != nil {
		return err
	}
	var onServer bool
	if c.pushed, onServer = here.Remotes[remote]; !onServer {
		return fmt.Errorf("the remote %s is not on GitHub or Gitea: name one that is with `git config remote.pushDefault NAME`", remote)
	}
	// A fork's parent need not be among the remotes.
	if c.repo = here.Repo; here.Root == "" && !strings.EqualFold(c.repo.Name, c.pushed.Name) {
		return cmdutil.Usagef("this is a checkout of %s, not of %s: pass that one's folder as --cwd", c.pushed, c.repo)
	}
	if c.repo.Host != c.pushed.Host {
		return cmdutil.Usagef("the branch would go to %s, and the pull request to %s: pass the URL of %s as --repo", c.pushed.Host, c.repo.Host, remote)
	}
	if c.client, err = c.app.Forge(ctx, app.ForgeOptions{Site: here.Site}); err != nil {
		return err
	}
	if c.pushed.Key() != c.repo.Key() {
		if _, err := c.client.Repository(ctx, c.repo); err != nil {
			return err
		}
	}
	info, err := c.client.Repository(ctx, c.pushed)
	if err == nil && !info.Permission.Writes() {
		return fmt.Errorf("you cannot push to %s: fork it, add the fork as a remote, and name that with `git config remote.pushDefault NAME`", c.pushed)
	}
	return err
}

func (c *command) head(branch string) string {
	if c.pushed.Key() != c.repo.Key() {
		return c.pushed.Owner + ":" + branch
	}
	return branch
}

// findOpen looks for the current branch's pull request, whose base then holds.
func (c *command) findOpen(ctx context.Context, state publish.State) (publish.State, error) {
	if state.Branch == state.Base || state.RemoteBranches[state.Branch] == "" || cmp.Or(c.request.Branch, state.Branch) != state.Branch {
		return state, nil
	}
	link, found, err := c.client.PRForBranch(ctx, c.repo, c.head(state.Branch))
	if err != nil || !found {
		return state, err
	}
	snapshot, err := c.client.Snapshot(ctx, link.Ref)
	if err != nil {
		return state, err
	}
	c.link = link
	switch base := snapshot.PR.BaseBranch; {
	case base == state.Base:
		return state, nil
	case c.request.Base != "":
		return state, cmdutil.Usagef("%s is already open against %s: leave out --base, or name a new branch with --branch", link.Ref, base)
	default:
		c.request.Base = base
		return c.checkout.Inspect(ctx, c.request)
	}
}

func (c *command) decide(ctx context.Context, state publish.State) (publish.Plan, error) {
	if c.request.Title == "" && len(state.Changes) == 0 {
		c.request.Title = text.Line(c.checkout.Subject(ctx), longestTitle)
	}
	plan, err := publish.Decide(state, c.request)
	if errors.Is(err, publish.ErrNoTitle) && c.asks() {
		if err := c.askTitle(ctx); err != nil {
			return plan, err
		}
		plan, err = publish.Decide(state, c.request)
	}
	if errors.Is(err, publish.ErrNoTitle) {
		return plan, cmdutil.Usagef("%w", err)
	}
	if errors.As(err, new(*publish.SecretsError)) {
		return plan, fmt.Errorf("%w, or pass --allow-secrets", err)
	}
	return plan, err
}

// conform holds the plan's commits to the rules of both branches. A repository that is yet to be made has none.
func (c *command) conform(ctx context.Context, plan publish.Plan) (publish.Plan, error) {
	var rules review.CommitRules
	if c.result.NewRepository == "" && (len(plan.Commit) > 0 || plan.Join) {
		base, errBase := c.client.Rules(ctx, c.repo, plan.Base)
		head, errHead := c.client.Rules(ctx, c.pushed, plan.Branch)
		if err := cmp.Or(errBase, errHead); err != nil {
			return plan, err
		}
		rules = review.Snapshot{Rules: base}.CommitRules().And(head.Commits)
	}
	return c.checkout.Conform(ctx, plan, rules)
}

func (c *command) show(plan publish.Plan, state publish.State) {
	if name := c.result.NewRepository; name != "" {
		c.say("Create the private repository %s, as %s", name, state.Remote)
	}
	if c.reviewFirst {
		c.say("Review the work locally, and take the fixes")
	}
	notices := plan.Notices
	plan.Notices = nil
	fmt.Fprint(c.progress(), plan)
	if c.link.URL == "" {
		c.say("Open a pull request against %s in %s", plan.Base, c.repo)
	} else {
		c.say("%s is already open, and keeps its title and description", c.link.Ref)
	}
	for _, notice := range notices {
		c.say("%s", notice)
	}
}

func (c *command) create(ctx context.Context, plan publish.Plan) error {
	head := c.head(plan.Branch)
	link, err := c.client.CreatePR(ctx, c.repo, forge.NewPR{Title: c.request.Title, Body: c.body, Head: head, Base: plan.Base, Draft: c.draft})
	if err != nil {
		// Only the reply may have been lost.
		var found bool
		if link, found, _ = c.client.PRForBranch(ctx, c.repo, head); !found {
			return fmt.Errorf("%w\nYour work is pushed, on the branch %s; run the command again to go on", err, plan.Branch)
		}
	}
	c.link, c.result.Created = link, true
	c.say("Opened %s", link.Ref)
	return nil
}
