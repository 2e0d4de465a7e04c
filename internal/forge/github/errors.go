package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	maxMessageBytes = 400
	cureNotFound    = "check the name, and that the token can see it"
	cureForbidden   = "use a token that may write the repository's contents and pull requests, and read its checks and actions"
)

// statusError is a failure whose HTTP status a caller may know the meaning of.
type statusError struct {
	status int
	error
}

func (e *statusError) Unwrap() error { return e.error }

func statusOf(err error) int {
	if failed, ok := errors.AsType[*statusError](err); ok {
		return failed.status
	}
	return 0
}

func (r request) refusal(problem string) *review.RefusedError {
	return &review.RefusedError{Problem: problem, Cure: cmp.Or(r.cure, "put that right, and try again")}
}

func (c *Client) failure(r request, res *response) error {
	problem := fmt.Sprintf("could not %s: GitHub says %d %s", r.what, res.status, res.message())
	if res.inTrouble() {
		return &statusError{res.status, errors.New(problem)}
	}
	refusal := r.refusal(problem)
	switch {
	case res.status == http.StatusUnauthorized && c.app != nil:
		refusal.Cure = "check the App's id and key, and the token for summons"
	case res.status == http.StatusUnauthorized:
		refusal.Cure = signIn(c.host)
	case res.status == http.StatusForbidden:
		refusal.Cure = cureForbidden
	case res.status == http.StatusNotFound:
		refusal.Cure = cureNotFound
	case res.status < http.StatusBadRequest:
		refusal.Cure = "use the repository's present name and host"
	}
	return &statusError{res.status, refusal}
}

// message gives GitHub's words about a failure, safe to print.
func (res *response) message() string {
	var body struct {
		Message string
		Errors  []struct{ Message string }
	}
	_ = json.Unmarshal(res.body, &body) // a proxy's page is no JSON; the status then speaks alone
	message := cmp.Or(body.Message, http.StatusText(res.status))
	for _, detail := range body.Errors {
		if detail.Message != "" {
			message += ": " + detail.Message
		}
	}
	return reason(message)
}

// reason fits a message of GitHub's into a sentence that goes on with the cure.
func reason(message string) string { return strings.TrimSuffix(printable(message), ".") }

func printable(message string) string { return text.Line(text.Clean(message), maxMessageBytes) }

// sizeError is the refusal of a list that is past Buddhi's own limit.
type sizeError struct{ error }

func (e sizeError) Unwrap() error { return e.error }

func tooMany(what string, limit int) error {
	return sizeError{&review.RefusedError{
		Problem: fmt.Sprintf("could not %s: there are more than %d, which is Buddhi's limit", what, limit),
		Cure:    "split the work into smaller parts",
	}}
}
