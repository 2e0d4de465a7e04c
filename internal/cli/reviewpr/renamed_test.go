package reviewpr_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

// renaming answers as GitHub does once acme/slow is acme/fast: to either name, and with the new one.
type renaming struct{ http.RoundTripper }

func (r renaming) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Path = strings.ReplaceAll(request.URL.Path, "/fast", "/slow")
	request.Body = rewritten(request.Body, `"fast"`, `"slow"`)
	reply, err := r.RoundTripper.RoundTrip(request)
	if err == nil {
		reply.Body, reply.ContentLength = rewritten(reply.Body, `"slow"`, `"fast"`, "/slow/pull", "/fast/pull"), -1
	}
	return reply, err
}

func rewritten(body io.ReadCloser, oldNew ...string) io.ReadCloser {
	if body == nil {
		return nil
	}
	defer body.Close()
	text, _ := io.ReadAll(body)
	return io.NopCloser(strings.NewReader(strings.NewReplacer(oldNew...).Replace(string(text))))
}

func TestAStopOutlastsTheRenamingOfItsRepository(t *testing.T) {
	together(t, func(t *testing.T, w *clitest.World) {
		slow := addRepo(t, w, "acme/slow", func(c *hub.RepoConfig) { c.Bots[0].Delay = 5 * time.Minute })
		stopped := open(slow, "a.txt", "a\n")
		_, done := watch(t, w, cmdutil.Streams{}, "acme/slow#1")
		time.Sleep(time.Minute)
		w.Run("stop", "acme/slow#1").Want(cmdutil.ExitOK)
		<-done

		w.Adapt = func(a *app.App) { a.Transport = renaming{a.Transport} }
		sameNumber, later := open(w.Repo, "b.txt", "b\n"), open(slow, "c.txt", "c\n")
		got := w.Run("review-pr", "--mine", "--auto-merge", "--until-done").Want(cmdutil.ExitOK, "stopped at your word", "acme/fast#2")
		if merged(stopped) || !merged(sameNumber) || !merged(later) {
			t.Error(got)
		}
	})
}
