package gitea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// DisarmAutoMerge implements forge.Pulls.
func (c *Client) DisarmAutoMerge(ctx context.Context, pr review.PullRequest) error {
	r := onPull(pr.Ref, "turn off auto-merge on", "pulls", "merge").write(http.MethodDelete, nil)
	r.cure = "whoever turned it on, or an admin of the repository, can cancel it on the pull request's page"
	if err := c.do(ctx, r); !missing(err) {
		return err
	}
	return nil
}

// Enqueue implements forge.Pulls, by refusing. Gitea's auto-merge is no stand-in: it merges whatever is pushed later.
func (c *Client) Enqueue(context.Context, review.PullRequest) error {
	return &review.RefusedError{Problem: c.Host() + " has no merge queue"}
}

// Merge implements forge.Pulls. It keeps the branch, whatever the repository's default, for DeleteBranch to judge.
func (c *Client) Merge(ctx context.Context, pr review.PullRequest, method review.MergeMethod) error {
	if pr.Head == "" {
		return forge.ErrNoHead
	}
	// Gitea checks the head last, so any other refusal would hide that it has moved.
	now, err := c.pull(ctx, pr.Ref)
	switch {
	case err != nil:
		return err
	case now.Head.SHA != pr.Head:
		return review.ErrHeadMoved
	case now.Merged:
		return nil
	}
	style := cmp.Or(now.Base.Repo.style(method), string(method))
	if style == fastForward && now.MergeBase != now.Base.SHA {
		return fmt.Errorf("could not merge %s: %w", pr.Ref, review.ErrBehind)
	}
	r := onPull(pr.Ref, "merge", "pulls", "merge").write(http.MethodPost, fields{"Do": style, "head_commit_id": pr.Head, "delete_branch_after_merge": false})
	r.cure = "see on its page what the base branch's rules still need"
	// If the client hangs up, Gitea may push the merge and never mark it. So an interrupt waits for the reply.
	ctx = context.WithoutCancel(ctx)
	res, err := c.send(ctx, r)
	if err != nil && strings.Contains(res.Message(), "official review requests") {
		switch withdrawn, failed := c.withdrawAnswered(ctx, pr.Ref); {
		case failed != nil:
			return failed
		case withdrawn:
			res, err = c.send(ctx, r)
		}
	}
	return mergeFailure(pr.Ref, res, err)
}

// mergeFailure reads a refused merge. Its status says little: a 409 is also a conflict, a lost race or a hook's no.
func mergeFailure(ref review.Ref, res forge.Response, err error) error {
	switch message := strings.ToLower(res.Message()); {
	case err == nil, strings.Contains(message, "already merged"):
		return nil
	case strings.Contains(message, "head out of date"):
		return review.ErrHeadMoved
	case strings.Contains(message, "behind the base branch"):
		return fmt.Errorf("could not merge %s: %w", ref, review.ErrBehind)
	case strings.Contains(message, "try again later"):
		return fmt.Errorf("could not merge %s: %w", ref, review.ErrStillChecking)
	case strings.Contains(message, "merge push out of date"):
		return fmt.Errorf("could not merge %s: %w", ref, review.ErrMergeRace)
	case res.Status == http.StatusConflict && message == "conflict": // the reply is git's output, with no message
		return &review.RefusedError{Problem: fmt.Sprintf("could not merge %s: git found a conflict", ref), Cure: "resolve it, or choose another merge method"}
	}
	return err
}

// withdrawAnswered takes back the review requests that Buddhi made and that have been answered. Gitea ends a request only
// on a review without inline comments, and a rule may hold the merge for as long as one stands.
func (c *Client) withdrawAnswered(ctx context.Context, ref review.Ref) (withdrawn bool, err error) {
	summoner, unknown := c.userOf(ctx, c.summonsToken)
	t, unread := c.outline(ctx, ref)
	if err := errors.Join(unknown, unread); err != nil {
		return false, err
	}
	for _, r := range t.reviews {
		// The user may have asked a colleague from the same account, and a colleague's comment is no review.
		_, summoned := c.summoned.Get(summonsKey(ref, r.User.Login))
		if r.State == verdictAwaited && r.Official && t.answered(summoner, r.User, summoned) {
			if err := c.requestReview(ctx, http.MethodDelete, ref, r.User.Login); err != nil {
				return withdrawn, err
			}
			withdrawn = true
		}
	}
	return withdrawn, nil
}

// answered reports whether the last request to a reviewer was the asker's, and has had a review since, or a comment if that will do.
func (t talk) answered(asker, reviewer user, byComment bool) (answered bool) {
	for _, e := range slices.Backward(t.events) {
		if e.Type == eventRequest && e.Reviewer.ID == reviewer.ID {
			return answered && e.User.ID == asker.ID
		}
		answered = answered || e.User.ID == reviewer.ID && (e.Type == eventReview || byComment && e.Type == eventComment)
	}
	return false
}

// DeleteBranch implements forge.Pulls.
func (c *Client) DeleteBranch(ctx context.Context, pr review.PullRequest) error {
	if pr.Head == "" {
		return forge.ErrNoHead
	}
	var refusal error
	for {
		p, err := call[pull](ctx, c, onPull(pr.Ref, "read the branch of", "pulls"))
		switch {
		case err != nil || p.branchGone():
			return err
		case p.Head.SHA != pr.Head:
			return review.ErrHeadMoved
		case refusal != nil: // and no push or deletion since the first look explains it
			return refusal
		}
		if use, err := c.branchUse(ctx, p); err != nil || use.Keep() != nil {
			return cmp.Or(err, use.Keep())
		}
		if refusal = c.pushDeletion(ctx, p.Head.Repo.repo(c.Host()), p.Head.Ref, pr.Head); refusal == nil {
			return nil
		}
	}
}

func (c *Client) branchUse(ctx context.Context, p pull) (forge.BranchUse, error) {
	head, repo := p.Head, p.Head.Repo.repo(c.Host())
	rules, err := c.branchRules(ctx, repo, head.Ref)
	if err != nil {
		return forge.BranchUse{}, err
	}
	into, err := c.pulls(ctx, repo, "all", head.Ref)
	if err != nil {
		return forge.BranchUse{}, err
	}
	open, err := c.openPulls(ctx, p.Base.Repo.repo(c.Host()), "")
	return forge.BranchUse{
		Default: head.Ref == head.Repo.DefaultBranch, Protected: rules.Protected, WasBase: len(into) > 0, OtherHead: len(p.beside(open)) > 0,
	}, err
}

// pushDeletion deletes a branch as git does, on condition that it is at a commit. The API would delete it wherever it is.
func (c *Client) pushDeletion(ctx context.Context, repo review.Repo, branch string, at review.SHA) error {
	const lengthDigits, sha256Digits, flush = 4, 64, "0000"
	ref := "refs/heads/" + branch
	command := fmt.Sprintf("%s %s %s\x00report-status", at, strings.Repeat("0", len(at)), ref)
	if len(at) == sha256Digits {
		command += " object-format=sha256"
	}
	body := fmt.Sprintf("%04x%s%s", lengthDigits+len(command), command, flush)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.page(repo)+".git/git-receive-pack", strings.NewReader(body))
	if err != nil {
		return err
	}
	req.SetBasicAuth("x-access-token", c.token)
	req.Header.Set("Content-Type", "application/x-git-receive-pack-request")
	r := request{what: "delete the branch " + forge.Printable(branch)}
	res, err := forge.Exchange(c.http, req, c.token)
	if err := c.failure(r, res, err); err != nil || strings.Contains(string(res.Body), "ok "+ref+"\n") {
		return err
	}
	if _, why, refused := strings.Cut(string(res.Body), "ng "+ref+" "); refused {
		why, _, _ = strings.Cut(why, "\n")
		return &review.RefusedError{Problem: fmt.Sprintf("could not %s: %s", r.what, forge.Reason(why)), Cure: "check whether it is protected"}
	}
	return r.unanswered()
}
