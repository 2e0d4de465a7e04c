package forgetest

import (
	"errors"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

func checks(s *Scene) {
	ctx := s.Context()
	s.Require(Rules{Checks: []string{"test"}})
	rules, err := s.Client.Rules(ctx, s.Repo(), "main")
	s.Equal("the rules", rules.RequiredChecks, rules.Methods, err)([]string{"test"}, []review.MergeMethod{review.Squash, review.MergeCommit, review.Rebase}, nil)
	got := s.Await(review.MergeBlocked)
	s.Equal("before any check", got.Rules.RequiredChecks, len(got.Checks))([]string{"test"}, 0)
	s.Refused(s.Merge(got.PR, review.Squash), "rules")

	s.Check(s.Ref, s.Head, "test", review.CheckFailed)
	first := s.Snapshot().Checks[0]
	s.Check(s.Ref, s.Head, "test", review.CheckPassed)
	s.Check(s.Ref, s.Head, "lint", review.CheckFailed)
	got = s.Await(review.MergeUnstable)
	byName := map[string]review.Check{}
	for _, check := range got.Checks {
		byName[check.Name] = check
	}
	test, lint := byName["test"], byName["lint"]
	s.Equal("the newest run", len(got.Checks), test.Result, test.Required, test.ID != first.ID)(2, review.CheckPassed, true, true)
	s.Equal("the other check", lint.Result, lint.Required)(review.CheckFailed, false)

	if log, err := s.Client.CheckLog(ctx, got.PR, lint); got.Forge.GivesLogs {
		s.Equal("the log", strings.Contains(log.Text, "lint broke"), err)(true, nil)
	} else {
		s.Refused(err, "lint")
	}
	if err := s.Client.Rerun(ctx, got.PR, lint); got.Forge.RerunsChecks {
		s.OK(err)
	} else {
		s.Refused(err, "lint")
	}
	s.Commit(branch, "more.go", "more\n")
	s.Equal("the checks of a new head", len(s.Snapshot().Checks))(0)
}

func pastChecks(s *Scene) {
	s.Check(s.Ref, s.Head, "test", review.CheckPassed)
	s.OK(s.Merge(s.Await(review.MergeClean).PR, review.Squash))
	first := s.Commit("next", "one.go", "one\n")
	next := s.Open(forge.NewPR{Title: "Go on", Head: "next", Base: "main"})
	s.Check(next, first, "lint", review.CheckFailed)
	s.Commit("next", "two.go", "two\n")
	var names []string
	past := s.SnapshotOf(next).Past
	for _, check := range slices.Concat(past.Earlier, slices.Concat(past.Merged...)) {
		names = append(names, check.Name)
	}
	s.Equal("the earlier head's, and the merged one's", names, len(past.Merged))([]string{"lint", "test"}, 1)
}

func approvals(s *Scene) {
	s.Require(Rules{Approvals: 1})
	s.Review(Stranger, s.Ref, review.ReviewApproved, s.Head, "Fine by me.")
	got := s.Await(review.MergeBlocked)
	s.Equal("after a stranger's approval", got.PR.Decision)(review.DecisionRequired)
	s.Refused(s.Merge(got.PR, review.Squash), "rules")
	s.Review(Colleague, s.Ref, review.ReviewChanges, s.Head, "No.")
	s.Review(Colleague, s.Ref, review.ReviewCommented, s.Head, "Thinking.")
	s.Equal("after an objection", s.Snapshot().PR.Decision)(review.DecisionChanges)
	s.Review(Colleague, s.Ref, review.ReviewApproved, s.Head, "Yes.")
	got = s.Await(review.MergeClean)
	s.Equal("after an approval", got.PR.Decision, got.Reviews[1].State, got.Reviews[3].State)(review.DecisionApproved, review.ReviewChanges, review.ReviewApproved)
}

func autoMerge(s *Scene) {
	s.Require(Rules{Checks: []string{"test"}})
	s.Await(review.MergeBlocked)
	s.ArmAutoMerge(s.Ref)
	pr := s.Snapshot().PR
	s.Equal("armed", pr.AutoMerge)(true)
	s.OK(s.Client.DisarmAutoMerge(s.Context(), pr))
	s.OK(s.Client.DisarmAutoMerge(s.Context(), pr))
	s.Equal("disarmed", s.Snapshot().PR.AutoMerge)(false)
}

func merge(s *Scene) {
	ctx, stale := s.Context(), s.Snapshot().PR
	head := s.Commit(branch, "more.go", "more\n")
	s.Equal("the merge of an old head", s.Merge(stale, review.Squash))(review.ErrHeadMoved)
	s.Equal("the deletion of an old head", s.Client.DeleteBranch(ctx, stale))(review.ErrHeadMoved)
	stale.Head = ""
	s.Equal("the merge of no head", s.Client.Merge(ctx, stale, review.Squash))(forge.ErrNoHead)

	s.OK(s.Merge(s.Await(review.MergeClean).PR, review.Squash))
	pr := s.Snapshot().PR
	s.Equal("merged", pr.State, pr.Head, pr.BranchGone)(review.PRMerged, head, false)
	content, _, err := s.Client.FileAt(ctx, s.Repo(), string(pr.MergeCommit), "more.go")
	s.Equal("the merge commit", string(content), err)("more\n", nil)
	s.OK(s.Client.DeleteBranch(ctx, pr))
	s.Until("the branch to go", func() bool { pr = s.Snapshot().PR; return pr.BranchGone })
	s.OK(s.Client.DeleteBranch(ctx, pr))
	s.Equal("without its branch", pr.Head, pr.HeadBranch)(head, branch)
}

func behind(s *Scene) {
	s.Commit("main", "other.go", "other\n")
	s.Equal("behind where no rule minds", s.Await(review.MergeClean).PR.LacksBase)(false)
	s.Check(s.Ref, s.Head, "test", review.CheckPassed)
	s.Require(Rules{Checks: []string{"test"}, UpToDate: true})
	var pr review.PullRequest
	s.Until("a sign that it is behind", func() bool { pr = s.Snapshot().PR; return pr.MergeState == review.MergeBehind || pr.LacksBase })
	if err := s.Merge(pr, review.Squash); err == nil || pr.LacksBase && !errors.Is(err, review.ErrBehind) {
		s.Errorf("the merge gave %v", err)
	}
}

func queue(s *Scene) {
	ctx, got := s.Context(), s.Await(review.MergeClean)
	if !got.Forge.QueuesMerges {
		s.Refused(s.Client.Enqueue(ctx, got.PR), "queue")
		s.Equal("after the refusal", s.Snapshot().PR)(got.PR)
		return
	}
	s.Require(Rules{Queue: true})
	s.Commit(branch, "more.go", "more\n")
	s.Equal("an old head", s.Client.Enqueue(ctx, got.PR))(review.ErrHeadMoved)
	s.OK(s.Client.Enqueue(ctx, s.Snapshot().PR))
	got = s.Snapshot()
	s.Equal("queued", got.PR.InQueue, got.Rules.MergeQueue)(true, true)
	s.OK(s.Client.DisarmAutoMerge(ctx, got.PR))
	s.Equal("taken out", s.Snapshot().PR.InQueue)(false)
}

func stack(s *Scene) {
	s.Commit("upper", "upper.go", "upper\n")
	upper := s.Open(forge.NewPR{Title: "Build on the cart", Head: "upper", Base: branch})
	top, bottom := s.SnapshotOf(upper).PR, s.Await(review.MergeClean).PR
	s.Equal("the upper one", top.Below, top.Above, top.Lower.Number)([]int{s.Ref.Number}, 0, 0)
	s.Equal("the lower one", bottom.Below, bottom.Above)([]int{}, 1)

	s.OK(s.Merge(bottom, review.Squash))
	top = s.SnapshotOf(upper).PR
	s.Equal("on a base that was merged", top.Below, s.Snapshot().PR.Above, top.Lower.EndedAt.Before(top.CreatedAt))([]int{}, 1, false)
	lower := review.Lower{Number: s.Ref.Number, Head: s.Head, Branch: branch, Into: "main", Commit: s.Snapshot().PR.MergeCommit, EndedAt: top.Lower.EndedAt}
	s.Equal("the one below", top.Lower, top.Former)(lower, review.Lower{})

	s.Equal("a branch that has been a base is kept", errors.Is(s.Client.DeleteBranch(s.Context(), s.Snapshot().PR), review.ErrLongLived))(true)

	// Work that is pushed after the merge is not part of it, and must not be deleted with the branch.
	s.Commit(branch, "later.go", "later\n")
	bottom = s.Snapshot().PR
	s.Equal("after a later push", bottom.Head, s.Client.DeleteBranch(s.Context(), bottom), s.SnapshotOf(upper).PR.Lower.Moved)(s.Head, review.ErrHeadMoved, true)

	s.Equal("a base that does not exist", errors.As(s.Client.Retarget(s.Context(), top, "nowhere"), new(*review.RefusedError)))(true)
	for range 2 {
		s.OK(s.Client.Retarget(s.Context(), top, "main"))
		got := s.SnapshotOf(upper).PR
		s.Equal("on its new base", got.BaseBranch, got.Lower, got.Former)("main", review.Lower{}, lower)
	}
}

func sharedBranch(s *Scene) {
	s.Commit("develop", "next.go", "next\n")
	other := s.Open(forge.NewPR{Title: "Add a cart there too", Head: branch, Base: "develop"})
	s.Equal("beside the second", s.SnapshotOf(other).PR.Beside)([]int{s.Ref.Number})
	s.Commit("main", "cart.go", "another cart\n")
	s.Equal("beside the first, which has a conflict", s.Await(review.MergeDirty).PR.Beside)([]int{other.Number})
	s.Commit("main", "cart.go", cart)

	s.OK(s.Merge(s.Await(review.MergeClean).PR, review.Squash))
	s.Equal("the branch is kept", errors.Is(s.Client.DeleteBranch(s.Context(), s.Snapshot().PR), review.ErrLongLived))(true)
	left := s.SnapshotOf(other).PR
	s.Equal("the second", left.State, left.Beside)(review.PROpen, []int{})
}

// The second brings main into the first one's branch, so neither waits for the other.
func eachOther(s *Scene) {
	s.Commit("main", "other.go", "other\n")
	back := s.Open(forge.NewPR{Title: "Catch up with main", Head: "main", Base: branch})
	s.Equal("below them", s.SnapshotOf(back).PR.Below, s.Snapshot().PR.Below)([]int{}, []int{})
}

func dependency(s *Scene) {
	s.Commit("next", "next.go", "next\n")
	next := s.Open(forge.NewPR{Title: "Go on", Body: "Depends on #1 and #99.", Head: "next", Base: "main"})
	missing := review.Prerequisite{Ref: review.Ref{Repo: s.Repo(), Number: 99}}
	s.Equal("while it is open", s.SnapshotOf(next).PR.Awaits)([]review.Prerequisite{{Ref: s.Ref, State: review.PROpen}, missing})
	s.OK(s.Merge(s.Await(review.MergeClean).PR, review.Squash))
	s.Equal("once it has merged", s.SnapshotOf(next).PR.Awaits)([]review.Prerequisite{missing})
}
