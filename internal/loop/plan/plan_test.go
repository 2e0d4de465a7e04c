package plan

import (
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

func TestThePanel(t *testing.T) {
	refuses := func(kind review.Kind, times int) func(*world) {
		return func(w *world) {
			for range times {
				w.journal(review.Summoned{Reviewer: "bot"})
				w.hear(kind)
			}
		}
	}
	byRule := func(w *world) {
		w.pr.CreatedAt, w.Snapshot.Rules.AutoReviews = w.Now, map[review.Summons]review.AutoReview{bot.Summons: {OnOpen: true}}
	}
	pushedDuringARequest := func(w *world) {
		w.Policy.Panel[0].Summons = review.Summons{Request: "bot"}
		w.journal(review.Called{Reviewer: "bot", ID: "r", Head: headA, At: w.Now})
		w.theyPush(headB)
	}
	const unreviewed = "not_ready asks unreviewed"
	play(t, opened, []ruleCase{
		{"a reviewer is summoned", func(*world) {}, "summon"},
		{"one that a rule asks for is awaited", byRule, "reviewing"},
		{"and summoned if it does not come", func(w *world) { byRule(w); w.next(); w.pass(unaskedGrace) }, "summon"},
		{"silence is no all-clear", func(w *world) { w.journal(review.Summoned{Reviewer: "bot"}); w.pass(bot.Timeout) }, unreviewed},
		{"a failure gets one more try", refuses(review.KindError, 1), "summon"},
		{"two do not", refuses(review.KindError, 2), unreviewed},
		{"a skip is final", refuses(review.KindSkipped, 1), unreviewed},
		{"until the user says otherwise", func(w *world) { refuses(review.KindSkipped, 1)(w); w.answer(review.EffectResummon) }, "summon"},
		{"a new base voids a review", func(w *world) { w.hear(review.KindClean); w.pr.BaseBranch = "release" }, "summon"},
		{"findings wait for the slowest", func(w *world) { w.journal(review.Summoned{Reviewer: "bot"}); w.finding() }, "reviewing"},
		{"a request waits for the one that is open", pushedDuringARequest, "reviewing"},
		{"until that is answered", func(w *world) {
			pushedDuringARequest(w)
			w.journal(review.Heard{Signal: review.Signal{Reviewer: "bot", Kind: review.KindClean, Commit: headA, At: w.Now}})
		}, "summon"},
		{"or has had its time", func(w *world) { pushedDuringARequest(w); w.pass(bot.Timeout) }, "summon"},
		{"a fallback stands in", func(w *world) {
			refuses(review.KindSkipped, 1)(w)
			w.Policy.Panel = append(w.Policy.Panel, review.Reviewer{Name: "spare", Agent: "claude", Fallback: true})
		}, "review"},
	})
}

func TestFindings(t *testing.T) {
	unpushed := func(w *world) {
		w.journal(review.Fixed{Tip: headB, Results: []review.FixResult{{Point: w.point(review.ActionFix), Outcome: review.FixApplied, Commit: headB}}})
	}
	play(t, mergeable, []ruleCase{
		{"a defect is fixed", func(w *world) { w.point(review.ActionFix) }, "fix"},
		{"a fix is pushed", unpushed, "push"},
		{"a fix goes out before a limit stops the rest", func(w *world) { unpushed(w); w.point(review.ActionFix); spend(w) }, "push"},
		{"a skip gets its reason", func(w *world) { w.point(review.ActionSkip) }, "reply"},
		{"a failed fix goes back to the kernel", func(w *world) {
			w.journal(review.Fixed{Results: []review.FixResult{{Point: w.point(review.ActionFix), Outcome: review.FixFailed}}})
		}, "decide"},
		{"a writer may settle one", func(w *world) {
			w.finding()
			w.Snapshot.Threads[0].Resolved, w.Snapshot.Threads[0].ResolvedBy = true, writer
		}, "merge"},
		{"a stranger may not", func(w *world) {
			w.finding()
			w.Snapshot.Threads[0].Resolved, w.Snapshot.Threads[0].ResolvedBy = true, review.Actor{Login: "stranger"}
		}, "classify"},
		{"the forge's auto-merge is turned off", func(w *world) { w.finding(); w.pr.AutoMerge = true }, "disarm"},
	})
}

func TestAnAnswerLiftsOnlyItsOwnBlocker(t *testing.T) {
	outOfRounds := func(w *world) { w.Policy.MaxRounds = 1; w.round(); w.point(review.ActionFix) }
	play(t, mergeable, []ruleCase{
		{"more rounds", func(w *world) { outOfRounds(w); w.answer(review.EffectRetry) }, "fix"},
		{"more rounds are no more money", func(w *world) {
			outOfRounds(w)
			w.Policy.MaxUSD = 1
			w.journal(review.Spent{Usage: review.Usage{USD: 0.75}})
			w.answer(review.EffectRetry)
			w.journal(review.Spent{Usage: review.Usage{USD: 0.25}})
		}, "not_ready asks limit/cost"},
		{"more rounds are no more time", func(w *world) {
			outOfRounds(w)
			w.Policy.MaxTime = time.Hour
			w.journal(review.Spent{Usage: review.Usage{Time: 45 * time.Minute}})
			w.answer(review.EffectRetry)
			w.journal(review.Spent{Usage: review.Usage{Time: 15 * time.Minute}})
		}, "not_ready asks limit/time"},
		{"more money is no more time", func(w *world) { w.finding(); spend(w); w.answer(review.EffectRetry) }, "not_ready asks limit/time"},
		{"going on without progress", func(w *world) { noProgress(w); w.answer(review.EffectRetry) }, "fix"},
		{"consent to run tests", func(w *world) { strangersTests(w); w.answer(review.EffectRunTests) }, "fix"},
		{"lapses with the next push", func(w *world) {
			strangersTests(w)
			w.answer(review.EffectRunTests)
			w.theyPush(headB)
			w.hear(review.KindClean)
		}, "waiting asks tests"},
		{"a stop", func(w *world) { w.pr.Draft = true; w.answer(review.EffectStop); w.pr.Draft = false }, "not_ready"},
	})
}

func TestFailures(t *testing.T) {
	refused := review.Failed{Refused: true}
	play(t, mergeable, []ruleCase{
		{"a failure is waited out", func(w *world) { w.fail(review.Failed{}) }, "paused"},
		{"and tried again", func(w *world) { w.fail(review.Failed{}); w.pass(firstBackoff) }, "merge"},
		{"but not for ever", func(w *world) {
			for range maxTries {
				w.fail(review.Failed{})
				w.pass(maxBackoff)
			}
		}, "not_ready asks failing"},
		{"a refusal is a question", func(w *world) { w.fail(refused) }, "not_ready asks failing"},
		{"which an answer lifts", func(w *world) { w.fail(refused); w.answer(review.EffectRetry) }, "merge"},
		{"as does time", func(w *world) { w.fail(refused); w.next(); w.pass(refusalLasts) }, "merge"},
		{"a refusal is about one head", func(w *world) { w.theyPush(headB); w.fail(refused); w.next(); w.theyPush("ddddddd") }, "summon"},
		{"a limit is about every head", func(w *world) {
			w.theyPush(headB)
			w.fail(review.Failed{Until: w.Now.Add(time.Hour)})
			w.theyPush("ddddddd")
		}, "paused"},
	})
}

func TestAMergeWithNoAnswerIsNotMadeTwice(t *testing.T) {
	sent := func() *world {
		w := mergeable()
		w.Snapshot.Forge.RepeatsMerges = true
		w.journal(w.next().Do.(Act).Began, review.MergeSent{Onto: "1111111"})
		return w
	}
	landed := func(w *world) { w.pass(forgeLag); w.journal(review.MergeTraced{Landed: headB}) }
	play(t, sent, []ruleCase{
		{"it may still be running", func(*world) {}, "merging"},
		{"after a restart too", func(w *world) { w.journal(review.Resumed{}) }, "merging"},
		{"or after a slow failure", func(w *world) {
			w.pass(forgeLag)
			w.journal(review.Failed{Action: review.ActMerge})
			w.pass(time.Minute)
		}, "merging"},
		{"then git is asked", func(w *world) { w.pass(forgeLag) }, "trace-merge"},
		{"at once, where a second request is harmless", func(w *world) { w.Snapshot.Forge.RepeatsMerges = false }, "trace-merge"},
		{"before an update", func(w *world) { w.pass(forgeLag); w.pr.MergeState = review.MergeBehind }, "trace-merge"},
		{"the forge shows it", func(w *world) { w.pr.State = review.PRMerged }, "delete-branch"},
		{"it did not land", func(w *world) { w.journal(review.MergeTraced{}) }, "merge"},
		{"it landed, and the forge may lag", func(w *world) { w.journal(review.MergeTraced{Landed: headB}) }, "checking"},
		{"it landed, and now conflicts", func(w *world) { landed(w); w.pr.MergeState = review.MergeDirty }, "blocked asks merge-unmarked"},
		{"the user wants it again", func(w *world) { landed(w); w.answer(review.EffectWaive) }, "merge"},
	})
}

func TestMerging(t *testing.T) {
	asked := func(w *world) {
		w.journal(w.next().Do.(Act).Began, review.MergeAsked{}, review.Ended{Action: review.ActMerge})
	}
	merged := func(w *world) { asked(w); w.pr.State = review.PRMerged }
	play(t, mergeable, []ruleCase{
		{"merging is opt-in", func(w *world) { w.Policy.AutoMerge = false }, "ready"},
		{"a local review alone does not merge", func(w *world) {
			w.Policy.Panel = []review.Reviewer{local}
			w.journal(review.Concluded{Reviewer: local.Name})
		}, "ready"},
		{"a merge is read back", asked, "merging"},
		{"one that never shows is a question", func(w *world) { asked(w); w.pass(forgeLag) }, "not_ready asks unmerged"},
		{"and may be asked for again", func(w *world) { asked(w); w.pass(forgeLag); w.answer(review.EffectRetry) }, "merge"},
		{"an objection leaves the queue", func(w *world) { asked(w); w.pr.InQueue = true; objects(w, writer) }, "disarm"},
		{"the branch is deleted", merged, "delete-branch"},
		{"unless it has a long-lived name", func(w *world) { merged(w); w.pr.HeadBranch = "develop" }, "merged"},
		{"or others build on it", func(w *world) { merged(w); w.pr.Above = 1 }, "merged"},
		{"or someone else merged", func(w *world) { w.pr.State = review.PRMerged }, "merged"},
		{"trying something else again keeps the merge's progress", func(w *world) {
			asked(w)
			w.pr.InQueue = true
			objects(w, writer)
			w.fail(review.Failed{Refused: true})
			w.answer(review.EffectRetry)
			w.pr.State = review.PRMerged
		}, "delete-branch"},
	})
}

func TestThePlannerGoesByWhatTheForgeCanDo(t *testing.T) {
	flaky := func(w *world) {
		w.ci(redCheck)
		w.journal(review.LogRead{Check: redCheck.ID, Name: redCheck.Name, Head: headA, Log: "connection reset"})
	}
	replied := func(w *world) {
		w.point(review.ActionSkip)
		w.journal(review.Replied{Keys: w.next().Do.(Act).Work.(Reply).Keys[0]})
	}
	play(t, mergeable, []ruleCase{
		{"a flaky check is run again", flaky, "re-run"},
		{"or else read", func(w *world) { flaky(w); w.Snapshot.Forge.RerunsChecks = false }, "classify"},
		{"without logs, a check's own words are read", func(w *world) { w.ci(redCheck); w.Snapshot.Forge.GivesLogs = false }, "classify"},
		{"a settled thread is resolved", replied, "reply"},
		{"or else left open", func(w *world) { replied(w); w.Snapshot.Forge.ResolvesThreads = false }, "merge"},
		{"without a queue, the loop updates the branch", func(w *world) {
			w.pr.MergeState, w.Snapshot.Rules.MergeQueue, w.Snapshot.Forge.QueuesMerges = review.MergeBehind, true, false
		}, "update"},
	})
}

func TestALocalReviewIsPostedOnce(t *testing.T) {
	reviewed := func(w *world) {
		w.journal(review.Seen{Findings: []review.Finding{{
			ID: review.LocalPrefix + "1", Author: local.Name, Origin: review.FromReviewer, Commit: headA, Path: "a.go", Line: 3, Text: "Ask @someone.",
		}}})
	}
	// The forge shows the review, and the journal does not: its confirmation was lost.
	posted := func(w *world) {
		reviewed(w)
		work := w.next().Do.(Act).Work.(PostReview)
		if strings.Contains(work.Remarks[0].Text, "@someone") {
			t.Error("a model's mention is posted as it is")
		}
		w.Snapshot.Reviews = []review.Review{{Comment: review.Comment{Mine: true, Body: work.Body}}}
		w.Snapshot.Threads = []review.Thread{{ID: "t", Comments: []review.Comment{{ID: "c", Author: writer, Mine: true, Body: work.Remarks[0].Text}}}}
	}
	skipped := func(w *world) {
		posted(w)
		w.journal(review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{{Findings: []review.FindingID{review.LocalPrefix + "1"}}}}},
			review.Decided{Decisions: []review.Decision{{Point: "p1", Action: review.ActionSkip}}})
	}
	play(t, mergeable, []ruleCase{
		{"it is posted", reviewed, "post-review"},
		{"but not twice", posted, "classify"},
		{"a stranger's copy does not count", func(w *world) { posted(w); w.Snapshot.Threads, w.Snapshot.Reviews[0].Mine = nil, false }, "post-review"},
		{"a refusal costs no question", func(w *world) { reviewed(w); w.fail(review.Failed{Refused: true}) }, "classify"},
		{"its thread gets a reply", skipped, "reply"},
		{"and is not the user's own objection", func(w *world) {
			skipped(w)
			w.journal(review.Replied{Keys: w.next().Do.(Act).Work.(Reply).Keys[0]})
		}, "merge"},
	})
}

func TestANitAloneDoesNotVoidAnApproval(t *testing.T) {
	nit := func(w *world) review.PointID {
		id := w.point(review.ActionFix)
		w.State.Point(id).Label = review.Cosmetic
		w.Snapshot.Reviews = []review.Review{{Comment: review.Comment{Author: writer, Commit: headA}, State: review.ReviewApproved}}
		return id
	}
	play(t, mergeable, []ruleCase{
		{"it goes back to the kernel", func(w *world) { nit(w) }, "decide"},
		{"even once it is committed", func(w *world) {
			w.journal(review.Fixed{Tip: headB, Results: []review.FixResult{{Point: nit(w), Outcome: review.FixApplied, Commit: headB}}})
		}, "decide"},
		{"it rides along with a real fix", func(w *world) { nit(w); w.point(review.ActionFix) }, "fix"},
		{"an approval of another head is no reason", func(w *world) { nit(w); w.Snapshot.Reviews[0].Commit = headB }, "fix"},
		{"nor is a stranger's", func(w *world) { nit(w); w.Snapshot.Reviews[0].Author.Writer = false }, "fix"},
	})
}
