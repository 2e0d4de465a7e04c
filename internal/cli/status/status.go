// Package status says where loops stand, from the store alone.
package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	lookEvery = 250 * time.Millisecond
	// The list has the last few that were merged or closed within endedFor, and the others that a loop has looked at within idleFor.
	endedFor, mostEnded = 24 * time.Hour, 20
	idleFor             = 7 * 24 * time.Hour
)

type options struct {
	target          target.Flags
	wait, json, all bool
}

// Entry is one pull request, as --json prints it.
type Entry struct {
	PR string `json:"pr"`
	review.Status
	// Running says whether a loop is at work. If none is, the status is as the last one left it.
	Running   bool             `json:"running"`
	PID       int              `json:"pid,omitempty"`
	Log       string           `json:"log,omitempty"`
	Questions []shape.Question `json:"questions"`

	ref  review.Ref
	open []store.Question
}

// New builds the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "status [PR]",
		Short: "Show where the loops stand",
		Long: `List the loops, or show one with its reviewers and open questions. It uses no
network.

The list has what is live and recent: each pull request that has an open
question or had a loop in the last week, but of those that are merged or closed
only the last 20 of the last 24 hours.

With --wait it returns when there is a question or the loop has ended, and exits
as review-pr does: 0 ready or merged, 3 waiting for you, 4 not ready.`,
		Example: "  buddhi status\n  buddhi status 12 --wait --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !o.wait {
				return list(cmd.Context(), streams, a, o)
			}
			if o.all {
				return cmdutil.Usagef("--all is for the list, so it takes no pull request and no --wait")
			}
			return show(cmd.Context(), streams, a, o, target.Arg(args))
		},
	}
	o.target.Register(cmd.Flags())
	cmd.Flags().BoolVar(&o.wait, "wait", false, "wait for a question or an ending")
	cmd.Flags().BoolVar(&o.all, "all", false, "list every pull request, however old")
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON")
	return cmd
}

func list(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options) error {
	db, err := a.Store(ctx)
	if err != nil {
		return err
	}
	var filter store.PRFilter
	if o.target != (target.Flags{}) {
		if filter.Repo, err = o.target.Repository(ctx, a); err != nil {
			return err
		}
	}
	var prs []store.PR
	var older bool
	if o.all {
		prs, err = db.PRs(ctx, filter)
	} else {
		prs, older, err = recent(ctx, db, filter.Repo, a.Clock.Now())
	}
	if err != nil {
		return err
	}
	entries := []Entry{}
	for _, pr := range prs {
		entry, err := read(ctx, a, db, pr.Ref)
		if err != nil {
			return err
		}
		entries = append(entries, entry)
	}
	if o.json {
		return cmdutil.PrintJSON(streams.Out, entries)
	}
	_, err = fmt.Fprint(streams.Out, table(ui.For(streams), entries, older, a.Clock.Now()))
	return err
}

// recent gives what is live or recent, the latest first, and says whether there is more.
func recent(ctx context.Context, db *store.Store, repo review.Repo, now time.Time) (prs []store.PR, older bool, _ error) {
	live, err := db.PRs(ctx, store.PRFilter{Repo: repo, Unfinished: true, Since: now.Add(-idleFor)})
	if err != nil {
		return nil, false, err
	}
	ended, err := db.PRs(ctx, store.PRFilter{Repo: repo, Finished: true, Since: now.Add(-endedFor), Limit: mostEnded})
	if err != nil {
		return nil, false, err
	}
	open, err := db.Questions(ctx, store.QuestionFilter{Open: true})
	if err != nil {
		return nil, false, err
	}
	listed := map[string]store.PR{}
	for _, pr := range slices.Concat(live, ended) {
		listed[pr.Ref.Key()] = pr
	}
	for _, q := range open {
		if _, known := listed[q.Ref.Key()]; known || q.Unasked || repo != (review.Repo{}) && repo.Key() != q.Ref.Repo.Key() {
			continue
		}
		if pr, err := db.PR(ctx, q.Ref); err == nil {
			listed[q.Ref.Key()] = pr
		} else if !errors.Is(err, store.ErrNotFound) { // an agent's question has no pull request
			return nil, false, err
		}
	}
	some, err := db.PRs(ctx, store.PRFilter{Repo: repo, Limit: len(listed) + 1})
	return slices.SortedFunc(maps.Values(listed), func(a, b store.PR) int {
		return cmp.Or(b.UpdatedAt.Compare(a.UpdatedAt), cmp.Compare(a.Ref.Key(), b.Ref.Key()))
	}), len(some) > len(listed), err
}

func show(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options, arg string) error {
	pr, err := o.target.Tracked(ctx, a, arg)
	if err != nil {
		return err
	}
	db, err := a.Store(ctx)
	if err != nil {
		return err
	}
	entry, err := read(ctx, a, db, pr.Ref)
	for o.wait && err == nil && entry.Running && !entry.needsYou() {
		if err = a.Clock.Sleep(ctx, lookEvery); err == nil {
			entry, err = read(ctx, a, db, pr.Ref)
		}
	}
	switch {
	case err != nil:
		return err
	case o.json:
		err = cmdutil.PrintJSON(streams.Out, entry)
	default:
		_, err = fmt.Fprint(streams.Out, detail(ui.For(streams), entry, a.Clock.Now()))
	}
	switch {
	case err != nil || !o.wait:
		return err
	case entry.Running:
		return cmdutil.ExitWaiting
	}
	return loopview.Exit(entry.Phase)
}

func read(ctx context.Context, a *app.App, db *store.Store, ref review.Ref) (Entry, error) {
	pr, err := db.PR(ctx, ref)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Running: background.Running(a, pr)}
	if !entry.Running {
		// It may have ended since it was read, and said more first.
		if pr, err = db.PR(ctx, ref); err != nil {
			return Entry{}, err
		}
	} else {
		entry.PID = pr.Owner.PID
	}
	entry.ref, entry.PR, entry.Status, entry.Log = pr.Ref, pr.Ref.String(), pr.Status, pr.Owner.Log
	open, err := db.Questions(ctx, store.QuestionFilter{Ref: ref, Open: true})
	entry.open, entry.Questions, entry.Status.Questions = open, shape.Questions(open), len(open)
	return entry, err
}

// needsYou leaves a deferred question alone until it is all that the loop waits for.
func (e Entry) needsYou() bool {
	stuck := e.Phase == review.PhaseWaiting || e.Phase == review.PhaseBlocked
	return slices.ContainsFunc(e.open, func(q store.Question) bool { return stuck || q.State == store.Asked })
}
