package target

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// TrackedHelp says in a help text what Tracked takes.
const TrackedHelp = `PR is a number, #12, OWNER/REPO#12 or a URL; by default, the repository's only
running or unfinished pull request, or else its latest.`

// Tracked finds a pull request that Buddhi has worked on, with no network. Outside a checkout a bare number will do,
// if only one has it. With no argument it is the one that TrackedHelp describes.
func (f Flags) Tracked(ctx context.Context, a *app.App, arg string) (store.PR, error) {
	here, err := f.look(ctx, a)
	if err != nil {
		return store.PR{}, err
	}
	db, err := a.Store(ctx)
	if err != nil {
		return store.PR{}, err
	}
	if arg == "" && here.repo.Name == "" || strings.Contains(arg, "@") {
		if pr, found, err := f.localReview(ctx, a, arg); err != nil || found && arg != "" {
			return pr, err
		} else if found {
			here.repo = pr.Ref.Repo // a checkout with no remote
		} else if arg != "" && !strings.ContainsAny(arg, ":#") {
			return only(nil, arg)
		}
	}
	if arg == "" {
		return here.likeliest(ctx, db)
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(arg), "#")); err == nil && here.repo.Name == "" {
		return numbered(ctx, db, n, "#"+strconv.Itoa(n), func(review.Repo) bool { return true })
	}
	ref, _, err := here.parse(ctx, arg)
	if err != nil {
		return store.PR{}, err
	}
	if pr, err := db.PR(ctx, ref); !errors.Is(err, store.ErrNotFound) {
		return pr, err
	}
	// OWNER/REPO#12, as Buddhi prints it, does not say which host.
	return numbered(ctx, db, ref.Number, ref.String(), func(repo review.Repo) bool {
		return !strings.Contains(arg, "://") && strings.EqualFold(repo.String(), ref.Repo.String())
	})
}

// numbered finds the one pull request that has a number, among some repositories.
func numbered(ctx context.Context, db *store.Store, number int, what string, among func(review.Repo) bool) (store.PR, error) {
	repos, err := db.Repos(ctx)
	if err != nil {
		return store.PR{}, err
	}
	var found []store.PR
	for _, repo := range slices.DeleteFunc(repos, func(r review.Repo) bool { return !among(r) }) {
		if pr, err := db.PR(ctx, review.Ref{Repo: repo, Number: number}); err == nil {
			found = append(found, pr)
		} else if !errors.Is(err, store.ErrNotFound) {
			return store.PR{}, err
		}
	}
	return only(found, what)
}

func (p place) likeliest(ctx context.Context, db *store.Store) (store.PR, error) {
	what, repo := "any pull request", review.Repo{}
	if p.repo.Name != "" {
		what, repo = what+" of "+p.repo.String(), p.repo
	}
	prs, err := db.PRs(ctx, store.PRFilter{Repo: repo, Unfinished: true})
	if err != nil {
		return store.PR{}, err
	}
	if running := keep(prs, func(pr store.PR) bool { return background.Running(p.app, pr) }); len(running) > 0 {
		return only(running, what)
	}
	if open := keep(prs, func(pr store.PR) bool { return !pr.Status.Phase.Ended() }); len(open) > 0 {
		return only(open, what)
	}
	if prs, err = db.PRs(ctx, store.PRFilter{Repo: repo, Limit: 1}); err != nil {
		return store.PR{}, err
	}
	return only(prs, what)
}

func only(prs []store.PR, what string) (store.PR, error) {
	switch len(prs) {
	case 0:
		return store.PR{}, fmt.Errorf("no loop has worked on %s: `buddhi status --all` lists those that have run, and `buddhi review-pr` starts one", what)
	case 1:
		return prs[0], nil
	}
	var names []string
	for _, pr := range prs[:min(len(prs), 10)] {
		names = append(names, pr.Ref.String())
	}
	return store.PR{}, cmdutil.Usagef("which pull request? Name one, such as %s", strings.Join(names, " or "))
}

func keep(prs []store.PR, wanted func(store.PR) bool) []store.PR {
	return slices.DeleteFunc(slices.Clone(prs), func(pr store.PR) bool { return !wanted(pr) })
}
