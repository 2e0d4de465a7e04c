package github

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	cureNotFound = "check the name, and that the token can see it"
	cureChecks   = "a fine-grained token cannot read a private repository's checks, so use `gh auth login` or a classic token with the scope repo; " +
		"an App needs to read checks, commit statuses and actions"
	cureForbidden = "use a token that may write the repository's contents and pull requests, and read its checks and actions"
)

func (r request) refusal(problem string) *review.RefusedError {
	return &review.RefusedError{Problem: problem, Cure: cmp.Or(r.cure, "put that right, and try again")}
}

func (c *Client) failure(r request, res *response) error {
	problem := fmt.Sprintf("could not %s: GitHub says %d %s", r.what, res.Status, res.Message())
	if res.InTrouble() {
		return &forge.StatusError{Status: res.Status, Err: errors.New(problem)}
	}
	refusal := r.refusal(problem)
	switch {
	case res.Status == http.StatusUnauthorized && c.app != nil:
		refusal.Cure = "check the App's id and key, and the token for summons"
	case res.Status == http.StatusUnauthorized:
		refusal.Cure = signIn(c.host)
	case res.Status == http.StatusForbidden:
		refusal.Cure = cureForbidden
	case res.Status == http.StatusNotFound:
		refusal.Cure = cureNotFound
	case res.Status < http.StatusBadRequest:
		refusal.Cure = "use the repository's present name and host"
	}
	return &forge.StatusError{Status: res.Status, Err: refusal}
}

// sizeError is the refusal of a list that is past Buddhi's own limit.
type sizeError struct{ error }

func (e sizeError) Unwrap() error { return e.error }

func tooMany(what string, limit int) error {
	return sizeError{&review.RefusedError{
		Problem: fmt.Sprintf("could not %s: there are more than %d, which is Buddhi's limit", what, limit),
		Cure:    "split the work into smaller parts",
	}}
}
