package gitea

import (
	"context"
	"encoding/json"
	"path"
	"strconv"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const surveyed = 10

// Recent implements forge.Repos. It surveys the last ten pull requests, at four requests each.
func (c *Client) Recent(ctx context.Context, repo review.Repo) (survey forge.Survey, err error) {
	viewer, err := c.userOf(ctx, c.token)
	if err != nil {
		return survey, err
	}
	settings, err := c.repository(ctx, repo)
	if err != nil || settings.Empty {
		return survey, err
	}
	r := about(repo, "survey "+repo.String(), "pulls").with("state", "all").with("page", "1").with("limit", strconv.Itoa(surveyed))
	pulls, err := call[[]pull](ctx, c, r)
	if err != nil {
		return survey, err
	}
	for _, p := range pulls {
		pr, err := c.recent(ctx, review.Ref{Repo: repo, Number: p.Number}, p.Head.SHA, viewer)
		if err != nil {
			return forge.Survey{}, err
		}
		survey.PRs = append(survey.PRs, pr)
	}
	survey.Workflows, err = c.workflows(ctx, repo)
	return survey, err
}

func (c *Client) recent(ctx context.Context, ref review.Ref, head review.SHA, viewer user) (forge.RecentPR, error) {
	t, err := c.outline(ctx, ref)
	if err != nil {
		return forge.RecentPR{}, err
	}
	t.viewer, t.identify = viewer, user.actor
	pr := forge.RecentPR{Number: ref.Number, Head: head, Reviews: t.submittedReviews(), Comments: t.comments(nil), Requests: t.requests()}
	if pr.Reactions, err = c.reactions(ctx, onPull(ref, "read the reactions to", "issues", "reactions")); err != nil || head == "" {
		return pr, err
	}
	pr.Checks, err = c.checks(ctx, ref.Repo, head)
	return pr, err
}

// workflows reads the first folder of workflows that exists, which is the only one that the server runs.
func (c *Client) workflows(ctx context.Context, repo review.Repo) (workflows []forge.Workflow, err error) {
	can, err := c.abilities(ctx)
	if err != nil {
		return nil, err
	}
	folders := []string{".gitea/workflows", ".github/workflows"}
	if can.Name == forgejo {
		folders = append([]string{".forgejo/workflows"}, folders...)
	}
	for _, folder := range folders {
		res, err := c.send(ctx, contents(repo, folder))
		if err != nil && !missing(err) {
			return nil, err
		}
		var entries []struct {
			Name, Path, Type string
			Size             int
		}
		if json.Unmarshal(res.Body, &entries) != nil || len(entries) == 0 {
			continue
		}
		for _, entry := range entries {
			if ext := path.Ext(entry.Name); entry.Type == "file" && entry.Size <= maxFileBytes && (ext == ".yml" || ext == ".yaml") {
				content, _, err := c.FileAt(ctx, repo, "", entry.Path)
				if err != nil {
					return nil, err
				}
				workflows = append(workflows, forge.Workflow{Name: entry.Name, Text: string(content)})
			}
		}
		break
	}
	return workflows, nil
}
