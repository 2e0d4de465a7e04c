//go:build unix

package gitea_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
)

// library is an open-source repository whose source and tests the module cache holds, as a dependency of ours.
const library = "github.com/dustin/go-humanize"

// halfNegated is the pull request's change, which forgets the teens.
const halfNegated = "\tswitch max(x, -x) % 10 {\n"

// The model's first fix breaks one of the library's own tests, so only a gate that runs them leads to the second.
func libraryScript() model.Script {
	repair := []model.Edit{{Path: "ordinals.go", Old: "switch n % 100 {", New: "switch n % 10 {"}}
	for _, teen := range []string{"11", "12", "13"} {
		repair = append(repair, model.Edit{Path: "ordinals.go", Old: "x%100 != " + teen, New: "n%100 != " + teen})
	}
	return model.Script{Remarks: []model.Remark{{When: "max(x, -x) % 10", Text: remarks[halfNegated]}}, Fixes: []model.Fix{
		{Failure: "TestOrdinals", Edits: repair},
		{Edits: []model.Edit{{Path: "ordinals.go", Old: halfNegated, New: "\tn := max(x, -x)\n\tswitch n % 100 {\n"}}},
	}}
}

func goSays(s *shop, args ...string) string {
	out, err := exec.CommandContext(s.Context(), "go", args...).Output()
	s.must(err)
	return strings.TrimSpace(string(out))
}

// newLibrary pushes the library to main, and leaves the change in the checkout, for the real claude to fix.
func newLibrary(t *testing.T) *shop {
	s := newShop(t)
	s.Configure(s.botSettings() + "reviewer_quiet: 1s\n")
	s.playBots()
	s.clone(s.repo.URL)
	s.Git("rm", "-rq", ".")
	s.changeLibrary()
	s.Git("push", "-q")
	return s
}

// changeLibrary commits the library, leaves the change in the checkout, and has loops run the real claude.
func (s *shop) changeLibrary() {
	s.Model = model.NewProgram(libraryScript())
	s.UseClaude()
	// In a new sandbox, each run would first compile the standard library.
	cache := goSays(s, "env", "GOCACHE")
	s.Env["GOCACHE"], s.Env["BUDDHI_SANDBOX_WRITE"], s.Env["BUDDHI_SANDBOX_ENV"] = cache, cache, "GOCACHE"
	s.must(os.CopyFS(s.Checkout, os.DirFS(goSays(s, "list", "-m", "-f", "{{.Dir}}", library))))
	s.Git("add", ".")
	s.Git("commit", "-qm", "Import the library")
	source, err := os.ReadFile(filepath.Join(s.Checkout, "ordinals.go"))
	s.must(err)
	s.Write("ordinals.go", strings.Replace(string(source), "\tswitch x % 10 {\n", halfNegated, 1))
}

// killSomewhere ends a process a random moment after one of its next acts, and reports whether it was still running.
func killSomewhere(t *testing.T, life *clitest.Process) bool {
	acts := 1 + rand.N(3)
	giteatest.Until(t, "an act or the end", func() bool {
		select {
		case <-life.Done():
			return true
		default:
			return strings.Count(life.Out.String(), "[auto]") >= acts
		}
	})
	select {
	case <-life.Done():
	case <-time.After(rand.N(400 * time.Millisecond)):
		// A kill during the merge costs minutes of waiting, so other tests play that on a virtual clock.
		if !strings.Contains(life.Out.String(), "[auto] merge") {
			life.Kill()
		}
	}
	t.Log(life.Result())
	return life.Result().Code < cmdutil.ExitOK
}

func TestPromise8ARealLibraryLandsThroughKillsAtRandomMoments(t *testing.T) {
	for name, kills := range map[string]int{"undisturbed": 0, "killed": 10} {
		t.Run(name, func(t *testing.T) {
			s := newLibrary(t)
			args := []string{"create-pr", "--title", "Give negative numbers ordinals", "--auto-merge"}
			for kills > 0 && killSomewhere(t, s.Start(args...)) {
				kills--
			}
			s.buddhi(args...).Want(cmdutil.ExitOK, "merged")

			if got := s.file("main", "ordinals.go"); !strings.Contains(got, "switch n % 10 {") || strings.Contains(got, "x%100") {
				t.Errorf("main has:\n%s", got)
			}
			if !slices.ContainsFunc(s.Model.Launches(), func(l model.Launch) bool { return strings.Contains(l.Prompt, "TestOrdinals") }) {
				t.Error("the library's own failure never reached the model")
			}
			s.wantThread("ordinals.go", 10, "-11st", "Fixed in")
			s.wantComments("/look", 2)
			s.wantComments("<!-- buddhi:", 1)
			var pulls []pull
			if s.bot.Call("GET", s.repo.Path+"/pulls?state=all", nil, &pulls); len(pulls) != 1 {
				t.Errorf("there are %d pull requests", len(pulls))
			}
		})
	}
}
