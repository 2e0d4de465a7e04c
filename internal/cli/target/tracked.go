package target

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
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
	all, err := db.PRs(ctx, store.PRFilter{})
	if err != nil {
		return store.PR{}, err
	}
	anywhere := here.repo.Name == ""
	if arg == "" {
		return here.likeliest(a, keep(all, func(pr store.PR) bool { return anywhere || pr.Ref.Repo.Key() == here.repo.Key() }))
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(arg), "#")); err == nil && anywhere {
		return only(keep(all, func(pr store.PR) bool { return pr.Ref.Number == n }), "#"+strconv.Itoa(n))
	}
	ref, _, err := here.parse(ctx, arg)
	if err != nil {
		return store.PR{}, err
	}
	found := keep(all, func(pr store.PR) bool { return pr.Ref.Key() == ref.Key() })
	if len(found) == 0 && !strings.Contains(arg, "://") {
		// OWNER/REPO#12, as Buddhi prints it, does not say which host.
		found = keep(all, func(pr store.PR) bool { return strings.EqualFold(pr.Ref.String(), ref.String()) })
	}
	return only(found, ref.String())
}

func (p place) likeliest(a *app.App, prs []store.PR) (store.PR, error) {
	what := "any pull request"
	if p.repo.Name != "" {
		what += " of " + p.repo.String()
	}
	if running := keep(prs, func(pr store.PR) bool { return background.Running(a, pr) }); len(running) > 0 {
		return only(running, what)
	}
	if open := keep(prs, func(pr store.PR) bool { return !pr.Status.Phase.Ended() }); len(open) > 0 {
		return only(open, what)
	}
	return only(prs[:min(len(prs), 1)], what)
}

func only(prs []store.PR, what string) (store.PR, error) {
	switch len(prs) {
	case 0:
		return store.PR{}, fmt.Errorf("no loop has worked on %s: `buddhi status` lists those that have run, and `buddhi review-pr` starts one", what)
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
