package sim

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/hub/gitstore"
	"github.com/buddhi/buddhi/internal/fake/memtree"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/fix"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/testgate"
)

// A workspace stands in for git alone. Fixes go through the real safety floor, fix.Runner.
type workspace struct {
	*world
	// made holds the commits in the clone, and pushed those that the loop put on the branch.
	made, pushed map[string]bool
	reviewed     []string
	prompts      []string
}

func newWorkspace(w *world) *workspace {
	return &workspace{world: w, made: map[string]bool{}, pushed: map[string]bool{}}
}

// afterKill may lose the clone, as when the next run is on another machine.
func (s *workspace) afterKill() {
	if s.killRate > 0 && s.dice.chance(0.3) {
		clear(s.made)
	}
}

func (s *workspace) has(commit review.SHA) bool {
	return s.made[string(commit)] || s.origin.IsAncestor(string(commit), s.pr.Head())
}

func (s *workspace) filesOf(commit review.SHA) hub.Files { return s.origin.Files(string(commit)) }

func (s *workspace) parent(commit review.SHA) review.SHA {
	c, err := s.origin.ReadCommit(string(commit))
	if err != nil || len(c.Parents) == 0 {
		return ""
	}
	return review.SHA(c.Parents[0])
}

func changes(before, after hub.Files) hub.Files {
	changed := hub.Files{}
	for _, path := range gitstore.Paths(before, after) {
		if before.Content(path) != after.Content(path) {
			changed[path] = after.Content(path)
		}
	}
	return changed
}

func (s *workspace) commit(message string, files hub.Files, parents ...string) review.SHA {
	sha := s.origin.NewCommit(user, message, changes(s.origin.Files(parents[0]), files), parents...)
	s.made[sha] = true
	return review.SHA(sha)
}

func (s *workspace) Survey(_ context.Context, pr review.PullRequest, findings []review.Finding, own []review.SHA) (review.Survey, error) {
	survey := review.Survey{Excerpts: map[review.FindingID]review.Excerpt{}}
	for _, finding := range findings {
		excerpt := review.Excerpt{Code: s.filesOf(pr.Head)[finding.Path]}
		for _, t := range tokensIn(finding.Text) {
			for _, commit := range own {
				if holds(s.filesOf(commit), string(t)) && !holds(s.filesOf(s.parent(commit)), string(t)) {
					excerpt.WrittenBy = commit
				}
			}
		}
		survey.Excerpts[finding.ID] = excerpt
	}
	return survey, nil
}

func (s *workspace) runner() fix.Runner {
	tree := &tree{Tree: memtree.New(), shop: s}
	return fix.Runner{Tree: tree, Agent: fixer{s, tree}, Tests: testgate.Single(func(_ context.Context, commit review.SHA) (testgate.Result, error) {
		if holds(s.filesOf(commit), breakage) {
			return testgate.Result{Status: testgate.Failed, Failing: []string{"TestAll"}, Output: "TestAll failed"}, nil
		}
		return testgate.Result{Status: testgate.Passed}, nil
	})}
}

func (s *workspace) Fix(ctx context.Context, req review.FixRequest) (review.FixReport, error) {
	if req.From != req.PR.Head && !s.has(req.From) {
		return review.FixReport{}, review.ErrCommitGone
	}
	runner := s.runner()
	var err error
	if runner.Style, err = style(req.PR); err != nil {
		return review.FixReport{}, err
	}
	return runner.Fix(ctx, req)
}

func (s *workspace) Update(ctx context.Context, req review.UpdateRequest) (review.FixReport, error) {
	head, base := string(req.PR.Head), s.origin.Tip("main")
	if s.origin.IsAncestor(base, head) {
		return review.FixReport{Tip: req.PR.Head, Results: []review.FixResult{{Outcome: review.FixAlready, Commit: req.PR.Head}}}, nil
	}
	messages, err := style(req.PR)
	if err != nil {
		return review.FixReport{}, err
	}
	merge := fix.Merge{Base: review.SHA(base), Join: func(_ context.Context, files review.SHA) (review.SHA, error) {
		return s.commit(messages.Merge("main", req.PR.HeadBranch), s.filesOf(files), head, base), nil
	}}
	draft, err := s.origin.NewMerge(user, "Draft", head, base)
	if errors.Is(err, hub.ErrConflict) {
		marked := "<<<<<<< ours\n" + s.origin.Files(head)["shared.txt"] + "=======\n" + s.origin.Files(base)["shared.txt"] + ">>>>>>> theirs\n"
		merge.Conflicts = map[string]string{"shared.txt": marked}
		draft = s.origin.NewCommit(user, "Draft", merge.Conflicts, head)
	}
	merge.Draft = review.SHA(draft)
	return s.runner().Update(ctx, req, merge)
}

func (s *workspace) Push(_ context.Context, pr review.PullRequest, from, to review.SHA) (review.PushResult, error) {
	s.mayDie()
	s.mayInterfere()
	switch tip := s.origin.Tip(pr.HeadBranch); {
	case tip != "" && s.origin.IsAncestor(string(to), tip):
		return review.PushLanded, nil
	case tip != string(from):
		return review.PushOvertaken, nil
	case !s.has(to):
		return review.PushLost, nil
	}
	if s.acting != review.ActPush {
		s.verdict.Addf(10, "%s was pushed with no act announced", to.Short())
	}
	if err := s.origin.Push(user, pr.HeadBranch, string(from), string(to)); err != nil {
		s.verdict.Addf(4, "the push of %s: %v", to.Short(), err)
		return "", err
	}
	for commit := to; commit != from; commit = s.parent(commit) {
		s.pushed[string(commit)] = true
	}
	s.mayDie()
	if s.faults < mostFaults && s.dice.chance(s.faultRate) {
		s.faults++
		return "", errors.New("the connection was lost after the push")
	}
	return review.PushLanded, nil
}

// Merged goes by the stand-in, whose merges are all or nothing.
func (s *workspace) Merged(context.Context, review.PullRequest, review.SHA) (review.SHA, error) {
	if s.pr.View().State == hub.StateMerged {
		return review.SHA(s.origin.Tip("main")), nil
	}
	return "", nil
}

func (s *workspace) Vanished(_ context.Context, pr review.PullRequest, before review.SHA, fixes []review.Landed) ([]review.Vanished, error) {
	var vanished []review.Vanished
	had, now := s.filesOf(before), s.filesOf(pr.Head)
	for _, landed := range fixes {
		inHistory := s.origin.IsAncestor(string(landed.Commit), string(pr.Head))
		change := patch.Between(s.filesOf(s.parent(landed.Commit)), s.filesOf(landed.Commit))
		if slices.ContainsFunc(change, func(f patch.File) bool {
			return (f.Is(landed.Path) || !change.Touches(landed.Path)) && f.LostBetween(had[f.Path()], now[f.Path()], inHistory)
		}) {
			vanished = append(vanished, review.Vanished{Point: landed.Point, Reverted: inHistory})
		}
	}
	return vanished, nil
}

func (s *workspace) Review(_ context.Context, pr review.PullRequest, _ string, _ review.Spend) ([]review.Remark, review.Usage, error) {
	var remarks []review.Remark
	files := s.filesOf(pr.Head)
	for _, path := range gitstore.Paths(files) {
		for i, line := range gitstore.Lines(files[path]) {
			if strings.HasPrefix(line, string(bug)) {
				remarks = append(remarks, review.Remark{Path: path, Line: i + 1, Text: complaint(tokensIn(line)[0])})
			}
		}
	}
	s.reviewed = append(s.reviewed, string(pr.Head))
	s.mayDie()
	return remarks, review.Usage{Launches: 1}, nil
}

// A tree is a working tree in memory whose commits are the stand-in GitHub's.
type tree struct {
	*memtree.Tree
	shop *workspace
	base review.SHA
}

func (t *tree) fetch(commit review.SHA) {
	parent := t.shop.parent(commit)
	t.Put(parent, "", t.shop.filesOf(parent))
	t.Put(commit, parent, t.shop.filesOf(commit))
}

func (t *tree) Reset(ctx context.Context, commit review.SHA) error {
	t.base = commit
	t.fetch(commit)
	return t.Tree.Reset(ctx, commit)
}

func (t *tree) Apply(ctx context.Context, commit review.SHA) (bool, error) {
	if !t.shop.has(commit) {
		return false, nil
	}
	t.fetch(commit)
	return t.Tree.Apply(ctx, commit)
}

func (t *tree) Change(ctx context.Context, commit review.SHA) (patch.Diff, error) {
	t.fetch(commit)
	return t.Tree.Change(ctx, commit)
}

func (t *tree) Commit(ctx context.Context, message string, leaveOut []string) (review.SHA, error) {
	local, err := t.Tree.Commit(ctx, message, leaveOut)
	if err != nil {
		return "", err
	}
	return t.shop.commit(message, t.Files(local), string(t.base)), nil
}

func (t *tree) Pick(ctx context.Context, onto, draft review.SHA, paths []string, texts map[string]string, message string) (review.SHA, error) {
	t.fetch(onto)
	local, err := t.Tree.Pick(ctx, onto, draft, paths, texts, message)
	if err != nil {
		return "", err
	}
	return t.shop.commit(message, t.Files(local), string(onto)), nil
}

// Warm has nothing to do: a tree in memory needs no set-up.
func (*workspace) Warm(context.Context, review.PullRequest) error { return nil }

func (*workspace) Cool(context.Context) {}

// Revert is never reached: nobody in the simulation orders one.
func (s *workspace) Revert(context.Context, review.RevertRequest) (review.Reverted, error) {
	return review.Reverted{}, errors.ErrUnsupported
}
