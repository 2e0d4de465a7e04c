package serve_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge/webhook"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

type server struct {
	*testing.T
	out, log clitest.Output
	address  string
	stop     func() clitest.Result
}

func world(t *testing.T) *clitest.World {
	t.Parallel()
	w := clitest.New(t, clitest.Options{RealTime: true})
	w.Configure("reviewer_quiet: 1s\n")
	return w
}

func start(t *testing.T, w *clitest.World, args ...string) *server {
	s := &server{T: t}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan clitest.Result, 1)
	go func() {
		ended <- w.RunWith(ctx, cmdutil.Streams{Out: &s.out, Err: &s.log}, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	}()
	s.stop = sync.OnceValue(func() clitest.Result { cancel(); return <-ended })
	t.Cleanup(func() { s.stop() })
	s.log.Await(t, "msg=serving")
	s.address = regexp.MustCompile(`listen=(\S+)`).FindStringSubmatch(s.log.String())[1]
	return s
}

func (s *server) fetch(client *http.Client, r *http.Request, status int, texts ...string) string {
	s.Helper()
	reply, err := client.Do(r)
	if err != nil {
		s.Fatal(err)
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	if reply.StatusCode != status {
		s.Errorf("%s: %d, want %d", r.URL.Path, reply.StatusCode, status)
	}
	for _, text := range texts {
		if !bytes.Contains(body, []byte(text)) {
			s.Errorf("%s lacks %q:\n%s", r.URL.Path, text, body)
		}
	}
	return string(body)
}

func (s *server) request(method, path, body string) *http.Request {
	r, err := http.NewRequestWithContext(s.Context(), method, "http://"+s.address+path, strings.NewReader(body))
	if err != nil {
		s.Fatal(err)
	}
	return r
}

func (s *server) get(path string, status int, texts ...string) {
	s.Helper()
	s.fetch(http.DefaultClient, s.request(http.MethodGet, path, ""), status, texts...)
}

// submit posts the hidden fields of a page's forms, and any others.
func (s *server) submit(client *http.Client, page, path string, form url.Values, texts ...string) {
	s.Helper()
	for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="(\w+)"`).FindAllStringSubmatch(page, -1) {
		form.Set(field[1], field[2])
	}
	r := s.request(http.MethodPost, path, form.Encode())
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	s.fetch(client, r, http.StatusOK, texts...)
}

func newBrowser() *http.Client {
	jar, _ := cookiejar.New(nil)
	return &http.Client{Jar: jar}
}

func TestOneCommandFixesAndMergesOnSQLiteWithNoWebhook(t *testing.T) {
	w := world(t)
	w.Repo.Open(hub.PRConfig{Author: clitest.User, Files: hub.Files{"cart.txt": clitest.Bug}})
	s := start(t, w, "--repo", "acme/shop", "--auto-merge")
	s.log.Await(t, `msg="now merged"`)
	if got := w.Repo.Files("main")["cart.txt"]; got != clitest.Fixed {
		t.Errorf("main has %q", got)
	}
	s.get("/healthz", http.StatusOK)
	s.get("/readyz", http.StatusOK)
	s.get("/metrics", http.StatusOK, `buddhi_acts_total{action="merge",outcome="done"} 1`, "buddhi_step_seconds_count")
	s.fetch(http.DefaultClient, s.request(http.MethodPost, "/webhook", "{}"), http.StatusUnauthorized)

	link := strings.TrimSpace(w.Run("serve", "--link", "--listen", s.address).Want(cmdutil.ExitOK).Stdout)
	s.get("/board", http.StatusUnauthorized)
	browser := newBrowser()
	offer := s.fetch(browser, s.request(http.MethodGet, strings.TrimPrefix(link, "http://"+s.address), ""), http.StatusOK)
	s.submit(browser, offer, "/signin", url.Values{})
	s.fetch(browser, s.request(http.MethodGet, "/board", ""), http.StatusOK, "acme/shop#1")

	s.stop().Want(cmdutil.ExitOK)
	if log := s.log.String(); !strings.Contains(log, "⚙ [auto]") || !strings.Contains(log, "msg=stopped") || strings.Contains(log, w.Hub.Token(clitest.User)) {
		t.Error(log)
	}
}

func TestAnAuthorSignsInWithGitHubAndTheAnswerLeadsToAMerge(t *testing.T) {
	w := world(t)
	w.Hub.SetOAuthClient("client", "secret")
	w.Hub.SignIn(clitest.User)
	w.Env["BUDDHI_OAUTH_CLIENT_ID"], w.Env["BUDDHI_OAUTH_CLIENT_SECRET"] = "client", "secret"
	w.Repo.Open(hub.PRConfig{Author: clitest.User, Files: hub.Files{"keep.txt": clitest.Doubt}})
	s := start(t, w, "--repo", "acme/shop", "--auto-merge")
	s.log.Await(t, `msg="now waiting"`)

	browser := newBrowser()
	inbox := s.fetch(browser, s.request(http.MethodGet, "/oauth/start", ""), http.StatusOK, "1 question")
	s.submit(browser, inbox, "/questions/1", url.Values{"option": {"1"}}, "Answered")
	s.log.Await(t, `msg="now merged"`)
	if got := w.Repo.Files("main")["keep.txt"]; got != "90 days\n" {
		t.Errorf("main has %q", got)
	}
	w.Run("serve", "--link").Want(cmdutil.ExitError, "sign in with GitHub")
}

func TestAnAbandonedCloneIsRemoved(t *testing.T) {
	w := world(t)
	abandoned := filepath.Join(w.Folders().Cache, "clones", "abandoned.git")
	w.Write(filepath.Join(abandoned, "HEAD"), "ref: refs/heads/main\n")
	start(t, w, "--repo", "acme/shop")
	clitest.Await(t, "the clean-up", func() bool {
		_, err := os.Stat(abandoned)
		return err != nil
	})
}

func TestAnAppOnPostgreSQLAdoptsByWebhookAndSummonsAsAUser(t *testing.T) {
	w := world(t)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	w.Hub.Install(hub.App{ID: 7, Slug: "buddhi", Key: &key.PublicKey}, "acme")
	keyFile := filepath.Join(w.Home, "app.pem")
	w.Write(keyFile, string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	w.Env["BUDDHI_APP_ID"], w.Env["BUDDHI_APP_KEY_FILE"], w.Env["BUDDHI_SUMMONS_TOKEN"] = "7", keyFile, w.Hub.Token(clitest.User)
	w.Env["BUDDHI_DATABASE_URL"], w.Env["BUDDHI_WEBHOOK_SECRET"] = dbtest.PostgresURL(t), "secret"
	w.Run("serve", "--repo", "acme/*", "--listen", "127.0.0.1:0").Want(cmdutil.ExitError, "nobody could sign in")

	w.Configure("auto_on_open: {copilot: false}\n")
	s := start(t, w, "--repo", "acme/*", "--label", "buddhi", "--owner", "lead", "--verbose")
	s.log.Await(t, "msg=polled")
	pr := w.Repo.Open(hub.PRConfig{Author: clitest.User, Labels: []string{"buddhi"}})
	payload := fmt.Sprintf(`{"repository":{"full_name":"acme/shop"},"pull_request":{"number":%d,"state":"open","labels":[{"name":"buddhi"}]}}`, pr.Number())
	r := s.request(http.MethodPost, "/webhook", payload)
	r.Header.Set("X-GitHub-Event", "pull_request")
	r.Header.Set("X-Hub-Signature-256", webhook.Sign("secret", []byte(payload)))
	s.fetch(http.DefaultClient, r, http.StatusAccepted)

	clitest.Await(t, "a summons", func() bool { return len(pr.Events(hub.ReviewRequested)) > 0 })
	if by := pr.Events(hub.ReviewRequested)[0].Actor; by != clitest.User {
		t.Errorf("the summons came from %s", by)
	}
	if log := s.log.String(); !strings.Contains(log, "person=lead") || !strings.Contains(log, "database=postgres") {
		t.Error(log)
	}
}

func TestMistakesAreExplainedAtTheStart(t *testing.T) {
	w := world(t)
	w.Run("serve").Want(cmdutil.ExitUsage, "--repo OWNER/REPO")
	for name, c := range map[string]struct{ value, want string }{
		"BUDDHI_APP_ID":          {"7", "BUDDHI_APP_KEY_FILE"},
		"BUDDHI_OAUTH_CLIENT_ID": {"id", "BUDDHI_OAUTH_CLIENT_SECRET"},
		"BUDDHI_DATABASE_URL":    {"postgres://ana:hunter2@127.0.0.1:no-port/x", "postgres://USER"},
	} {
		w.Env[name] = c.value
		if r := w.Run("serve", "--repo", "acme/shop").Want(cmdutil.ExitError, c.want); strings.Contains(r.Stderr, "hunter2") {
			t.Error("the password is shown")
		}
		delete(w.Env, name)
	}
	s := start(t, w, "--repo", "acme/shop")
	w.Run("serve", "--repo", "acme/shop", "--listen", s.address).Want(cmdutil.ExitError, "--listen")
}
