package reviewpr_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/several"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/agent"
)

func together(t *testing.T, test func(*testing.T, *clitest.World)) {
	t.Parallel()
	clitest.Together(t, clitest.Options{}, test)
}

// addRepo makes another like the shop.
func addRepo(tb testing.TB, w *clitest.World, name string, change func(*hub.RepoConfig)) *hub.Repo {
	tb.Helper()
	like := clitest.Shop()
	like.Name = name
	change(like)
	repo, err := w.Hub.AddRepo(*like)
	must(tb, err)
	return repo
}

func settings(yaml string) func(*hub.RepoConfig) {
	return func(c *hub.RepoConfig) { c.Files[config.RepoFile] = yaml }
}

func open(repo *hub.Repo, path, content string) *hub.PR {
	return repo.Open(hub.PRConfig{Author: clitest.User, Title: "Change " + path, Files: hub.Files{path: content}})
}

func merged(pr *hub.PR) bool { return pr.View().State == hub.StateMerged }

func wantCount(tb testing.TB, out fmt.Stringer, text string, n int) {
	tb.Helper()
	if got := strings.Count(out.String(), text); got != n {
		tb.Errorf("%q comes %d times, want %d, in\n%s", text, got, n, out)
	}
}

// watch starts a command that goes on until the test ends.
func watch(t *testing.T, w *clitest.World, streams cmdutil.Streams, args ...string) (*clitest.Output, <-chan clitest.Result) {
	out, done := &clitest.Output{}, make(chan clitest.Result, 1)
	streams.Out, streams.Err = out, out
	var running sync.WaitGroup
	running.Go(func() { done <- w.RunWith(t.Context(), streams, append([]string{"review-pr"}, args...)...) })
	time.Sleep(time.Second) // so that this cleanup comes before that of the command's store
	t.Cleanup(running.Wait)
	return out, done
}

func TestEachOfSeveralHasItsOwnSettingsAndNoneStopsTheRest(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		first := w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
		site := open(addRepo(t, w, "acme/site", settings("reviewers: [codex]\n")), "a.txt", "a\n")
		open(addRepo(t, w, "acme/broken", settings("max_round: 2\n")), "a.txt", "a\n")

		got := w.Run("review-pr", "1", "#1", "99", "acme/broken#1", "https://"+clitest.Host+"/acme/site/pull/1", "--auto-merge", "--json").Want(cmdutil.ExitError)
		endings := map[string]string{}
		for line := range strings.Lines(got.Stdout) {
			var end struct{ PR, Outcome, Error string }
			must(t, json.Unmarshal([]byte(line), &end))
			endings[end.PR] += end.Outcome + end.Error
		}
		if len(endings) != 4 || endings["acme/shop#1"] != "merged" || endings["acme/site#1"] != "not_ready" ||
			!strings.Contains(endings["acme/broken#1"], "max_rounds") || !strings.Contains(endings["acme/shop#99"], "check the") {
			t.Errorf("the endings: %q", endings)
		}
		if !merged(first) || merged(site) {
			t.Errorf("merged: %v and %v", merged(first), merged(site))
		}
		for line := range strings.Lines(got.Stderr) {
			if !regexp.MustCompile(`^acme/\w+#\d+ |done: 2 left out, 1 merged, 1 not ready`).MatchString(line) {
				t.Errorf("this names no pull request: %q", line)
			}
		}
		if log := w.Run("logs", "1").Want(cmdutil.ExitOK, "summon copilot", "acme/shop#1: merged"); strings.Contains(log.Stdout, "codex") {
			t.Errorf("the log has another's lines: %s", log)
		}
	})
}

func TestMineLeavesAloneWhatIsNotForItAndEndsWhenDone(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		own, asking := open(w.Repo, "cart.txt", clitest.Bug), open(w.Repo, "keep.txt", clitest.Doubt)
		site := open(addRepo(t, w, "acme/site", func(*hub.RepoConfig) {}), "a.txt", "a\n")
		untouched := []*hub.PR{
			w.Repo.Open(hub.PRConfig{Author: clitest.User, Draft: true, Files: hub.Files{"b.txt": "b\n"}}),
			w.Repo.Open(hub.PRConfig{Author: "acme", Files: hub.Files{"c.txt": "c\n"}}),
			open(addRepo(t, w, "acme/old", func(c *hub.RepoConfig) { c.Archived = true }), "a.txt", "a\n"),
		}
		w.Checkout = t.TempDir()

		w.Run("review-pr", "--mine", "--dry-run").Want(cmdutil.ExitOK, "You have 5 open", "acme/site#1 Change a.txt", "acme/shop#3 is a draft")
		if writes := w.Hub.Usage().Writes; writes > 0 {
			t.Fatalf("a dry run wrote %d times", writes)
		}
		w.Run("review-pr", "--mine", "--until-done", "--repo", "acme/sight").Want(cmdutil.ExitError, "check the")
		w.Run("review-pr", "--mine", "--until-done", "--repo", "acme/site").Want(cmdutil.ExitOK, "in github.example/acme/site", "done: 1 ready")
		got := w.Run("review-pr", "--mine", "--until-done", "--auto-merge", "--max-rounds", "7").
			Want(cmdutil.ExitWaiting, "in any repository on github.example", "--auto-merge covers them all", "archived", "done: 2 left out, 2 merged, 1 waiting")
		wantCount(t, got, "is a draft", 1)
		for _, pr := range untouched {
			if len(pr.Events(hub.Summoned)) > 0 || merged(pr) {
				t.Errorf("%s was taken", pr.URL())
			}
		}
		questions, err := w.Store().Questions(t.Context(), store.QuestionFilter{})
		if !merged(own) || !merged(site) || len(questions) != 1 || err != nil {
			t.Fatalf("%d questions (%v) after %s", len(questions), err, got)
		}

		later := open(w.Repo, "d.txt", "d\n")
		w.Run("answer", "1", "1").Want(cmdutil.ExitOK, "moving again")
		tracked, err := w.Store().PR(t.Context(), w.Ref(asking))
		if args := strings.Join(tracked.Launch.Args, " "); !merged(asking) || merged(later) || args != "review-pr github.example/acme/shop#2 --auto-merge=true --max-rounds=7" {
			t.Errorf("the answer started %q (%v)", args, err)
		}
	})
}

func TestMineLeavesWhatWasGivenUpLongAgo(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		old, touched := open(w.Repo, "a.txt", "a\n"), open(w.Repo, "b.txt", "b\n")
		time.Sleep(61 * 24 * time.Hour)
		touched.Commit(clitest.User, "Go on", hub.Files{"b.txt": "c\n"})
		got := w.Run("review-pr", "--mine", "--auto-merge", "--until-done").Want(cmdutil.ExitOK, "over 60 days")
		if len(old.Events(hub.Summoned)) > 0 || !merged(touched) {
			t.Error(got)
		}
		w.Run("review-pr", "1", "--auto-merge").Want(cmdutil.ExitOK, "merged")
	})
}

func TestMineLandsAStackWhoseMiddleWasMergedIntoItsBottom(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		repo := addRepo(t, w, "acme/site", func(c *hub.RepoConfig) { c.Bots[0].Delay = time.Minute })
		onto := func(below *hub.PR, path string) *hub.PR {
			return repo.Open(hub.PRConfig{Author: clitest.User, Base: below.Branch(), Files: hub.Files{path: "plain\n"}})
		}
		bottom := open(repo, "bottom.txt", "plain\n")
		middle := onto(bottom, "middle.txt")
		top := onto(middle, "top.txt")
		must(t, middle.Merge(clitest.User, hub.Squash))
		// The top's loop has moved it and ended, well before the bottom merges.
		time.AfterFunc(30*time.Second, func() { bottom.Commit(clitest.User, "More", hub.Files{"cart.txt": clitest.Bug}) })

		got := w.Run("review-pr", "--mine", "--until-done", "--auto-merge").Want(cmdutil.ExitOK, "done: 2 merged")
		if files := repo.Files("main"); files["cart.txt"] != clitest.Fixed || files["middle.txt"] == "" || files["top.txt"] == "" || len(top.Events(hub.Summoned)) != 1 {
			t.Errorf("main has %v, after %d summonses in %s", files, len(top.Events(hub.Summoned)), got)
		}
	})
}

func TestMineFollowsWhatHappensLater(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		ready := open(w.Repo, "a.txt", "a\n")
		draft := w.Repo.Open(hub.PRConfig{Author: clitest.User, Draft: true, Files: hub.Files{"b.txt": "b\n"}})
		open(addRepo(t, w, "acme/broken", settings("max_round: 2\n")), "a.txt", "a\n")
		var down atomic.Bool
		var looks atomic.Int32
		down.Store(true)
		w.Hub.SetFaults(func(r hub.Request) hub.Fault {
			if r.Operation == "Snapshot" {
				looks.Add(1)
			}
			if r.Operation == "OwnPulls" && down.Load() {
				return hub.Fault{Status: http.StatusBadGateway}
			}
			return hub.Fault{}
		})
		out, done := watch(t, w, cmdutil.Streams{}, "--mine")
		time.Sleep(2 * time.Minute)
		down.Store(false)
		time.Sleep(20 * time.Minute)
		wantCount(t, out, "it will be tried again", 1)
		wantCount(t, out, "ready to merge", 1)
		w.Run("review-pr", "--mine").Want(cmdutil.ExitError, "another `buddhi review-pr` has")

		looks.Store(0)
		if time.Sleep(30 * time.Minute); looks.Load() > 2 {
			t.Errorf("%d looks at what has not changed", looks.Load())
		}

		w.Repo.Commit(clitest.User, ready.Branch(), "More", hub.Files{"cart.txt": clitest.Bug})
		draft.SetDraft(clitest.User, false)
		stopped := open(w.Repo, "c.txt", "c\n")
		time.Sleep(10 * time.Minute)
		if got := w.Repo.Files(ready.Branch())["cart.txt"]; got != clitest.Fixed {
			t.Errorf("the push was left as %q", got)
		}
		wantCount(t, out, "ready to merge", 4)

		w.Run("stop", "3").Want(cmdutil.ExitOK, "Stopped")
		w.Repo.Commit(clitest.User, stopped.Branch(), "More", hub.Files{"c.txt": "d\n"})
		must(t, draft.Merge(clitest.User, hub.Squash))
		time.Sleep(5 * time.Minute)
		if len(stopped.Events(hub.Summoned)) != 1 {
			t.Errorf("a stopped one was taken up:\n%s", out)
		}
		wantCount(t, out, "max_rounds", 1)
		w.Run("status", "2").Want(cmdutil.ExitOK, "merged")
		w.Run("stop", "--all").Want(cmdutil.ExitOK, "Stopped")
		(<-done).Want(cmdutil.ExitError)
	})
}

func TestOneOfSeveralIsStoppedOrExemptedAlone(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		slow := addRepo(t, w, "acme/slow", func(c *hub.RepoConfig) { c.Bots[0].Delay = 5 * time.Minute })
		var prs []*hub.PR
		for i := range 5 {
			prs = append(prs, open(slow, fmt.Sprint(i, ".txt"), "a\n"))
		}
		other, done := watch(t, w, cmdutil.Streams{}, "acme/slow#5")
		out, all := watch(t, w, cmdutil.Streams{}, "--mine", "--auto-merge")
		time.Sleep(time.Minute)
		w.Run("stop", "acme/slow#1").Want(cmdutil.ExitOK, "Stopped the loop on acme/slow#1")
		w.Run("review-pr", "acme/slow#2", "--no-auto-merge").Want(cmdutil.ExitError, "already has")
		prs[2].SetDraft(clitest.User, true)
		time.Sleep(15 * time.Minute)
		(<-done).Want(cmdutil.ExitOK)
		wantCount(t, out, "a loop already has", 1)
		for i, pr := range prs {
			if merged(pr) != (i >= 3) {
				t.Errorf("merged is %v for #%d:\n%s%s", merged(pr), i+1, out, other)
			}
		}
		if questions, err := w.Store().Questions(t.Context(), store.QuestionFilter{}); len(questions) > 0 || err != nil {
			t.Errorf("it asked %+v (%v)", questions, err)
		}
		w.Run("stop", "--all").Want(cmdutil.ExitOK)
		(<-all).Want(cmdutil.ExitNotReady)

		prs[2].SetDraft(clitest.User, false)
		w.Run("review-pr", "--mine", "--auto-merge", "--until-done").Want(cmdutil.ExitOK, "acme/slow#1", "stopped at your word", "1 left out, 1 merged, 1 ready")
	})
}

func TestAPullRequestIsExemptedBeforeMineHasSeenIt(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		out, _ := watch(t, w, cmdutil.Streams{}, "--mine", "--auto-merge")
		var prs []*hub.PR
		for i := range 4 {
			prs = append(prs, open(w.Repo, fmt.Sprint(i, ".txt"), "a\n"))
		}
		watch(t, w, cmdutil.Streams{}, "1", "--no-auto-merge")
		watch(t, w, cmdutil.Streams{}, "2", "3", "--no-auto-merge")
		w.Run("review-pr", "9", "--no-auto-merge").Want(cmdutil.ExitError)
		time.Sleep(20 * time.Minute)
		for i, pr := range prs {
			if merged(pr) != (i == 3) {
				t.Errorf("merged is %v for #%d:\n%s", merged(pr), i+1, out)
			}
		}
		w.Run("status", "9").Want(cmdutil.ExitError, "no loop has worked on")
	})
}

func TestQuestionsComeOneAtATimeWhileOtherWorkGoesOn(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		w.Env["BUDDHI_ANSWER_TIMEOUT"] = "1h"
		first, clean := open(w.Repo, "keep.txt", clitest.Doubt), open(w.Repo, "a.txt", "a\n")
		second := open(addRepo(t, w, "acme/site", func(*hub.RepoConfig) {}), "keep.txt", clitest.Doubt)
		in, keys := io.Pipe()
		defer in.Close()
		out, done := watch(t, w, cmdutil.Streams{In: in, InTerminal: true, OutTerminal: true}, "1", "2", "acme/site#1", "--auto-merge")
		for answered := range 2 {
			time.Sleep(3 * time.Minute)
			wantCount(t, out, "Your answer (1-2)>", answered+1)
			if !merged(clean) || (merged(first) || merged(second)) != (answered > 0) {
				t.Fatalf("after %d answers:\n%s", answered, out)
			}
			_, err := io.WriteString(keys, "2\n")
			must(t, err)
		}
		(<-done).Want(cmdutil.ExitOK)
	})
}

func TestSeveralAreDetachedAsOneProcess(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		pr := open(w.Repo, "a.txt", "a\n")
		got := clitest.JSON[several.Detached](w.Run("review-pr", "1", "7", "--detach", "--auto-merge", "--json").Want(cmdutil.ExitError, "acme/shop#7 is left out"))
		if fmt.Sprint(got.PRs) != "[acme/shop#1]" || len(got.Left) != 1 || !got.Started || !merged(pr) {
			t.Errorf("%+v", got)
		}
		if !strings.Contains(read(t, got.Log), "acme/shop#1 ") || !strings.Contains(read(t, background.LogPath(w.Folders(), w.Ref(pr))), "summon copilot") {
			t.Error("a log lacks its lines")
		}
		w.Run("review-pr", "--mine", "--until-done", "--detach").Want(cmdutil.ExitOK, "log: ")
		w.Hub.Revoke(w.Env["GH_TOKEN"])
		w.Run("review-pr", "--mine", "--detach").Want(cmdutil.ExitError, "did not start", "gh auth login")
		w.Run("review-pr", "--mine", "1").Want(cmdutil.ExitUsage, "not both")
		w.Run("review-pr", "--until-done").Want(cmdutil.ExitUsage, "goes with --mine")
	})
}

// slowAgent takes its time over each launch, and notes the most that ran at once.
type slowAgent struct {
	agent.Program
	takes time.Duration

	mu            sync.Mutex
	running, most int
}

func (s *slowAgent) Run(ctx context.Context, call agent.Call) (agent.Reply, error) {
	count := func(n int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.running += n
		s.most = max(s.most, s.running)
	}
	count(1)
	defer count(-1)
	time.Sleep(s.takes)
	return s.Program.Run(ctx, call)
}

func slowDown(w *clitest.World, takes time.Duration) *slowAgent {
	slow := &slowAgent{Program: w.Model, takes: takes}
	w.Adapt = func(a *app.App) { a.NewProgram = func(agent.Config) (agent.Program, error) { return slow, nil } }
	return slow
}

func TestAgentsAreBoundedAcrossPullRequestsAndTheWaitCostsNoLooks(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		const prs = 6
		slow := slowDown(w, 3*time.Minute)
		for i := range prs {
			open(w.Repo, fmt.Sprint(i, ".txt"), clitest.FalseAlarm)
		}
		w.Run("review-pr", "--mine", "--until-done").Want(cmdutil.ExitOK, "waiting for a free agent", "done: 6 ready")
		if points := w.Hub.Usage().Points; slow.most < 2 || slow.most > 4 || points > prs*40 {
			t.Errorf("%d agents at once, and %d points", slow.most, points)
		}
	})
}
