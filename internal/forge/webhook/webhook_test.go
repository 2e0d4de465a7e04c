package webhook_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/forge/webhook"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	secret  = "a secret"
	command = `{"action":"created","repository":{"full_name":"acme/shop"},"comment":{"body":"/buddhi","user":{"login":"ana","type":"User"}},
"issue":{"number":7,"state":"open","user":{"login":"renovate[bot]","type":"Bot"},"labels":[{"name":"deps"}],"pull_request":{}}}`
)

func signed(kind string, body []byte) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/webhook", bytes.NewReader(body))
	r.Header.Set("X-GitHub-Event", kind)
	r.Header.Set("X-Hub-Signature-256", webhook.Sign(secret, body))
	return r
}

func deliver(r *http.Request) (status int, saved []webhook.Event) {
	w := httptest.NewRecorder()
	webhook.Handler{Secret: secret, Save: func(_ context.Context, e webhook.Event) (bool, error) {
		saved = append(saved, e)
		return true, nil
	}}.ServeHTTP(w, r)
	return w.Code, saved
}

// The vector is RFC 4231's second.
func TestSignIsHMACSHA256(t *testing.T) {
	if got := webhook.Sign("Jefe", []byte("what do ya want for nothing?")); got != "sha256=5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843" {
		t.Error(got)
	}
}

// dig reads an example apart from the code under test.
func dig(value any, path ...string) any {
	for _, key := range path {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

func expected(kind string, example any) (numbers []int, head any) {
	var pulls []any
	switch {
	case strings.HasPrefix(kind, "pull_request"):
		pulls = []any{dig(example, "pull_request")}
	case kind == "issue_comment" && dig(example, "issue", "pull_request") != nil:
		pulls = []any{dig(example, "issue")}
	case kind == "status":
		head = dig(example, "sha")
	case kind == "check_run", kind == "check_suite", kind == "workflow_run":
		if pulls, _ = dig(example, kind, "pull_requests").([]any); len(pulls) == 0 {
			head = dig(example, kind, "head_sha")
		}
	}
	for _, pull := range pulls {
		numbers = append(numbers, int(dig(pull, "number").(float64)))
	}
	return numbers, head
}

func TestGitHubsOwnExamples(t *testing.T) {
	index, err := os.ReadFile(testenv.NodeModule(t, "@octokit/webhooks-examples/api.github.com/index.json"))
	var kinds []struct {
		Name     string
		Examples []json.RawMessage
	}
	if err := errors.Join(err, json.Unmarshal(index, &kinds)); err != nil {
		t.Fatal(err)
	}
	total, accepted := 0, map[string]int{}
	for _, kind := range kinds {
		for i, body := range kind.Examples {
			total++
			var example any
			if err := json.Unmarshal(body, &example); err != nil {
				t.Fatal(err)
			}
			numbers, head := expected(kind.Name, example)
			status, saved := deliver(signed(kind.Name, body))
			if numbers == nil && head == nil {
				if status != http.StatusOK || saved != nil {
					t.Errorf("%s %d is about no pull request, but gave %d and %+v", kind.Name, i, status, saved)
				}
				continue
			}
			accepted[kind.Name]++
			if status != http.StatusAccepted || len(saved) != 1 || !slices.Equal(saved[0].Numbers, numbers) ||
				saved[0].Repo.String() != dig(example, "repository", "full_name") || head != nil && string(saved[0].Head) != head {
				t.Errorf("%s %d gave %d and %+v, want %v or %v", kind.Name, i, status, saved, numbers, head)
			}
		}
	}
	if t.Logf("%d examples; accepted: %v", total, accepted); len(accepted) < 8 {
		t.Error("some kinds have no example about a pull request")
	}
}

func TestACommentIsReadFromJSONAndFromAForm(t *testing.T) {
	want := []webhook.Event{{Repo: review.Repo{Owner: "acme", Name: "shop"}, Numbers: []int{7}, Pull: &webhook.Pull{
		Open: true, Author: review.Actor{Login: "renovate", Bot: true}, Labels: []string{"deps"},
		Comment: review.Comment{Author: review.Actor{Login: "ana"}, Body: "/buddhi"},
	}}}
	form := signed("issue_comment", []byte(url.Values{"payload": {command}}.Encode()))
	form.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, r := range []*http.Request{signed("issue_comment", []byte(command)), form} {
		if _, saved := deliver(r); !cmp.Equal(saved, want) {
			t.Error(cmp.Diff(want, saved))
		}
	}
}

func TestRefusals(t *testing.T) {
	with := func(body string, change func(*http.Request)) *http.Request {
		r := signed("issue_comment", []byte(body))
		change(r)
		return r
	}
	signature := func(s string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set("X-Hub-Signature-256", s) }
	}
	huge := command + strings.Repeat(" ", webhook.MaxBody)
	for name, c := range map[string]struct {
		r    *http.Request
		want int
	}{
		"no signature":                  {with(command, signature("")), 401},
		"another secret":                {with(command, signature(webhook.Sign("other", []byte(command)))), 401},
		"another body":                  {with(command, func(r *http.Request) { r.Body = io.NopCloser(strings.NewReader(command + " ")) }), 401},
		"the signature is judged first": {with("{", signature("sha256=00")), 401},
		"too large":                     {with(huge, func(r *http.Request) { r.Body = nil }), 413},
		"too large, in chunks":          {with(huge, func(r *http.Request) { r.ContentLength = -1 }), 413},
		"not JSON":                      {signed("pull_request", []byte("{")), 400},
		"no pull request":               {signed("pull_request", []byte(`{"repository":{"full_name":"acme/shop"}}`)), 400},
	} {
		if status, saved := deliver(c.r); status != c.want || saved != nil {
			t.Errorf("%s: %d with %d saved, want %d with none", name, status, len(saved), c.want)
		}
	}
}

func TestWithoutASecretEverythingIsRefused(t *testing.T) {
	r, w := signed("issue_comment", []byte(command)), httptest.NewRecorder()
	r.Header.Set("X-Hub-Signature-256", webhook.Sign("", []byte(command)))
	if (webhook.Handler{}).ServeHTTP(w, r); w.Code != http.StatusUnauthorized {
		t.Error(w.Code)
	}
}

func TestOnlyWhatIsSavedIsAcknowledged(t *testing.T) {
	hungUp, cancel := context.WithCancel(t.Context())
	cancel()
	w := httptest.NewRecorder()
	webhook.Handler{Secret: secret, Save: func(ctx context.Context, _ webhook.Event) (bool, error) {
		if ctx.Err() != nil {
			t.Error("saving ended when the sender hung up")
		}
		return true, errors.New("the database is down")
	}}.ServeHTTP(w, signed("issue_comment", []byte(command)).WithContext(hungUp))
	if w.Code != http.StatusServiceUnavailable || strings.Contains(w.Body.String(), "database") {
		t.Error(w.Code, w.Body)
	}
}

func FuzzDelivery(f *testing.F) {
	f.Add("issue_comment", []byte(command))
	f.Add("status", []byte(`{"sha":"abc","repository":{"full_name":"a/b"}}`))
	f.Add("check_run", []byte(`{"check_run":{"pull_requests":[{"number":1},null]},"repository":{"full_name":"a/b"}}`))
	f.Add("pull_request", []byte(`null`))
	f.Fuzz(func(t *testing.T, kind string, body []byte) {
		status, saved := deliver(signed(kind, body))
		if (status == http.StatusAccepted) != (len(saved) == 1) {
			t.Fatalf("%d with %d saved", status, len(saved))
		}
		for _, e := range saved {
			if e.Repo.Owner == "" || e.Repo.Name == "" || (e.Head == "") == (len(e.Numbers) == 0) || slices.ContainsFunc(e.Numbers, func(n int) bool { return n < 1 }) {
				t.Errorf("%+v names nothing to look at", e)
			}
		}
		altered := signed(kind, append(body, ' '))
		altered.Header.Set("X-Hub-Signature-256", webhook.Sign(secret, body))
		if _, saved := deliver(altered); saved != nil {
			t.Error("an altered body was saved")
		}
	})
}

func TestGiteasAndForgejosOwnHeaders(t *testing.T) {
	const body = `{"repository":{"full_name":"acme/shop"},"pull_request":{"number":7},"workflow_job":{"head_sha":"abc"}}`
	for _, product := range []string{"Gitea", "Forgejo"} {
		for kind, want := range map[string]string{
			"pull_request": "[7]", "pull_request_comment": "[7]", "pull_request_approved": "[7]", "pull_request_rejected": "[7]",
			"workflow_job": "[]abc", "push": "",
		} {
			for key, taken := range map[string]bool{secret: true, "another": false} {
				r := httptest.NewRequest(http.MethodPost, "/webhook", strings.NewReader(body))
				r.Header.Set("X-"+product+"-Event", kind)
				r.Header.Set("X-"+product+"-Signature", strings.TrimPrefix(webhook.Sign(key, []byte(body)), "sha256="))
				status, saved := deliver(r)
				got := ""
				for _, e := range saved {
					got += fmt.Sprint(e.Numbers) + string(e.Head)
				}
				if taken && got != want || !taken && (got != "" || status != http.StatusUnauthorized) {
					t.Errorf("%s's %s, signed with %q, gave %d and %q", product, kind, key, status, got)
				}
			}
		}
	}
}
