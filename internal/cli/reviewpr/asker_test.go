package reviewpr_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/store"
)

func answerFile(t *testing.T, w *clitest.World) string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(w.Folders().Answers, "*"))
	if len(files) != 1 {
		t.Fatalf("answer files: %v (%v)", files, err)
	}
	return files[0]
}

func spent(t *testing.T, w *clitest.World) int {
	t.Helper()
	a := w.App()
	settings, err := a.Settings(config.Layer{})
	must(t, err)
	decider, err := a.Decider(t.Context(), app.Me, settings)
	must(t, err)
	standing, err := decider.Standing(t.Context())
	must(t, err)
	return standing.Spent
}

// unhurried is a virtual clock that does not outrun a person. Once a question is shown, it stands still until goOn is set.
// Otherwise the loop's lease, which is renewed in real time, would lapse while the test looks at it.
type unhurried struct {
	clock.Clock
	out           *clitest.Output
	resting, goOn atomic.Bool
}

func (u *unhurried) Sleep(ctx context.Context, d time.Duration) error {
	for {
		if err := (clock.System{}).Sleep(ctx, 2*time.Millisecond); err != nil {
			return err
		}
		if u.goOn.Load() || !strings.Contains(u.out.String(), "file://") {
			return u.Clock.Sleep(ctx, d)
		}
		u.resting.Store(true)
	}
}

// waiting is a loop that has come to its question, and waits for the answer.
type waiting struct {
	*clitest.World
	out   *clitest.Output
	clock *unhurried
	keys  io.Writer
	done  chan clitest.Result
}

func startWaiting(t *testing.T, terminal bool) waiting {
	w := waiting{World: clitest.New(t, clitest.Options{}), out: &clitest.Output{}, done: make(chan clitest.Result, 1)}
	w.clock = &unhurried{Clock: w.Clock, out: w.out}
	w.Clock, w.Env["BUDDHI_ANSWER_TIMEOUT"] = w.clock, "1000h"
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	in, keys := io.Pipe()
	w.keys = keys
	ended := make(chan struct{})
	t.Cleanup(func() { <-ended; _ = in.Close() })
	go func() {
		defer close(ended)
		w.done <- w.RunWith(t.Context(), cmdutil.Streams{In: in, Out: w.out, InTerminal: terminal, OutTerminal: terminal}, "review-pr", "--auto-merge")
	}()
	clitest.Await(t, "the question", w.clock.resting.Load)
	return w
}

func (w waiting) wantMerged(t *testing.T, content string) {
	t.Helper()
	w.clock.goOn.Store(true)
	w.out.Await(t, "acme/shop#1: merged")
	(<-w.done).Want(cmdutil.ExitOK)
	if got := w.Repo.Files("main")["keep.txt"]; got != content {
		t.Errorf("main has %q", got)
	}
	if left, _ := filepath.Glob(filepath.Join(w.Folders().Answers, "*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestTheAnswerFileIsPickedUpOnSaveAndABadAnswerLeavesTheQuestionOpen(t *testing.T) {
	t.Parallel()
	for name, terminal := range map[string]bool{"in a pipe": false, "beside a prompt": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := startWaiting(t, terminal)
			if terminal {
				w.out.Await(t, "Your answer (1-2)> ")
			}
			path := answerFile(t, w.World)
			blank := strings.TrimSpace(read(t, path))
			w.Write(path, blank+"7\r\n")
			w.out.Await(t, "there is no option 7")
			w.Write(path, blank+"1)\r\n")
			w.wantMerged(t, "90 days\n")
			if prompted := strings.Contains(w.out.String(), "Type a number"); prompted != terminal {
				t.Errorf("prompted is %v:\n%s", prompted, w.out)
			}
		})
	}
}

func TestThePromptAsksAgainUntilItHasAnAnswer(t *testing.T) {
	t.Parallel()
	w := startWaiting(t, true)
	_, err := io.WriteString(w.keys, "1 or 2\n2\n")
	must(t, err)
	w.out.Await(t, "names more than one option")
	w.wantMerged(t, clitest.Doubt)
}

func TestThePromptOutlastsAFailedReadOfTheStore(t *testing.T) {
	t.Parallel()
	w := startWaiting(t, true)
	w.out.Await(t, "Your answer (1-2)> ")
	db := w.Store().DB()
	_, err := db.ExecContext(t.Context(), "ALTER TABLE questions RENAME TO away")
	must(t, err)
	w.out.Await(t, "no such table")
	_, err = db.ExecContext(t.Context(), "ALTER TABLE away RENAME TO questions")
	must(t, err)
	_, err = io.WriteString(w.keys, "1\n")
	must(t, err)
	w.wantMerged(t, "90 days\n")
}

func TestAQuestionLeftForLaterIsAnsweredFromAnotherTerminal(t *testing.T) {
	t.Parallel()
	w := startWaiting(t, true)
	_, err := io.WriteString(w.keys, "\n")
	must(t, err)
	w.out.Await(t, "question 1 stays open")
	w.Run("status", "--wait").Want(cmdutil.ExitWaiting, "How long are carts kept?", "is at work on it")
	w.Run("answer", "1", "2").Want(cmdutil.ExitOK, "is running")
	w.wantMerged(t, clitest.Doubt)
}

func TestAnAnswerSavedWhileNoLoopRanIsTakenByTheNext(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitWaiting, "buddhi answer 1")
	path := answerFile(t, w)
	w.Write(path, strings.TrimSpace(read(t, path))+" 2\n")
	w.Run("review-pr").Want(cmdutil.ExitOK, "Leave it at 30 days")
}

func TestADeferredQuestionPingsNobodyButIsShownOnATerminal(t *testing.T) {
	t.Parallel()
	var pings atomic.Int32
	webhook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { pings.Add(1) }))
	defer webhook.Close()
	script := clitest.Script()
	script.Labels[2].SameAs = ""
	w := clitest.New(t, clitest.Options{Script: script})
	w.Configure("budget: 1\nhard_cap: on\nnotify:\n  webhook:\n    url: " + webhook.URL)
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitWaiting, "╭─ Question 1")
	w.Run("review-pr").Want(cmdutil.ExitWaiting, "╭─ Question 1")

	w.OpenPR(hub.Files{"other.txt": clitest.Doubt})
	if got := w.Run("review-pr").Want(cmdutil.ExitWaiting, "defer", "Question 2: How long"); strings.Contains(got.Stdout, "╭─") {
		t.Errorf("a panel where nobody is looking: %s", got)
	}
	w.RunWith(t.Context(), cmdutil.Streams{OutTerminal: true}, "review-pr").Want(cmdutil.ExitWaiting, "╭─ Question 2")
	second, err := w.Store().QuestionByNumber(t.Context(), 2)
	must(t, err)
	if second.State != store.Deferred || pings.Load() != 1 || spent(t, w) != 1 {
		t.Errorf("it is %s, after %d pings and a spend of %d", second.State, pings.Load(), spent(t, w))
	}
}
