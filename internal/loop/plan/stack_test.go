package plan

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// onto gives the pull request a base, as if it had never had another.
func (w *world) onto(base string) { w.pr.BaseBranch, w.State.PR.Base = base, base }

// upper gives a pull request that is reviewed and green, on top of one that is open.
func upper() *world {
	w := mergeable()
	w.Policy.KeepBranch = true
	w.onto("lower")
	w.pr.Base, w.pr.Below, w.pr.CreatedAt = "1111111", []int{7}, w.Now.Add(-2*time.Hour)
	w.next()
	return w
}

func lowerMerges(w *world) {
	w.pr.Below, w.pr.Lower = nil, review.Lower{Number: 7, Head: "2222222", Branch: "lower", Into: "main", Commit: "3333333", EndedAt: w.Now}
}

func lowerCloses(w *world) { lowerMerges(w); w.pr.Lower.Commit = "" }

func movesToMain(w *world) {
	w.pr.BaseBranch, w.pr.Former, w.pr.Lower = "main", w.pr.Lower, review.Lower{}
}

// deleted has the lower's branch deleted, and the head reviewed on main.
func deleted(w *world) {
	movesToMain(w)
	w.pr.Former.Deleted = true
	w.next()
	w.journal(review.Updated{Result: review.FixResult{Outcome: review.FixAlready}, Restacked: review.Restacked{Done: true}}, review.Summoned{Reviewer: "bot"})
	w.hear(review.KindClean)
	w.pass(10 * time.Minute)
}

func tookOthers(w *world) { w.Snapshot.Past.Merged = [][]review.Check{w.Snapshot.Checks} }

// restacks lands the pull request below, and the update that follows.
func restacks(w *world, outcome review.FixOutcome, same bool) {
	lowerMerges(w)
	movesToMain(w)
	w.next()
	w.journal(review.Updated{Tip: headB, Result: review.FixResult{Outcome: outcome}, Restacked: review.Restacked{Done: true, SameDiff: same}})
	if outcome == review.FixApplied {
		w.journal(review.Pushed{Result: review.PushLanded})
		w.pr.Head = headB
	}
	w.next()
	w.pass(10 * time.Minute)
}

func TestAStackLandsFromTheBottom(t *testing.T) {
	play(t, upper, []ruleCase{
		{"it waits, and asks nothing", func(*world) {}, "blocked"},
		{"nor with merging off", func(w *world) { w.Policy.AutoMerge = false }, "not_ready"},
		{"nor about CI that leaves stacks out", func(w *world) { w.ci() }, "blocked"},
		{"nor about a conflict with the lower", func(w *world) { w.pr.MergeState = review.MergeDirty }, "blocked"},
		{"the lower merges", lowerMerges, "retarget"},
		{"during a review", func(w *world) { w.theyPush(headB); w.journal(review.Summoned{Reviewer: "bot"}); lowerMerges(w) }, "reviewing"},
		{"before a review", func(w *world) { w.theyPush(headB); lowerMerges(w) }, "retarget"},
		{"the forge lags", func(w *world) { lowerMerges(w); w.journal(review.Retargeted{}) }, "checking"},
		{"the forge refuses", func(w *world) { lowerMerges(w); w.fail(review.Failed{Refused: true}) }, "not_ready asks failing"},
		{"the update comes before a summons", func(w *world) { lowerMerges(w); movesToMain(w) }, "update"},
		{"and takes no turn", func(w *world) {
			lowerMerges(w)
			movesToMain(w)
			w.Reservations = map[string]review.Reservation{newPlanner(w.Inputs).turnKey(): {Owner: "another", Until: w.Now.Add(time.Hour)}}
		}, "update"},
		{"a branch that takes no push", func(w *world) { lowerMerges(w); movesToMain(w); w.pr.CanPush = false }, "summon"},
		{"the diff is the same", func(w *world) { restacks(w, review.FixApplied, true) }, "merge"},
		{"with no update needed", func(w *world) { restacks(w, review.FixAlready, true) }, "merge"},
		{"the diff has changed", func(w *world) { restacks(w, review.FixApplied, false) }, "summon"},
		{"the update fails", func(w *world) { restacks(w, review.FixFailed, true) }, "waiting asks update"},
		{"the head was not reviewed", func(w *world) { w.theyPush(headB); w.next(); restacks(w, review.FixAlready, true) }, "summon"},
		{"a reviewer reads each push", func(w *world) { w.Policy.Panel[0].OnPush = true; restacks(w, review.FixApplied, true) }, "summon"},
		{"a later push is compared afresh", func(w *world) { restacks(w, review.FixApplied, true); w.theyPush("ccccccc") }, "update"},
		{"a later fix is reviewed", func(w *world) {
			restacks(w, review.FixApplied, true)
			id := w.point(review.ActionFix)
			w.journal(review.Fixed{Tip: "ccccccc", Results: []review.FixResult{{Point: id, Outcome: review.FixApplied, Commit: "ccccccc"}}}, review.Pushed{Result: review.PushLanded})
			w.pr.Head = "ccccccc"
		}, "summon"},
	})
}

func TestABaseThatMayBeNoPlainStack(t *testing.T) {
	const asks = "blocked asks base-merged"
	play(t, upper, []ruleCase{
		{"the lower is closed", lowerCloses, asks},
		{"which is asked once", func(w *world) { lowerCloses(w); w.answer(review.EffectWait); w.pass(time.Hour) }, "blocked"},
		{"the user has it moved", func(w *world) { lowerCloses(w); w.answer(review.EffectWaive) }, "retarget"},
		{"and it is reviewed with the lower's commits", func(w *world) { lowerCloses(w); w.answer(review.EffectWaive); movesToMain(w) }, "summon"},
		{"the forge moves it off a deleted branch", func(w *world) { lowerCloses(w); deleted(w) }, "blocked asks base-deleted"},
		{"and the user lets it go on", func(w *world) { lowerCloses(w); deleted(w); w.answer(review.EffectWaive) }, "merge"},
		{"or had it moved before", func(w *world) { lowerCloses(w); w.journal(review.Retargeted{}); deleted(w) }, "merge"},
		{"or past where the lower went", func(w *world) { lowerMerges(w); w.pr.Lower.Into = "develop"; deleted(w) }, "blocked asks base-deleted"},
		{"or to where it went", func(w *world) { lowerMerges(w); deleted(w) }, "merge"},
		{"the lower's branch has more work", func(w *world) { lowerMerges(w); w.pr.Lower.Moved = true }, asks},
		{"the lower merged before this was opened", func(w *world) { lowerMerges(w); w.pr.Lower.EndedAt = time.Time{} }, asks},
		{"and its branch is in use again", func(w *world) { lowerMerges(w); w.pr.Lower.EndedAt, w.pr.Lower.Moved = time.Time{}, true }, "merge"},
		{"someone chose the base after its merge", func(w *world) { lowerMerges(w); w.State.PR.Retargeted = w.Now.Add(time.Second) }, asks},
		{"develop, during a release", func(w *world) { w.onto("develop") }, "merge"},
		{"develop, after it", func(w *world) { w.onto("develop"); lowerMerges(w) }, "merge"},
		{"a name that a topic may have", func(w *world) { w.onto("demo") }, "blocked asks stacked"},
		{"after its merge", func(w *world) { w.onto("demo"); lowerMerges(w) }, asks},
		{"such a name, and others merged into it", func(w *world) { w.onto("demo"); tookOthers(w) }, "merge"},
		{"any name, and others merged into it", func(w *world) { tookOthers(w); lowerMerges(w) }, asks},
	})
}

func TestTheLowersBranchIsDeletedOnceItIsLeft(t *testing.T) {
	left := func() *world {
		w := upper()
		restacks(w, review.FixApplied, true)
		w.Policy.KeepBranch = false
		return w
	}
	play(t, left, []ruleCase{
		{"after the update", func(*world) {}, "delete-branch"},
		{"once", func(w *world) { w.journal(review.BranchSettled{Lower: true}) }, "merge"},
		{"and then its own", func(w *world) {
			w.journal(review.BranchSettled{Lower: true})
			w.journal(w.next().Do.(Act).Began)
			w.pr.State = review.PRMerged
		}, "delete-branch"},
		{"a refusal holds nothing up", func(w *world) { w.fail(review.Failed{Refused: true}) }, "merge"},
		{"not with keep_branch", func(w *world) { w.Policy.KeepBranch = true }, "merge"},
		{"nor a long-lived one", func(w *world) { w.pr.Former.Branch = "develop" }, "merge"},
		{"nor one that was not merged", func(w *world) { w.pr.Former.Commit = "" }, "merge"},
	})
}

// The middle of three was merged into the bottom, and the top has followed it there.
func TestAStackThatIsFoldedDown(t *testing.T) {
	folded := func() *world {
		w := upper()
		lowerMerges(w)
		w.pr.Lower.Into = "bottom"
		w.pass(time.Hour)
		movesToMain(w)
		w.pr.BaseBranch, w.pr.Below = "bottom", []int{6}
		tookOthers(w)
		return w
	}
	updated := func(w *world) {
		w.next()
		w.journal(review.Updated{Result: review.FixResult{Outcome: review.FixAlready}, Restacked: review.Restacked{Done: true, SameDiff: true}})
		w.next()
		w.pass(10 * time.Minute)
	}
	bottomMerged := func(w *world) {
		w.pr.Below, w.pr.Lower = nil, review.Lower{Number: 6, Into: "main", Commit: "4444444", EndedAt: w.Now.Add(-time.Minute)}
	}
	play(t, folded, []ruleCase{
		{"it waits for the bottom, and asks nothing", updated, "blocked"},
		{"both had merged: it takes the middle in", bottomMerged, "update"},
		{"and then follows the bottom", func(w *world) { bottomMerged(w); updated(w) }, "retarget"},
		{"unless that had merged first, and lacks the middle", func(w *world) {
			bottomMerged(w)
			w.pr.Lower.EndedAt = w.pr.Former.EndedAt.Add(-time.Minute)
			updated(w)
		}, "blocked asks base-merged"},
	})
}

func TestTheUpdateIsComparedWithWhatWasReviewed(t *testing.T) {
	w := upper()
	w.pr.Base = "4444444" // a force push below, after the review
	lowerMerges(w)
	w.next()
	movesToMain(w)
	got := w.next().Do.(Act).Work.(Update)
	if want := (review.Proposal{Base: "1111111", Head: headA}); got.Reviewed != want || got.Lower != w.pr.Former {
		t.Errorf("got %+v after %+v", got.Reviewed, got.Lower)
	}
}
