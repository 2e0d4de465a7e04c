package fix

import (
	"context"
	"slices"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// Vanished gives the fixes whose change the commit before had, and the head lacks. It goes by content,
// so a rebase or a squash loses nothing. A fix whose commit cannot be had counts as vanished.
func (w *Workspace) Vanished(ctx context.Context, pr review.PullRequest, before review.SHA, fixes []review.Landed) ([]review.Vanished, error) {
	if len(fixes) == 0 || before == pr.Head {
		return nil, nil
	}
	clone, err := w.open(ctx, pr, pr.Head)
	if err != nil {
		return nil, err
	}
	defer clone.Close()
	byCommit := map[review.SHA][]review.Landed{}
	wanted := []review.SHA{before}
	for _, fix := range fixes {
		if wanted = append(wanted, fix.Commit); !fix.Theirs {
			byCommit[fix.Commit] = append(byCommit[fix.Commit], fix)
		}
	}
	if err := unlessGone(clone.Need(ctx, wanted...)); err != nil {
		return nil, err
	}
	gone, err := clone.Missing(ctx, wanted...)
	if err != nil {
		return nil, err
	}
	losses := map[review.SHA]loss{}
	for commit := range byCommit {
		since := before
		if slices.Contains(gone, before) {
			since = commit // which had the whole change
		}
		if !slices.Contains(gone, commit) {
			if losses[commit], err = lostFrom(ctx, clone, commit, since, pr.Head); err != nil {
				return nil, err
			}
		}
	}
	kept, err := keptHeads(ctx, clone, pr.Head, fixes, gone)
	if err != nil {
		return nil, err
	}
	var vanished []review.Vanished
	for _, fix := range fixes {
		if fix.Theirs {
			if !kept[fix.Commit] {
				vanished = append(vanished, review.Vanished{Point: fix.Point})
			}
		} else if l, known := losses[fix.Commit]; !known || l.concerns(fix, byCommit[fix.Commit]) {
			vanished = append(vanished, review.Vanished{Point: fix.Point, Reverted: l.inHistory})
		}
	}
	return vanished, nil
}

// keptHeads finds which of other people's pushes are still in the head's history.
func keptHeads(ctx context.Context, clone *git.Clone, head review.SHA, fixes []review.Landed, gone []review.SHA) (kept map[review.SHA]bool, err error) {
	kept = map[review.SHA]bool{}
	for _, fix := range fixes {
		if _, known := kept[fix.Commit]; fix.Theirs && !known && !slices.Contains(gone, fix.Commit) {
			if kept[fix.Commit], err = clone.Contains(ctx, head, fix.Commit); err != nil {
				return nil, err
			}
		}
	}
	return kept, nil
}

// loss is what the head lacks of one commit's change.
type loss struct {
	change, lost patch.Diff
	inHistory    bool
}

// concerns reports whether a fix, one of several in the commit, has lost something. A file that is no fix's own may belong to any.
func (l loss) concerns(fix review.Landed, siblings []review.Landed) bool {
	return slices.ContainsFunc(l.lost, func(f patch.File) bool {
		owned := slices.ContainsFunc(siblings, func(s review.Landed) bool { return f.Is(s.Path) })
		return f.Is(fix.Path) || !owned || !l.change.Touches(fix.Path)
	})
}

func lostFrom(ctx context.Context, clone *git.Clone, commit, before, head review.SHA) (loss, error) {
	change, err := clone.Change(ctx, commit)
	if err != nil {
		return loss{}, err
	}
	origins := git.Places(commit, change.Paths())
	fixed, err := clone.Read(ctx, origins...)
	if err != nil {
		return loss{}, err
	}
	had, err := follow(ctx, clone, before, origins, fixed)
	if err != nil {
		return loss{}, err
	}
	now, err := follow(ctx, clone, head, origins, fixed)
	if err != nil {
		return loss{}, err
	}
	since, err := clone.Changed(ctx, before, head)
	if err != nil {
		return loss{}, err
	}
	l := loss{change: change}
	if l.inHistory, err = clone.Contains(ctx, head, commit); err != nil {
		return loss{}, err
	}
	for _, f := range change {
		from, to := git.Place{Commit: commit, Path: f.From}, git.Place{Commit: commit, Path: f.To}
		cameBack := f.From != f.To && had[from].path == "" && now[from].path != ""
		// Where lines cannot tell, any change to the file counts.
		blind := f.Opaque != "" || f.From == f.To && f.Before == f.After
		if cameBack || blind && since[f.Path()] || f.LostBetween(had[to].content, now[to].content, l.inHistory) {
			l.lost = append(l.lost, f)
		}
	}
	return l, nil
}
