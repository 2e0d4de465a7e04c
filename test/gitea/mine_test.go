//go:build unix

package gitea_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
	"github.com/buddhi/buddhi/internal/review"
)

// part is one of several pull requests. Its branch has its name, and adds a file of that name.
type part struct {
	*shop
	path string
}

// Each also writes its name over the one line of a file, which in a stack is the line of the one below.
func (s *shop) openPart(repo *giteatest.Repo, name, base, content, signs string) part {
	own := *s
	p := part{&own, name + ".txt"}
	s.author.Branch(repo, name, base)
	s.author.Commit(repo, name, files{p.path: content, signs: name + "\n"})
	own.repo, own.pr = repo, s.author.OpenPR(repo, name, base, "Add "+name)
	own.play("/look", p.look)
	return p
}

func (p part) look(head review.SHA) error {
	if p.file(head, p.path) != clitest.Bug {
		return p.bot.Try("POST", p.pr.Issue+"/comments", body{"body": "No problems in " + head}, nil)
	}
	found := []body{{"path": p.path, "new_position": 1, "body": remarks[clitest.Bug]}}
	return p.bot.Try("POST", p.pr.Path+"/reviews", body{"event": "COMMENT", "commit_id": head, "body": "Left 1 comments", "comments": found}, nil)
}

// wantNothingTwice goes by the reviewer's answers: it gives one for each summons, and names the head.
func (p part) wantNothingTwice() {
	p.Helper()
	var all []comment
	p.bot.Call("GET", p.pr.Issue+"/comments", nil, &all)
	said, summonses := map[string]bool{}, 0
	for _, c := range all {
		if c.Body == "/look" {
			summonses++
		} else if said[c.Body] {
			p.Errorf("%s has this twice: %s", p.pr.Ref, c.Body)
		}
		said[c.Body] = true
	}
	threads, err := p.inline()
	p.must(err)
	clean := len(slices.DeleteFunc(all, func(c comment) bool { return !strings.HasPrefix(c.Body, "No problems") }))
	if len(threads) > 0 {
		p.wantThread(p.path, 1, "dropped", "Fixed in")
	}
	if summonses != clean+len(threads)/2 {
		p.Errorf("%s has %d summonses for %d reviews", p.pr.Ref, summonses, clean+len(threads)/2)
	}
	p.wantComments("<!-- buddhi:", 1)
}

func TestMineLandsAStackAndTwoOthersThroughKills(t *testing.T) {
	s := newShop(t)
	site := s.repo.Admin.NewRepo("site")
	for _, member := range []*giteatest.Account{s.author, s.bot} {
		site.Admin.Call("PUT", site.Path+"/collaborators/"+member.Login, body{"permission": "write"}, nil)
	}
	const plain = "plain\n"
	parts := []part{
		s.openPart(s.repo, "bottom", "main", clitest.Bug, "stack.txt"),
		s.openPart(s.repo, "middle", "bottom", plain, "stack.txt"),
		s.openPart(s.repo, "top", "middle", clitest.Bug, "stack.txt"),
		s.openPart(s.repo, "beside", "main", plain, "alone.txt"),
		s.openPart(site, "page", "main", clitest.Bug, "alone.txt"),
	}
	s.bot.Branch(site, "theirs", "main")
	s.bot.Commit(site, "theirs", files{"theirs.txt": plain})
	theirs := s.bot.OpenPR(site, "theirs", "main", "Not the user's")

	// Each kill comes when the forge has done a write, and before Buddhi hears so.
	var mu sync.Mutex
	var loop *clitest.Process
	killAfter := []string{"/comments", "/git-receive-pack", s.repo.String() + "/pulls/1/merge", "/pulls/2", s.repo.String() + ".git/git-receive-pack"}
	s.Env["GITEA_INSTANCE_URL"] = s.below(func(r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method != http.MethodGet && loop != nil && len(killAfter) > 0 && strings.HasSuffix(r.URL.Path, killAfter[0]) {
			loop.Kill()
			loop, killAfter = nil, killAfter[1:]
		}
	})
	var result clitest.Result
	for result.Code = -1; result.Code < cmdutil.ExitOK; t.Log(result) {
		mu.Lock()
		started := s.Start("review-pr", "--mine", "--auto-merge", "--until-done")
		loop = started
		mu.Unlock()
		result = started.Result()
		giteatest.Until(t, "the last requests to end", func() bool { return s.inFlight.Load() == 0 })
	}
	if result.Want(cmdutil.ExitOK); len(killAfter) > 0 {
		t.Errorf("it was never killed after %s", killAfter)
	}
	for i, p := range parts {
		p.wantOnMain(files{p.path: []string{clitest.Fixed, plain}[i%2]})
		p.wantNothingTwice()
		p.wantComments("/look", 2-i%2) // a fix is reviewed, and an update that leaves the diff alone is not
	}
	s.wantOnMain(files{"stack.txt": "top\n"})
	for repo, merges := range map[*giteatest.Repo]int{s.repo: 4, site: 1} {
		var commits, branches []struct{ Name string }
		if s.bot.Call("GET", repo.Path+"/commits?sha=main", nil, &commits); len(commits) != 1+merges {
			t.Errorf("main of %s has %d commits after %d squashes", repo, len(commits), merges)
		}
		if s.bot.Call("GET", repo.Path+"/branches", nil, &branches); repo == s.repo && len(branches) != 1 {
			t.Errorf("these branches are left: %v", branches)
		}
	}
	var comments []comment
	if s.bot.Call("GET", theirs.Issue+"/comments", nil, &comments); len(comments) > 0 {
		t.Errorf("somebody else's was taken: %+v", comments)
	}
}

func TestTheUpdateIsRightWhereGiteaChangesTheBaseItself(t *testing.T) {
	s := newShop(t)
	lower, upper := s.openPart(s.repo, "lower", "main", "plain\n", "stack.txt"), s.openPart(s.repo, "upper", "lower", "plain\n", "stack.txt")
	s.author.Commit(s.repo, "lower", files{lower.path: "later\n"})
	giteatest.Until(t, "the lower one to merge", func() bool {
		return s.author.Try("POST", lower.pr.Path+"/merge", body{"Do": "squash", "delete_branch_after_merge": true}, nil) == nil
	})
	s.Env["GITEA_INSTANCE_URL"] = s.server.URL
	said := s.buddhi("review-pr", upper.pr.URL, "--auto-merge").Want(cmdutil.ExitOK, "#1, on which it was stacked, has merged")
	if strings.Contains(said.String(), "change the base") {
		t.Error("Gitea did not change the base")
	}
	upper.wantOnMain(files{"stack.txt": "upper\n", lower.path: "later\n"})
	upper.wantComments("/look", 1)
}
