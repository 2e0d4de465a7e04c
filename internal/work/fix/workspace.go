package fix

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/testgate"
	"github.com/buddhi/buddhi/internal/work/tidy"
)

// Config is what a Workspace works with.
type Config struct {
	Floor
	Git *git.Cache
	// Rules reads a branch's rules for pushes from the forge. It may be nil.
	Rules func(ctx context.Context, repo review.Repo, branch string) (review.CommitRules, error)
	// Agent fixes and verifies.
	Agent  Fixer
	Looker Looker
	// Reviewers holds the agent of each local reviewer, by the agent's name.
	Reviewers map[string]Reviewer
	// Instructions are the user's own house rules.
	Instructions string
	Tests        testgate.Config
	// Background starts work beside the caller's, and gives a way to wait for its end. By default it uses a goroutine.
	Background Starter
}

// Workspace does all of the loop's work on a repository's files. It is safe for concurrent use.
type Workspace struct {
	config Config
	// cleared holds what CanCommit has passed, so that a key is not tried before every step.
	cleared sync.Map
	warm    atomic.Pointer[warmth]
}

// New touches nothing until it is used.
func New(config Config) *Workspace { return &Workspace{config: config} }

// Fix makes a round's fixes, and pushes nothing. The report is good even beside an error.
func (w *Workspace) Fix(ctx context.Context, req review.FixRequest) (review.FixReport, error) {
	untouched := review.FixReport{Tip: req.From}
	clone, err := w.open(ctx, req.PR, req.From, req.PR.Base)
	if err != nil {
		return untouched, err
	}
	defer clone.Close()
	by, err := w.author(ctx, clone, req.PR)
	if err != nil {
		return untouched, err
	}
	return w.withRunner(ctx, clone, req.From, by.Signature, untouched, func(runner Runner) (review.FixReport, error) {
		runner.Style = by.style
		var more []*git.Folder
		defer func() {
			for _, folder := range more {
				folder.Close()
			}
		}()
		runner.NewTree = func() (Tree, error) {
			folder, err := clone.NewFolder()
			if err == nil {
				more = append(more, folder)
			}
			return gitTree{folder, clone}, err
		}
		if runner.Background, err = w.background(ctx, clone, req.PR, pathsOf(req.Tasks)); err != nil {
			return untouched, err
		}
		runner.Inherited = func(ctx context.Context, commit review.SHA, paths []string) (map[string]string, error) {
			return clone.Inherited(ctx, req.PR.Base, commit, paths)
		}
		runner.Moved = func(task review.Task) bool {
			changed, err := clone.Changed(ctx, task.Since, req.PR.Head)
			return err == nil && changed[task.Path] // in doubt, a person is asked
		}
		return runner.Fix(ctx, req)
	})
}

// Update merges the base branch's tip into the head, and pushes nothing. Its one result has no Point.
func (w *Workspace) Update(ctx context.Context, req review.UpdateRequest) (review.FixReport, error) {
	pr := req.PR
	untouched := review.FixReport{Tip: pr.Head}
	clone, err := w.open(ctx, pr, pr.Head)
	if err != nil {
		return untouched, err
	}
	defer clone.Close()
	if pr.Base, err = clone.BaseTip(ctx); err != nil {
		return untouched, err
	}
	theirs, err := incoming(ctx, clone, pr, req.Lower)
	if err != nil {
		return untouched, err
	}
	if theirs == "" {
		untouched.SameDiff = sameDiff(ctx, clone, req.Reviewed, review.Proposal{Base: pr.Base, Head: pr.Head})
		untouched.Results = []review.FixResult{{Outcome: review.FixAlready, Commit: pr.Head, Detail: "The branch is up to date already."}}
		return untouched, nil
	}
	by, err := w.author(ctx, clone, pr)
	if err != nil {
		return untouched, err
	}
	merge, err := draftMerge(ctx, clone, pr, theirs, by)
	if err != nil {
		return untouched, err
	}
	return w.withRunner(ctx, clone, pr.Head, git.Signature{}, untouched, func(runner Runner) (review.FixReport, error) {
		if runner.Background, err = w.background(ctx, clone, pr, nil); err != nil {
			return untouched, err
		}
		report, err := runner.Update(ctx, req, merge)
		report.SameDiff = sameDiff(ctx, clone, req.Reviewed, review.Proposal{Base: pr.Base, Head: report.Tip})
		return report, err
	})
}

func draftMerge(ctx context.Context, clone *git.Clone, pr review.PullRequest, theirs review.SHA, by author) (Merge, error) {
	draft, paths, err := clone.Merge(ctx, pr.Head, theirs)
	if err != nil {
		return Merge{}, err
	}
	drafted, errDraft := clone.Files(ctx, draft, paths)
	base, errBase := clone.Files(ctx, pr.Base, append(slices.Clip(paths), ".gitattributes"))
	conflicts, derived := map[string]string{}, map[string]tidy.Conflict{}
	for _, path := range paths {
		conflicts[path] = drafted[path]
		if _, marked := unmarked(drafted[path]); marked > 0 && tidy.Derived(path, base[path], base[".gitattributes"]) {
			derived[path] = tidy.Conflict{Marked: drafted[path], Base: base[path]}
		}
	}
	join := func(ctx context.Context, files review.SHA) (review.SHA, error) {
		return clone.Join(ctx, by.Signature, files, pr.Head, pr.Base, by.style.Merge(inert(pr.BaseBranch, 100), inert(pr.HeadBranch, 100)))
	}
	return Merge{Base: pr.Base, Draft: draft, Conflicts: conflicts, Derived: derived, Join: join}, errors.Join(errDraft, errBase)
}

// open gives the clone, with some commits in it.
func (w *Workspace) open(ctx context.Context, pr review.PullRequest, need ...review.SHA) (*git.Clone, error) {
	clone, err := w.config.Git.Open(ctx, pr)
	if err != nil {
		return nil, err
	}
	if err := clone.Need(ctx, need...); err != nil {
		clone.Close()
		return nil, err
	}
	return clone, nil
}

// withRunner gives work two fresh folders. The tests have their own, so nothing that they write can be committed.
func (w *Workspace) withRunner(ctx context.Context, clone *git.Clone, from review.SHA, by git.Signature,
	untouched review.FixReport, work func(Runner) (review.FixReport, error),
) (review.FixReport, error) {
	folder, err := clone.NewFolder()
	if err != nil {
		return untouched, err
	}
	defer folder.Close()
	folder.By = by
	runner := Runner{Floor: w.config.Floor, Agent: w.config.Agent, Tree: gitTree{folder, clone}}
	tests := w.warmFolder()
	if tests == nil {
		tests = newTestFolder(w.config.Tests, clone)
		defer tests.close()
	}
	if err := folder.Reset(ctx, from); err != nil {
		return untouched, err
	}
	if err := tests.equip(&runner, folder.Dir()); err != nil {
		return untouched, err
	}
	report, err := work(runner)
	report.Notes = append(report.Notes, tests.endJob(ctx)...)
	return report, err
}

type gitTree struct {
	*git.Folder
	clone *git.Clone
}

func (t gitTree) Change(ctx context.Context, commit review.SHA) (patch.Diff, error) {
	if err := t.clone.Need(ctx, commit); err != nil {
		return nil, unlessGone(err)
	}
	return t.clone.Change(ctx, commit)
}

func unlessGone(err error) error {
	if errors.Is(err, git.ErrGone) {
		return nil
	}
	return err
}
