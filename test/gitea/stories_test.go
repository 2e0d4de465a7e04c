//go:build unix

package gitea_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
	"github.com/buddhi/buddhi/internal/review"
)

func TestCreatePRFixesRepliesAndMerges(t *testing.T) {
	s := newShop(t)
	s.playBots()
	s.clone(s.repo.URL)
	s.Write("cart.txt", clitest.Bug+clitest.FalseAlarm)
	s.buddhi("create-pr", "--title", "Add a cart", "--auto-merge").Want(cmdutil.ExitOK, "merged", s.pr.URL)
	s.wantOnMain(files{"cart.txt": clitest.Fixed + clitest.FalseAlarm})
	s.wantThread("cart.txt", 1, "dropped", "Fixed in")
	s.wantThread("cart.txt", 2, "never used", "next line uses it")
	s.wantComments("No problems in "+string(s.pull().Head.SHA), 1)
	if branches := s.Git("ls-remote", "--heads"); strings.Contains(branches, "add-a-cart") {
		t.Errorf("the branch is left: %s", branches)
	}
}

func TestCreatePRMakesTheRepository(t *testing.T) {
	s := newShop(t)
	s.author = s.author.WithScopes("all")
	s.Env["GITEA_TOKEN"] = s.author.Token
	s.Git("init", "-q")
	s.Git("config", "credential.helper", fmt.Sprintf("!f() { echo username=%s; echo password=%s; }; f", s.author.Login, s.author.Token))
	s.Git("commit", "-q", "--allow-empty", "-m", "Begin")
	s.Write("cart.txt", clitest.Fixed)
	repo := s.server.URL + "/" + s.author.Login + "/new"
	s.buddhi("create-pr", "--title", "Add a cart", "--create-repo", "--repo", repo, "--no-loop", "--draft").Want(cmdutil.ExitOK, repo+"/pulls/1")
	s.buddhi("check").Want(cmdutil.ExitNotReady, "draft")
}

func TestAQuestionIsAnsweredOnItsThread(t *testing.T) {
	s := newShop(t)
	s.playBots()
	s.open(files{"keep.txt": clitest.Doubt})
	s.buddhi("review-pr", s.pr.URL, "--auto-merge").Want(cmdutil.ExitWaiting, "How long are carts kept?")
	s.wantThread("keep.txt", 1, "long enough", "Keep them for 90 days")
	thread, err := s.inline()
	s.must(err)

	// The API cannot reply, so the owner presses the page's Reply button.
	owner := s.visitor()
	owner.get(s.server.URL + "/user/login")
	owner.logIn(s.repo.Admin)
	owner.get(s.pr.URL)
	owner.submit("/"+s.repo.String()+"/pulls/1/files/reviews/comments", url.Values{
		"origin": {"timeline"}, "side": {"proposed"}, "path": {"keep.txt"}, "line": {"1"}, "content": {"1"},
		"reply": {fmt.Sprint(thread[1].Review)}, "single_review": {"true"},
	})
	s.buddhi("review-pr", s.pr.Ref.String(), "--auto-merge").Want(cmdutil.ExitOK, "merged")
	s.wantOnMain(files{"keep.txt": "90 days\n"})
}

// below puts the server under /git, as a reverse proxy does, and gives the new address.
func (s *shop) below(after func(*http.Request)) string {
	target, err := url.Parse(s.server.URL)
	s.must(err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(r *http.Response) error { after(r.Request); return nil }
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	// A request runs to its end, as behind many proxies. A merge that a kill cut short could take a person to settle.
	whole := func(w http.ResponseWriter, r *http.Request) {
		s.inFlight.Add(1)
		defer s.inFlight.Add(-1)
		proxy.ServeHTTP(w, r.WithContext(s.Context()))
	}
	front := httptest.NewServer(http.StripPrefix("/git", http.HandlerFunc(whole)))
	s.Cleanup(front.Close)
	return front.URL + "/git"
}

func TestAnAnswerResumesALoopBelowASubPathWithTeasLogin(t *testing.T) {
	s := newShop(t)
	site := s.below(func(*http.Request) {})
	delete(s.Env, "GITEA_TOKEN")
	s.Write(s.Home+"/.config/tea/config.yml", fmt.Sprintf("logins:\n- url: %s\n  token: %s\n", site, s.author.Token))
	s.playBots()
	s.open(files{"keep.txt": clitest.Doubt})
	s.Git("init", "-q")
	s.Git("remote", "add", "origin", "ssh://git@127.0.0.1:2222/"+s.repo.String()+".git")
	s.buddhi("review-pr", "1", "--auto-merge").Want(cmdutil.ExitWaiting)
	s.Cleanup(func() { s.Exec("stop", "1") })
	s.buddhi("answer", "1", "1").Want(cmdutil.ExitOK)
	giteatest.Until(t, "the merge", func() bool { return s.pull().Merged })
	s.wantOnMain(files{"keep.txt": "90 days\n"})
}

func TestCheckAndDoctor(t *testing.T) {
	s := newShop(t)
	s.open(files{"cart.txt": clitest.Fixed})
	s.clone(s.repo.URL)
	head := s.pull().Head.SHA
	s.bot.Status(s.repo, head, "ci/test", "failure")
	s.buddhi("check", "1").Want(cmdutil.ExitNotReady, "ci/test")
	s.bot.Status(s.repo, head, "ci/test", "success")
	s.bot.Comment(s.pr, "No problems in "+string(head))
	s.buddhi("check", "1").Want(cmdutil.ExitOK)
	s.buddhi("doctor").Want(cmdutil.ExitOK, "signed in to "+s.server.Host+" as "+s.author.Login, "with write access", "bot: it reviewed #1", "ci/test")

	s.Env["GITEA_TOKEN"] = s.author.WithScopes("write:repository").Token
	s.buddhi("doctor", "--json").Want(cmdutil.ExitNotReady, `"gitea"`, "read:user")
	delete(s.Env, "GITEA_TOKEN")
	s.buddhi("doctor").Want(cmdutil.ExitNotReady, "no token", "GITEA_TOKEN")
}

func TestSetupSeatsALocalReviewerWhoseFindingsAreAReview(t *testing.T) {
	s := newShop(t)
	s.configure("")
	s.playBots()
	s.clone(s.repo.URL)
	asked := s.buddhi("setup", "--no-skills", "--auto-merge").Want(cmdutil.ExitWaiting, "--local-reviewer", "--merge-on-local-review")
	if strings.Contains(asked.Stdout, "copilot") || strings.Contains(asked.Stdout, "--workflow") {
		t.Error("it offers what Gitea cannot have")
	}
	s.buddhi("setup", "--no-skills", "--auto-merge", "--merge-on-local-review", "--yes").Want(cmdutil.ExitOK, "local-command")
	s.Write("cart.txt", clitest.Bug)
	s.buddhi("create-pr", "--title", "Add a cart").Want(cmdutil.ExitOK, "merged")
	s.wantOnMain(files{"cart.txt": clitest.Fixed})
	s.wantThread("cart.txt", 1, "dropped", "Fixed in")
}

func TestPRAgentIsFoundAndItsEditedCommentIsRead(t *testing.T) {
	s := newShop(t)
	s.configure("auto_on_open: {pr-agent: false}\n")
	s.server.Admin(t).Call("POST", "/admin/users/"+s.bot.Login+"/rename", body{"new_username": "pr-agent"}, nil)
	t.Cleanup(func() {
		s.server.Admin(t).Call("POST", "/admin/users/pr-agent/rename", body{"new_username": s.bot.Login}, nil)
	})
	guide := func(update string, head review.SHA) string {
		row := "No major issues detected</strong>"
		if s.file(head, "cart.txt") == clitest.Bug {
			row = "Recommended focus areas for review</strong><br><br>\n\n<a href='" + s.repo.URL + "/src/branch/topic/cart.txt#L1-L1'><strong>Possible Issue</strong></a><br>This error is dropped.\n\n"
		}
		return "## PR Reviewer Guide 🔍\n\n" + update + "<table>\n<tr><td>⚡&nbsp;<strong>" + row + "</td></tr>\n</table>\n"
	}
	s.open(files{"cart.txt": clitest.Bug})
	id := s.bot.Comment(s.pr, guide("", s.pull().Head.SHA))
	s.play("/review", func(head review.SHA) error {
		update := fmt.Sprintf("#### (Review updated until commit %s/commit/%s)\n\n", s.repo.URL, head)
		note := fmt.Sprintf("**[Persistent review](%s#issuecomment-%d)** updated to latest commit %s", s.pr.URL, id, head)
		return errors.Join(
			s.bot.Try("PATCH", fmt.Sprintf("%s/issues/comments/%d", s.repo.Path, id), body{"body": guide(update, head)}, nil),
			s.bot.Try("POST", s.pr.Issue+"/comments", body{"body": note}, nil),
		)
	})
	s.buddhi("review-pr", s.pr.URL, "--auto-merge").Want(cmdutil.ExitOK, "pr-agent", "cart.txt:1", "merged")
	s.wantOnMain(files{"cart.txt": clitest.Fixed})
}

func TestAConflictIsResolved(t *testing.T) {
	s := newShop(t)
	s.playBots()
	s.open(files{"list.txt": "ours\n"})
	s.repo.Admin.Commit(s.repo, "main", files{"list.txt": "theirs\n"})
	s.buddhi("review-pr", s.pr.URL, "--auto-merge").Want(cmdutil.ExitOK, "merged")
	s.wantOnMain(files{"list.txt": "ours\ntheirs\n"})
	s.wantComments("No problems in "+string(s.pull().Head.SHA), 1)
}

func TestABranchThatTheRulesWantUpToDateIsUpdated(t *testing.T) {
	s := newShop(t)
	s.playBots()
	s.open(files{"cart.txt": clitest.Fixed})
	first := s.pull().Head.SHA
	s.repo.Admin.Commit(s.repo, "main", files{"list.txt": "theirs\n"})
	s.repo.Admin.Call("POST", s.repo.Path+"/branch_protections", body{"rule_name": "main", "block_on_outdated_branch": true}, nil)
	s.buddhi("review-pr", s.pr.URL, "--auto-merge").Want(cmdutil.ExitOK, "merged")
	s.wantOnMain(files{"cart.txt": clitest.Fixed, "list.txt": "theirs\n"})
	if s.pull().Head.SHA == first {
		t.Error("the branch was not updated")
	}
}

func TestARedStatusKeepsTheGateShut(t *testing.T) {
	s := newShop(t)
	s.playBots()
	s.open(files{"cart.txt": crash})
	s.buddhi("review-pr", s.pr.URL, "--auto-merge").Want(cmdutil.ExitWaiting, "ci/test")
	if s.pull().Merged {
		t.Fatal("it merged")
	}
	s.author.Commit(s.repo, "topic", files{"cart.txt": clitest.Fixed})
	s.buddhi("review-pr", s.pr.URL, "--auto-merge").Want(cmdutil.ExitOK, "merged")
	s.wantOnMain(files{"cart.txt": clitest.Fixed})
}

func TestPromise9AStrangerHasNoSay(t *testing.T) {
	s := newShop(t)
	s.open(files{"keep.txt": "7 days\n"})
	stranger, head := s.repo.Member("stranger", "read"), s.pull().Head.SHA
	s.bot.Status(s.repo, head, "ci/test", "success")
	stranger.Comment(s.pr, "No problems in "+string(head))
	stranger.Review(s.pr, "APPROVED", head, "Fine.")
	s.buddhi("check", s.pr.URL).Want(cmdutil.ExitNotReady)

	stranger.Review(s.pr, "COMMENT", head, "", review.Remark{Path: "keep.txt", Line: 1, Text: "Is that long enough?"})
	s.playBots()
	s.buddhi("review-pr", s.pr.URL, "--auto-merge").Want(cmdutil.ExitOK, "merged", stranger.Login)
	s.wantOnMain(files{"keep.txt": "7 days\n"})
	s.wantThread("keep.txt", 1, "long enough")
}

// Each life ends at its first or second write, which takes effect unheard.
func TestPromise8KillNineAndTheSameCommandPostNothingTwice(t *testing.T) {
	s := newShop(t)
	var writesLeft atomic.Int32
	var loop atomic.Pointer[clitest.Process]
	site := s.below(func(r *http.Request) {
		if r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "git-upload-pack") && writesLeft.Add(-1) == 0 {
			loop.Load().Kill()
		}
	})
	s.playBots()
	s.open(files{"cart.txt": clitest.Bug + clitest.FalseAlarm})
	args := []string{"review-pr", site + "/" + s.repo.String() + "/pulls/1", "--auto-merge"}
	kills := 0
	for ; kills < 8; kills++ {
		loop.Store(s.Start(args...))
		writesLeft.Store(1 + rand.N[int32](2))
		result := loop.Load().Result()
		if t.Log(result); result.Code >= cmdutil.ExitOK {
			break
		}
	}
	writesLeft.Store(0)
	if s.buddhi(args...).Want(cmdutil.ExitOK, "merged"); kills < 3 {
		t.Errorf("it was killed only %d times", kills)
	}
	s.wantOnMain(files{"cart.txt": clitest.Fixed + clitest.FalseAlarm})
	s.wantThread("cart.txt", 1, "dropped", "Fixed in")
	s.wantThread("cart.txt", 2, "never used", "next line uses it")
	s.wantComments("/look", 2)
	s.wantComments("<!-- buddhi:", 1)
}
