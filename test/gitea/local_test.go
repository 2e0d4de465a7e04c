//go:build unix

package gitea_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/model"
)

// This machine has no Gitea, no token and no remote.
func TestPromise4ARealLibrarysBranchIsReviewedLocallyAndUntouchedUntilTheUserAgrees(t *testing.T) {
	t.Parallel()
	s := &shop{T: t, World: clitest.NewMachine(t)}
	s.Git("init", "-q")
	s.changeLibrary()
	s.Git("switch", "-qc", "ordinals")
	s.Git("commit", "-qam", "Give negative numbers ordinals")
	before, own := s.Fingerprint(), s.Git("rev-parse", "HEAD")

	killSomewhere(t, s.Start("review"))
	t.Log(s.Exec("review").Want(cmdutil.ExitOK, "reviewed and clean", "reviewed by local-claude", "+ switch n % 10 {", "buddhi/ordinals"))
	if after := s.Fingerprint(); after != before {
		t.Errorf("the checkout was\n%s\nand is\n%s", before, after)
	}
	if !slices.ContainsFunc(s.Model.Launches(), func(l model.Launch) bool { return strings.Contains(l.Prompt, "TestOrdinals") }) {
		t.Error("the library's own failure never reached the model")
	}

	s.Exec("review", "apply").Want(cmdutil.ExitOK, "Your branch has the fixes")
	if got := s.Git("show", "HEAD:ordinals.go"); !strings.Contains(got, "switch n % 10 {") || strings.Contains(got, "x%100") {
		t.Errorf("the branch has:\n%s", got)
	}
	if parent, changes := s.Git("rev-parse", "HEAD^"), s.Git("status", "--porcelain"); parent != own || changes != "" {
		t.Errorf("the fix is on %s and not %s, with the changes %q", parent, own, changes)
	}
}
