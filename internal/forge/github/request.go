package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// request is one call to GitHub.
type request struct {
	what   string      // completes "could not …"
	repo   review.Repo // chooses an App's installation
	as     tokenSource // the client's account by default
	method string      // GET by default
	path   string      // below the REST base; empty for GraphQL
	body   any
	etag   string
	// cure is what to do when GitHub understands the request and says no.
	cure string
	// write is paced, and sent again only when GitHub said that it did nothing.
	write bool
	// content counts the comments and the like that a write creates.
	content int
	// located asks for a redirect itself, not what it points to.
	located bool
}

func (r request) graph() bool { return r.path == "" }

// allowance names the primary rate limit that the request spends. The secondary ones are the account's.
func (r request) allowance(cred credential) string {
	if r.graph() {
		return cred.account + "/graphql"
	}
	return cred.account + "/rest"
}

type response struct {
	forge.Response
	graph graphReply // the body, for GraphQL
}

// rest makes a REST call and decodes its reply into out, unless that is nil.
func (c *Client) rest(ctx context.Context, r request, out any) error {
	res, err := c.send(ctx, r)
	if err != nil || out == nil {
		return err
	}
	return r.decode(res.Body, out)
}

func (r request) decode(data []byte, out any) error {
	if err := json.Unmarshal(data, out); err != nil {
		return fmt.Errorf("could not %s: GitHub's reply is not as documented: %w", r.what, err)
	}
	return nil
}

// restPages reads a REST list to its end. Pages are asked for by number, so that no address from a reply gets the token.
func restPages[T any](ctx context.Context, c *Client, r request) ([]T, error) {
	var pages []T
	for path, query, _ := strings.Cut(r.path, "?"); len(pages) < maxListed/pageSize; {
		r.path = strings.TrimSuffix(fmt.Sprintf("%s?per_page=%d&page=%d&%s", path, pageSize, len(pages)+1, query), "&")
		res, err := c.send(ctx, r)
		if err != nil {
			return nil, err
		}
		var next T
		if err := r.decode(res.Body, &next); err != nil {
			return nil, err
		}
		pages = append(pages, next)
		if !strings.Contains(res.Header.Get("Link"), `rel="next"`) {
			return pages, nil
		}
	}
	return nil, tooMany(r.what, maxListed)
}

// send gives a successful response, trying again where that is safe.
func (c *Client) send(ctx context.Context, r request) (*response, error) {
	if err := c.serves(r.repo); err != nil {
		return nil, err
	}
	if r.as == nil {
		r.as = c.account
	}
	for attempt := 1; ; attempt++ {
		res, again, err := c.attempt(ctx, r, attempt)
		if !again || attempt == forge.MaxAttempts {
			return res, err
		}
		if _, limited := errors.AsType[*review.LimitError](err); limited {
			if r.write && attempt > 1 {
				return res, err // after a second pause, the look that called for the write would be stale
			}
			continue // the next attempt waits for the pause
		}
		if err := forge.Backoff(ctx, c.clock, attempt); err != nil {
			return nil, err
		}
	}
}

func (c *Client) attempt(ctx context.Context, r request, attempt int) (res *response, again bool, err error) {
	cred, err := r.as.credential(ctx, r.repo)
	if err != nil {
		return nil, false, err
	}
	if err := c.pacer.awaitPauses(ctx, cred.account, r.allowance(cred)); err != nil {
		return nil, false, err
	}
	if r.write {
		done, err := c.pacer.awaitWrite(ctx, cred.account, r.content)
		if err != nil {
			return nil, false, err
		}
		defer done()
		// The write before this one may have met a limit.
		if err := c.pacer.awaitPauses(ctx, cred.account, r.allowance(cred)); err != nil {
			return nil, false, err
		}
	}
	if res, err = c.exchange(ctx, r, cred); err != nil {
		return nil, !r.write && ctx.Err() == nil, fmt.Errorf("could not %s: %w", r.what, err)
	}
	until := c.notePause(ctx, r, cred, res, attempt)
	switch {
	case res.limited() && !res.graph.acted(r):
		return nil, true, rateLimited(until)
	case res.Status == http.StatusUnauthorized && r.as == tokenSource(c.app) && attempt == 1:
		c.app.forget(r.repo)
		return nil, true, c.failure(r, res)
	case res.Status < http.StatusMultipleChoices, res.Status == http.StatusNotModified, r.located && res.Status < http.StatusBadRequest:
		return res, false, nil
	}
	return nil, !r.write && res.InTrouble(), c.failure(r, res)
}

func (c *Client) exchange(ctx context.Context, r request, cred credential) (*response, error) {
	method, address := cmp.Or(r.method, http.MethodGet), c.restURL+r.path
	if r.graph() {
		method, address = http.MethodPost, c.graphURL
	}
	var body []byte
	if r.body != nil {
		var err error
		if body, err = json.Marshal(r.body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+cred.token)
	req.Header.Set("Accept", "application/vnd.github+json")
	req.Header.Set("X-GitHub-Api-Version", "2022-11-28")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if r.etag != "" {
		req.Header.Set("If-None-Match", r.etag)
	}
	client := c.following
	if r.located {
		client = c.direct
	}
	res := &response{}
	if res.Response, err = forge.Exchange(client, req, cred.token); err != nil {
		return nil, err
	}
	if r.graph() && res.Status == http.StatusOK {
		err = json.Unmarshal(res.Body, &res.graph)
	}
	return res, err
}

// limited tells a rate limit from a plain refusal, which has the same status.
func (res *response) limited() bool {
	switch res.Status {
	case http.StatusTooManyRequests:
		return true
	case http.StatusForbidden:
		return res.exhausted() || res.Header.Get("Retry-After") != "" || mentionsLimit(res.Message())
	}
	return res.graph.limited()
}

func (res *response) exhausted() bool { return res.Header.Get("X-RateLimit-Remaining") == "0" }

func mentionsLimit(message string) bool {
	return text.ContainsAny(strings.ToLower(message), "rate limit", "submitted too quickly")
}

// notePause tells every loop of the wait that a response asks for, in GitHub's documented order.
func (c *Client) notePause(ctx context.Context, r request, cred credential, res *response, attempt int) time.Time {
	now := c.clock.Now()
	seconds, noRetryAfter := strconv.ParseUint(res.Header.Get("Retry-After"), 10, 20)
	reset, noReset := strconv.ParseInt(res.Header.Get("X-RateLimit-Reset"), 10, 64)
	key, wait := cred.account, time.Minute<<(attempt-1)
	switch {
	case res.limited() && noRetryAfter == nil:
		wait = time.Duration(seconds) * time.Second
	case res.exhausted() && noReset == nil:
		// The limit is hourly, so a longer wait means that one of the clocks is wrong.
		key, wait = r.allowance(cred), min(time.Unix(reset, 0).Sub(now), time.Hour)
	case !res.limited():
		return now
	}
	until := now.Add(max(wait, time.Second))
	// The outcome of the request matters more than a pause that the next response will ask for again.
	_ = c.pacer.limits.Pause(ctx, key, until)
	return until
}

func pullPath(ref review.Ref) string {
	return forge.RepoPath(ref.Repo, "pulls", strconv.Itoa(ref.Number))
}
