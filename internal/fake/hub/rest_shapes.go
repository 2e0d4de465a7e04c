package hub

import (
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub/graph"
)

// fill gives one value to fields that GitHub's description requires and the stand-in does not model.
func fill(o object, value any, names string) object {
	for name := range strings.FieldsSeq(names) {
		o[name] = value
	}
	return o
}

func stamp(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format(time.RFC3339)
}

func (h *Hub) userJSON(a *account) object {
	user := object{"login": a.login, "id": a.id, "node_id": "U_" + a.login, "type": a.kind(), "site_admin": false, "gravatar_id": ""}
	return fill(user, h.opts.WebURL+"/"+a.slug(),
		"url html_url avatar_url events_url followers_url following_url gists_url organizations_url received_events_url repos_url starred_url subscriptions_url")
}

func (r *Repo) json() object {
	repo := object{
		"id": r.id, "node_id": r.node, "name": r.shortName(), "full_name": r.name, "owner": r.hub.userJSON(r.owner),
		"private": r.config.Private, "fork": r.parent != nil, "default_branch": r.config.DefaultBranch, "html_url": r.url(),
		"allow_squash_merge": r.allows(Squash), "allow_merge_commit": r.allows(MergeCommit), "allow_rebase_merge": r.allows(Rebase),
		"delete_branch_on_merge": r.config.DeleteOnMerge, "has_issues": !r.config.NoIssues,
	}
	fill(repo, r.CloneURL(), "clone_url git_url ssh_url")
	fill(repo, stamp(r.created), "created_at updated_at pushed_at")
	fill(repo, nil, "description homepage language license mirror_url")
	fill(repo, false, "archived disabled has_projects has_wiki has_pages has_discussions has_downloads")
	fill(repo, 0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count subscribers_count")
	return fill(repo, r.webURL(), `url archive_url assignees_url blobs_url branches_url collaborators_url comments_url commits_url
		compare_url contents_url contributors_url deployments_url downloads_url events_url forks_url git_commits_url git_refs_url
		git_tags_url hooks_url issue_comment_url issue_events_url issues_url keys_url labels_url languages_url merges_url milestones_url
		notifications_url pulls_url releases_url stargazers_url statuses_url subscribers_url subscription_url tags_url teams_url trees_url svn_url`)
}

func labelJSON(name string) any {
	return object{
		"id": 1, "node_id": "LA_" + name, "name": name, "url": "https://github.example/labels", "description": "", "color": "ededed",
		"default": false, "archived_at": nil, "archived_by": nil,
	}
}

func (p *PR) json() object {
	side := func(r *Repo, branch, sha string) object {
		return object{"label": r.owner.login + ":" + branch, "ref": branch, "sha": sha, "repo": r.json(), "user": p.hub.userJSON(r.owner)}
	}
	pull := object{
		"id": p.id, "node_id": p.node, "number": p.number, "title": p.title, "body": orNull(p.body), "state": "closed", "draft": p.draft,
		"user": p.hub.userJSON(p.author), "author_association": p.repo.association(p.author), "labels": graph.List(p.labels, labelJSON),
		"head": side(p.headRepo, p.branch, p.head), "base": side(p.repo, p.baseBranch, p.base), "merge_commit_sha": orNull(p.mergeCommit),
		"created_at": stamp(p.created), "updated_at": stamp(p.updated), "closed_at": stamp(p.ended), "locked": false,
		"_links": fill(object{}, object{"href": p.URL()}, "self html issue comments commits statuses review_comment review_comments"),
	}
	fill(pull, nil, "assignee milestone merged_at auto_merge")
	if p.open() {
		pull["state"] = "open"
	} else if p.state == StateMerged {
		pull["merged_at"] = stamp(p.ended)
	}
	if o := p.autoMerge; o != nil {
		pull["auto_merge"] = object{"enabled_by": p.hub.userJSON(o.by), "merge_method": o.method, "commit_title": o.title, "commit_message": o.body}
	}
	return fill(pull, p.URL(), "url html_url comments_url commits_url diff_url issue_url patch_url review_comment_url review_comments_url statuses_url")
}

func (p *PR) fullJSON() object {
	pull, size, inline := p.json(), p.size(), 0
	for _, t := range p.threads {
		inline += len(t.comments)
	}
	pull["changed_files"], pull["additions"], pull["deletions"] = size.files, size.additions, size.deletions
	pull["comments"], pull["review_comments"], pull["commits"] = len(p.comments), inline, len(p.compare().commits)
	pull["merged"], pull["maintainer_can_modify"] = p.state == StateMerged, p.maintainerCanModify
	pull["mergeable_state"], pull["mergeable"], pull["merged_by"] = strings.ToLower(p.mergeState()), nil, nil
	if !p.computing() {
		pull["mergeable"] = !p.compare().conflict
	}
	if p.mergedBy != nil {
		pull["merged_by"] = p.hub.userJSON(p.mergedBy)
	}
	return pull
}

func (c *post) commentJSON() object {
	return object{
		"id": c.id, "node_id": c.node, "body": c.body, "user": c.pr.hub.userJSON(c.author), "author_association": c.pr.repo.association(c.author),
		"url": c.url(), "html_url": c.url(), "issue_url": c.pr.URL(), "created_at": stamp(c.created), "updated_at": stamp(c.updatedAt()),
	}
}

func (r *review) json() object {
	return object{
		"id": r.id, "node_id": r.node, "body": r.body, "user": r.pr.hub.userJSON(r.author), "author_association": r.pr.repo.association(r.author),
		"state": r.state, "commit_id": r.commit, "submitted_at": stamp(r.created), "html_url": r.url(), "pull_request_url": r.pr.URL(),
		"_links": fill(object{}, object{"href": r.url()}, "html pull_request"),
	}
}
