//go:build unix

package gitea_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

const oldDefect = "round down\n"

func TestAFollowUpIsFiledOnceAfterTheMergeThroughAKill(t *testing.T) {
	s := newShop(t)
	var filing atomic.Pointer[clitest.Process]
	site := s.below(func(r *http.Request) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/issues") {
			filing.Load().Kill()
		}
	})
	s.playBots()
	s.author.Commit(s.repo, "main", files{"cart.txt": "rate is 20\n" + oldDefect})
	s.open(files{"cart.txt": "rate is 21\n" + oldDefect})
	s.buddhi("review-pr", site+"/"+s.repo.String()+"/pulls/1", "--auto-merge").Want(cmdutil.ExitOK, "follow-up", "merged")
	s.wantThread("cart.txt", 2, "loses a cent", "as a follow-up")

	s.repo.Admin.Call("PATCH", s.repo.Path, body{"has_issues": false}, nil)
	s.buddhi("file", "1001").Want(cmdutil.ExitError, "issues turned off")
	s.repo.Admin.Call("PATCH", s.repo.Path, body{"has_issues": true}, nil)

	filing.Store(s.Start("file", "1001"))
	if killed := filing.Load().Result(); killed.Code >= cmdutil.ExitOK {
		t.Fatalf("it was not killed: %v", killed)
	}
	s.buddhi("file", "1001").Want(cmdutil.ExitOK, "filed already", s.repo.String()+"/issues/2")
	var issues []struct{ Title, Body string }
	s.bot.Call("GET", s.repo.Path+"/issues?type=issues&state=all", nil, &issues)
	if len(issues) != 1 || !strings.HasPrefix(issues[0].Title, "Tax loses a cent") || !strings.Contains(issues[0].Body, "round down") {
		t.Fatalf("the issues are %+v", issues)
	}
}
