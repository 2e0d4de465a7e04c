package inbox_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func TestAnAnswerRestartsTheLoopWithItsOptions(t *testing.T) {
	for name, flags := range map[string][]string{"with --auto-merge": {"--auto-merge"}, "without": nil} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pr := w.waitingPR(flags...)
			receipt := clitest.JSON[inbox.Receipt](w.Run("answer", "1", "1.", "--json").Want(cmdutil.ExitOK))
			if receipt.PR != "acme/shop#1" || receipt.Answer != "Keep them for 90 days" || !receipt.Loop.Started {
				t.Errorf("%+v", receipt)
			}
			if merged(pr) != (flags != nil) || flags == nil && w.Repo.Files(pr.Branch())["keep.txt"] != "90 days\n" {
				t.Errorf("merged: %t", merged(pr))
			}
			if again := clitest.JSON[inbox.Receipt](w.Run("answer", "1", "1", "--json").Want(cmdutil.ExitOK)); again.Loop.Started {
				t.Errorf("the same answer again: %+v", again)
			}
			w.Run("answer", "1", "2").Want(cmdutil.ExitError, "already answered: Keep them for 90 days")
		})
	}
}

func TestTheBuiltBinaryLeavesALoopRunningThatMerges(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{RealTime: true})
	w.UseClaude()
	pr := w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Exec("review-pr", "--auto-merge").Want(cmdutil.ExitWaiting)
	t.Cleanup(func() { w.Exec("stop", "1") })
	w.Exec("answer", "1", "2").Want(cmdutil.ExitOK, "moving again")
	clitest.Await(t, "the merge", func() bool { return merged(pr) })
}

func TestABadAnswerGetsAMessageAndTheQuestionStaysOpen(t *testing.T) {
	w := newWorld(t)
	w.agentAsks("Drop the old table?", 0.8)
	for typed, want := range map[string]string{
		"3": "there is no option 3", "0": "there is no option 0", "1 or 2": "more than one option", "1 but back it up": "option 1 or an instruction",
		" ": "empty", "??": "neither an option nor words", strings.Repeat("x", review.MaxAnswer+1): "longer than",
	} {
		w.Run("answer", "1", typed).Want(cmdutil.ExitError, want, "still open", "2. Hold off")
	}
	w.RunWith(t.Context(), cmdutil.Streams{In: strings.NewReader("x" + strings.Repeat(" ", review.MaxAnswer) + "y")}, "answer", "1", "-").Want(cmdutil.ExitError, "longer than")
	w.Run("answer", "1").Want(cmdutil.ExitUsage, "your answer")
	w.Run("answer", "9", "1").Want(cmdutil.ExitError, `no question "9"`)
	if q := w.question(1); q.State != store.Asked {
		t.Errorf("%+v", q)
	}
}

func TestFreeTextComesFromArgumentsOrInput(t *testing.T) {
	w := newWorld(t)
	w.agentAsks("Drop the old table?", 0.8)
	w.agentAsks("Rename the flag?", 0.3)
	w.Run("answer", "#1", "back", "it", "up").Want(cmdutil.ExitOK, "migrator will get the answer")
	w.RunWith(t.Context(), cmdutil.Streams{In: strings.NewReader("\ufeffCall it --force\r\nand say so\r\n")}, "answer", string(w.question(2).ID), "-").Want(cmdutil.ExitOK)
	if one, two := w.question(1).Answer.Text, w.question(2).Answer.Text; one != "back it up" || two != "Call it --force\nand say so" {
		t.Errorf("%q, %q", one, two)
	}
}

func TestAnsweringTakesTheOtherFilesAndSaysWhatItOverruled(t *testing.T) {
	w := newWorld(t)
	pr := w.waitingPR("--auto-merge")
	w.agentAsks("Drop the old table?", 0.8)
	ofPR, ofAgent := w.fileOf("1"), w.fileOf("2")
	w.typeIn(ofPR, "2\n")
	w.typeIn(ofAgent, "only after a backup\n")
	w.Run("answer", "2", "1").Want(cmdutil.ExitOK, "Question 2: Go ahead", `not used: "only after a backup"`, "Leave it at 30 days")
	if !merged(pr) {
		t.Error("the pull request did not move")
	}
}

func TestALoopThatWillNotStartLosesNoAnswer(t *testing.T) {
	w := newWorld(t)
	pr := w.waitingPR("--auto-merge")
	token := w.Env["GH_TOKEN"]
	w.Env["GH_TOKEN"] = ""
	w.Run("answer", "1", "2").Want(cmdutil.ExitError, "The answer is saved", "gh auth login")
	w.Run("inbox").Want(cmdutil.ExitOK, "is not moving")

	w.Env["GH_TOKEN"] = token
	w.Run("inbox").Want(cmdutil.ExitOK, "moving again")
	if moved := w.list().Moved; !merged(pr) || len(moved) > 0 {
		t.Errorf("merged: %t; moved once more: %+v", merged(pr), moved)
	}
}

func TestAnAnswerToAClosedPullRequestIsNotTriedForEver(t *testing.T) {
	w := newWorld(t)
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt, "other.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitWaiting)
	w.Repo.PR(1).Close(clitest.User)
	w.Run("answer", "1", "1")
	if l := w.list(); len(l.Moved) > 0 || len(l.Questions) > 0 {
		t.Errorf("%+v", l)
	}
}

// holdLease stands in for a loop at work on the pull request.
func (w world) holdLease(pr *hub.PR) store.Lease {
	lease, err := w.Store().Acquire(w.t.Context(), w.Ref(pr), store.Owner{ID: "other", PID: 42}, w.Clock.Now(), reconcile.LeaseTTL)
	w.check(err)
	return lease
}

func TestARunningLoopIsWokenAndNoSecondIsStarted(t *testing.T) {
	w := newWorld(t)
	pr := w.waitingPR()
	lease := w.holdLease(pr)
	before, err := w.Store().PR(t.Context(), lease.Ref)
	w.check(err)
	w.Run("answer", "1", "1").Want(cmdutil.ExitOK, "is running")
	if after, err := w.Store().PR(t.Context(), lease.Ref); err != nil || after.Epoch != lease.Epoch || after.Wanted <= before.Wanted {
		t.Errorf("%+v, %v", after, err)
	}
}

func TestAnAnswerDoesNotLiftTheUsersStop(t *testing.T) {
	w := newWorld(t)
	pr := w.waitingPR("--auto-merge")
	db, lease := w.Store(), w.holdLease(pr)
	state, err := reconcile.Load(t.Context(), db, lease.Ref)
	w.check(err)
	block := review.Question{ID: "limit", Choices: review.Choices{Options: []review.Option{{Label: "Stop", Effect: review.EffectStop}}}}
	records, err := review.Encode([]review.Event{
		review.Decided{Blocker: "limit", Decisions: []review.Decision{{Question: &block}}},
		review.Answered{Question: block.ID, Answer: review.Answer{Option: 1}},
	}, state.Seq, w.Clock.Now())
	w.check(err)
	w.check(db.Append(t.Context(), lease, state.Seq, records))
	w.check(db.Release(t.Context(), lease))

	w.Run("answer", "1", "2").Want(cmdutil.ExitOK, "stopped at your word")
	w.Run("inbox").Want(cmdutil.ExitOK)
	if merged(pr) {
		t.Error("it was merged")
	}
}

func TestAnAnswerCanBeChangedUntilItsEffectIsPushed(t *testing.T) {
	w := newWorld(t)
	pr := w.waitingPR()
	w.Run("undo", "1").Want(cmdutil.ExitError, "no answer to take back")
	w.Run("undo").Want(cmdutil.ExitUsage, "number")
	w.Run("answer", "1", "2").Want(cmdutil.ExitOK)
	w.Run("answer", "1", "1").Want(cmdutil.ExitError, "buddhi undo 1")

	w.Run("undo", "1").Want(cmdutil.ExitOK, "taken back", "open again")
	if rulings := clitest.JSON[[]any](w.Run("rulings", "--json").Want(cmdutil.ExitOK)); len(rulings) > 0 || !w.question(1).State.Open() {
		t.Errorf("the question is %s, with the rulings %v", w.question(1).State, rulings)
	}
	thread := pr.View().Threads[0].Comments
	if last := thread[len(thread)-1].Body; !strings.Contains(last, "taken back") {
		t.Errorf("the thread ends with %q", last)
	}

	w.Run("answer", "1", "1").Want(cmdutil.ExitOK)
	if got := w.Repo.Files(pr.Branch())["keep.txt"]; got != "90 days\n" {
		t.Errorf("the branch has %q", got)
	}
	w.Run("undo", "1").Want(cmdutil.ExitError, "its effect is pushed")
}
