//go:build unix

package gitea_test

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
)

// as runs a command as another writer, who has a database of their own.
func (s *shop) as(who *giteatest.Account, args ...string) clitest.Result {
	s.Helper()
	env := maps.Clone(s.Env)
	defer func() { s.Env = env }()
	s.Env["GITEA_TOKEN"], s.Env["XDG_STATE_HOME"] = who.Token, filepath.Join(s.Home, who.Login)
	return s.buddhi(args...)
}

func TestASecondLoopStandsBackUntilTheFirstIsStopped(t *testing.T) {
	s := newShop(t)
	colleague := s.repo.Member("colleague", "write")
	s.playBots()
	s.open(files{"keep.txt": clitest.Doubt})
	s.buddhi("review-pr", s.pr.URL).Want(cmdutil.ExitWaiting)
	s.as(colleague, "review-pr", s.pr.URL).Want(cmdutil.ExitNotReady, "standing back", s.author.Login+"'s loop")
	s.wantComments("buddhi:summary", 1)

	s.buddhi("stop", s.pr.URL).Want(cmdutil.ExitOK)
	s.as(colleague, "review-pr", s.pr.URL).Want(cmdutil.ExitWaiting, "How long are carts kept?")
	s.buddhi("review-pr", s.pr.URL).Want(cmdutil.ExitNotReady, "standing back", colleague.Login+"'s loop")
	s.wantComments("buddhi:summary", 2)
	s.wantComments("/look", 1)
	s.wantThread("keep.txt", 1, "long enough", "Keep them for 90 days")
}
