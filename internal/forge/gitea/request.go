package gitea

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	pageSize = 50 // the most that a server gives by default
	maxPages = 1000
)

// request is one call to the API.
type request struct {
	what   string // completes "could not …"
	repo   review.Repo
	method string // GET by default; any other is sent only once
	path   string
	query  url.Values
	body   any
	token  string // the client's own by default
	// cure is what to do when the server understands the request and says no.
	cure string
	// scope is one that the request needs, and that the review loop does not.
	scope string
	// partial marks a list whose total counts items that are hidden from the viewer.
	partial bool
}

// fields is a request's JSON object.
type fields map[string]any

// about makes a request to a path below a repository.
func about(repo review.Repo, what string, parts ...string) request {
	return request{what: what, repo: repo, path: forge.RepoPath(repo, parts...)}
}

// onPull makes a request to a path below "pulls/N" or "issues/N". The verb comes before the pull request's name.
func onPull(ref review.Ref, verb, list string, parts ...string) request {
	return about(ref.Repo, verb+" "+ref.String(), append([]string{list, strconv.Itoa(ref.Number)}, parts...)...)
}

func (r request) write(method string, body any) request {
	r.method, r.body = method, body
	return r
}

func (r request) with(key, value string) request {
	query := url.Values{}
	maps.Copy(query, r.query)
	query.Set(key, value)
	r.query = query
	return r
}

func (r request) page(n int) request {
	return r.with("page", strconv.Itoa(n)).with("limit", strconv.Itoa(pageSize))
}

func (r request) tooLong() error {
	return &review.RefusedError{Problem: fmt.Sprintf("could not %s: there are more than %d pages, which is Buddhi's limit", r.what, maxPages)}
}

func (r request) unanswered() error { return fmt.Errorf("could not %s: the reply is empty", r.what) }

func (c *Client) do(ctx context.Context, r request) error {
	_, err := c.send(ctx, r)
	return err
}

func call[T any](ctx context.Context, c *Client, r request) (T, error) {
	reply, _, err := counted[T](ctx, c, r)
	return reply, err
}

// counted also gives the length of the list that the reply is a part of, or 0 if the server does not say.
func counted[T any](ctx context.Context, c *Client, r request) (reply T, total int, err error) {
	res, err := c.send(ctx, r)
	if err != nil {
		return reply, 0, err
	}
	if err := json.Unmarshal(res.Body, &reply); err != nil {
		return reply, 0, fmt.Errorf("could not %s: the reply is not as documented: %w", r.what, err)
	}
	total, _ = strconv.Atoi(res.Header.Get("X-Total-Count"))
	return reply, total, nil
}

// list reads a whole list. Asked for no page, Gitea gives most lists at once, and its pages are the less reliable way:
// some are filtered after they are cut, and some lists ignore them. So pages are read only for what the total says is missing.
func list[T interface{ id() int64 }](ctx context.Context, c *Client, r request) ([]T, error) {
	var all []T
	have := map[int64]bool{}
	for page := 0; page <= maxPages; page++ {
		next := r
		if page > 0 {
			next = r.page(page)
		}
		items, total, err := counted[[]T](ctx, c, next)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			if !have[item.id()] {
				have[item.id()], all = true, append(all, item)
			}
		}
		switch ended := page > 0 && len(items) == 0; {
		case len(all) >= total, ended && r.partial:
			return all, nil
		case ended:
			return nil, fmt.Errorf("could not %s: the list changed meanwhile", r.what)
		}
	}
	return nil, r.tooLong()
}

// send gives a successful response. It tries a read again after a failure that may pass.
func (c *Client) send(ctx context.Context, r request) (forge.Response, error) {
	if err := c.serves(r.repo); err != nil {
		return forge.Response{}, err
	}
	for attempt := 1; ; attempt++ {
		res, err := c.exchange(ctx, r)
		mayPass := err != nil && ctx.Err() == nil || res.InTrouble()
		if err = c.failure(r, res, err); !mayPass || r.method != "" || attempt == forge.MaxAttempts {
			return res, err
		}
		if err := forge.Backoff(ctx, c.clock, attempt); err != nil {
			return res, err
		}
	}
}

func (c *Client) exchange(ctx context.Context, r request) (res forge.Response, err error) {
	var body []byte
	if r.body != nil {
		if body, err = json.Marshal(r.body); err != nil {
			return res, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.method, c.url.String()+apiPath+r.path, bytes.NewReader(body))
	if err != nil {
		return res, err
	}
	token := cmp.Or(r.token, c.token)
	req.URL.RawQuery = r.query.Encode()
	req.Header.Set("Authorization", "token "+token)
	req.Header.Set("Content-Type", "application/json")
	return forge.Exchange(c.http, req, token)
}

// failure gives the error that an exchange amounts to, if any.
func (c *Client) failure(r request, res forge.Response, unsent error) error {
	switch {
	case unsent != nil:
		return fmt.Errorf("could not %s: %w", r.what, unsent)
	case res.Status < http.StatusMultipleChoices:
		return nil
	case res.Status == http.StatusTooManyRequests: // from a proxy, since Gitea has no limit of its own
		wait := time.Minute
		if seconds, err := strconv.ParseUint(res.Header.Get("Retry-After"), 10, 16); err == nil {
			wait = time.Duration(max(seconds, 1)) * time.Second
		}
		return &review.LimitError{What: c.Host() + "'s rate limit", Until: c.clock.Now().Add(wait)}
	}
	problem := fmt.Sprintf("could not %s: %s says %d %s", r.what, c.Host(), res.Status, res.Message())
	cure := cmp.Or(r.cure, "put that right, and try again")
	lacksScope := res.Status == http.StatusForbidden && strings.Contains(problem, "required scope")
	switch {
	case res.InTrouble():
		return &forge.StatusError{Status: res.Status, Err: errors.New(problem)}
	case lacksScope && r.scope != "":
		cure = "use a token that also has the scope " + r.scope
	case lacksScope, res.Status == http.StatusUnauthorized:
		cure = cureSignIn
	case res.Status == http.StatusForbidden:
		cure = cmp.Or(r.cure, "use the token of an account that may write to the repository")
	case res.Status == http.StatusNotFound:
		cure = cmp.Or(r.cure, "check the name, and that the token can see it")
	case res.Status < http.StatusBadRequest:
		cure = "use the repository's present name and address"
	}
	return &forge.StatusError{Status: res.Status, Err: &review.RefusedError{Problem: problem, Cure: cure}}
}

func missing(err error) bool { return forge.StatusOf(err) == http.StatusNotFound }

// hidden reports whether the server keeps something from the viewer.
func hidden(err error) bool { return missing(err) || forge.StatusOf(err) == http.StatusForbidden }
