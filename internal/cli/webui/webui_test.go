package webui_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

// pages is a running command, and a browser that has followed its link.
type pages struct {
	t       *testing.T
	address string
	client  http.Client
	stop    func() clitest.Result
}

func open(t *testing.T, w *clitest.World, args ...string) (p *pages, inbox string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var out clitest.Output
	ended := make(chan clitest.Result, 1)
	go func() { ended <- w.RunWith(ctx, cmdutil.Streams{Out: &out}, args...) }()
	out.Await(t, "Ctrl-C")
	link := regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/signin\?token=(\w+)`).FindStringSubmatch(out.String())
	jar, _ := cookiejar.New(nil)
	p = &pages{t, link[1], http.Client{Jar: jar}, func() clitest.Result { cancel(); return <-ended }}
	return p, p.post("/signin", url.Values{"token": {link[2]}})
}

func (p *pages) post(path string, form url.Values) string {
	p.t.Helper()
	response, err := p.client.PostForm(p.address+path, form)
	if err != nil {
		p.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		p.t.Fatalf("%s: %s, %v\n%s", path, response.Status, err, body)
	}
	return string(body)
}

func TestAnAnswerRestartsALoopThatHasExited(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	pr := w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Run("review-pr", "--auto-merge").Want(3)

	p, inbox := open(t, w, "inbox", "--web")
	form := url.Values{"option": {"1"}}
	for _, field := range regexp.MustCompile(`name="(form|edition)" value="(\w+)"`).FindAllStringSubmatch(inbox, -1) {
		form.Set(field[1], field[2])
	}
	p.post("/questions/1", form)
	p.stop().Want(cmdutil.ExitOK)
	if merges, kept := pr.Events(hub.Merged), w.Repo.Files("main")["keep.txt"]; len(merges) != 1 || kept != "90 days\n" {
		t.Errorf("%d merges, and main has %q", len(merges), kept)
	}
}

func TestBrokenSettingsDoNotKeepThePagesShut(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.Configure("budgett: 3\n")
	p, _ := open(t, w, "inbox", "--web")
	p.stop().Want(cmdutil.ExitOK, "budgett")
}

func TestTheDemoLeavesNothingBehind(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	p, inbox := open(t, w, "demo", "--web")
	p.stop().Want(cmdutil.ExitOK)
	if !strings.Contains(inbox, "4 questions") {
		t.Errorf("the inbox is\n%s", inbox)
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
	if _, err := os.Stat(w.Folders().Database()); err == nil {
		t.Error("the demo made the user's database")
	}
}

func TestFlagsThatDoNotFitAreRefused(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.Run("inbox", "--port", "8000").Want(cmdutil.ExitUsage, "need --web")
	w.Run("inbox", "--web", "--port", "70000").Want(cmdutil.ExitUsage)
	w.Run("inbox", "--web", "--json").Want(cmdutil.ExitUsage, "leave out")
	w.Run("demo", "--web", "--yes").Want(cmdutil.ExitUsage, "leave out")

	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	w.Run("inbox", "--web", "--port", port).Want(cmdutil.ExitError, "choose another --port")
}
