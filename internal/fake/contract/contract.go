// Package contract checks traffic against GitHub's published GraphQL schema and OpenAPI description,
// so that a client and the stand-in cannot merely agree with each other. Only tests import it.
//
//	client := &http.Client{Transport: contract.Transport(t, h)}
//	server := httptest.NewServer(contract.Handler(t, h))
package contract

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
)

// exchange is a request and its reply. The status is 0 if the reply was lost.
type exchange struct {
	request     *http.Request
	sent, reply []byte
	status      int
	header      http.Header
}

type checker struct {
	tb                  testing.TB
	schema, description string
}

func newChecker(tb testing.TB) checker {
	tb.Helper()
	return checker{tb, testenv.NodeModule(tb, "@octokit/graphql-schema/schema.graphql"), testenv.NodeModule(tb, "@octokit/openapi/generated/api.github.com.json")}
}

func (c checker) check(e *exchange) {
	var err error
	switch path := strings.TrimPrefix(e.request.URL.Path, "/api/v3"); {
	case path == "/graphql" || path == "/api/graphql":
		err = checkGraphQL(c.schema, e)
	case strings.HasPrefix(path, "/login/") || strings.HasPrefix(path, "/_logs/"): // not part of the API
	default:
		err = checkREST(c.description, path, e)
	}
	if err != nil {
		c.tb.Errorf("%s %s breaks GitHub's contract: %v", e.request.Method, e.request.URL.Path, err)
	}
}

// begin reads the request's body, and keeps a copy of the request that can be read again.
func begin(r *http.Request) (*exchange, error) {
	e := &exchange{request: r.Clone(r.Context())}
	if r.Body == nil {
		return e, nil
	}
	var err error
	e.sent, err = io.ReadAll(r.Body)
	e.request.Body = io.NopCloser(bytes.NewReader(e.sent))
	return e, errors.Join(err, r.Body.Close())
}

// Handler fails the test when a request to next, or its reply, breaks the contract.
func Handler(tb testing.TB, next http.Handler) http.Handler {
	tb.Helper()
	c := newChecker(tb)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e, err := begin(r)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		defer c.check(e)
		recorded := httptest.NewRecorder()
		next.ServeHTTP(recorded, e.request)
		e.status, e.header, e.reply = recorded.Code, recorded.Header(), recorded.Body.Bytes()
		maps.Copy(w.Header(), e.header)
		w.WriteHeader(e.status)
		_, _ = w.Write(e.reply) // the client may have gone
	})
}

// Transport fails the test when a request through next, or its reply, breaks the contract.
func Transport(tb testing.TB, next http.RoundTripper) http.RoundTripper {
	tb.Helper()
	return transport{newChecker(tb), next}
}

type transport struct {
	checker
	next http.RoundTripper
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	e, err := begin(r)
	if err != nil {
		return nil, err
	}
	defer t.check(e)
	response, err := t.next.RoundTrip(e.request)
	if err != nil {
		return nil, err
	}
	e.reply, err = io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	e.status, e.header = response.StatusCode, response.Header
	response.Body = io.NopCloser(bytes.NewReader(e.reply))
	return response, nil
}
