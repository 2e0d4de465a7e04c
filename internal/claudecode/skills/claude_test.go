package skills_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/claudecode/inflight"
	"github.com/buddhi/buddhi/internal/claudecode/skills"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
)

func bash(command string) model.Step {
	return model.Step{Tool: "Bash", Input: map[string]any{"command": command}}
}

func TestThePluginIsValid(t *testing.T) {
	w, root := clitest.New(t, clitest.Options{RealTime: true}), testenv.Root(t)
	// Validating the marketplace does not look inside the plugin.
	for _, dir := range []string{root, filepath.Join(root, "internal", "claudecode", "skills", "plugin")} {
		if out := w.Claude("", "plugin", "validate", "--strict", dir); !strings.Contains(out, "Validation passed") {
			t.Errorf("%s:\n%s", dir, out)
		}
	}
}

// Validation passes a misspelt hook, so only a real denial shows that it is wired.
func TestEachSkillWiresTheGuardrail(t *testing.T) {
	for _, name := range append(skills.Names(), "buddhi:review-pr") {
		t.Run(name, func(t *testing.T) {
			w := clitest.New(t, clitest.Options{RealTime: true})
			if strings.HasPrefix(name, "buddhi:") {
				w.Claude("", "plugin", "marketplace", "add", testenv.Root(t))
				w.Claude("", "plugin", "install", "buddhi@buddhi")
			} else {
				w.Run("install-skills").Want(cmdutil.ExitOK, "/"+name+": installed")
			}
			release, err := inflight.Mark(w.Folders().State, w.Ref(w.OpenPR(hub.Files{"cart.txt": clitest.Bug})), w.Checkout)
			if err != nil {
				t.Fatal(err)
			}
			defer release()

			var results []model.Turn
			conversation := w.Converse("/"+name, func(turn model.Turn) model.Step {
				if turn.Number > 0 {
					results = append(results, turn)
				}
				if turn.Number == 1 {
					release()
				}
				return model.Steps(bash("git rebase origin/main"), bash("git rebase origin/main"))(turn)
			}, "--allowedTools", "Bash(git *)")

			if len(results) != 2 || len(conversation.Denied) != 1 {
				t.Fatalf("%d results, and %+v", len(results), conversation)
			}
			if during := results[0]; !during.Failed || !strings.Contains(during.Result, "Buddhi does not allow `git rebase`") {
				t.Errorf("during the review: %s", during.Result)
			}
			if after := results[1]; after.Failed || !strings.Contains(after.Result, "up to date") {
				t.Errorf("after the review: %s", after.Result)
			}
		})
	}
}
