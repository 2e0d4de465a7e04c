package fix

import (
	"context"
	"fmt"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// Looker is the part of *agent.Agent that a look needs.
type Looker interface {
	Look(context.Context, agent.LookCall) ([]review.Sight, review.Usage, error)
}

// Reviewer is the part of *agent.Agent that a local review needs.
type Reviewer interface {
	Review(context.Context, agent.ReviewCall) ([]review.Remark, review.Usage, error)
}

// Look has an agent read the head to settle some doubts.
func (w *Workspace) Look(ctx context.Context, req review.LookRequest) ([]review.Sight, review.Usage, error) {
	var paths []string
	for _, inquiry := range req.Inquiries {
		paths = append(paths, inquiry.Path)
	}
	return readHead(ctx, w, req.PR, paths, func(dir string, about Background) ([]review.Sight, review.Usage, error) {
		return w.config.Looker.Look(ctx, agent.LookCall{LookRequest: req, Dir: dir, Diff: about.diffFor(paths), Conventions: about.conventions(paths)})
	})
}

// Review has a local reviewer read the head.
func (w *Workspace) Review(ctx context.Context, pr review.PullRequest, agentName string, spend review.Spend) ([]review.Remark, review.Usage, error) {
	reviewer, known := w.config.Reviewers[agentName]
	if !known {
		return nil, review.Usage{}, &review.RefusedError{Problem: fmt.Sprintf("there is no agent called %q", agentName), Cure: "check the local reviewer's settings"}
	}
	return readHead(ctx, w, pr, nil, func(dir string, about Background) ([]review.Remark, review.Usage, error) {
		if about.Diff == tooLarge {
			return nil, review.Usage{}, &review.RefusedError{Problem: "the diff is too large for a local review", Cure: "split the pull request, or use a hosted reviewer"}
		}
		return reviewer.Review(ctx, agent.ReviewCall{Dir: dir, Title: pr.Title, Body: pr.Body, Diff: about.Diff, Conventions: about.Rules.For(about.Files), Spend: spend})
	})
}

// readHead gives an agent the head in a folder that is thrown away, and the background of some paths.
func readHead[T any](ctx context.Context, w *Workspace, pr review.PullRequest, paths []string,
	read func(dir string, about Background) ([]T, review.Usage, error),
) ([]T, review.Usage, error) {
	clone, err := w.open(ctx, pr, pr.Head, pr.Base)
	if err != nil {
		return nil, review.Usage{}, err
	}
	defer clone.Close()
	folder, err := clone.NewFolder()
	if err != nil {
		return nil, review.Usage{}, err
	}
	defer folder.Close()
	about, err := w.background(ctx, clone, pr, paths)
	if err == nil {
		err = folder.Reset(ctx, pr.Head)
	}
	if err != nil {
		return nil, review.Usage{}, err
	}
	return read(folder.Dir(), about)
}
