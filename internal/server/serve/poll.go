package serve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	pageSize = 50
	// clockSlack covers the forge's whole seconds, and a clock that is a little ahead of the forge's.
	clockSlack = 2 * time.Second
)

// Poll lists every open pull request, adopts the new ones and queues those that have changed. It says when to do so again.
// They go behind webhooks and answers: one poll can find thousands, and the next finds any that a running step missed.
func (f *Fleet) Poll(ctx context.Context) (wait time.Duration, err error) {
	repos, err := f.repositories(ctx)
	pages := 0
	for _, repo := range repos {
		listed, failure := f.pollRepo(ctx, repo)
		pages += max(1, (listed+pageSize-1)/pageSize)
		err = errors.Join(err, failure)
		if ctx.Err() != nil || errors.As(failure, new(*review.LimitError)) {
			break
		}
	}
	return jitter(f.rhythm.nextPoll(pages), luck()), err
}

// repositories gives those that are named, those that match under a named owner, and those that a webhook has brought in.
func (f *Fleet) repositories(ctx context.Context) ([]review.Repo, error) {
	found, owners := map[string]review.Repo{}, map[string]bool{}
	add := func(repo review.Repo) {
		if repo.Host = f.forge.Host(); f.settings.Serve.Allows(repo) {
			found[repo.Key()] = repo
		}
	}
	var errs []error
	for _, pattern := range f.settings.Serve.Repos {
		owner, name, _ := strings.Cut(pattern, "/")
		switch {
		case !strings.Contains(pattern, "*"):
			add(review.Repo{Owner: owner, Name: name})
		case !strings.Contains(owner, "*") && !owners[strings.ToLower(owner)]:
			owners[strings.ToLower(owner)] = true
			repos, err := f.forge.Repositories(ctx, owner)
			errs = append(errs, err)
			for _, repo := range repos {
				add(repo)
			}
		}
	}
	tracked, err := f.db.PRs(ctx, store.PRFilter{Unfinished: true})
	for _, pr := range tracked {
		if f.Owns(pr) {
			add(pr.Ref.Repo)
		}
	}
	repos := slices.SortedFunc(maps.Values(found), func(a, b review.Repo) int { return strings.Compare(a.Key(), b.Key()) })
	return repos, errors.Join(append(errs, err)...)
}

func (f *Fleet) pollRepo(ctx context.Context, repo review.Repo) (listed int, err error) {
	open, err := f.forge.OpenPRs(ctx, repo)
	if err != nil {
		return 0, err
	}
	tracked, err := f.db.PRs(ctx, store.PRFilter{Repo: repo, Unfinished: true})
	if err != nil {
		return len(open), err
	}
	unlisted := map[int]store.PR{}
	for _, pr := range tracked {
		if f.Owns(pr) {
			unlisted[pr.Ref.Number] = pr
		}
	}
	var errs []error
	for _, seen := range open {
		pr, ours := unlisted[seen.Ref.Number]
		delete(unlisted, seen.Ref.Number)
		switch {
		case !ours:
			errs = append(errs, f.considerListed(ctx, seen))
		case changedSinceStep(pr, seen):
			errs = append(errs, f.Jobs.Add(ctx, pr.Ref))
		}
	}
	for _, pr := range unlisted {
		errs = append(errs, f.Jobs.Add(ctx, pr.Ref)) // merged or closed
	}
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return len(open), fmt.Errorf("poll %s: %w", repo, errs[i])
	}
	return len(open), nil
}

// changedSinceStep is false for a pull request whose first step is still to come.
func changedSinceStep(pr store.PR, seen forge.OpenPR) bool {
	return !pr.LeaseSince.IsZero() && seen.UpdatedAt.After(pr.LeaseSince.Add(-clockSlack))
}

func (f *Fleet) considerListed(ctx context.Context, seen forge.OpenPR) error {
	c := candidate{seen.Ref.Repo, seen.Author, seen.Labels, seen.Draft, seen.Fork, slices.DeleteFunc(seen.Comments, func(c review.Comment) bool { return !isCommand(c) })}
	if !judge(f.settings.Serve, c.hopeful()).adopted() {
		return nil
	}
	people := []*review.Actor{&c.Author}
	for i := range c.Comments {
		people = append(people, &c.Comments[i].Author)
	}
	for _, person := range people {
		if person.Bot {
			continue
		}
		access, err := f.forge.Permission(ctx, c.Repo, person.Login)
		if err != nil {
			return err
		}
		person.Writer = access.Writes()
	}
	v := judge(f.settings.Serve, c)
	if !v.adopted() {
		f.log.Debug("not adopted", "pr", seen.Ref.String(), "why", v.Why)
		return nil
	}
	return f.adopt(ctx, seen.Ref, v, f.Jobs.Add)
}
