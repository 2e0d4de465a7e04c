package gitea

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const secret = "0123456789abcdef0123456789abcdef01234567"

// canned gives every request the same reply, and sends nothing.
type canned struct {
	status int
	header http.Header
	body   string
	asked  []*http.Request
}

func (c *canned) RoundTrip(r *http.Request) (*http.Response, error) {
	c.asked = append(c.asked, r)
	return &http.Response{StatusCode: c.status, Header: c.header, Request: r, Body: io.NopCloser(strings.NewReader(c.body))}, nil
}

func (c *canned) client(t *testing.T) *Client {
	client, err := New(Options{URL: "https://git.example/forge", Token: secret, Transport: c, Clock: clock.NewVirtual(time.Unix(0, 0))})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestNewReadsTheAddress(t *testing.T) {
	for address, host := range map[string]string{
		" HTTPS://Git.Example/forge/ ": "git.example", "https://git.example:443": "git.example", "http://git.example:3000": "git.example:3000",
		"git.example": "", "ssh://git.example": "", "https://me:pass@git.example": "", "https://git.example/?a": "", "": "",
	} {
		switch client, err := New(Options{URL: address, Token: secret}); {
		case host == "" && (err == nil || strings.Contains(err.Error(), "pass")), host != "" && (err != nil || client.Host() != host):
			t.Errorf("%q gives the error %v, want the host %q", address, err, host)
		}
	}
	if _, err := New(Options{URL: "https://git.example", Token: "a\nb"}); err == nil {
		t.Error("a token with a line break was taken")
	}
}

func TestProbeSendsNoToken(t *testing.T) {
	for _, test := range []struct {
		server       canned
		found, fails bool
	}{
		{server: canned{status: 200, body: `{"version": "16.0.3+gitea-1.22.0"}`}, found: true},
		{server: canned{status: 403, body: `{"message": "Only signed in user is allowed to call APIs."}`}, found: true},
		{server: canned{status: 403, body: `{"message": "Forbidden"}`}},
		{server: canned{status: 404}},
		{server: canned{status: 200, body: "<html>"}},
		{server: canned{status: 503}, fails: true},
	} {
		found, err := Probe(t.Context(), &test.server, "https://git.example/forge")
		if asked := test.server.asked[0]; found != test.found || (err != nil) != test.fails || asked.Header.Get("Authorization") != "" || asked.URL.Path != "/forge/api/v1/version" {
			t.Errorf("%d %s gives %v, %v, after asking %s", test.server.status, test.server.body, found, err, asked.URL)
		}
	}
}

func TestTheTokenStaysWithItsHost(t *testing.T) {
	for _, elsewhere := range []string{"https://other.example/", "http://git.example/", "https://git.example:8443/"} {
		server := &canned{status: 307, header: http.Header{"Location": {elsewhere}}}
		if _, err := server.client(t).Viewer(t.Context()); err == nil || len(server.asked) != 1 {
			t.Errorf("a redirect to %s gives %v after %d requests", elsewhere, err, len(server.asked))
		}
	}
	server := &canned{status: 401, body: `{"message": "no token ` + secret + `"}`}
	if _, err := server.client(t).Viewer(t.Context()); !strings.Contains(err.Error(), "no token [secret]") {
		t.Errorf("the error is %v", err)
	}
	server = &canned{status: 200, body: `{"id": 1, "name": "shop", "owner": {"login": "acme"}, "html_url": "https://other.example/a/b", "clone_url": "https://other.example/a/b.git"}`}
	if info, err := server.client(t).Repository(t.Context(), review.Repo{Owner: "acme", Name: "shop"}); info.URL != "https://git.example/forge/acme/shop" {
		t.Errorf("the address for git is %s (%v)", info.URL, err)
	}
}

func TestOnlyReadsAreSentAgain(t *testing.T) {
	read, write := &canned{status: 502}, &canned{status: 502}
	_, unread := read.client(t).Viewer(t.Context())
	unwritten := write.client(t).PostComment(t.Context(), review.PullRequest{}, "", "Once.")
	if len(read.asked) != forge.MaxAttempts || len(write.asked) != 1 || errors.As(errors.Join(unread, unwritten), new(*review.RefusedError)) {
		t.Errorf("%d reads gave %v, and %d writes %v", len(read.asked), unread, len(write.asked), unwritten)
	}
}

func TestAbilitiesGoByVersion(t *testing.T) {
	for version, want := range map[string]review.Forge{
		"1.25.5": {Name: "Gitea"}, "development": {Name: "Gitea"}, "16.0.3+gitea-1.22.0": {Name: "Forgejo"},
		"1.26.0+dev-12-gabcdef": {Name: "Gitea", ResolvesThreads: true}, "2.0.0": {Name: "Gitea", ResolvesThreads: true},
	} {
		want.RepeatsMerges = true
		if got := abilitiesOf(version); got != want {
			t.Errorf("%s can do %+v, want %+v", version, got, want)
		}
	}
}

func TestARefusedMergeIsReadByItsMessage(t *testing.T) {
	for _, test := range []struct {
		status     int
		body, want string
	}{
		{409, `{"message": "head out of date"}`, "moved"},
		{405, `{"message": "The head branch is behind the base branch"}`, "behind"},
		{405, `{"message": "Please try again later"}`, "passing"},
		{409, `{"message": "merge push out of date"}`, "passing"},
		{500, `{"message": ""}`, "passing"},
		{409, `{"Style": "rebase", "StdOut": "CONFLICT"}`, "refused"},
		{409, `{"message": "PushRejected with remote message: no"}`, "refused"},
		{405, `{"message": "Does not have enough approvals"}`, "refused"},
		{405, `{"message": "The PR is already merged"}`, "merged"},
	} {
		res := forge.Response{Status: test.status, Body: []byte(test.body)}
		got, err := "passing", mergeFailure(review.Ref{}, res, new(canned).client(t).failure(request{}, res, nil))
		switch {
		case err == nil:
			got = "merged"
		case errors.Is(err, review.ErrHeadMoved):
			got = "moved"
		case errors.Is(err, review.ErrBehind):
			got = "behind"
		case errors.As(err, new(*review.RefusedError)):
			got = "refused"
		}
		if got != test.want {
			t.Errorf("%d %s is %s, want %s", test.status, test.body, got, test.want)
		}
	}
}

func TestOnlyBuddhisOwnTagMakesAReply(t *testing.T) {
	viewer, writer, stranger := user{row{1}, "viewer"}, user{row{2}, "writer"}, user{row{3}, "stranger"}
	reply := tagged(review.Marked("Fixed.", "key"), "", tag{tagReply, "10"})
	for _, test := range []struct {
		name    string
		by      user
		body    string
		threads int
	}{
		{"the viewer's", viewer, reply, 1},
		{"saved again by a browser", viewer, strings.ReplaceAll(reply, "\n", "\r\n"), 1},
		{"another writer's Buddhi", writer, reply, 1},
		{"a stranger's copy", stranger, reply, 2},
		{"a writer's, with no marker", writer, tagged("Wrong.", "", tag{tagReply, "10"}), 2},
		{"a quotation", viewer, reply + "\n\nIt is not.", 2},
		{"for a thread that is gone", viewer, tagged("Fixed.", "", tag{tagReply, "9"}), 2},
	} {
		one := func(id int64, by user, body string) pullReview {
			return pullReview{row: row{id}, User: by, inline: []inlineComment{{message: message{row: row{id}, User: by, Body: body}, Path: "a", Line: 1}}}
		}
		said := talk{viewer: viewer, reviews: []pullReview{one(10, stranger, "Wrong."), one(11, test.by, test.body)}}
		said.identify = func(u user) review.Actor { return review.Actor{Login: u.Login, Writer: u != stranger} }
		if got := len(said.threads(false)); got != test.threads {
			t.Errorf("%s: %d threads, want %d", test.name, got, test.threads)
		}
	}
}
