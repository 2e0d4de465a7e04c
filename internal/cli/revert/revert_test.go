package revert_test

import (
	"context"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
)

func fixed(t *testing.T) (*clitest.World, *hub.PR) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
	w.Run("review-pr").Want(cmdutil.ExitOK)
	return w, pr
}

func wantCart(t *testing.T, w *clitest.World, pr *hub.PR, content, commits string) {
	t.Helper()
	w.Git("fetch", "-q")
	branch := "origin/" + pr.Branch()
	if got, n := w.Git("show", branch+":cart.txt"), w.Git("rev-list", "--count", "origin/main.."+branch); got != strings.TrimSpace(content) || n != commits {
		t.Fatalf("after %s commits the file is %q\n%s", n, got, w.Run("logs").Stdout)
	}
}

func TestARevertIsReviewedAndTheFindingStaysUnfixed(t *testing.T) {
	w, pr := fixed(t)
	w.Run("revert", "9").Want(cmdutil.ExitError, "nothing was reverted", "names no fix")
	w.Run("revert", "1").Want(cmdutil.ExitOK, "will be reverted: The error is dropped", "moving again")
	wantCart(t, w, pr, clitest.Bug, "3")
	r := clitest.JSON[report.Report](w.Run("review-pr", "--json").Want(cmdutil.ExitOK))
	if f := r.Findings[0]; f.State != report.Skipped || f.RevertedIn != r.Head || r.ReviewedHead != r.Head {
		t.Errorf("%+v", r)
	}
	w.Run("revert", "1").Want(cmdutil.ExitError, "names no fix")
	wantCart(t, w, pr, clitest.Bug, "3")
}

func TestAConflictIsAskedAboutAndHoldsTheMerge(t *testing.T) {
	w, pr := fixed(t)
	w.Git("pull", "-q")
	w.Write("cart.txt", "return err // checked\n")
	w.Git("commit", "-qam", "Explain")
	w.Git("push", "-q")
	w.Run("revert", "1").Want(cmdutil.ExitOK)
	w.Run("review-pr", "--auto-merge").Want(cmdutil.ExitNotReady, "the same lines of cart.txt")
	w.Run("answer", "1", "Keep the fix after all").Want(cmdutil.ExitOK)
	if len(pr.Events(hub.Merged)) != 1 || w.Repo.Files("main")["cart.txt"] != "return err // checked\n" {
		t.Error(w.Run("logs").Stdout)
	}
}

// cue does something as soon as a run has printed some words.
type cue struct {
	after string
	do    func()
}

func (k cue) Write(p []byte) (int, error) {
	if strings.Contains(string(p), k.after) {
		k.do()
	}
	return len(p), nil
}

func TestARevertThatIsCutShortLandsOnce(t *testing.T) {
	w, pr := fixed(t)
	if err := w.Store().Order(t.Context(), w.Ref(pr), review.Order{Kind: review.OrderRevert, Point: "p1"}); err != nil {
		t.Fatal(err)
	}
	for _, after := range []string{"asked for it", "committed", "it reverts a fix", "pushed"} {
		ctx, kill := context.WithCancel(t.Context())
		w.RunWith(ctx, cmdutil.Streams{Out: cue{after, kill}}, "review-pr")
		if ctx.Err() == nil {
			t.Errorf("no run came to %q", after)
		}
		kill()
	}
	w.Run("review-pr").Want(cmdutil.ExitOK)
	wantCart(t, w, pr, clitest.Bug, "3")
}

func TestATypedFlagReplacesAnOrderOnMerging(t *testing.T) {
	w, pr := fixed(t)
	for _, kind := range []review.OrderKind{review.OrderMergeOn, review.OrderStop} {
		if err := w.Store().Order(t.Context(), w.Ref(pr), review.Order{Kind: kind}); err != nil {
			t.Fatal(err)
		}
	}
	w.Run("review-pr", "--no-auto-merge").Want(cmdutil.ExitOK, "stops when ready")
	if len(pr.Events(hub.Merged)) > 0 {
		t.Error("it was merged")
	}
}

func TestARunningLoopObeysBeforeItMerges(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	pr, db := w.OpenPR(hub.Files{"cart.txt": clitest.Bug}), w.Store()
	turnOff := func() {
		if err := db.Order(t.Context(), w.Ref(pr), review.Order{Kind: review.OrderMergeOff}); err != nil {
			t.Error(err)
		}
	}
	w.RunWith(t.Context(), cmdutil.Streams{Out: cue{"found nothing", turnOff}}, "review-pr", "--auto-merge").Want(cmdutil.ExitOK)
	if len(pr.Events(hub.Merged)) > 0 {
		t.Error("it was merged")
	}
}
