package hub

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub/graph"
)

// ErrReplyLost is what the in-process transport gives for Fault.LoseReply.
var ErrReplyLost = errors.New("connection reset before the reply")

// Request is what a fault hook is told about an API request.
type Request struct {
	Method string
	Path   string // without an Enterprise prefix; "/graphql" for GraphQL
	Login  string // empty if the token is not a known one
	Write  bool

	Operation string   // GraphQL: the operation's name
	Fields    []string // GraphQL: its top-level fields, such as "addComment"
	Paged     bool     // it asks for a page after the first
}

// Fault is how one request goes wrong. The zero value is no fault.
type Fault struct {
	// Status answers with this HTTP status, and the request has no effect.
	Status int
	// LoseReply lets the request take effect, then drops the connection, or answers Status if that is set.
	LoseReply bool
	// FailMutation fails the mutation at this position, counted from 1. The others go ahead.
	FailMutation int
	// FailField makes each GraphQL field of this name or alias null, with an error, beside the other data.
	FailField string
	// PrimaryLimit uses up the caller's allowance for this long, even if limits are off.
	PrimaryLimit time.Duration
	// SecondaryLimit refuses the request with this retry-after.
	SecondaryLimit time.Duration
	// PretendMerge makes a merge or enqueue call answer success and do nothing.
	PretendMerge bool
}

// SetFaults sets the hook that is asked before each API request; nil removes it.
// The hook runs outside the hub's lock, so it may push, comment or move the clock.
func (h *Hub) SetFaults(hook func(Request) Fault) {
	defer h.enter()()
	h.faults = hook
}

type object = map[string]any

type reply struct {
	status int
	header http.Header
	body   []byte
}

type apiError struct {
	status  int
	kind    string // GraphQL's error type
	message string
}

func (e *apiError) Error() string { return e.message }

func unprocessable(format string, args ...any) error {
	return &apiError{http.StatusUnprocessableEntity, "UNPROCESSABLE", fmt.Sprintf(format, args...)}
}
func forbidden() error {
	return &apiError{http.StatusForbidden, "FORBIDDEN", "Resource not accessible by personal access token"}
}
func notFound() error { return &apiError{http.StatusNotFound, "NOT_FOUND", "Not Found"} }

func asAPIError(err error) *apiError {
	if known, ok := errors.AsType[*apiError](err); ok {
		return known
	}
	return &apiError{http.StatusUnprocessableEntity, "UNPROCESSABLE", err.Error()}
}

// call is one request on its way through the hub.
type call struct {
	Request
	hub        *Hub
	http       *http.Request
	body       []byte
	header     http.Header
	token      string
	params     map[string]string
	credential *credential
	viewer     *account
	fault      Fault
	op         *graph.Operation
	opError    *graph.Error
	allowance  *allowance
}

// ServeHTTP serves both the api.github.com layout and Enterprise Server's.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := h.serve(r)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	for name, values := range answer.header {
		w.Header()[name] = values
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // the client may have gone
}

// RoundTrip answers a request in process.
func (h *Hub) RoundTrip(r *http.Request) (*http.Response, error) {
	answer, err := h.serve(r)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: answer.status, Status: fmt.Sprintf("%d %s", answer.status, http.StatusText(answer.status)),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: answer.header, Request: r,
		Body: io.NopCloser(bytes.NewReader(answer.body)), ContentLength: int64(len(answer.body)),
	}, nil
}

func (h *Hub) serve(r *http.Request) (reply, error) {
	c, err := h.newCall(r)
	if err != nil {
		return reply{}, err
	}
	if hook := c.identify(); hook != nil {
		c.fault = hook(c.Request)
	}
	defer h.enter()()
	h.viaAPI = true
	h.usage.Requests++
	c.header.Set("Date", h.now.UTC().Format(http.TimeFormat))
	if c.fault.LoseReply || c.fault.Status == 0 {
		if answer := c.answer(); !c.fault.LoseReply {
			return answer, nil
		}
	}
	if c.fault.Status == 0 {
		return reply{}, ErrReplyLost
	}
	return c.refuse(c.fault.Status, http.StatusText(c.fault.Status)), nil
}

func (h *Hub) newCall(r *http.Request) (*call, error) {
	c := &call{hub: h, http: r, header: http.Header{"Content-Type": {"application/json; charset=utf-8"}}}
	if r.Body != nil {
		var err error
		if c.body, err = io.ReadAll(r.Body); errors.Join(err, r.Body.Close()) != nil {
			return nil, io.ErrUnexpectedEOF
		}
	}
	_, c.token, _ = strings.Cut(r.Header.Get("Authorization"), " ")
	c.Method, c.Path, c.Write = r.Method, strings.TrimPrefix(r.URL.Path, "/api/v3"), r.Method != http.MethodGet
	c.Paged = c.page() > 1
	if r.Method == http.MethodPost && (c.Path == "/graphql" || c.Path == "/api/graphql") {
		c.prepareGraphQL()
	}
	return c, r.Context().Err()
}

func (c *call) identify() func(Request) Fault {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	if c.credential = c.hub.tokens[c.token]; c.credential != nil {
		c.viewer, c.Login = c.credential.user, c.credential.user.login
	}
	return c.hub.faults
}

func (c *call) answer() reply {
	if handle, ok := c.match(openRoutes()); ok {
		return handle(c)
	}
	if c.credential == nil || !c.credential.expires.IsZero() && !c.hub.now.Before(c.credential.expires) {
		return c.refuse(http.StatusUnauthorized, "Bad credentials")
	}
	if refusal, limited := c.limit(); limited {
		return refusal
	}
	if c.Path == "/graphql" {
		return c.graphQL()
	}
	answer := c.fail(notFound())
	if handle, ok := c.match(routes()); ok {
		answer = c.conditional(handle(c))
	}
	if answer.status == http.StatusNotModified {
		c.hub.usage.NotModified++
	} else {
		c.hub.usage.REST++
		c.spend(1)
	}
	return answer
}

func (c *call) json(status int, value any) reply {
	return reply{status, c.header, must(json.Marshal(value))}
}

func (c *call) refuse(status int, message string) reply {
	return c.json(status, object{"message": message, "documentation_url": "https://docs.github.com/rest"})
}

func (c *call) fail(err error) reply {
	e := asAPIError(err)
	return c.refuse(e.status, e.message)
}

func (c *call) redirect(location string) reply {
	return reply{http.StatusFound, http.Header{"Location": {location}}, nil}
}

func (c *call) origin() string {
	return cmp.Or(c.http.URL.Scheme, "http") + "://" + cmp.Or(c.http.Host, c.http.URL.Host)
}

func (c *call) sees(r *Repo) bool { return r != nil && r.permission(c.viewer) >= Read }
