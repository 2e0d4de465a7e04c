package giteatest

import (
	"encoding/base64"
	"fmt"
	"net/url"

	"github.com/buddhi/buddhi/internal/review"
)

// Repo is a repository on the server.
type Repo struct {
	review.Repo
	// Admin is the account that made it.
	Admin *Account
	Path  string // below /api/v1
	URL   string // of its page; with ".git", of its remote
}

// Files holds texts by their paths.
type Files map[string]string

// NewRepo makes a private repository whose branch main holds a README.md. The account's token needs the scope "all".
func (a *Account) NewRepo(name string) *Repo {
	a.tb.Helper()
	a.Call("POST", "/user/repos", Body{"name": name, "private": true, "default_branch": "main", "auto_init": true, "readme": "Default"}, nil)
	return a.Repo(a.Login, name)
}

// Fork forks a repository for the account.
func (a *Account) Fork(r *Repo) *Repo {
	a.tb.Helper()
	a.Call("POST", r.Path+"/forks", Body{}, nil)
	return a.Repo(a.Login, r.Name)
}

// Repo names a repository that exists, and that the account administers.
func (a *Account) Repo(owner, name string) *Repo {
	repo := review.Repo{Host: a.server.Host, Owner: owner, Name: name}
	return &Repo{Repo: repo, Admin: a, Path: "/repos/" + repo.String(), URL: a.server.URL + "/" + repo.String()}
}

// Member makes an account that may "read", "write" or "admin" the repository.
func (r *Repo) Member(name, permission string) *Account {
	r.Admin.tb.Helper()
	a := r.Admin.server.Account(r.Admin.tb, name)
	r.Admin.Call("PUT", r.Path+"/collaborators/"+a.Login, Body{"permission": permission}, nil)
	return a
}

// Branch starts a branch at the tip of another.
func (a *Account) Branch(r *Repo, name, from string) {
	a.tb.Helper()
	a.Call("POST", r.Path+"/branches", Body{"new_branch_name": name, "old_ref_name": from}, nil)
}

// Commit adds or replaces files on a branch that exists.
func (a *Account) Commit(r *Repo, branch string, files Files) review.SHA {
	a.tb.Helper()
	var changes []Body
	for path, text := range files {
		change := Body{"operation": "create", "path": path, "content": base64.StdEncoding.EncodeToString([]byte(text))}
		var old struct{ SHA string }
		if a.Try("GET", r.Path+"/contents/"+path+"?ref="+url.QueryEscape(branch), nil, &old) == nil {
			change["operation"], change["sha"] = "update", old.SHA
		}
		changes = append(changes, change)
	}
	var made struct{ Commit struct{ SHA review.SHA } }
	a.Call("POST", r.Path+"/contents", Body{"branch": branch, "files": changes, "message": "Change " + branch}, &made)
	return made.Commit.SHA
}

// Status sets a commit status: "pending", "success", "failure", "error", "warning" or "skipped".
func (a *Account) Status(r *Repo, commit review.SHA, context, state string) {
	a.tb.Helper()
	a.Call("POST", r.Path+"/statuses/"+string(commit), Body{"context": context, "state": state, "description": "It says " + state}, nil)
}

// PR is a pull request on the server.
type PR struct {
	Ref         review.Ref
	URL         string
	Path, Issue string // below /api/v1: pulls/N and issues/N
}

// OpenPR opens a pull request from BRANCH, or from a fork's OWNER:BRANCH.
func (a *Account) OpenPR(r *Repo, head, base, title string) PR {
	a.tb.Helper()
	var made struct{ Number int }
	a.Call("POST", r.Path+"/pulls", Body{"head": head, "base": base, "title": title}, &made)
	return r.PR(made.Number)
}

// PR names a pull request that exists.
func (r *Repo) PR(number int) PR {
	return PR{
		Ref: review.Ref{Repo: r.Repo, Number: number}, URL: fmt.Sprintf("%s/pulls/%d", r.URL, number),
		Path: fmt.Sprintf("%s/pulls/%d", r.Path, number), Issue: fmt.Sprintf("%s/issues/%d", r.Path, number),
	}
}

// Comment adds a top-level comment, and gives its id.
func (a *Account) Comment(pr PR, body string) int64 {
	a.tb.Helper()
	var made struct{ ID int64 }
	a.Call("POST", pr.Issue+"/comments", Body{"body": body}, &made)
	return made.ID
}

// Review posts a review, and gives its id. The event is "COMMENT", "APPROVED", "REQUEST_CHANGES" or, for a draft, "PENDING".
func (a *Account) Review(pr PR, event string, commit review.SHA, body string, remarks ...review.Remark) int64 {
	a.tb.Helper()
	var comments []Body
	for _, remark := range remarks {
		comments = append(comments, Body{"path": remark.Path, "new_position": remark.Line, "body": remark.Text})
	}
	var made struct{ ID int64 }
	a.Call("POST", pr.Path+"/reviews", Body{"event": event, "commit_id": commit, "body": body, "comments": comments}, &made)
	return made.ID
}
