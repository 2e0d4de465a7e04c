package digest_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/digest"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/review"
)

func TestTheDigestShowsTheDayAndItCanBeOverruled(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.Run("digest").Want(cmdutil.ExitOK, "Went ahead unasked: nothing", "Waiting for you: nothing")
	decider, err := w.App().Decider(t.Context(), app.Me, config.Defaults())
	if err != nil {
		t.Fatal(err)
	}
	decider.Rand = func() float64 { return 0.99 }
	offer := func(n int, confidence float64) review.Action {
		d, err := decider.Offer(t.Context(), review.Question{
			ID: review.QuestionID(fmt.Sprint("q", n)), Kind: review.AskAgent, Source: "coder", Title: fmt.Sprintf("Rename field %d?\x1b[2J", n),
			Choices: review.Choices{Options: []review.Option{{Label: "Yes"}, {Label: "No"}}}, Stakes: 0.3, Confidence: confidence, FreeText: true,
		})
		if err != nil {
			t.Fatal(err)
		}
		return d.Action
	}
	for n, confidence := range []float64{0.99, 0.65, 0.95, 0.85, 0.97, 0.1} {
		offer(n+1, confidence)
	}
	day := w.Run("digest").Want(cmdutil.ExitOK, "unasked: 5\n  2. coder: Rename field 2? → Yes (65% sure)\n  4.", "and 1 more", "6. coder", "Budget spent today: 1 of 25")
	if strings.Count(day.Stdout, "\n") > 13 {
		t.Errorf("more than half a screen: %v", day)
	}
	w.Run("inbox", "2").Want(cmdutil.ExitError, "buddhi overrule 2")
	w.Run("overrule", "2").Want(cmdutil.ExitOK, "1. Yes (taken)", "confidence 0.65")
	w.Run("overrule", "2", "yes").Want(cmdutil.ExitError, "choose another")
	w.Run("overrule", "2", "7").Want(cmdutil.ExitError, "shows the options")
	w.Run("overrule", "6", "2").Want(cmdutil.ExitError, "did not go ahead")
	for range 2 {
		w.Run("overrule", "2", "no").Want(cmdutil.ExitOK, "Overruled 2: No")
	}
	if offer(7, 0.7) == review.ActionFix {
		t.Error("the overruling taught nothing")
	}

	if err := w.Clock.Sleep(t.Context(), 24*time.Hour); err != nil {
		t.Fatal(err)
	}
	today, both := clitest.JSON[digest.Digest](w.Run("digest", "--json")), clitest.JSON[digest.Digest](w.Run("digest", "--json", "--days", "2"))
	if len(today.Unasked) != 0 || len(today.Waiting) != 2 || len(both.Unasked) != 5 || both.Unasked[0].Overruled != "No" {
		t.Errorf("today: %+v\nwith yesterday: %+v", today, both)
	}
}

func TestANotifierSendsTheDigest(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.Run("digest", "--send").Want(cmdutil.ExitError, "no notifier")
	bodies := make(chan []byte, 2)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- body
	}))
	defer receiver.Close()
	w.Configure(fmt.Sprintf("notify: {slack: {url: %q}, webhook: {url: %[1]q}}\n", receiver.URL))
	w.Run("digest", "--send").Want(cmdutil.ExitOK, "Merged: nothing")
	for _, want := range []string{`digest for me\nMerged: nothing`, `"questions":[],"text":"Merged: nothing`} {
		if got := string(<-bodies); !strings.Contains(got, want) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}
