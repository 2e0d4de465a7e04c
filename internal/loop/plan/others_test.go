package plan

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

func requests(w *world, who review.Actor) {
	w.Snapshot.Requests = append(w.Snapshot.Requests, review.ReviewRequest{ID: who.Login, Reviewer: who, At: w.Now, Team: who.Login == ""})
}

func awaits(w *world, state review.PRState) {
	w.pr.Awaits = append(w.pr.Awaits, review.Prerequisite{Ref: review.Ref{Repo: w.pr.Ref.Repo, Number: 70 + len(w.pr.Awaits)}, State: state})
}

func TestARequestedReviewIsWaitedFor(t *testing.T) {
	other := review.Actor{Login: "other", Writer: true}
	reviews := func(w *world, who review.Actor, state review.ReviewState, after time.Duration) {
		w.Snapshot.Reviews = append(w.Snapshot.Reviews, review.Review{Comment: review.Comment{Author: who, CreatedAt: w.Now.Add(after)}, State: state})
	}
	asked := func() *world {
		w := mergeable()
		requests(w, writer)
		return w
	}
	play(t, asked, []ruleCase{
		{"for hours, with no question", func(w *world) { w.pass(9 * time.Hour) }, "blocked"},
		{"and then with one", func(w *world) { w.pass(25 * time.Hour) }, "blocked asks requested"},
		{"which may waive it", func(w *world) { w.pass(25 * time.Hour); w.answer(review.EffectWaive) }, "merge"},
		{"until they have reviewed", func(w *world) { reviews(w, writer, review.ReviewCommented, 0) }, "merge"},
		{"or another has approved", func(w *world) { reviews(w, other, review.ReviewApproved, 0) }, "merge"},
		{"not merely commented", func(w *world) { reviews(w, other, review.ReviewCommented, 0) }, "blocked"},
		{"nor approved before the request", func(w *world) { reviews(w, writer, review.ReviewApproved, -time.Hour) }, "blocked"},
		{"or it is withdrawn", func(w *world) { review.Withdraw(w.Snapshot.Requests, writer.Login) }, "merge"},
		{"a reviewer on the panel has its own rules", func(w *world) { w.Observation.BotUsers = []string{writer.Login} }, "merge"},
		{"and its approval is no person's", func(w *world) {
			w.Observation.BotUsers = []string{other.Login}
			reviews(w, other, review.ReviewApproved, 0)
		}, "blocked"},
		{"a waiver covers no later request", func(w *world) { w.pass(25 * time.Hour); w.answer(review.EffectWaive); requests(w, other) }, "blocked"},
		{"it leaves the merge queue", func(w *world) {
			w.journal(review.Began{Action: review.ActMerge}, review.MergeAsked{})
			w.pr.InQueue = true
		}, "disarm"},
		{"a conflict is resolved meanwhile", func(w *world) { w.pr.MergeState = review.MergeDirty }, "update"},
		{"with merging off it is ready", func(w *world) { w.Policy.AutoMerge = false }, "ready"},
	})
	play(t, mergeable, []ruleCase{
		{"a team", func(w *world) { requests(w, review.Actor{}) }, "blocked"},
		{"for which any colleague speaks", func(w *world) { requests(w, review.Actor{}); reviews(w, other, review.ReviewCommented, 0) }, "merge"},
		{"the user", func(w *world) { w.Snapshot.Viewer = "me"; requests(w, review.Actor{Login: "me"}) }, "merge"},
		{"a bot", func(w *world) { requests(w, review.Actor{Login: "other", Bot: true}) }, "merge"},
	})
}

func TestADescriptionHoldsTheMerge(t *testing.T) {
	const held = "blocked asks description"
	says := func(body string) func(*world) { return func(w *world) { w.pr.Body = body } }
	play(t, mergeable, []ruleCase{
		{"in bold", says("Adds a cart.\r\n\r\n**DO NOT MERGE** - the API is not deployed"), held},
		{"in an alert", says("> [!WARNING]\n> Please don’t merge before Monday"), held},
		{"in a sentence about the code", says("Do not merge adjacent spans."), "merge"},
		{"in a template", says("- [ ] Do not merge\n<!-- Do not merge yet -->\nDraft: no"), "merge"},
		{"struck out", says("~~Do not merge yet~~"), "merge"},
		{"waived", func(w *world) { w.pr.Body = "DNM"; w.answer(review.EffectWaive) }, "merge"},
		{"and then another", func(w *world) { w.pr.Body = "DNM"; w.answer(review.EffectWaive); w.pr.Body += "\nDO NOT MERGE TO MAIN" }, held},
		{"with merging off", func(w *world) { w.pr.Body, w.Policy.AutoMerge = "DNM", false }, "ready"},

		{"a dependency that takes long", func(w *world) { awaits(w, review.PROpen); w.pass(25 * time.Hour) }, "blocked asks depends"},
		{"one that was given up", func(w *world) { awaits(w, review.PRClosed) }, "blocked asks depends"},
		{"one that is waived", func(w *world) { awaits(w, ""); w.answer(review.EffectWaive) }, "merge"},
		{"and the next", func(w *world) { awaits(w, ""); w.answer(review.EffectWaive); awaits(w, review.PROpen) }, "blocked"},
	})
}

func TestAHoldOutlastsItsLoop(t *testing.T) {
	w := mergeable()
	w.State.Point(w.point(review.ActionSkip)).Ruling = &review.HoldMerge
	write := w.next().Do.(Act).Work.(Reply).Writes[0]
	if write.Resolve || wordOn(w.State.Findings.All[0]) != wordAsked {
		t.Errorf("another loop would take it for settled: %+v", write)
	}
}

func TestAVerdictThatGoesAheadTakesNoHold(t *testing.T) {
	got := choices("", review.FixAsAsked, review.HoldMerge).Taking(review.EffectSkip)
	if got.Options[got.Starred] != review.LeaveAsItIs || len(got.Options) != 2 {
		t.Errorf("got %+v", got)
	}
}
