package reviewlocal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/publish"
)

func newApply(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o Options
	cmd := &cobra.Command{
		Use:   "apply",
		Short: "Take the fixes of this branch's local review",
		Long: `Move your branch on to the fixes, with no new review. If the work was not
committed, the fixes become edits to your files, and nothing is committed.
Where your later changes are in the way, it refuses and changes nothing.`,
		Example: "  buddhi review apply",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := newCommand(streams, a, o)
			if err != nil {
				return err
			}
			fixes, err := c.apply(cmd.Context())
			if err != nil || !o.JSON {
				return err
			}
			return cmdutil.PrintJSON(streams.Out, struct {
				Fixes *publish.Fixes `json:"fixes,omitempty"`
			}{fixes})
		},
	}
	cmd.Flags().StringVar(&o.Target.Cwd, "cwd", "", "your checkout, if not the current `folder`")
	cmd.Flags().BoolVar(&o.JSON, "json", false, "print JSON")
	return cmd
}

func (c *command) apply(ctx context.Context) (*publish.Fixes, error) {
	reviews, err := c.app.LocalReviews(ctx)
	if err != nil {
		return nil, err
	}
	_, last, err := c.current(ctx, reviews)
	if err != nil {
		return nil, err
	}
	if !last.Ref.Local() {
		return nil, errors.New("this branch has no local review: go to the branch that was reviewed, or run `buddhi review`")
	}
	fixes, err := c.checkout.Offer(ctx, last.Ref)
	if err != nil {
		return nil, err
	}
	if len(fixes.Commits) == 0 {
		c.say("There are no fixes to take.")
		return nil, nil
	}
	c.show(ctx, last.Ref, fixes)
	if err = c.take(ctx, last.Ref, &fixes); err == nil && last.Status.Phase != review.PhaseReady {
		c.say("The review has not come out clean yet. `buddhi review` goes on with it.")
	}
	fixes.Diff = text.Clean(fixes.Diff)
	return &fixes, err
}

// offer shows the fixes, and reports whether to take them: the review is clean, and the user says so.
func (c *command) offer(ctx context.Context, ref review.Ref, result Result) bool {
	if !result.Stopped {
		c.show(ctx, ref, *result.Fixes)
	}
	if result.Outcome == review.PhaseReady && !result.Stopped && (c.Apply || c.agrees(ctx)) {
		return true
	}
	c.say("The fixes are on the branch %s, and your work is untouched. `buddhi review apply` takes them.", result.Fixes.Branch)
	return false
}

// show gives the diff, and then how it was tested, which on a pull request each thread would say.
func (c *command) show(ctx context.Context, ref review.Ref, fixes publish.Fixes) {
	const mostLines = 1000
	shown := ui.For(c.progress).Diff(fixes.Diff, mostLines)
	if fmt.Fprint(c.progress.Out, "\n"+shown+"\n"); strings.Count(shown, "\n") >= mostLines {
		c.say("`git diff %s %s` shows it all.", fixes.From.Short(), fixes.Branch)
	}
	for _, how := range c.tested(ctx, ref, fixes) {
		c.say("%s", how)
	}
}

func (c *command) tested(ctx context.Context, ref review.Ref, fixes publish.Fixes) (ways []string) {
	db, err := c.app.Store(ctx)
	if err != nil {
		return nil
	}
	state, err := reconcile.Load(ctx, db, ref)
	if err != nil {
		return nil
	}
	fixed := state.At(review.StageFixed)
	for _, point := range fixed {
		if point.Checked != "" && slices.Contains(fixes.Commits, point.Commit) && !slices.Contains(ways, point.Checked) {
			ways = append(ways, point.Checked)
		}
	}
	if len(ways) == 0 && len(fixed) > 0 {
		return []string{"Not tested on your work as it is now: the fixes were made before it changed."}
	}
	return ways
}

// agrees takes anything but a yes for a no.
func (c *command) agrees(ctx context.Context) bool {
	if !c.progress.CanPrompt() {
		return false
	}
	prompter := ui.NewPrompter(c.progress)
	prompter.DiscardTypeAhead()
	typed, err := prompter.Line(ctx, "Take these fixes? [y/N] ")
	typed = strings.ToLower(strings.TrimSpace(typed))
	return err == nil && (typed == "y" || typed == "yes")
}

func (c *command) take(ctx context.Context, ref review.Ref, fixes *publish.Fixes) (err error) {
	if fixes.Taken, err = c.checkout.Take(ctx, ref); err != nil {
		return fmt.Errorf("%w\nThe fixes stay on the branch %s; `buddhi review apply` tries again", err, fixes.Branch)
	}
	switch fixes.Branch = ""; fixes.Taken {
	case publish.AsCommits:
		c.say("Your branch has the fixes now, as %s.", text.Count(len(fixes.Commits), "commit"))
	case publish.AsEdits:
		c.say("Your files have the fixes now. Nothing was staged or committed.")
	case publish.Already:
		c.say("You have these fixes already.")
	}
	return nil
}

// Untaken reports whether the checkout's branch has a local review with fixes that the user has not taken.
func Untaken(ctx context.Context, a *app.App, checkout publish.Checkout) bool {
	reviews, err := a.LocalReviews(ctx)
	if err != nil || len(reviews) == 0 {
		return false
	}
	c := &command{app: a, checkout: checkout}
	_, last, _ := c.current(ctx, reviews)
	marks, err := checkout.Marks(ctx, last.Ref)
	return err == nil && marks.Fixes != marks.Work && !c.checkout.Holds(ctx, marks)
}
