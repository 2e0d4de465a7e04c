package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// ErrGone says that neither the clone nor the remote has a commit or a branch.
var ErrGone = review.ErrCommitGone

// Need makes sure that the clone has the commits, and fetches only if it lacks some.
// If one cannot be had, the rest are still fetched, and the error is ErrGone.
func (c *Clone) Need(ctx context.Context, commits ...review.SHA) error {
	return c.mending(ctx, func() error { return c.need(ctx, commits) })
}

func (c *Clone) need(ctx context.Context, commits []review.SHA) error {
	missing, err := c.Missing(ctx, commits...)
	if err != nil || len(missing) == 0 {
		return err
	}
	return c.locked(ctx, func() error {
		// Another process may have fetched them meanwhile.
		if missing, err = c.Missing(ctx, missing...); err != nil || len(missing) == 0 {
			return err
		}
		if err := c.fetchCommits(ctx, missing); !errors.Is(err, ErrGone) || len(missing) == 1 {
			return err
		}
		var gone error
		for _, sha := range missing {
			if err := c.fetchCommits(ctx, []review.SHA{sha}); errors.Is(err, ErrGone) {
				gone = err
			} else if err != nil {
				return err
			}
		}
		return gone
	})
}

// Missing gives those of the commits that the clone lacks, each once.
func (c *Clone) Missing(ctx context.Context, commits ...review.SHA) ([]review.SHA, error) {
	commits = slices.Compact(slices.Sorted(slices.Values(commits)))
	if err := valid(commits...); err != nil || len(commits) == 0 {
		return nil, err
	}
	var names strings.Builder
	for _, sha := range commits {
		fmt.Fprintf(&names, "%s^{commit}\n", sha)
	}
	out, err := c.run(ctx, call{args: []string{"cat-file", "--batch-check=%(objecttype)"}, stdin: names.String()})
	if err != nil {
		return nil, err
	}
	var missing []review.SHA
	for i, answer := range strings.Split(out, "\n")[:len(commits)] {
		if answer != "commit" {
			missing = append(missing, commits[i])
		}
	}
	return missing, nil
}

func (c *Clone) fetchCommits(ctx context.Context, commits []review.SHA) error {
	var specs []string
	for _, sha := range commits {
		specs = append(specs, fmt.Sprintf("+%s:%s", sha, c.ref(string(sha))))
	}
	err := ErrGone
	for _, address := range slices.Compact([]string{c.pr.BaseURL, c.pr.HeadURL}) {
		if address != "" && errors.Is(err, ErrGone) {
			err = c.fetch(ctx, address, specs...)
		}
	}
	if errors.Is(err, ErrGone) {
		return fmt.Errorf("commit %s is %w", commits[0].Short(), ErrGone)
	}
	return err
}

func (c *Clone) fetch(ctx context.Context, address string, specs ...string) error {
	k, err := c.cache.remote(ctx, c.pr.Ref.Repo, address,
		"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--stdin", "--", address)
	if err != nil {
		return err
	}
	k.stdin = strings.Join(specs, "\n") + "\n"
	res, err := c.cache.run(ctx, c.dir, k)
	switch {
	case err == nil:
		return nil
	case text.ContainsAny(res.Stderr, "not our ref", "couldn't find remote ref", "unadvertised object"):
		return ErrGone
	case denied(res.Stderr):
		return &review.RefusedError{
			Problem: fmt.Sprintf("cannot fetch %s (%s)", c.pr.Ref.Repo, said(res.Stderr)),
			Cure:    "check that the token may read the repository's contents",
		}
	}
	return err
}

func denied(stderr string) bool {
	return text.ContainsAny(stderr, "returned error: 401", "returned error: 403", "Authentication failed", "could not read Username", "' not found")
}

// BaseTip fetches the base branch, and gives the commit that it is at now.
func (c *Clone) BaseTip(ctx context.Context) (review.SHA, error) {
	tip, err := c.tip(ctx, c.pr.BaseURL, c.pr.BaseBranch)
	if errors.Is(err, ErrGone) {
		return "", &review.RefusedError{Problem: "the base branch is gone", Cure: "choose another base for the pull request"}
	}
	return tip, err
}

func (c *Clone) tip(ctx context.Context, address, branch string) (review.SHA, error) {
	if _, err := c.git(ctx, "check-ref-format", "refs/heads/"+branch); err != nil {
		return "", errors.Join(ctx.Err(), &review.RefusedError{Problem: fmt.Sprintf("%q is not a branch's name", branch)})
	}
	var out string
	err := c.locked(ctx, func() (err error) {
		if err = c.fetch(ctx, address, "+refs/heads/"+branch+":"+c.ref("fetched")); err == nil {
			out, err = c.git(ctx, "rev-parse", "--verify", c.ref("fetched"))
		}
		return err
	})
	return review.SHA(strings.TrimSpace(out)), err
}

// Push moves the pull request's head branch from one commit to a descendant of it, and does nothing if the branch is anywhere else.
func (c *Clone) Push(ctx context.Context, from, to review.SHA) (review.PushResult, error) {
	if err := valid(from, to); err != nil {
		return "", err
	}
	if result, err := c.Standing(ctx, from, to); err != nil || result != "" {
		return result, err
	}
	if forward, err := c.Contains(ctx, to, from); err != nil {
		return "", err
	} else if !forward {
		return "", &review.RefusedError{Problem: fmt.Sprintf("%s does not build on %s, and history is never rewritten", to.Short(), from.Short())}
	}
	if c.pr.Ref.Local() {
		return c.handOver(ctx, from, to)
	}
	// The lease makes the remote compare and swap. Ancestry was checked above, so it forces nothing.
	branch := "refs/heads/" + c.pr.HeadBranch
	k, err := c.cache.remote(ctx, c.pr.Ref.Repo, c.pr.HeadURL,
		"push", "--porcelain", "--no-verify", "--force-with-lease="+branch+":"+string(from), "--", c.pr.HeadURL, string(to)+":"+branch)
	if err != nil {
		return "", err
	}
	res, pushErr := c.cache.run(ctx, c.dir, k)
	if pushErr == nil {
		return review.PushLanded, nil
	}
	// The reply may have been lost, or someone may have been quicker.
	if result, err := c.Standing(ctx, from, to); err == nil && result != "" {
		return result, nil
	}
	rejected := strings.Contains(res.Stdout, "[remote rejected]") && !text.ContainsAny(res.Stdout, "Internal Server Error", "failed to lock", "cannot lock ref")
	if rejected || denied(res.Stderr) {
		return "", &review.RefusedError{
			Problem: fmt.Sprintf("the push was refused (%s)", said(res.Stderr+res.Stdout)),
			Cure:    "check the branch's rules, and that the token may write to it",
		}
	}
	return "", pushErr
}

// Standing tells what has become of a push, or gives "" if it can still be made.
func (c *Clone) Standing(ctx context.Context, from, to review.SHA) (review.PushResult, error) {
	if c.pr.HeadURL == "" {
		return review.PushOvertaken, nil
	}
	tip, err := c.headTip(ctx)
	if errors.Is(err, ErrGone) {
		return review.PushOvertaken, nil
	} else if err != nil {
		return "", err
	}
	missing, err := c.Missing(ctx, to)
	if err != nil {
		return "", err
	}
	if len(missing) == 0 {
		if landed, err := c.Contains(ctx, tip, to); err != nil {
			return "", err
		} else if landed {
			return review.PushLanded, nil
		}
	}
	switch {
	case tip != from:
		return review.PushOvertaken, nil
	case len(missing) > 0:
		return review.PushLost, nil
	}
	return "", nil
}
