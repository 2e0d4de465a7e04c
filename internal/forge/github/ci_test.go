package github_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
)

// logOf reports a check and reads its log.
func (w *world) logOf(check hub.Check) (string, error) {
	check.Name, check.Result = "test", hub.Failure
	w.pr.SetCheck("", check)
	s := w.snapshot()
	output, err := w.client.CheckLog(w.Context(), s.PR, s.Checks[0])
	return output.Text, err
}

// The stand-in refuses a download that carries a token.
func TestALogEndsAtItsLastErrorAndIsSafeToShow(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	log := "\x1b[31mFAIL\x1b[0m cart_test.go\r\ntoken " + w.hub.Token("author") + "\n##[error]exit code 1\nCleaning up\n"
	w.equal("log", must(w.logOf(hub.Check{Log: log})), "FAIL cart_test.go\ntoken [secret]\n##[error]exit code 1")
	w.equal("one with no error", must(w.logOf(hub.Check{Log: "one\ntwo\n"})), "one\ntwo")
}

func TestALongLogKeepsItsEnd(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	log := must(w.logOf(hub.Check{Log: strings.Repeat("é passing\n", 60_000) + "##[error]the cause\n" + strings.Repeat("cleaning up\n", 5000)}))
	if len(log) > 16<<10 || len(log) < 15<<10 || !strings.HasSuffix(log, "é passing\n##[error]the cause") {
		t.Errorf("the log has %d bytes and ends with %q", len(log), log[max(0, len(log)-50):])
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestALogPastTheLimitIsNotRead(t *testing.T) {
	for _, length := range []int64{65 << 20, -1} {
		w := newWorld(t, hub.RepoConfig{})
		w.wire = transport(func(r *http.Request) (*http.Response, error) {
			if !strings.HasPrefix(r.URL.Path, "/_logs/") {
				return w.hub.RoundTrip(r)
			}
			return &http.Response{StatusCode: http.StatusOK, ContentLength: length, Body: io.NopCloser(endless{})}, nil
		})
		w.equal("log", must(w.logOf(hub.Check{Title: "It failed"})), "The job's log is longer than 64 MB, and was not read.\n\nIt failed")
	}
}

func TestWithoutALogTheCheckSpeaksForItself(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.equal("another CI", must(w.logOf(hub.Check{App: "circleci", Title: "Failed", Summary: "\x1b[2J3 tests", Text: "TestCart"})), "Failed\n\n3 tests\n\nTestCart")

	w = newWorld(t, hub.RepoConfig{})
	w.faultOn(pathEnds("/logs"), always, hub.Fault{Status: http.StatusGone})
	w.equal("an expired log", must(w.logOf(hub.Check{Title: "Failed"})), "GitHub has no log of this job.\n\nFailed")
}

func TestAFailedDownloadDoesNotShowItsSignedLink(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.wire = transport(func(r *http.Request) (*http.Response, error) {
		if r.URL.Host == "storage.example" {
			w.equal("credentials sent to the storage", r.Header.Get("Authorization"), "")
			return nil, errors.New("connection reset")
		}
		return w.hub.RoundTrip(r)
	})
	w.answer("/logs", http.StatusFound, http.Header{"Location": {"https://storage.example/1?sig=secret"}}, "")
	w.equal("error", errOf(w.logOf(hub.Check{})).Error(), "could not read the log of test: connection reset")
}

func TestAnnotationsComeFirst(t *testing.T) {
	notes := []hub.Annotation{{Path: "cart.go", Line: 3, Message: "sum is unused"}, {Message: "Process completed with exit code 1."}}
	w := newWorld(t, hub.RepoConfig{})
	w.equal("a job", must(w.logOf(hub.Check{Log: "1 problem\n", Annotations: notes})), "cart.go:3: sum is unused\n\n1 problem")
	w = newWorld(t, hub.RepoConfig{})
	w.equal("an app", must(w.logOf(hub.Check{App: "linter", Title: "Failed", Annotations: notes})), "cart.go:3: sum is unused\n\nFailed")
	w = newWorld(t, hub.RepoConfig{})
	w.faultOn(pathEnds("/annotations"), always, hub.Fault{Status: http.StatusForbidden})
	w.equal("refused", must(w.logOf(hub.Check{Log: "1 problem\n", Annotations: notes})), "1 problem")
}

func TestATokenThatCannotSeeChecksIsRefusedWithItsCure(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{CI: []hub.Job{{Name: "test"}}})
	w.rewrite(func(body string) string {
		return strings.Replace(body, `{"data":`, `{"errors":[{"type":"FORBIDDEN","message":"Resource not accessible","path":["commit","statusCheckRollup"]}],"data":`, 1)
	})
	_, err := w.client.Snapshot(w.Context(), review.Ref{Repo: shop, Number: w.pr.Number()})
	if refusal, ok := errors.AsType[*review.RefusedError](err); !ok || !strings.Contains(refusal.Cure, "classic token") {
		t.Errorf("the error is %v", err)
	}
}
