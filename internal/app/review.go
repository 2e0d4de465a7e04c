package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/forge/detect"
	"github.com/buddhi/buddhi/internal/review"
)

// Review reads the settings that hold for pull requests against a base branch, and seats the panel.
// Where no reviewers are named it detects them, and the panel may then be empty.
func (a *App) Review(ctx context.Context, client forge.Repos, repo review.Repo, base string, flags config.Layer) (Review, error) {
	source, err := a.Source()
	if err != nil {
		return Review{}, err
	}
	file, _, err := client.FileAt(ctx, repo, base, config.RepoFile)
	if err != nil {
		return Review{}, err
	}
	r := Review{Base: base}
	if r.Settings, err = source.Resolve(repo, file, flags); err != nil {
		return Review{}, err
	}
	if r.Catalog, err = bots.Load(r.Settings.ReviewerRules); err != nil {
		return Review{}, err
	}
	names := r.Settings.Reviewers
	if names == nil {
		found, err := detect.Look(ctx, client, r.Catalog, repo, base, a.Clock.Now())
		if err != nil {
			return Review{}, fmt.Errorf("find out who reviews %s: %w", repo, err)
		}
		r.Detected, names = found.Reviewers, found.Names()
	}
	if r.Panel, err = r.Settings.Panel(r.Catalog, names); err != nil {
		return Review{}, err
	}
	for i, reviewer := range r.Panel {
		_, set := r.Settings.AutoOnOpen[reviewer.Name]
		if j := slices.IndexFunc(r.Detected, func(d detect.Reviewer) bool { return d.Name == reviewer.Name }); j >= 0 && !set {
			r.Panel[i].OnOpen = r.Detected[j].Unasked
		}
	}
	return r, nil
}
