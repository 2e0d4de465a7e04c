//go:build unix

package gitea_test

import (
	"testing"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

func TestAHotfixAndAReleaseLandAndABackMergeLeavesMainAlone(t *testing.T) {
	s := newShop(t)
	s.Env["GITEA_INSTANCE_URL"] = s.server.URL
	s.author.Branch(s.repo, "stable", "main")
	s.author.Branch(s.repo, "qa", "main")
	s.author.Commit(s.repo, "qa", files{"signs.txt": "unreleased\n"})
	another := func(head, base string) {
		p := part{new(*s), "hotfix.txt"}
		p.pr = s.author.OpenPR(s.repo, head, base, "Bring "+head+" to "+base)
		p.play("/look", p.look)
	}
	hotfix := s.openPart(s.repo, "hotfix", "main", "plain\n", "signs.txt")
	another("hotfix", "stable")
	s.buddhi("review-pr", hotfix.pr.URL, "--auto-merge").Want(cmdutil.ExitOK, "(squash)", "the branch of another open pull request")
	s.buddhi("review-pr", s.repo.URL+"/pulls/2", "--auto-merge").Want(cmdutil.ExitOK, "merged")
	if s.bot.Try("GET", s.repo.Path+"/branches/hotfix", nil, nil) == nil {
		t.Error("the branch outlived both of its pull requests")
	}

	another("main", "qa")
	s.buddhi("review-pr", s.repo.URL+"/pulls/3").Want(cmdutil.ExitNotReady, "an update would bring all of qa into main")
	s.wantOnMain(files{"signs.txt": "hotfix\n"})

	s.author.Branch(s.repo, "develop", "main")
	s.author.Commit(s.repo, "develop", files{"next.txt": "next\n"})
	another("develop", "main")
	s.buddhi("review-pr", s.repo.URL+"/pulls/4", "--auto-merge").Want(cmdutil.ExitOK, "(merge)", "long-lived")
}
