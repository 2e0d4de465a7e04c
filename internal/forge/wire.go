package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// This file holds what every forge's client does alike on the wire.

const (
	// MaxAttempts is how often a read is sent before its failure is reported.
	MaxAttempts = 4
	// SettingsLife is how long a client believes rules and permissions.
	SettingsLife = 5 * time.Minute
	// HintLife is how long a client keeps what cannot go stale.
	HintLife = 24 * time.Hour

	// PastPulls is how many merged pull requests a client samples for their checks.
	PastPulls = 5

	requestTimeout  = time.Minute
	firstBackoff    = 500 * time.Millisecond
	maxRedirects    = 3
	maxReplyBytes   = 64 << 20
	maxMessageBytes = 400
	// No real token is shorter. A stand-in's can be an ordinary word.
	shortestToken = 20
)

// ErrNoHead keeps a merge from being asked for without a commit, which a forge takes to mean any.
var ErrNoHead = errors.New("the pull request's head is not known")

// NewHTTPClient makes a client that follows a renamed repository's redirects.
// It keeps the token at the first address, and a write from turning into a read that succeeds.
func NewHTTPClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first := via[0]
		if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method {
			return http.ErrUseLastResponse
		}
		if len(via) > maxRedirects {
			return errors.New("too many redirects")
		}
		return nil
	}}
}

// Response is a forge's whole reply.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Exchange sends a request once. It takes the token out of the reply, where a proxy or a person may have repeated it.
func Exchange(client *http.Client, req *http.Request, token string) (Response, error) {
	req.Header.Set("User-Agent", "buddhi")
	reply, err := client.Do(req)
	if err != nil {
		return Response{}, err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, reply.Body, maxReplyBytes))
	if len(token) >= shortestToken && bytes.Contains(body, []byte(token)) {
		body = bytes.ReplaceAll(body, []byte(token), []byte("[secret]"))
	}
	return Response{reply.StatusCode, reply.Header, body}, err
}

// InTrouble tells a failure of the server, which may pass, from a refusal.
func (res Response) InTrouble() bool {
	return res.Status >= http.StatusInternalServerError || res.Status == http.StatusRequestTimeout
}

// Message gives the forge's words about a failure, safe to print.
func (res Response) Message() string {
	var body struct {
		Message string
		Errors  []struct{ Message string }
	}
	_ = json.Unmarshal(res.Body, &body) // a proxy's page is no JSON; the status then speaks alone
	message := cmp.Or(body.Message, http.StatusText(res.Status))
	for _, detail := range body.Errors {
		if detail.Message != "" {
			message += ": " + detail.Message
		}
	}
	return Reason(message)
}

// Reason fits a forge's message into a sentence that goes on with the cure.
func Reason(message string) string { return strings.TrimSuffix(Printable(message), ".") }

// Printable gives a forge's text as one short line, without control sequences or secrets.
func Printable(message string) string { return text.Line(text.Clean(message), maxMessageBytes) }

// Backoff waits before the attempt after this one.
func Backoff(ctx context.Context, c clock.Clock, attempt int) error {
	wait := firstBackoff << (attempt - 1)
	// The clock spreads the retries as well as chance would, and a virtual one replays them.
	return c.Sleep(ctx, wait+time.Duration(uint64(c.Now().UnixNano())%uint64(wait/2)))
}

// StatusError is a failure whose HTTP status a caller may know the meaning of.
type StatusError struct {
	Status int
	Err    error
}

func (e *StatusError) Error() string { return e.Err.Error() }
func (e *StatusError) Unwrap() error { return e.Err }

// StatusOf gives the HTTP status behind an error, or 0.
func StatusOf(err error) int {
	if failed, ok := errors.AsType[*StatusError](err); ok {
		return failed.Status
	}
	return 0
}

// TrimToken gives a token as a header can carry it, or a refusal with the cure given.
func TrimToken(host, token, cure string) (string, error) {
	switch token = strings.TrimSpace(token); {
	case token == "":
		return "", &review.RefusedError{Problem: "no token for " + host, Cure: cure}
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", &review.RefusedError{Problem: "the token for " + host + " holds a character that no token has", Cure: cure}
	}
	return token, nil
}

// PlainURL reads an http or https address that has no credentials, query or fragment. It drops a final slash.
func PlainURL(address string) (u *url.URL, ok bool) {
	address = strings.TrimRight(strings.TrimSpace(address), "/")
	u, err := url.Parse(address)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil && !strings.ContainsAny(address, "?#")
}

// RepoPath gives a REST path below a repository. Each part is one segment, whatever it holds.
func RepoPath(repo review.Repo, parts ...string) string {
	path := "/repos"
	for _, part := range append([]string{repo.Owner, repo.Name}, parts...) {
		path += "/" + url.PathEscape(part)
	}
	return path
}

// Glance is more than a job takes to look at a label or a title. Such a job is often skipped once its objection is met,
// so only a longer one's result stands when a later run skips it.
const Glance = 15 * time.Second
