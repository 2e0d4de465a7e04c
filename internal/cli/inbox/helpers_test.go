package inbox_test

import (
	"net/url"
	"os"
	"testing"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

type world struct {
	*clitest.World
	t *testing.T
}

func newWorld(t *testing.T) world {
	t.Parallel()
	return world{clitest.New(t, clitest.Options{}), t}
}

func (w world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// waitingPR has a loop ask question 1, and exit.
func (w world) waitingPR(flags ...string) *hub.PR {
	w.t.Helper()
	pr := w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Run(append([]string{"review-pr"}, flags...)...).Want(cmdutil.ExitWaiting)
	return pr
}

func (w world) agentAsks(title string, stakes float64) {
	w.t.Helper()
	a := w.App()
	settings, err := a.Settings(config.Layer{})
	w.check(err)
	decider, err := a.Decider(w.t.Context(), app.Me, settings)
	w.check(err)
	_, err = decider.Offer(w.t.Context(), review.Question{
		ID: review.QuestionID(review.Digest(title)), Kind: review.AskAgent, Source: "migrator", Title: title, Stakes: stakes, Confidence: 0.1, FreeText: true,
		Choices: review.Choices{Options: []review.Option{{Label: "Go ahead", Effect: review.EffectReply}, {Label: "Hold off", Effect: review.EffectReply}}},
	})
	w.check(err)
}

func (w world) question(number int64) store.Question {
	w.t.Helper()
	q, err := w.Store().QuestionByNumber(w.t.Context(), number)
	w.check(err)
	return q
}

type listing struct {
	Budget *struct {
		Spent, Ceiling int
		Bar            float64
	}
	Questions []shape.Question
	inbox.News
}

func (w world) list(args ...string) listing {
	w.t.Helper()
	return clitest.JSON[listing](w.Run(append([]string{"inbox", "--json"}, args...)...).Want(cmdutil.ExitOK))
}

// fileOf gives the path of a question's answer file.
func (w world) fileOf(number string) string {
	w.t.Helper()
	link, err := url.Parse(w.list(number).Questions[0].File)
	w.check(err)
	return link.Path
}

func (w world) typeIn(path, words string) {
	w.t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	w.check(err)
	defer file.Close()
	_, err = file.WriteString(words)
	w.check(err)
}

func merged(pr *hub.PR) bool { return len(pr.Events(hub.Merged)) == 1 }
