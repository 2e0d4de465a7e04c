package plan

import (
	"slices"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

type kinds = []review.BlockerKind

func kindsOf(blockers []review.Blocker) (all kinds) {
	for _, blocker := range blockers {
		all = append(all, blocker.Kind)
	}
	return all
}

var (
	redCheck     = review.Check{ID: "2", Name: "test", Result: review.CheckFailed, RunID: 7}
	pendingCheck = review.Check{ID: "3", Name: "test", Result: review.CheckPending}
)

// leaveRed has the red check read, and dismissed as no defect.
func leaveRed(w *world) {
	w.ci(redCheck)
	id := ciFinding(redCheck)
	w.journal(review.Seen{Findings: []review.Finding{{ID: id, Origin: review.FromCI}}}, review.Dismissed{Finding: id})
}

// Each case changes a pull request that would merge. It lists the blockers, and what the loop does about them.
var blockerCases = []struct {
	name   string
	change func(*world)
	kinds  kinds
	does   string
}{
	{"nothing", func(*world) {}, nil, "merge"},
	{"a gap hides all else", func(w *world) { w.Snapshot.Gaps, w.pr.Draft = []string{"page 2"}, true }, kinds{review.NotReadable}, "paused"},
	{"closed", func(w *world) { w.pr.State, w.pr.Draft = review.PRClosed, true }, kinds{review.NotOpen}, "closed"},
	{"our push does not show", func(w *world) { w.round(); w.pr.Head = headA }, kinds{review.HeadNotShown}, "checking"},
	{"a push that does not show yet", func(w *world) { w.round(); w.pr.Head, w.pr.BranchTip = headA, w.pr.Head; w.pass(forgeLag) }, kinds{review.HeadNotShown}, "checking"},
	{"one that never shows", func(w *world) { w.pr.BranchTip = headB }, kinds{review.HeadNotShown}, "blocked asks head-not-shown"},
	{"the user's draft review", func(w *world) { w.Snapshot.Unsubmitted = true }, nil, "merge"},
	{"which would swallow a reply", func(w *world) { w.Snapshot.Unsubmitted = true; w.point(review.ActionSkip) }, kinds{review.Unsubmitted}, "blocked asks unsubmitted"},
	{"a new head", func(w *world) { w.theyPush(headB); w.journal(review.Summoned{Reviewer: "bot"}) }, kinds{review.ReviewPending}, "reviewing"},
	{"an unread finding", func(w *world) { w.finding() }, kinds{review.OpenFindings}, "classify"},
	{"a push after our fix", func(w *world) { w.round(); w.theyPush(headB); w.hear(review.KindClean) }, kinds{review.FixesUnaudited}, "audit"},
	{"a fix to revert", func(w *world) {
		w.round()
		w.hear(review.KindClean)
		w.journal(review.Ordered{Order: review.Order{Kind: review.OrderRevert, Point: "p1"}})
	}, kinds{review.RevertPending}, "revert"},
	{"merging turned off", func(w *world) { w.journal(review.Ordered{Order: review.Order{Kind: review.OrderMergeOff}}) }, nil, "ready"},
	{"and on by an older comment", func(w *world) {
		w.journal(review.Taking([]review.Order{{Kind: review.OrderMergeOff, At: w.Now}, {Kind: review.OrderMergeOn, At: w.Now.Add(-time.Minute)}})...)
	}, nil, "ready"},
	{"turned off in the queue", func(w *world) {
		w.journal(review.Began{Action: review.ActMerge}, review.MergeAsked{}, review.Ordered{Order: review.Order{Kind: review.OrderMergeOff}})
		w.pr.InQueue = true
	}, nil, "disarm"},
	{"a short quota", func(w *world) { outOfQuota(w, time.Hour) }, kinds{review.ReviewersAway}, "paused"},
	{"a long quota", func(w *world) { outOfQuota(w, 48*time.Hour) }, kinds{review.ReviewersAway}, "blocked asks away"},
	{"no reviewer", func(w *world) { w.Policy.Panel = nil }, kinds{review.Unreviewed}, "not_ready asks unreviewed"},
	{"a conflict", func(w *world) { w.pr.MergeState = review.MergeDirty }, kinds{review.Conflict}, "update"},
	{"a conflict on a draft", func(w *world) { w.pr.MergeState, w.pr.Draft = review.MergeDirty, true }, kinds{review.Conflict, review.Draft}, "blocked asks draft"},
	{"a conflict before an approval", func(w *world) { w.pr.MergeState, w.pr.Decision = review.MergeDirty, review.DecisionRequired },
		kinds{review.Conflict, review.NeedsApproval}, "update"},

	{"a running check", func(w *world) { w.ci(pendingCheck) }, kinds{review.CIRunning}, "checking"},
	{"a queued run", func(w *world) { w.ci(); w.Observation.Queued = []string{"CI"} }, kinds{review.CIRunning}, "checking"},
	{"a check that never ends", func(w *world) { w.ci(pendingCheck); w.pass(3 * time.Hour) }, kinds{review.CISlow}, "blocked asks ci-slow"},
	{"a red check", func(w *world) { w.ci(redCheck) }, kinds{review.CIRed}, "read-logs"},
	{"a red check with no fix", leaveRed, kinds{review.CIRed}, "blocked asks ci-red"},
	{"a run to approve", func(w *world) { w.ci(review.Check{Name: "test", Result: review.CheckNeedsAction, RunID: 7}) }, kinds{review.CIApproval}, "blocked asks ci-approval"},
	{"a check that wants something", func(w *world) { w.ci(review.Check{Name: "terms", Result: review.CheckNeedsAction}) }, kinds{review.CIAction}, "blocked asks ci-action"},
	{"a check that is gone", func(w *world) { w.show() }, kinds{review.CIExpected}, "blocked asks ci-expected"},
	{"a required check", func(w *world) { w.Snapshot.Rules.RequiredChecks = []string{"lint"} }, kinds{review.CIMissing}, "blocked asks ci-missing"},
	{"a fix that nothing can test", func(w *world) { w.Policy.NoCI = true; unjudgedFix(w) }, kinds{review.OpenFindings, review.Untested}, "waiting asks untested"},
	{"no check", func(w *world) { w.ci() }, kinds{review.NoCI}, "waiting asks no-ci"},
	{"no check yet", func(w *world) { w.ci(); w.theyPush(headB); w.hear(review.KindClean) }, kinds{review.NoCI}, "checking"},
	{"no check on a draft", func(w *world) { w.ci(); w.pr.Draft = true }, kinds{review.Draft}, "blocked asks draft"},
	{"no check, as declared", func(w *world) { w.ci(); w.Policy.NoCI = true }, nil, "merge"},
	{"checks that skipped the draft", func(w *world) {
		w.ci(review.Check{Name: "test", Result: review.CheckNeutral})
		w.journal(review.DraftSeen{Draft: true}, review.DraftSeen{})
	}, kinds{review.CISkipped}, "checking"},

	{"a hold label", func(w *world) { w.Policy.HoldLabels, w.pr.Labels = []string{"do-not-merge"}, []string{"Do Not Merge"} }, kinds{review.HoldLabel}, "blocked asks label"},
	{"a hold in the title", func(w *world) { w.pr.Title = "WIP: a cart" }, kinds{review.HoldTitle}, "blocked asks title"},
	{"a hold in the description", func(w *world) { w.pr.Body = "Do not merge yet." }, kinds{review.HoldDescription}, "blocked asks description"},
	{"a hold by an answer", func(w *world) {
		w.State.Point(w.point(review.ActionSkip)).Ruling, w.Snapshot.Threads = &review.HoldMerge, nil
	}, kinds{review.HoldAnswer}, "blocked"},
	{"a dependency", func(w *world) { awaits(w, review.PROpen) }, kinds{review.Dependency}, "blocked"},
	{"a requested review", func(w *world) { requests(w, writer) }, kinds{review.ReviewRequested}, "blocked"},
	{"a writer's objection", func(w *world) { objects(w, writer) }, kinds{review.ChangesRequested}, "blocked asks changes"},
	{"a stranger's objection", func(w *world) { objects(w, review.Actor{Login: "stranger"}) }, nil, "merge"},
	{"a writer's thread", func(w *world) {
		w.Snapshot.Threads = []review.Thread{{ID: "t", Comments: []review.Comment{{Author: writer}}}}
	}, kinds{review.OpenThreads}, "blocked asks threads"},
	{"a comment by someone who may write", mayWrite, kinds{review.UnknownAccess}, "blocked asks unknown-access"},
	{"which the user has read", func(w *world) { mayWrite(w); w.answer(review.EffectWaive) }, nil, "merge"},
	{"and another", func(w *world) { mayWrite(w); w.answer(review.EffectWaive); mayWrite(w) }, kinds{review.UnknownAccess}, "blocked asks unknown-access"},
	{"a merge that only git shows", func(w *world) { w.journal(review.MergeTraced{Landed: headB}) }, kinds{review.MergeUnmarked}, "blocked asks merge-unmarked"},
	{"a stack", func(w *world) { w.onto("lower"); w.pr.Below = []int{7} }, kinds{review.Stacked}, "blocked"},
	{"a base that was deleted", func(w *world) { w.pr.Former.Deleted = true }, kinds{review.BaseDeleted}, "blocked asks base-deleted"},
	{"a base that was closed", func(w *world) { w.onto("lower"); w.pr.Lower.Number = 7 }, kinds{review.BaseMerged}, "blocked asks base-merged"},
	{"two at once, with one question", func(w *world) {
		w.pr.Draft, w.pr.Decision, w.pr.MergeState = true, review.DecisionRequired, review.MergeBlocked
	}, kinds{review.Draft, review.NeedsApproval}, "blocked asks draft"},

	{"behind", func(w *world) { w.pr.MergeState = review.MergeBehind }, kinds{review.Behind}, "update"},
	{"behind, with merging off", func(w *world) { w.pr.MergeState, w.Policy.AutoMerge = review.MergeBehind, false }, kinds{review.Behind}, "ready"},
	{"behind, with a queue", func(w *world) { w.pr.MergeState, w.Snapshot.Rules.MergeQueue = review.MergeBehind, true }, nil, "merge"},
	{"behind, which may not matter", func(w *world) { w.pr.LacksBase = true }, nil, "merge"},
	{"refused as behind", func(w *world) { w.pr.LacksBase = true; w.journal(review.RefusedAsBehind{}) }, kinds{review.Behind}, "update"},
	{"a conflict on a branch with two pull requests", func(w *world) { w.pr.MergeState, w.pr.Beside = review.MergeDirty, []int{7} },
		kinds{review.Conflict, review.SharedUpdate}, "blocked asks shared-update"},
	{"a fix for a main line", func(w *world) { w.pr.HeadBranch = "production"; w.point(review.ActionFix) },
		kinds{review.OpenFindings, review.SharedFix}, "blocked asks shared-fix"},
	{"an unnamed rule", func(w *world) { w.pr.MergeState = review.MergeBlocked }, kinds{review.BranchRules}, "blocked asks rules"},
	{"no verdict from the forge", func(w *world) { w.pr.MergeState = review.MergeUnknown }, kinds{review.BranchRules}, "checking"},

	{"the day's model budget is spent", func(w *world) { w.point(review.ActionFix); w.Spending.Used = 1 }, kinds{review.Postponed, review.OpenFindings}, "paused"},
	{"the same, with nothing to pay for", func(w *world) { w.Spending.Used = 1 }, nil, "merge"},
	{"over the cost", func(w *world) { w.finding(); spend(w) }, kinds{review.OpenFindings, review.CostLimit, review.TimeLimit}, "not_ready asks limit/cost"},
	{"over the cost, with nothing to pay for", spend, nil, "merge"},
	{"out of rounds", func(w *world) { w.Policy.MaxRounds = 1; w.round(); w.point(review.ActionFix) },
		kinds{review.OpenFindings, review.RoundLimit}, "not_ready asks limit/rounds"},
	{"no progress", noProgress, kinds{review.OpenFindings, review.NoProgress}, "waiting asks trend"},
	{"a stranger's tests", strangersTests, kinds{review.OpenFindings, review.NeedsConsent}, "waiting asks tests"},
}

func outOfQuota(w *world, d time.Duration) {
	w.theyPush(headB)
	w.Reservations = map[string]review.Reservation{quotaKey("bot"): {Until: w.Now.Add(d)}}
}

func objects(w *world, who review.Actor) {
	w.Snapshot.Reviews = []review.Review{{Comment: review.Comment{Author: who}, State: review.ReviewChanges}}
}

func mayWrite(w *world) {
	w.Snapshot.Comments = append(w.Snapshot.Comments, review.Comment{ID: "c", Body: "Wait.", Author: review.Actor{Login: "member", MayWrite: true}})
	w.Observation.Ignored = []string{"member"}
}

func spend(w *world) {
	w.Policy.MaxUSD, w.Policy.MaxTime = 1, time.Hour
	w.journal(review.Spent{Usage: review.Usage{USD: 1, Time: time.Hour}})
}

func noProgress(w *world) {
	for range standardLimits.FlatRounds {
		w.round()
	}
	w.point(review.ActionFix)
}

func strangersTests(w *world) {
	w.pr.Author = review.Actor{Login: "stranger"}
	w.point(review.ActionFix)
	w.journal(review.ConsentNeeded{})
}

func TestCheckStatusAndTheLoopReadOneListOfBlockers(t *testing.T) {
	for _, c := range blockerCases {
		t.Run(c.name, func(t *testing.T) {
			checked, looped := mergeable(), mergeable()
			c.change(checked)
			c.change(looped)
			if got := Check(checked.Inputs); !slices.Equal(kindsOf(got.Blockers), c.kinds) || got.Ready != (c.kinds == nil) {
				t.Errorf("check finds %+v, want %v", got, c.kinds)
			}
			if got := looped.outcome(); got != c.does {
				t.Errorf("the loop: got %q, want %q", got, c.does)
			}
			if status := looped.next().Status; !status.Phase.Final() && !slices.Equal(kindsOf(status.Blockers), c.kinds) {
				t.Errorf("the status lists %+v, want %v", status.Blockers, c.kinds)
			}
		})
	}
}

func TestEveryBlockerRuleHasACase(t *testing.T) {
	var covered kinds
	for _, c := range blockerCases {
		covered = append(covered, c.kinds...)
	}
	for _, rule := range blockerRules {
		if !slices.Contains(covered, rule.kind) {
			t.Errorf("no case finds %s", rule.kind)
		}
	}
}

func TestAQuestionLastsAsLongAsItsBlocker(t *testing.T) {
	draft := func(w *world) { w.pr.Draft = true; w.next() }
	for _, c := range []struct {
		name        string
		change      func(*world)
		open, asked int
	}{
		{"it is cleared", func(w *world) { draft(w); w.pr.Draft = false }, 0, 1},
		{"a push comes", func(w *world) { draft(w); w.theyPush(headB) }, 1, 1},
		{"the user waits it out", func(w *world) { draft(w); w.answer(review.EffectWait) }, 0, 1},
		{"it returns after that", func(w *world) {
			draft(w)
			w.answer(review.EffectWait)
			w.pr.Draft, w.Policy.AutoMerge = false, false
			w.next()
			draft(w)
		}, 1, 2},
		{"red CI runs again", func(w *world) { leaveRed(w); w.next(); w.ci(pendingCheck) }, 1, 1},
		{"CI starts after all", func(w *world) { w.ci(); w.next(); w.ci(pendingCheck) }, 0, 1},
		{"a refusal is tried again, and refused", func(w *world) {
			for range 3 {
				w.fail(review.Failed{Refused: true})
				w.next()
				w.pass(refusalLasts)
			}
		}, 1, 1},
	} {
		w := mergeable()
		c.change(w)
		if w.next(); len(w.Inbox) != c.open || len(w.State.Questions.ByID) != c.asked {
			t.Errorf("%s: %d open of %d asked, want %d of %d", c.name, len(w.Inbox), len(w.State.Questions.ByID), c.open, c.asked)
		}
	}
}
