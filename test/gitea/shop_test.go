//go:build unix

package gitea_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
	"github.com/buddhi/buddhi/internal/review"
)

type (
	body  = giteatest.Body
	files = giteatest.Files
)

// crash, in cart.txt, fails the CI.
const crash = "panic(err)\n"

// remarks holds what the reviewer says of each line that it objects to.
var remarks = map[string]string{
	clitest.Bug: "This error is dropped.", clitest.FalseAlarm: "The total is never used.", clitest.Doubt: "Is that long enough?",
	halfNegated: "This gives -11st.", oldDefect: "This loses a cent.",
}

// shop is a private repository, and the machine of a writer who is no administrator.
type shop struct {
	*testing.T
	*clitest.World
	server      *giteatest.Server
	repo        *giteatest.Repo
	author, bot *giteatest.Account
	// pr is the repository's first pull request, whether or not it is open yet.
	pr giteatest.PR
	// inFlight counts the requests in the proxy that below starts.
	inFlight *atomic.Int64
}

func newShop(t *testing.T) *shop {
	t.Parallel()
	s := &shop{T: t, server: giteatest.Start(t), World: clitest.NewMachine(t), inFlight: new(atomic.Int64)}
	s.repo = s.server.Account(t, "acme", "all").NewRepo("shop")
	s.author, s.bot = s.repo.Member("author", "write"), s.repo.Member("bot", "write")
	s.pr = giteatest.PR{
		Ref: review.Ref{Repo: s.repo.Repo, Number: 1}, URL: s.repo.URL + "/pulls/1", Path: s.repo.Path + "/pulls/1", Issue: s.repo.Path + "/issues/1",
	}
	s.Env["GITEA_TOKEN"] = s.author.Token
	s.configure(s.botSettings())
	return s
}

func (s *shop) botSettings() string {
	return fmt.Sprintf(`reviewers: [bot]
reviewer_rules:
  bot:
    users: [%s]
    summons: {comment: /look}
    signals: [{kind: clean, opens: 'No problems in (?P<commit>\w+)$'}, {kind: finished, opens: 'Left (?P<count>\d+) comments'}]
`, s.bot.Login)
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shop) configure(yaml string) {
	self, err := os.Executable()
	s.must(err)
	command, err := json.Marshal([]string{self, "scripted-agent"})
	s.must(err)
	s.Configure("agent: command\nagent_command: " + string(command) + "\nreviewer_quiet: 1s\n" + yaml)
}

// clone checks the repository out, with the user's own credentials for git.
func (s *shop) clone(url string) {
	basic := base64.StdEncoding.EncodeToString([]byte(s.author.Login + ":" + s.author.Token))
	s.Git("clone", "-q", "-c", "http.extraHeader=Authorization: Basic "+basic, url+".git", ".")
}

func (s *shop) open(changes files) {
	s.author.Branch(s.repo, "topic", "main")
	s.author.Commit(s.repo, "topic", changes)
	s.author.OpenPR(s.repo, "topic", "main", "Add a cart")
}

// file gives "" for one that cannot be read.
func (s *shop) file(ref review.SHA, path string) string {
	var file struct{ Content []byte }
	_ = s.bot.Try("GET", s.repo.Path+"/contents/"+path+"?ref="+string(ref), nil, &file)
	return string(file.Content)
}

type pull struct {
	State  string
	Merged bool
	Head   struct{ SHA review.SHA }
}

type comment struct {
	ID       int64
	Body     string
	User     struct{ Login string }
	Path     string
	Position int
	Review   int64 `json:"pull_request_review_id"`
}

// play runs the CI on each head, and has look answer each summons, until the test ends.
func (s *shop) play(summons string, look func(head review.SHA) error) {
	done := map[string]bool{}
	once := func(key string, act func() error) {
		done[key] = done[key] || act() == nil
	}
	turn := func() {
		var comments []comment
		var pr pull
		// The comments come first, so that the head is no older than a summons.
		if s.bot.Try("GET", s.pr.Issue+"/comments", nil, &comments) != nil || s.bot.Try("GET", s.pr.Path, nil, &pr) != nil || pr.State != "open" {
			return
		}
		once(string(pr.Head.SHA), func() error {
			status := body{"context": "ci/test", "state": "success"}
			if strings.Contains(s.file(pr.Head.SHA, "cart.txt"), crash) {
				status["state"], status["description"] = "failure", "cart.txt panics"
			}
			return s.bot.Try("POST", s.repo.Path+"/statuses/"+string(pr.Head.SHA), status, nil)
		})
		for _, c := range comments {
			if c.Body == summons {
				once(fmt.Sprint(c.ID), func() error { return look(pr.Head.SHA) })
			}
		}
	}
	// Polling would keep the server too busy, so the bots are woken as real ones are.
	woken := make(chan struct{}, 1)
	woken <- struct{}{}
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		select {
		case woken <- struct{}{}:
		default:
		}
	}))
	s.Cleanup(hook.Close)
	s.addHook(hook.URL, "pull_request_only", "pull_request_sync", "pull_request_comment")
	var playing sync.WaitGroup
	s.Cleanup(playing.Wait)
	playing.Go(func() {
		for {
			select {
			case <-s.Context().Done():
				return
			case <-woken:
			case <-time.After(15 * time.Second):
			}
			turn()
		}
	})
}

func (s *shop) addHook(url string, events ...string) {
	s.repo.Admin.Call("POST", s.repo.Path+"/hooks", body{
		"type": "gitea", "active": true, "events": events, "config": body{"url": url, "content_type": "json", "secret": "secret"},
	}, nil)
}

func (s *shop) playBots() { s.play("/look", s.look) }

// look is the reviewer. It makes each remark once, and calls a head clean when it has none left.
func (s *shop) look(head review.SHA) error {
	said, err := s.inline()
	if err != nil {
		return err
	}
	var found []body
	for _, path := range []string{"cart.txt", "keep.txt", "ordinals.go"} {
		for i, line := range slices.Collect(strings.Lines(s.file(head, path))) {
			if remark := remarks[line]; remark != "" && !slices.ContainsFunc(said, func(c comment) bool { return c.Body == remark }) {
				found = append(found, body{"path": path, "new_position": i + 1, "body": remark})
			}
		}
	}
	if len(found) == 0 {
		return s.bot.Try("POST", s.pr.Issue+"/comments", body{"body": "No problems in " + head}, nil)
	}
	return s.bot.Try("POST", s.pr.Path+"/reviews", body{"event": "COMMENT", "commit_id": head, "body": fmt.Sprintf("Left %d comments", len(found)), "comments": found}, nil)
}

// inline gives every review's inline comments, oldest first.
func (s *shop) inline() (all []comment, err error) {
	var reviews []comment
	err = s.bot.Try("GET", s.pr.Path+"/reviews", nil, &reviews)
	for _, r := range reviews {
		var comments []comment
		err = errors.Join(err, s.bot.Try("GET", fmt.Sprintf("%s/reviews/%d/comments", s.pr.Path, r.ID), nil, &comments))
		all = append(all, comments...)
	}
	slices.SortFunc(all, func(a, b comment) int { return int(a.ID - b.ID) })
	return all, err
}

// wantThread wants one comment at a place for each text, holding it.
func (s *shop) wantThread(path string, line int, texts ...string) {
	s.Helper()
	all, err := s.inline()
	s.must(err)
	all = slices.DeleteFunc(all, func(c comment) bool { return c.Path != path || c.Position != line })
	if !slices.EqualFunc(all, texts, func(c comment, text string) bool { return strings.Contains(c.Body, text) }) {
		s.Errorf("%s:%d has %+v, want %q", path, line, all, texts)
	}
}

func (s *shop) wantComments(text string, n int) {
	s.Helper()
	var all []comment
	s.bot.Call("GET", s.pr.Issue+"/comments", nil, &all)
	if got := slices.DeleteFunc(slices.Clone(all), func(c comment) bool { return !strings.Contains(c.Body, text) }); len(got) != n {
		s.Errorf("%d comments hold %q, want %d: %+v", len(got), text, n, all)
	}
}

func (s *shop) pull() (pr pull) {
	s.bot.Call("GET", s.pr.Path, nil, &pr)
	return pr
}

func (s *shop) wantOnMain(want files) {
	s.Helper()
	if !s.pull().Merged {
		s.Error("it is not merged")
	}
	for path, text := range want {
		if got := s.file("main", path); got != text {
			s.Errorf("main has %q in %s, want %q", got, path, text)
		}
	}
}

// buddhi runs a command, which must not speak of the other forge or show the token.
func (s *shop) buddhi(args ...string) clitest.Result {
	s.Helper()
	r := s.Exec(args...)
	if s.Log(r); strings.Contains(r.String(), "GitHub") || strings.Contains(r.String(), s.author.Token) {
		s.Error("it names GitHub, or shows the token")
	}
	return r
}
