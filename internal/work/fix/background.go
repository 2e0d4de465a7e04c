package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git"
	"github.com/buddhi/buddhi/internal/work/houserules"
)

// Background is what an engineer reads before touching a pull request.
type Background struct {
	// Diff is the pull request's, and Files what it changes.
	Diff  string
	Files []string
	Rules houserules.Book
}

// background takes the rules from the base branch, since the head's files are the author's to write.
// Paths are those that the work is about, which may lie outside the pull request.
func (w *Workspace) background(ctx context.Context, clone *git.Clone, pr review.PullRequest, paths []string) (b Background, err error) {
	if b.Diff, err = clone.Proposed(ctx, pr.Base, pr.Head); errors.Is(err, git.ErrTooLarge) {
		b.Diff = tooLarge
	} else if err != nil {
		return b, err
	}
	if b.Files, err = clone.ProposedNames(ctx, pr.Base, pr.Head); err != nil {
		return b, err
	}
	tree, err := clone.Names(ctx, pr.Base)
	if err != nil {
		return b, err
	}
	b.Rules, err = houserules.Load(tree, slices.Concat(b.Files, paths), w.config.Instructions, func(names []string) (map[string]string, error) {
		return clone.Files(ctx, pr.Base, names)
	})
	b.Rules.Own = pr.HouseRules
	return b, err
}

const tooLarge = "(too large to show)"

// conventions gives the rules for some files. An empty path, for work that names no file, stands for all of the pull request's.
func (b Background) conventions(paths []string) string {
	if slices.Contains(paths, "") {
		paths = slices.Concat(paths, b.Files)
	}
	return b.Rules.For(paths)
}

// diffFor puts some files' part of the diff first, so that a cut takes the rest.
func (b Background) diffFor(paths []string) string {
	const start = "diff --git "
	var near, far strings.Builder
	into := &far
	for line := range strings.Lines(b.Diff) {
		if strings.HasPrefix(line, start) {
			into = &far
			if slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(line, " b/"+path+"\n") }) {
				into = &near
			}
		}
		if into.Len() < maxSurveyDiff {
			into.WriteString(line)
		}
	}
	return text.Cut(near.String()+far.String(), maxSurveyDiff)
}

func pathsOf(tasks []review.Task) []string {
	paths := make([]string, len(tasks))
	for i, task := range tasks {
		paths[i] = task.Path
	}
	return paths
}

// history shows the fixer those of our commits that its tasks follow from.
func history(batch []review.Task, ours []ownCommit) string {
	var b strings.Builder
	for _, own := range ours {
		if slices.ContainsFunc(batch, func(t review.Task) bool { return slices.Contains(t.Rethink, own.sha) }) {
			fmt.Fprintf(&b, "The owner wants this earlier fix, %s, replaced:\n%s\n", own.sha.Short(), own.change)
		} else if slices.ContainsFunc(batch, func(t review.Task) bool { return slices.Contains(t.Follows, own.sha) }) {
			fmt.Fprintf(&b, "An earlier fix, %s, was made for the same defect or wrote the same lines:\n%s\n", own.sha.Short(), own.change)
		}
	}
	return b.String()
}
