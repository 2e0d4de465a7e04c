package hub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const maxTitle = 256

// issue is an entry of the list of issues, which has the pull requests too.
type issue struct {
	identity
	number               int
	author               *account
	title, body, url     string
	created, updated     time.Time
	closed, pull, merged bool
}

// nextNumber is shared by issues and pull requests.
func (r *Repo) nextNumber() int { return len(r.prs) + len(r.issues) + 1 }

// OpenIssue opens an issue.
func (r *Repo) OpenIssue(by, title, body string) {
	defer r.hub.enter()()
	r.openIssue(r.hub.account(by), title, body)
}

func (r *Repo) openIssue(by *account, title, body string) *issue {
	i := &issue{number: r.nextNumber(), author: by, title: title, body: body, created: r.hub.now, updated: r.hub.now}
	i.identity, i.url = r.hub.register("I", i), fmt.Sprintf("%s/issues/%d", r.webURL(), i.number)
	r.issues = append(r.issues, i)
	r.record(by, Event{Kind: IssueOpened, ID: title, Body: body})
	return i
}

// CloseIssue closes an issue.
func (r *Repo) CloseIssue(number int) {
	defer r.hub.enter()()
	i := find(r.issues, func(i *issue) bool { return i.number == number })
	i.closed, i.updated = true, r.hub.now
}

func (c *call) createIssue(r *Repo) reply {
	in := c.input()
	switch title := in.text("title"); {
	case r.config.NoIssues:
		return c.refuse(http.StatusGone, "Issues are disabled for this repo")
	case title == "" || utf8.RuneCountInString(title) > maxTitle || utf8.RuneCountInString(in.text("body")) > maxBody:
		return c.fail(unprocessable("Validation Failed"))
	}
	return c.json(http.StatusCreated, c.issueJSON(r.openIssue(c.viewer, in.text("title"), in.text("body"))))
}

func (r *Repo) allIssues() []*issue {
	all := filter(r.issues, func(*issue) bool { return !r.config.NoIssues })
	for _, p := range r.prs {
		all = append(all, &issue{p.identity, p.number, p.author, p.title, p.body, p.URL(), p.created, p.updated, !p.open(), true, p.state == StateMerged})
	}
	return all
}

func (c *call) getIssue(r *Repo) reply {
	if i := find(r.allIssues(), func(i *issue) bool { return i.number == int(c.number("number")) }); i != nil {
		return c.json(http.StatusOK, c.issueJSON(i))
	}
	return c.fail(notFound())
}

func (c *call) listIssues(r *Repo) reply {
	all := r.allIssues()
	slices.SortFunc(all, func(a, b *issue) int { return b.number - a.number })
	state, creator := cmp.Or(c.option("state"), "open"), c.option("creator")
	since, _ := time.Parse(time.RFC3339, c.option("since")) // without one, all are listed
	return c.json(http.StatusOK, paged(c, filter(all, func(i *issue) bool {
		return (state == "all" || i.closed == (state == "closed")) && (creator == "" || strings.EqualFold(creator, i.author.login)) && !i.updated.Before(since)
	}), c.issueJSON))
}

func (c *call) issueJSON(i *issue) object {
	o := object{
		"id": i.id, "node_id": i.node, "number": i.number, "title": i.title, "body": orNull(i.body), "state": "open", "user": c.hub.userJSON(i.author),
		"labels": []object{}, "comments": 0, "locked": false, "created_at": stamp(i.created), "updated_at": stamp(i.updated),
	}
	fill(o, nil, "assignee milestone closed_at")
	if i.closed {
		o["state"], o["closed_at"] = "closed", stamp(i.updated)
	}
	if i.pull {
		pull := fill(object{"merged_at": nil}, i.url, "url html_url diff_url patch_url")
		if o["pull_request"] = pull; i.merged {
			pull["merged_at"] = stamp(i.updated)
		}
	}
	return fill(o, i.url, "url html_url comments_url events_url labels_url repository_url")
}
