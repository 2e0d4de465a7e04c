package hub

import (
	"cmp"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub/graph"
)

func (c *call) getUser() reply {
	if c.credential.installation != nil {
		return c.refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	user := c.hub.userJSON(c.viewer)
	user["user_view_type"] = "public"
	fill(user, nil, "bio blog company email hireable location name")
	fill(user, 0, "followers following public_gists public_repos")
	fill(user, "2020-01-01T00:00:00Z", "created_at updated_at")
	return c.json(http.StatusOK, user)
}

func (c *call) repoJSON(r *Repo) object {
	repo := r.json()
	repo["permissions"] = object{"pull": c.sees(r), "push": r.permission(c.viewer) >= Write, "admin": r.permission(c.viewer) == Admin}
	return repo
}

func (c *call) getRepo(r *Repo) reply { return c.json(http.StatusOK, c.repoJSON(r)) }

func (c *call) listRepos() reply {
	return c.json(http.StatusOK, paged(c, filter(c.hub.repos, func(r *Repo) bool {
		if owner := c.params["owner"]; owner != "" {
			return c.sees(r) && strings.EqualFold(owner, r.owner.login)
		}
		return r.association(c.viewer) != "NONE"
	}), c.repoJSON))
}

func (c *call) createRepo() reply {
	in := c.input()
	r, err := c.hub.newRepo(RepoConfig{
		Name: cmp.Or(c.params["owner"], c.Login) + "/" + in.text("name"), Private: in["private"] == true,
		DeleteOnMerge: in["delete_branch_on_merge"] == true, Access: map[string]Permission{c.Login: Admin},
		Files: Files{"README.md": "# " + in.text("name") + "\n"},
	})
	if err == nil && in["auto_init"] == true {
		err = r.firstCommit()
	}
	if err != nil {
		return c.fail(err)
	}
	return c.json(http.StatusCreated, c.repoJSON(r))
}

func (c *call) getPermission(r *Repo) reply {
	if r.permission(c.viewer) < Write {
		return c.refuse(http.StatusForbidden, "Must have push access to view collaborator permission.")
	}
	a := c.hub.account(c.params["user"])
	user, role := c.hub.userJSON(a), r.permission(a).String()
	user["role_name"] = role
	return c.json(http.StatusOK, object{"permission": role, "role_name": role, "user": user})
}

func (c *call) getRules(r *Repo) reply {
	rules, list := r.rules(c.params["branch"]), []object{}
	add := func(active bool, kind string, parameters object) {
		if active {
			list = append(list, object{"type": kind, "parameters": parameters, "ruleset_source_type": "Repository", "ruleset_source": r.name, "ruleset_id": 1})
		}
	}
	add(!rules.Classic && rules.checked(), "required_status_checks", object{
		"strict_required_status_checks_policy": rules.UpToDate,
		"required_status_checks":               graph.List(rules.Checks, func(name string) any { return object{"context": name} }),
	})
	add(!rules.Classic && rules.reviewed(), "pull_request", object{
		"required_approving_review_count": rules.Approvals, "required_review_thread_resolution": rules.ThreadResolution,
		"dismiss_stale_reviews_on_push": false, "require_code_owner_review": false, "require_last_push_approval": false,
	})
	add(!rules.Classic && rules.MergeQueue, "merge_queue", object{
		"merge_method": strings.ToUpper(string(r.queueMethod())), "grouping_strategy": "ALLGREEN", "check_response_timeout_minutes": 60,
		"max_entries_to_build": 5, "max_entries_to_merge": 5, "min_entries_to_merge": 1, "min_entries_to_merge_wait_minutes": 0,
	})
	add(rules.MessagePattern != "", "commit_message_pattern", object{"operator": "regex", "pattern": rules.MessagePattern})
	copilot, _ := r.bot(Copilot)
	add(copilot.OnOpen || copilot.OnPush, "copilot_code_review", object{"review_on_push": copilot.OnPush, "review_draft_pull_requests": false})
	return c.json(http.StatusOK, list)
}

func blobID(text string) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text)))
}

func (c *call) getContents(r *Repo) reply {
	files, name := r.files(c.option("ref")), c.params["path"]
	entry := func(name string) object {
		link := r.webURL() + "/contents"
		e := object{"type": "dir", "name": path.Base(name), "path": name, "sha": blobID(files[name]), "size": len(files[name]), "_links": object{"self": link, "git": nil, "html": nil}}
		if _, ok := files[name]; ok {
			e["type"] = "file"
		}
		return fill(e, link, "url git_url html_url download_url")
	}
	text, isFile := files[name]
	switch names := folder(files, name); {
	case isFile && strings.Contains(c.http.Header.Get("Accept"), "raw"):
		c.header.Set("Content-Type", "application/vnd.github.raw+json")
		return reply{http.StatusOK, c.header, []byte(text)}
	case isFile:
		file := entry(name)
		file["encoding"], file["content"] = "base64", base64.StdEncoding.EncodeToString([]byte(text))+"\n"
		return c.json(http.StatusOK, file)
	case len(names) > 0:
		return c.json(http.StatusOK, graph.List(names, func(child string) any { return entry(path.Join(name, child)) }))
	}
	return c.fail(notFound())
}

func (c *call) getLogLink(r *Repo) reply {
	job := c.hub.jobs[c.number("id")]
	if job == nil || job.suite.pr.repo != r || job.App != actionsApp || job.Result == Pending {
		return c.fail(notFound())
	}
	return c.redirect(fmt.Sprintf("%s/_logs/%d/%d", c.origin(), job.id, c.hub.now.Add(time.Minute).Unix()))
}

func (c *call) getLog() reply {
	job := c.hub.jobs[c.number("id")]
	switch {
	case c.http.Header.Get("Authorization") != "":
		return c.refuse(http.StatusBadRequest, "A token was sent to the log's storage link")
	case job == nil || c.hub.now.Unix() > c.number("until"):
		return c.refuse(http.StatusForbidden, "The link has expired")
	}
	var log []byte
	for line := range strings.Lines(job.Log) {
		log = fmt.Appendf(log, "%s %s", job.ended.UTC().Format("2006-01-02T15:04:05.0000000Z"), line)
	}
	return reply{http.StatusOK, http.Header{"Content-Type": {"text/plain"}}, log}
}

func (c *call) rerun(r *Repo) reply {
	run := c.hub.runs[c.number("id")]
	switch {
	case run == nil || run.pr.repo != r || run.app != actionsApp:
		return c.fail(notFound())
	case r.permission(c.viewer) < Write:
		return c.fail(forbidden())
	}
	if err := run.rerunFailed(c.viewer); err != nil {
		return c.fail(err)
	}
	return c.json(http.StatusCreated, object{})
}
