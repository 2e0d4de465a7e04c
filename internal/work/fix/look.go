package fix

import (
	"context"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// Looker is the part of *agent.Agent that a look needs.
type Looker interface {
	Look(context.Context, agent.LookCall) ([]review.Sight, review.Usage, error)
}

// Look has an agent read the head to settle some doubts, in a folder that is thrown away.
func (w *Workspace) Look(ctx context.Context, req review.LookRequest) ([]review.Sight, review.Usage, error) {
	clone, err := w.open(ctx, req.PR, req.PR.Head, req.PR.Base)
	if err != nil {
		return nil, review.Usage{}, err
	}
	defer clone.Close()
	folder, err := clone.NewFolder()
	if err != nil {
		return nil, review.Usage{}, err
	}
	defer folder.Close()
	var paths []string
	for _, inquiry := range req.Inquiries {
		paths = append(paths, inquiry.Path)
	}
	about, err := w.background(ctx, clone, req.PR, paths)
	if err == nil {
		err = folder.Reset(ctx, req.PR.Head)
	}
	if err != nil {
		return nil, review.Usage{}, err
	}
	return w.config.Looker.Look(ctx, agent.LookCall{LookRequest: req, Dir: folder.Dir(), Diff: about.diffFor(paths), Conventions: about.conventions(paths)})
}
