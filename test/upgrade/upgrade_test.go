package upgrade

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/test/internal/oracle"
)

func TestTheDatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	w := restore(t)
	type shown struct {
		Command string
		Exit    cmdutil.ExitCode
		Output  any
	}
	for _, then := range lines[shown](t, "shown.jsonl") {
		now := w.Run(append(strings.Fields(then.Command), "--json")...).Want(then.Exit)
		now.Stdout = strings.ReplaceAll(now.Stdout, filepath.ToSlash(w.Home), "/home/author")
		for _, loss := range losses(then.Command, then.Output, clitest.JSON[any](now)) {
			t.Error(loss)
		}
	}
}

// losses lists where two JSON values differ, apart from keys that only the newer has.
func losses(path string, then, now any) (found []string) {
	switch then := then.(type) {
	case map[string]any:
		if now, ok := now.(map[string]any); ok {
			for key, value := range then {
				found = append(found, losses(path+"."+key, value, now[key])...)
			}
			return found
		}
	case []any:
		if now, ok := now.([]any); ok && len(now) == len(then) {
			for i := range then {
				found = append(found, losses(fmt.Sprintf("%s[%d]", path, i), then[i], now[i])...)
			}
			return found
		}
	default:
		if then == now {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %v, and is %v", path, then, now)}
}

func TestTheLoopsGoOn(t *testing.T) {
	t.Parallel()
	unlabel := func(pr *hub.PR) { pr.SetLabel("maintainer", "do not merge", false) }
	for _, loop := range []struct {
		name  string
		pr    int
		flags string
		// stuck is how the same command ends while the person has done nothing. ExitOK is for a loop that needs nobody.
		stuck cmdutil.ExitCode
		// The person then gives an answer, which restarts the loop with its stored flags, or clears the block.
		answer string
		clear  func(*hub.PR)
		// What is left to do: the model's launches, and the summonses and replies in all.
		launches         string
		summons, replies int
		file, content    string
	}{
		{name: "merged", pr: merged, summons: 2, replies: 3, file: "cart.txt", content: "return err\n"},
		{
			name: "an open question", pr: openQuestion, stuck: cmdutil.ExitWaiting, answer: "2 1",
			launches: "fix", summons: 2, replies: 2, file: "price.txt", content: "round up\n",
		},
		{
			name: "the limit on cost", pr: outOfMoney, flags: "--max-cost 0.25", stuck: cmdutil.ExitNotReady, answer: "3 2",
			launches: "fix", summons: 2, replies: 1, file: "tax.txt", content: "return err\n",
		},
		{
			name: "the limit on rounds", pr: outOfRounds, flags: "--max-rounds 1", stuck: cmdutil.ExitNotReady, answer: "4 2",
			launches: "fix", summons: 3, replies: 2, file: "stock.txt", content: "no flaw\n",
		},
		{name: "watching a hold label", pr: watchingLabel, stuck: cmdutil.ExitNotReady, clear: unlabel, summons: 1, file: "logo.txt", content: "A logo.\n"},
		{name: "asking about a hold label", pr: askingAboutLabel, stuck: cmdutil.ExitNotReady, clear: unlabel, summons: 1, file: "menu.txt", content: "A menu.\n"},
		{
			name: "watching a thread", pr: watchingThread, stuck: cmdutil.ExitNotReady,
			clear:   func(pr *hub.PR) { pr.Resolve("maintainer", pr.View().Threads[0].ID, true) },
			summons: 1, replies: 1, file: "names.txt", content: "A name.\n",
		},
		{name: "a refused push", pr: pushRefused, summons: 2, replies: 1, file: "mail.txt", content: "return err\n"},
		{name: "a refused push, and try again", pr: pushRefused, answer: "8 1", summons: 2, replies: 1, file: "mail.txt", content: "return err\n"},
		{name: "killed after a reply", pr: killedAfterReply, summons: 2, replies: 1, file: "pay.txt", content: "return err\n"},
		{name: "killed in a push", pr: killedInPush, summons: 2, replies: 1, file: "ship.txt", content: "return err\n"},
	} {
		t.Run(loop.name, func(t *testing.T) {
			t.Parallel()
			w := restore(t)
			pr, before := w.Repo.PR(loop.pr), tallyOf(t, w, loop.pr)
			if before.pings != 8 || before.questions != 8 {
				t.Fatalf("the release asked 8 questions, and left %+v", before)
			}
			command := append([]string{"review-pr", strconv.Itoa(loop.pr), "--auto-merge"}, strings.Fields(loop.flags)...)
			if loop.stuck != cmdutil.ExitOK {
				w.Run(command...).Want(loop.stuck)
				if after := tallyOf(t, w, loop.pr); after != before {
					t.Fatalf("with nothing changed, it went from %+v to %+v", before, after)
				}
			}
			if loop.clear != nil {
				loop.clear(pr)
			}
			if loop.answer != "" {
				w.Run(append([]string{"answer"}, strings.Fields(loop.answer)...)...).Want(cmdutil.ExitOK)
			} else {
				w.Run(command...).Want(cmdutil.ExitOK)
			}

			if merges, got := len(pr.Events(hub.Merged)), w.Repo.Files("main")[loop.file]; merges != 1 || got != loop.content {
				t.Fatalf("after %d merges, main has %q:\n%s", merges, got, w.Run("logs", strconv.Itoa(loop.pr)))
			}
			roles := strings.Fields(loop.launches)
			wantLaunches(t, w, roles)
			want := before
			want.summons, want.replies, want.open = loop.summons, loop.replies, 0
			want.usd += launchUSD * float64(len(roles))
			if got := tallyOf(t, w, loop.pr); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if verdict := oracle.Judge(pr); len(verdict) > 0 {
				t.Error(verdict)
			}
		})
	}
}

func wantLaunches(t *testing.T, w *clitest.World, want []string) {
	t.Helper()
	var roles []string
	for _, launch := range w.Model.Launches() {
		roles = append(roles, launch.Role)
	}
	if !slices.Equal(roles, want) {
		t.Errorf("the model was launched for %q, want %q", roles, want)
	}
}

func TestTheRulingHoldsForANewPullRequest(t *testing.T) {
	t.Parallel()
	w := restore(t)
	pr := w.OpenPR(hub.Files{"keep.txt": "30 days, at most\n"})
	w.Run("review-pr", "--auto-merge").Want(cmdutil.ExitOK, "merged")
	if reply := pr.Events(hub.Replied); len(reply) != 1 || !strings.Contains(reply[0].Body, "answered earlier") {
		t.Errorf("replies: %v", reply)
	}
}

// A tally counts what must not happen twice. Questions and pings are of all pull requests.
type tally struct {
	questions, pings, open int
	summons, replies       int
	usd                    float64
}

func tallyOf(t *testing.T, w *clitest.World, number int) tally {
	pr := w.Repo.PR(number)
	questions, err := w.Store().Questions(t.Context(), store.QuestionFilter{})
	must(t, err)
	n := tally{questions: len(questions), summons: len(pr.Events(hub.ReviewRequested)), replies: len(pr.Events(hub.Replied))}
	for _, q := range questions {
		if q.State.Open() && q.Ref == w.Ref(pr) {
			n.open++
		}
	}
	n.pings = clitest.JSON[struct{ Budget struct{ Spent int } }](w.Run("inbox", "--json")).Budget.Spent
	n.usd = clitest.JSON[struct {
		USD float64 `json:"cost_usd"`
	}](w.Run("explain", strconv.Itoa(number), "--json")).USD
	return n
}
