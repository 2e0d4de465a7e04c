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
// Only a writer's may name another repository, and only the same owner's, or it could probe private ones.
func Awaited(pr review.PullRequest, read func(review.Ref) (IssueState, error)) (awaited []review.Prerequisite, _ error) {
	if pr.State != review.PROpen || pr.Body == "" {
		return nil, nil
	}
	for i, ref := range dependencies(pr) {
		nearby := pr.Author.Writer && ref.Host == pr.Ref.Host && strings.EqualFold(ref.Owner, pr.Ref.Owner)
		if i >= mostDependencies || !nearby && ref.Repo.Key() != pr.Ref.Repo.Key() {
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
	denial    = text.Pattern(`(?i)(\bnot|n['’]t|\bno longer|\bwas)( be)? (depends|dependent|blocked)\b`)
	aside     = text.Pattern(`\s\([^()#/\n]*\)`)
	listItem  = text.Pattern(`^\s*([-*+]|\d+\.)\s`)
	fillers   = []string{"", "and", "&", "pr", "prs", "issue", "x"}
)

// dependencies gives the references that follow such a phrase, on its line and in a list below it.
func dependencies(pr review.PullRequest) (refs []review.Ref) {
	seen := map[string]bool{pr.Ref.Key(): true}
	prose := aside().ReplaceAllString(denial().ReplaceAllString(pr.Prose(), "…"), "")
	for _, rest := range dependsOn().Split(prose, -1)[1:] {
		open := true // nothing has followed the phrase yet
		for line := range strings.Lines(rest) {
			item := listItem().FindString(line)
			named, more := leadingRefs(line[len(item):], pr.Ref.Repo)
			if len(named) == 0 && more || len(named) > 0 && item == "" && !open {
				break
			}
			for _, ref := range named {
				if open = false; !seen[ref.Key()] {
					seen[ref.Key()], refs = true, append(refs, ref)
				}
			}
		}
	}
	return refs
}

// leadingRefs reads up to the first ordinary word, and reports whether there is one.
func leadingRefs(line string, within review.Repo) (refs []review.Ref, more bool) {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r <= ' ' || strings.ContainsRune(",;[]()<>*", r) }) {
		if word = strings.Trim(word, ".:-_!"); slices.Contains(fillers, strings.ToLower(word)) {
			continue
		}
		ref, err := ParseRef(strings.Replace(word, "/issues/", "/pull/", 1), within)
		if err != nil || !strings.ContainsAny(word, "#/") {
			return refs, true
		}
		refs = append(refs, ref)
	}
	return refs, false
}
