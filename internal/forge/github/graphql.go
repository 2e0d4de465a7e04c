package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	pageSize = 100
	// maxListed bounds every list but a pull request's threads, whose limit is lower.
	maxListed = 50_000
	// pageFields starts the selection of every connection that is read to its end.
	pageFields = `pageInfo { hasNextPage endCursor }`
)

// variables carry every value. Nothing that a person wrote is ever part of a document.
type variables map[string]any

func repoVariables(repo review.Repo) variables {
	return variables{"owner": repo.Owner, "name": repo.Name}
}

func refVariables(ref review.Ref) variables {
	return repoVariables(ref.Repo).with("number", ref.Number)
}

func (v variables) with(name string, value any) variables {
	v[name] = value
	return v
}

type graphReply struct {
	Data   json.RawMessage
	Errors []graphError
}

type graphError struct {
	Type       string
	Message    string
	Path       []any // field names and list indexes
	Extensions struct{ Code string }
}

func (g graphReply) hasData() bool { return len(g.Data) > 0 && string(g.Data) != "null" }

// acted reports whether part of a write may have been carried out, so that it must not be sent again.
func (g graphReply) acted(r request) bool { return r.write && g.hasData() }

func (g graphReply) limited() bool { return slices.ContainsFunc(g.Errors, graphError.limited) }

func (e graphError) limited() bool {
	return e.Type == "RATE_LIMITED" || e.Type == "RATE_LIMIT" || e.Type != "NOT_FOUND" && mentionsLimit(e.Message)
}

func (e graphError) under(field string) bool { return slices.Contains(e.Path, any(field)) }

// harmless is true where a token may not see what Buddhi can do without: the whole of a protection rule, which is
// for administrators, and a team that was asked to review, which is for those who may read the organisation.
func (e graphError) harmless() bool {
	return e.Type == "FORBIDDEN" && (e.under("branchProtectionRule") || e.under("requestedReviewer"))
}

// graphFailure sorts an error into a limit, a definite no, or an unknown outcome.
func (c *Client) graphFailure(r request, e graphError) error {
	problem := fmt.Sprintf("could not %s: %s", r.what, forge.Reason(e.Message))
	switch {
	case e.limited():
		return rateLimited(c.clock.Now().Add(longestWait))
	case e.Type == "NOT_FOUND":
		return &review.RefusedError{Problem: problem, Cure: cureNotFound}
	case e.Type == "FORBIDDEN" && (e.under("statusCheckRollup") || e.under("checkSuites")):
		return &review.RefusedError{Problem: "could not " + r.what + ": the token may not see checks (" + forge.Reason(e.Message) + ")", Cure: cureChecks}
	case e.Type == "FORBIDDEN", e.Type == "INSUFFICIENT_SCOPES":
		return &review.RefusedError{Problem: problem, Cure: cureForbidden}
	case e.Type == "UNPROCESSABLE":
		return r.refusal(problem)
	case e.Extensions.Code == "undefinedField", e.Extensions.Code == "argumentNotAccepted":
		return &review.RefusedError{Problem: problem, Cure: "this server's API is not one that Buddhi knows; update the older of the two"}
	}
	return errors.New(problem)
}

// partial runs a document and decodes whatever data came. The errors that came with the data are the caller's to judge.
func (c *Client) partial(ctx context.Context, r request, document string, vars variables, out any) ([]graphError, error) {
	r.body = struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables,omitempty"`
	}{document, vars}
	res, err := c.send(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case res.graph.hasData():
		return slices.DeleteFunc(res.graph.Errors, graphError.harmless), r.decode(res.graph.Data, out)
	case len(res.graph.Errors) > 0:
		return nil, c.graphFailure(r, res.graph.Errors[0])
	}
	return nil, r.unanswered()
}

// graph runs a document that must succeed whole.
func (c *Client) graph(ctx context.Context, r request, document string, vars variables, out any) error {
	problems, err := c.partial(ctx, r, document, vars, out)
	if len(problems) > 0 {
		return c.graphFailure(r, problems[0])
	}
	return err
}

// mutate runs a document of one mutation, whose input is $input.
func (c *Client) mutate(ctx context.Context, r request, document string, input variables) error {
	r.write = true
	var payloads map[string]*struct{}
	if err := c.graph(ctx, r, document, variables{"input": input}, &payloads); err != nil {
		return err
	}
	for _, payload := range payloads {
		if payload != nil {
			return nil
		}
	}
	return r.unanswered()
}

var errUnanswered = errors.New("GitHub left out part of its answer")

func (r request) unanswered() error {
	return fmt.Errorf("could not %s: %w", r.what, errUnanswered)
}

// page is one page of a connection. Anything in it can be null.
type page[T any] struct {
	TotalCount int
	PageInfo   *struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []*T
}

// present gives the nodes that are not null, for lists in which a missing one does no harm.
func (p *page[T]) present() []*T {
	if p == nil {
		return nil
	}
	return slices.DeleteFunc(p.Nodes, func(node *T) bool { return node == nil })
}

// allNodes reads a connection from its first page to its end. A null in place of a page or a node is an error.
func allNodes[T any](r request, limit int, first *page[T], next func(cursor string) (*page[T], error)) ([]*T, error) {
	var nodes []*T
	for current, cursor := first, ""; ; {
		if current == nil || current.PageInfo == nil || current.Nodes == nil || slices.Contains(current.Nodes, nil) {
			return nodes, r.unanswered()
		}
		nodes = append(nodes, current.Nodes...)
		switch {
		case max(len(nodes), current.TotalCount) > limit:
			return nil, tooMany(r.what, limit)
		case !current.PageInfo.HasNextPage:
			return nodes, nil
		case len(current.Nodes) == 0, current.PageInfo.EndCursor == cursor:
			return nodes, r.unanswered()
		}
		cursor = current.PageInfo.EndCursor
		var err error
		if current, err = next(cursor); err != nil {
			return nodes, err
		}
	}
}

// listNodes reads a whole connection with one document, which takes the cursor as $after.
func listNodes[Reply, T any](ctx context.Context, c *Client, r request, document string, vars variables, pick func(*Reply) *page[T]) ([]*T, error) {
	fetch := func(vars variables) (*page[T], error) {
		var reply Reply
		err := c.graph(ctx, r, document, vars, &reply)
		return pick(&reply), err
	}
	first, err := fetch(vars)
	if err != nil {
		return nil, err
	}
	return allNodes(r, maxListed, first, func(cursor string) (*page[T], error) { return fetch(vars.with("after", cursor)) })
}
