package plan

import (
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestABranchThatIsNotThePullRequestsAlone(t *testing.T) {
	backMerge := func() *world {
		w := mergeable()
		w.onto("develop")
		w.pr.HeadBranch, w.Snapshot.Rules.DefaultBranch = "live", "live"
		return w
	}
	const asksToFix, asksToUpdate = "blocked asks shared-fix", "blocked asks shared-update"
	fix := func(w *world) { w.point(review.ActionFix) }
	conflict := func(w *world) { w.pr.MergeState = review.MergeDirty }
	update := func(w *world) {
		conflict(w)
		w.Reservations = map[string]review.Reservation{newPlanner(w.Inputs).turnKey(): {Owner: w.pr.Ref.Key(), Until: w.Now.Add(turnFor)}}
	}
	fork := func(w *world, owner string) {
		w.pr.Fork, w.pr.Author.Login, w.pr.HeadURL = true, "ann", "https://github.com/"+owner+"/shop.git"
	}
	play(t, backMerge, []ruleCase{
		{"with nothing to push, it merges", func(*world) {}, "merge"},
		{"a fix", fix, asksToFix},
		{"which the user allows", func(w *world) { fix(w); w.answer(review.EffectWaive) }, "fix"},
		{"a conflict", conflict, asksToUpdate},
		{"a rule that wants it up to date", func(w *world) { w.pr.MergeState = review.MergeBehind }, asksToUpdate},
		{"which matters only for a merge", func(w *world) { w.pr.MergeState, w.Policy.AutoMerge = review.MergeBehind, false }, "ready"},
		{"an update that the user allows", func(w *world) { conflict(w); w.answer(review.EffectWaive); update(w) }, "update"},
		{"leave to fix is none to update", func(w *world) {
			w.State.Questions.Waived[review.SharedFix.Key("")] = true
			conflict(w)
		}, asksToUpdate},
		{"a maintenance branch", func(w *world) { w.pr.HeadBranch = "release/2.x"; conflict(w) }, asksToUpdate},
		{"asked once, though the forge thinks again after each push", func(w *world) {
			conflict(w)
			w.answer(review.EffectWait)
			w.pr.MergeState, w.pr.Decision = review.MergeUnknown, review.DecisionRequired
			w.next()
			w.pr.Decision = ""
			conflict(w)
		}, "blocked"},
		{"a topic with such a prefix", func(w *world) { w.pr.HeadBranch = "maint/typo"; fix(w) }, "fix"},
		{"a stack into staging is reviewed with no update", func(w *world) {
			w.pr.HeadBranch, w.pr.Former = "cart", review.Lower{Number: 7, Into: "staging", Commit: "3333333"}
			w.Policy.KeepBranch, w.pr.BaseBranch = true, "staging"
		}, "summon"},
		{"two topics that go into each other", func(w *world) {
			w.onto("lower")
			lowerMerges(w)
			w.pr.HeadBranch, w.pr.Lower.Into = "cart", "cart"
		}, "blocked asks base-merged"},
		{"a merge-up", func(w *world) { w.pr.HeadBranch = "1.x"; conflict(w) }, asksToUpdate},
		{"a fix that has come another way", func(w *world) {
			fix(w)
			w.answer(review.EffectWait)
			w.theyPush(headB)
			w.hear(review.KindClean)
		}, "look"},
		{"someone's own dev", func(w *world) { w.pr.HeadBranch = "dev"; w.onto("live"); fix(w) }, "fix"},
		{"a team's", func(w *world) { w.pr.HeadBranch, w.pr.Above = "dev", 2; w.onto("live"); fix(w) }, asksToFix},
		{"dev, into a topic", func(w *world) { w.pr.HeadBranch = "dev"; w.onto("cart"); conflict(w) }, asksToUpdate},
		{"the default branch of the author's fork", func(w *world) { fork(w, "Ann"); update(w) }, "update"},
		{"upstream's, into a fork", func(w *world) { fork(w, "acme"); conflict(w) }, asksToUpdate},
		{"a topic, on its way through staging", func(w *world) { w.pr.HeadBranch = "cart"; w.onto("staging"); conflict(w) }, asksToUpdate},
		{"a base that ghstack made", func(w *world) { w.pr.HeadBranch = "gh/ann/1/head"; w.onto("gh/ann/1/base") }, "ready"},
		{"a catch-up whose base has merged", func(w *world) { w.onto("lower"); lowerMerges(w) }, "blocked asks base-merged"},
		{"a hotfix for two bases is fixed", func(w *world) { w.pr.HeadBranch, w.pr.Beside = "hotfix", []int{7}; conflict(w); fix(w) }, "fix"},
		{"but takes neither in", func(w *world) { w.pr.HeadBranch, w.pr.Beside = "hotfix", []int{7}; conflict(w) }, asksToUpdate},
	})
}

func TestABranchThatLivesOnIsNotSquashed(t *testing.T) {
	all := []review.MergeMethod{review.Squash, review.MergeCommit, review.Rebase}
	for _, c := range []struct {
		head      string
		allowed   []review.MergeMethod
		set, want review.MergeMethod
	}{
		{"cart", all, review.Squash, review.Squash},
		{"develop", all, review.Squash, review.MergeCommit},
		{"develop", all, review.Rebase, review.Rebase},
		{"develop", []review.MergeMethod{review.Rebase, review.Squash}, review.Squash, review.Squash},
	} {
		w := mergeable()
		w.pr.HeadBranch, w.Snapshot.Rules.Methods, w.Policy.Method = c.head, c.allowed, c.set
		if got := w.next().Do.(Act).Work.(Merge).Method; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestABranchIsKeptOnItsWayThroughAnEnvironment(t *testing.T) {
	merged := func(base, trunk string) func(*world) {
		return func(w *world) {
			w.pr.HeadBranch, w.Snapshot.Rules.DefaultBranch = "cart", trunk
			w.onto(base)
			w.journal(w.next().Do.(Act).Began)
			w.pr.State = review.PRMerged
		}
	}
	play(t, mergeable, []ruleCase{
		{"qa", merged("qa", "main"), "merged"},
		{"develop", merged("develop", "main"), "delete-branch"},
		{"a default branch of such a name", merged("production", "production"), "delete-branch"},
	})
}
