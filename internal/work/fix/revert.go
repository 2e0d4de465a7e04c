package fix

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// Revert makes a commit on the head that takes a fix back. It runs no agent and no test, and pushes nothing.
func (w *Workspace) Revert(ctx context.Context, req review.RevertRequest) (review.Reverted, error) {
	const byHand = "take the change out yourself and push, or keep the fix"
	pr, fix := req.PR, req.Fix
	clone, err := w.open(ctx, pr, pr.Head, pr.Base)
	if err != nil {
		return review.Reverted{}, err
	}
	defer clone.Close()
	if err := clone.Need(ctx, fix.Commit); errors.Is(err, git.ErrGone) {
		return review.Reverted{}, &review.RefusedError{Problem: "the branch was rewritten, and that commit is gone", Cure: byHand}
	} else if err != nil {
		return review.Reverted{}, err
	}
	change, err := clone.Change(ctx, fix.Commit)
	if err != nil {
		return review.Reverted{}, err
	}
	by, err := w.author(ctx, clone, pr)
	if err != nil {
		return review.Reverted{}, err
	}
	folder, err := clone.NewFolder()
	if err != nil {
		return review.Reverted{}, err
	}
	defer folder.Close()
	folder.By = by.Signature
	only := ownFile(change, req)
	tip, conflicts, err := folder.Revert(ctx, pr.Head, fix.Commit, only, by.style.Revert(fix.Commit, only != ""))
	if len(conflicts) > 0 {
		err = &review.RefusedError{Problem: "later commits have changed the same lines of " + text.Line(strings.Join(conflicts, ", "), 300), Cure: byHand}
	}
	return review.Reverted{Point: fix.Point, Tip: tip, Partly: only != ""}, err
}

// ownFile gives a fix's file if its commit is shared, and each fix in it plainly has files of its own.
func ownFile(change patch.Diff, req review.RevertRequest) string {
	if len(req.Sharing) == 0 || !change.Touches(req.Fix.Path) {
		return ""
	}
	for _, f := range change {
		theirs := slices.ContainsFunc(req.Sharing, func(other review.Landed) bool { return f.Is(other.Path) })
		if theirs == f.Is(req.Fix.Path) {
			return ""
		}
	}
	if slices.ContainsFunc(req.Sharing, func(other review.Landed) bool { return !change.Touches(other.Path) }) {
		return ""
	}
	return req.Fix.Path
}
