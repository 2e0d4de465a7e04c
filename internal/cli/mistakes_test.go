package cli_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

func TestAMistakeInTheCommandLineExitsTwoAndSaysWhatToType(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
	for line, want := range map[string]string{
		"check 1 acme/shop":            "unexpected argument \"acme/shop\": write `buddhi check [PR] [flags]`",
		"reviewers codex":              "or `buddhi reviewers show`",
		"reviewers show":               "an argument is missing: write `buddhi reviewers show NAME [flags]`",
		"review-pr --automerge":        "did you mean --auto-merge?",
		"review-pr --max-rounds 0":     "--max-rounds: must be more than zero",
		"review-pr --reviewers copilt": `--reviewers: there is no reviewer "copilt"; the nearest is copilot`,
		"check --reviewers copilt":     "the nearest is copilot",
		"run-loop":                     "review-pr",
		"help revew-pr":                "review-pr",
		"completion bsh":               "or `buddhi completion bash`",
	} {
		if got := w.Run(strings.Fields(line)...).Want(cmdutil.ExitUsage, want); got.Stdout != "" {
			t.Errorf("%s printed %q", line, got.Stdout)
		}
	}
	if writes := w.Hub.Usage().Writes; writes > 0 {
		t.Errorf("%d writes", writes)
	}
}
