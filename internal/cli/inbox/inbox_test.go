package inbox_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/store"
)

func TestAnEmptyInbox(t *testing.T) {
	w := newWorld(t)
	w.Run("inbox").Want(cmdutil.ExitOK, "No open questions", "0 of 25 interruptions", "bar is 0.50")
	w.Run("inbox", "--json").Want(cmdutil.ExitOK, `"questions":[]`)
	w.Run("inbox", "3").Want(cmdutil.ExitError, `no question "3"`)
}

func TestEveryOpenQuestionIsListedByStakes(t *testing.T) {
	w := newWorld(t)
	w.Configure("budget: 1\n")
	w.waitingPR()
	w.agentAsks("Rename the flag?", 0.2)
	w.agentAsks("Drop the old table? \x1b[2J"+strings.Repeat("It is large. ", 20), 0.95)

	l := w.list()
	var got []string
	for _, q := range l.Questions {
		got = append(got, q.Title[:4]+" "+string(q.State))
	}
	if strings.Join(got, ", ") != "Drop asked, How  asked, Rena deferred" || l.Budget.Spent != 2 || l.Budget.Ceiling != 1 || l.Budget.Bar != 0.95 {
		t.Errorf("%q, with %+v", got, l.Budget)
	}
	plain := w.Run("inbox").Want(cmdutil.ExitOK, "acme/shop#1 How long are carts kept?", "migrator (deferred) Rename the flag?", "bar is 0.95")
	for line := range strings.Lines(plain.Stdout) {
		if ui.Width(line) > 80 || strings.Contains(line, "\x1b") {
			t.Errorf("%q", line)
		}
	}
	w.Run("inbox", "#1").Want(cmdutil.ExitOK, "★ 1. Keep them for 90 days", "orders are kept that long", "file://")
	if after := w.list().Budget.Spent; after != 2 {
		t.Errorf("looking spent the budget: %d", after)
	}
}

func TestBrokenSettingsHideNoQuestion(t *testing.T) {
	w := newWorld(t)
	w.agentAsks("Drop the old table?", 0.8)
	w.Configure("budgit: 3\n")
	w.Run("inbox").Want(cmdutil.ExitOK, "Drop the old table?", "budgit")
	w.Run("answer", "1", "2").Want(cmdutil.ExitOK, "Hold off")
}

func TestAFileSavedWhileNoLoopRanIsPickedUp(t *testing.T) {
	w := newWorld(t)
	pr := w.waitingPR("--auto-merge")
	path := w.fileOf("1")
	pristine, err := os.ReadFile(path)
	w.check(err)

	w.typeIn(path, "7\n")
	w.Run("inbox").Want(cmdutil.ExitOK, "there is no option 7", "How long are carts kept?")
	w.Write(path, "\ufeff"+strings.ReplaceAll(string(pristine), "\n", "\r\n")+">1)\r\n")
	w.Run("inbox").Want(cmdutil.ExitOK, "Question 1, from its file: Keep them for 90 days", "moving again", "No open questions")
	if _, err := os.Stat(path); !merged(pr) || w.Repo.Files("main")["keep.txt"] != "90 days\n" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("merged: %t; the file: %v", merged(pr), err)
	}
}

func terminal(in io.Reader) cmdutil.Streams {
	return cmdutil.Streams{In: in, InTerminal: true, OutTerminal: true}
}

func TestOnATerminalItWalksThroughThem(t *testing.T) {
	w := newWorld(t)
	pr := w.waitingPR("--auto-merge")
	w.agentAsks("Drop the old table?", 0.8)
	w.agentAsks("Rename the flag?", 0.3)
	w.agentAsks("Sort the imports?", 0.2)

	w.RunWith(t.Context(), terminal(strings.NewReader("1\n")), "inbox", "--list").Want(cmdutil.ExitOK)
	w.RunWith(t.Context(), terminal(strings.NewReader("12\n1\n5\n1\n\nCall it --force\nq\n")), "inbox").
		Want(cmdutil.ExitOK, "first column", "there is no option 5", "Question 1: Keep them for 90 days", "Question 3: Call it --force", "2 still open")
	if left := w.list().Questions; !merged(pr) || len(left) != 2 || left[0].Number != 2 || left[1].Number != 4 {
		t.Errorf("merged: %t; left: %+v", merged(pr), left)
	}
}

func TestAWalkStartsOneLoopForAllOfAPullRequestsAnswers(t *testing.T) {
	for name, keys := range map[string]string{"to the end": "\n2\n2\n", "broken off": "\n2\n"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			pr := w.OpenPR(map[string]string{"keep.txt": clitest.Doubt, "other.txt": clitest.Doubt})
			w.Run("review-pr").Want(cmdutil.ExitWaiting)
			if asked := len(w.list().Questions); asked != 2 {
				t.Fatalf("%d questions", asked)
			}
			w.RunWith(t.Context(), terminal(strings.NewReader(keys)), "inbox").Want(cmdutil.ExitOK, "moving again")
			if tracked, err := w.Store().PR(t.Context(), w.Ref(pr)); err != nil || tracked.Epoch != 2 {
				t.Errorf("%d loops ran in all: %v", tracked.Epoch, err)
			}
		})
	}
}

func TestThePromptGivesWayToAnAnswerFromElsewhere(t *testing.T) {
	w := newWorld(t)
	w.agentAsks("Drop the old table?", 0.8)
	w.agentAsks("Rename the flag?", 0.3)
	second := w.fileOf("2")
	in, keyboard := io.Pipe()
	defer keyboard.Close()
	var screen clitest.Output
	streams := terminal(in)
	streams.Out = &screen
	done := make(chan clitest.Result, 1)
	go func() { done <- w.RunWith(t.Context(), streams, "inbox") }()

	_, err := io.WriteString(keyboard, "\n")
	w.check(err)
	screen.Await(t, "╭─ Question 1")
	w.Run("answer", "1", "go ahead").Want(cmdutil.ExitOK)
	screen.Await(t, "question 1 is already answered: Go ahead")
	_, err = io.WriteString(keyboard, "and the rest of a sentence\n")
	w.check(err)
	screen.Await(t, "╭─ Question 2")
	w.typeIn(second, "2")
	screen.Await(t, "Question 2, from its file: Hold off")
	(<-done).Want(cmdutil.ExitOK)
	if q := w.question(2); q.State != store.Answered || q.Answer.Option != 2 {
		t.Errorf("%+v", q)
	}
}
