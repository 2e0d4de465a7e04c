package hub

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/fake/hub/gitstore"
)

func (c *call) listPulls(r *Repo) reply {
	state, head, base := cmp.Or(c.option("state"), "open"), c.option("head"), c.option("base")
	prs := filter(r.prs, func(p *PR) bool {
		// GitHub ignores a head filter that names no owner.
		return (state == "all" || p.open() == (state == "open")) && (base == "" || base == p.baseBranch) &&
			(!strings.Contains(head, ":") || head == p.headRepo.owner.login+":"+p.branch)
	})
	if c.option("sort") == "updated" {
		slices.SortStableFunc(prs, func(a, b *PR) int { return a.updated.Compare(b.updated) })
	}
	if c.option("direction") != "asc" {
		slices.Reverse(prs)
	}
	return c.json(http.StatusOK, paged(c, prs, (*PR).json))
}

func (c *call) getPull(p *PR) reply { return c.json(http.StatusOK, p.fullJSON()) }

func (c *call) createPull(r *Repo) reply {
	in := c.input()
	p, err := c.createPR(r, in.text("head"), in.text("base"), in)
	if err != nil {
		return c.fail(err)
	}
	return c.json(http.StatusCreated, p.fullJSON())
}

func (c *call) mergePull(p *PR) reply {
	if p.below != nil && p.below.open() {
		return c.fail(notMergeable("A stacked pull request cannot be merged by this call"))
	}
	in := c.input()
	if err := p.merge(c.order(in.text("merge_method"), in.text("sha"), in.text("commit_title"), in.text("commit_message"))); err != nil {
		return c.fail(err)
	}
	return c.json(http.StatusOK, object{"merged": true, "message": "Pull Request successfully merged", "sha": cmp.Or(p.mergeCommit, p.head)})
}

func (c *call) requestReviewers(p *PR) reply {
	if p.repo.permission(c.viewer) < Write {
		return c.fail(forbidden())
	}
	logins, _ := c.input()["reviewers"].([]any)
	for _, item := range logins {
		login, _ := item.(string)
		switch reviewer := c.hub.account(login); {
		case strings.EqualFold(login, "Copilot"): // succeeds, and requests nothing
		case login == string(Copilot) || p.repo.association(reviewer) != "NONE":
			p.requestReview(c.viewer, reviewer)
		default:
			return c.fail(unprocessable("Reviews may only be requested from collaborators."))
		}
	}
	return c.json(http.StatusCreated, p.json())
}

// postReview takes only a review that neither approves nor objects. One line outside the diff refuses all of it.
func (c *call) postReview(p *PR) reply {
	var in struct {
		Commit      string `json:"commit_id"`
		Event, Body string
		Comments    []Finding
	}
	if json.Unmarshal(c.body, &in) != nil || in.Event != "COMMENT" {
		return c.fail(unprocessable("The stand-in takes only a review whose event is COMMENT"))
	}
	commit := cmp.Or(in.Commit, p.head)
	if _, err := p.repo.store.Read(commit); err != nil {
		return c.fail(unprocessable("The commitOID is not part of the pull request"))
	}
	if err := checkBody(in.Body); err != nil && (in.Body != "" || len(in.Comments) == 0) {
		return c.fail(err)
	}
	for _, f := range in.Comments {
		if err := checkBody(f.Body); err != nil {
			return c.fail(err)
		}
		if !p.inDiff(commit, f.Path, f.Line) {
			return c.fail(unprocessable("Line could not be resolved"))
		}
	}
	p.submit(c.viewer, Comment, commit, in.Body, in.Comments)
	return c.json(http.StatusOK, p.reviews[len(p.reviews)-1].json())
}

// inDiff reports whether a line of a commit is in a hunk of its diff from the base, context included.
func (p *PR) inDiff(commit, path string, line int) bool {
	const context = 3
	common, _ := gitstore.Diverge(p.repo.store, p.base, commit)
	was, is := gitstore.Lines(p.repo.files(oid(common)).Content(path)), gitstore.Lines(p.repo.files(commit).Content(path))
	if line < 1 || line > len(is) {
		return false
	}
	// With the file's two ends added, lines are unchanged where each follows the one before it in the old file too.
	old := slices.Concat([]int{-1}, gitstore.Match(is, was), []int{len(was)})
	for i := max(line-context, 0); i <= min(line+context, len(old)-1); i++ {
		if i > 0 && (old[i] < 0 || i > line-context && old[i] != old[i-1]+1) {
			return true
		}
	}
	return false
}

func (c *call) listComments(p *PR) reply {
	return c.json(http.StatusOK, paged(c, p.comments, (*post).commentJSON))
}

func (c *call) postComment(p *PR) reply {
	body := c.input().text("body")
	if err := checkBody(body); err != nil {
		return c.fail(err)
	}
	return c.json(http.StatusCreated, p.comment(c.viewer, body).commentJSON())
}

func (c *call) patchComment(r *Repo) reply {
	comment, ok := c.visible("IC_" + c.params["id"]).(*post)
	if !ok || comment.pr.repo != r {
		return c.fail(notFound())
	}
	if _, err := c.updateComment(comment, c.input()); err != nil {
		return c.fail(err)
	}
	return c.json(http.StatusOK, comment.commentJSON())
}

// createPR takes the head as BRANCH or OWNER:BRANCH.
func (c *call) createPR(r *Repo, head, base string, in input) (*PR, error) {
	from := r
	if owner, branch, ok := strings.Cut(head, ":"); ok {
		if from, head = c.hub.repo(owner+"/"+r.shortName()), branch; from == nil {
			return nil, unprocessable("No such head repository")
		}
	}
	return r.open(c.viewer, PRConfig{
		From: from, Branch: head, Base: base, Title: in.text("title"), Body: in.text("body"), Draft: in["draft"] == true,
		MaintainerCanModify: in["maintainer_can_modify"] == true,
	})
}
