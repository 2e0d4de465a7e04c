// Package detect works out, from a repository's recent past, what a user would otherwise have to say.
package detect

import (
	"context"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
)

// Report is what a repository shows of itself.
type Report struct {
	// Reviewers are those that a summons would reach. Lapsed ones left traces, but it would not reach them.
	Reviewers []Reviewer `json:"reviewers"`
	Lapsed    []Reviewer `json:"lapsed"`
	CI        CI         `json:"ci"`
}

// Names lists the reviewers that answer.
func (r Report) Names() []string {
	names := make([]string, len(r.Reviewers))
	for i, reviewer := range r.Reviewers {
		names[i] = reviewer.Name
	}
	return names
}

// Of gives what is known of a reviewer, and whether it answers. Its Evidence is empty if it left no trace.
func (r Report) Of(name string) (reviewer Reviewer, answers bool) {
	for i, known := range slices.Concat(r.Reviewers, r.Lapsed) {
		if known.Name == name {
			return known, i < len(r.Reviewers)
		}
	}
	return Reviewer{Name: name}, false
}

// Look reads a repository's last pull requests, its workflows and the rules of one base branch.
func Look(ctx context.Context, client forge.Repos, catalog *bots.Catalog, repo review.Repo, base string, now time.Time) (Report, error) {
	survey, err := client.Recent(ctx, repo)
	if err != nil {
		return Report{}, err
	}
	rules, err := client.Rules(ctx, repo, base)
	if err != nil {
		return Report{}, err
	}
	if err := markWriters(ctx, client, catalog, repo, survey); err != nil {
		return Report{}, err
	}
	return judge(catalog, survey, rules, now), nil
}

// markWriters reads the access of those accounts that are a reviewer's only if they may write.
func markWriters(ctx context.Context, client forge.Repos, catalog *bots.Catalog, repo review.Repo, survey forge.Survey) error {
	for _, pr := range survey.PRs {
		for i, c := range pr.Comments {
			if !catalog.NeedsAccess(c.Author) {
				continue
			}
			access, err := client.Permission(ctx, repo, c.Author.Login)
			if err != nil {
				return err
			}
			pr.Comments[i].Author.Writer = access.Writes()
		}
	}
	return nil
}

// past is everything that a judgement rests on.
type past struct {
	catalog   *bots.Catalog
	prs       []forge.RecentPR
	workflows []workflow
	rules     review.Rules
	now       time.Time
}

func judge(catalog *bots.Catalog, survey forge.Survey, rules review.Rules, now time.Time) Report {
	p := past{catalog, survey.PRs, readWorkflows(survey.Workflows), rules, now}
	report := Report{Reviewers: []Reviewer{}, Lapsed: []Reviewer{}, CI: p.ci()}
	for _, name := range catalog.Names() {
		switch reviewer, answers := p.reviewer(name); {
		case answers:
			report.Reviewers = append(report.Reviewers, reviewer)
		case reviewer.Evidence != "":
			report.Lapsed = append(report.Lapsed, reviewer)
		}
	}
	return report
}

func snapshot(pr forge.RecentPR) review.Snapshot {
	return review.Snapshot{
		PR:      review.PullRequest{Head: pr.Head},
		Reviews: pr.Reviews, Comments: pr.Comments, Reactions: pr.Reactions, Requests: pr.Requests, Checks: pr.Checks,
	}
}
