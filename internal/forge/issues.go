package forge

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// Issues opens issues, and finds them again.
type Issues interface {
	// CreateIssue gives the refusal of NoIssues for a repository that takes none.
	CreateIssue(ctx context.Context, repo review.Repo, title, body string) (Issue, error)
	// OwnIssues lists the viewer's issues, open or closed, that were opened or changed since a time.
	// It uses no search index, so it shows an issue at once.
	OwnIssues(ctx context.Context, repo review.Repo, since time.Time) ([]Issue, error)
}

// Issue is an issue, and never a pull request.
type Issue struct {
	Number int    `json:"number"`
	URL    string `json:"html_url"`
	Title  string `json:"title"`
	Body   string `json:"body"`
}

// NoIssues is the refusal of an issue in a repository that has them turned off.
func NoIssues(repo review.Repo) error {
	return &review.RefusedError{Problem: repo.String() + " has its issues turned off", Cure: "turn them on in its settings, or note this in the tracker that it uses"}
}
