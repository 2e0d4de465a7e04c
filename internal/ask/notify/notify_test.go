package notify

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func batch(title string) []store.Question {
	return []store.Question{{Number: 7, Person: "author", Question: review.Question{
		ID: "rounding", Kind: review.AskFinding, Source: "copilot", Title: title, Stakes: 0.7, FreeText: true,
		Ref:     review.Ref{Repo: review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}, Number: 12},
		Choices: review.Choices{Starred: 1, Options: []review.Option{{Label: "Round up"}, {Label: "Leave it"}}},
	}}}
}

const wantPayload = `{"person":"author","questions":[{"id":"rounding","number":7,"kind":"finding",` +
	`"pr":"acme/shop#12","source":"copilot","title":"Round up?","stakes":0.7,` +
	`"options":[{"number":1,"label":"Round up","starred":false},{"number":2,"label":"Leave it","starred":true}],"free_text":true}]}`

func send(t *testing.T, c Config, questions []store.Question) (retry bool, err error) {
	t.Helper()
	notifiers, err := New(c)
	if err != nil || len(notifiers) != 1 {
		t.Fatalf("got %d notifiers, %v", len(notifiers), err)
	}
	return notifiers[0].Notify(t.Context(), questions)
}

type received struct {
	header http.Header
	body   []byte
}

func receiver(t *testing.T, status int) (*httptest.Server, chan received) {
	requests := make(chan received, 20)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- received{r.Header, body}
		w.Header().Set("Location", "/moved")
		w.WriteHeader(status)
		fmt.Fprint(w, "you asked for ", r.URL)
	}))
	t.Cleanup(server.Close)
	return server, requests
}

func TestTheWebhookIsSigned(t *testing.T) {
	server, requests := receiver(t, http.StatusAccepted)
	address := strings.Replace(server.URL, "//", "//user:word@", 1)
	_, err := send(t, Config{Webhook: Webhook{URL: address, Secret: "shared"}}, batch("Round \x1b[31mup?"))
	ok(t, err)
	got := <-requests
	mac := hmac.New(sha256.New, []byte("shared"))
	mac.Write([]byte(wantPayload))
	if string(got.body) != wantPayload || got.header.Get("X-Buddhi-Signature-256") != fmt.Sprintf("sha256=%x", mac.Sum(nil)) ||
		got.header.Get("Authorization") != "Basic dXNlcjp3b3Jk" {
		t.Errorf("got %v\n%s", got.header, got.body)
	}
}

func TestSlackGetsTextThatPingsNobody(t *testing.T) {
	server, requests := receiver(t, http.StatusOK)
	questions := slices.Repeat(batch("<!channel> &\nghp_"+strings.Repeat("a", 36)), 12)
	_, err := send(t, Config{Slack: Slack{URL: " " + server.URL + "\n"}, InboxURL: "https://buddhi.example"}, questions)
	ok(t, err)
	var got map[string]any
	ok(t, json.Unmarshal((<-requests).body, &got))
	want := "Buddhi has 12 questions for author\n" + strings.Repeat("Question 7 (acme/shop#12): &lt;!channel&gt; &amp; [secret]\n", 10) +
		"and 2 more\nAnswer at https://buddhi.example"
	if got["text"] != want || got["mrkdwn"] != false || got["link_names"] != false {
		t.Errorf("got %v", got)
	}
}

func TestHTTPFailuresSayWhetherToRetryAndHideTheURL(t *testing.T) {
	const refused = 0
	for status, wantRetry := range map[int]bool{refused: true, 307: false, 403: false, 404: false, 408: true, 429: true, 503: true} {
		server, requests := receiver(t, status)
		if status == refused {
			server.Close()
		}
		retry, err := send(t, Config{Slack: Slack{URL: server.URL + "/hush?key=hush"}}, batch("Round up?"))
		if err == nil || retry != wantRetry || len(requests) > 1 || strings.Contains(err.Error(), "hush") || strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("status %d: %d requests, retry %v, error %v", status, len(requests), retry, err)
		}
	}
}

func TestBadSettingsAreNamedButNotQuoted(t *testing.T) {
	for key, c := range map[string]Config{
		"slack.url":      {Slack: Slack{URL: "chat.example/hush"}},
		"webhook.url":    {Webhook: Webhook{URL: "https://hooks.example/hush%zz"}},
		"webhook.secret": {Webhook: Webhook{Secret: "hush"}},
		"inbox_url":      {InboxURL: "ftp://hush.example"},
		"command":        {Command: []string{" ", "hush"}},
	} {
		if _, err := New(c); err == nil || !strings.Contains(err.Error(), key) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got error %v", key, err)
		}
	}
}

func TestTheCommandGetsJSONAndNoToken(t *testing.T) {
	sh, out := testenv.Program(t, "sh"), filepath.Join(t.TempDir(), "out")
	t.Setenv("GH_TOKEN", "dummy")
	_, err := send(t, Config{Command: []string{sh, "-c", `{ cat; printf %s "$GH_TOKEN"; } > "$0"`, out}}, batch("Round up?"))
	ok(t, err)
	if got, _ := os.ReadFile(out); string(got) != wantPayload+"\n" {
		t.Errorf("got %s", got)
	}

	retry, err := send(t, Config{Command: []string{sh, "-c", "echo no signal >&2; exit 3"}}, batch("Round up?"))
	if !retry || err == nil || !strings.HasSuffix(err.Error(), "status 3: no signal") {
		t.Errorf("got %v, %v", retry, err)
	}
	retry, err = send(t, Config{Command: []string{out + "-missing"}}, batch("Round up?"))
	if retry || err == nil || !strings.Contains(err.Error(), "not found") {
		t.Errorf("got %v, %v", retry, err)
	}
}

func TestDesktopTextIsNeverScript(t *testing.T) {
	const title, body = `-e "title"`, `$(body) <b> \074`
	for system, want := range map[string][]string{
		"linux":   {"--", title, `$(body) &lt;b&gt; \\074`},
		"darwin":  {"--", title, body},
		"windows": {"BUDDHI_TOAST_TITLE=" + title, "BUDDHI_TOAST_BODY=" + body},
	} {
		c, other := desktopCommand(system, title, body), desktopCommand(system, "other", "words")
		words := append(c.Argv, c.Env...)
		fixed := len(words) - len(want)
		if !slices.Equal(words[fixed:], want) || !slices.Equal(words[:fixed], other.Argv[:fixed]) {
			t.Errorf("%s runs %q", system, words)
		}
	}
}

func TestTheDesktopRunsNotifySend(t *testing.T) {
	dir := t.TempDir()
	script := "#!" + testenv.Program(t, "sh") + "\nprintf '%s|' \"$@\" \"$DBUS_SESSION_BUS_ADDRESS\" > \"$0.out\"\n"
	ok(t, os.WriteFile(filepath.Join(dir, "notify-send"), []byte(script), 0o700))
	t.Setenv("PATH", dir)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "bus")
	_, err := desktop{system: "linux"}.Notify(t.Context(), batch("Round up?"))
	ok(t, err)
	const want = "--app-name=Buddhi|--|Buddhi has a question for author|Question 7 (acme/shop#12): Round up?\nAnswer with: buddhi inbox|bus|"
	if got, _ := os.ReadFile(filepath.Join(dir, "notify-send.out")); string(got) != want {
		t.Errorf("got %q", got)
	}
}
