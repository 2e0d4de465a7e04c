package forge

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// mostDependencies bounds the requests that a description can cause.
const mostDependencies = 10

// IssueState is what each forge says of an issue, or of a pull request as one.
type IssueState struct {
	State       string
	PullRequest *struct {
		MergedAt time.Time `json:"merged_at"`
	} `json:"pull_request"`
}

// Awaited reads what an open pull request's description says that it depends on, and leaves out what is done.
// Another owner's repository is not read, since a stranger's description could then probe private ones.
func Awaited(pr review.PullRequest, read func(review.Ref) (IssueState, error)) (awaited []review.Prerequisite, _ error) {
	if pr.State != review.PROpen || pr.Body == "" {
		return nil, nil
	}
	for i, ref := range dependencies(pr) {
		if i >= mostDependencies || ref.Host != pr.Ref.Host || !strings.EqualFold(ref.Owner, pr.Ref.Owner) {
			awaited = append(awaited, review.Prerequisite{Ref: ref})
			continue
		}
		switch issue, err := read(ref); {
		case errors.As(err, new(*review.RefusedError)):
			awaited = append(awaited, review.Prerequisite{Ref: ref})
		case err != nil:
			return nil, err
		case issue.State == "open":
			awaited = append(awaited, review.Prerequisite{Ref: ref, State: review.PROpen})
		case issue.PullRequest != nil && issue.PullRequest.MergedAt.IsZero():
			awaited = append(awaited, review.Prerequisite{Ref: ref, State: review.PRClosed})
		}
	}
	return awaited, nil
}

var (
	dependsOn = text.Pattern(`(?i)\b(depends on|dependent on|blocked (by|on)|merged? after)\b`)
	fillers   = []string{"", "and", "&", "pr", "prs", "issue", "x"}
)

// dependencies gives the references that follow such a phrase, up to the next ordinary word.
func dependencies(pr review.PullRequest) (refs []review.Ref) {
	seen := map[string]bool{pr.Ref.Key(): true}
	for _, rest := range dependsOn().Split(pr.Prose(), -1)[1:] {
		for word := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r <= ' ' || strings.ContainsRune(",;[]()<>*", r) }) {
			if word = strings.Trim(word, ".:-_!"); slices.Contains(fillers, strings.ToLower(word)) {
				continue
			}
			ref, err := ParseRef(strings.Replace(word, "/issues/", "/pull/", 1), pr.Ref.Repo)
			if err != nil || !strings.ContainsAny(word, "#/") {
				break
			}
			if !seen[ref.Key()] {
				seen[ref.Key()], refs = true, append(refs, ref)
			}
		}
	}
	return refs
}
