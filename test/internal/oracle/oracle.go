// Package oracle checks the promises that hold in every story, from what the stand-in GitHub recorded and nothing else.
package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/fake/hub"
)

// Violation is a broken promise. Promise is its number in docs/guide.md, or 0 for a run that did not end.
type Violation struct {
	Promise int
	What    string
}

func (v Violation) String() string { return fmt.Sprintf("promise %d: %s", v.Promise, v.What) }

// Verdict collects violations.
type Verdict []Violation

// Addf records one.
func (v *Verdict) Addf(promise int, format string, args ...any) {
	*v = append(*v, Violation{promise, fmt.Sprintf(format, args...)})
}

// Judge reads a pull request's history. reviewedLocally lists the commits that a local reviewer may stand behind.
func Judge(pr *hub.PR, reviewedLocally ...string) Verdict {
	return JudgeLoops(pr, 1, reviewedLocally...)
}

// JudgeLoops is Judge for several loops that share no database, of which each may have a summary.
func JudgeLoops(pr *hub.PR, loops int, reviewedLocally ...string) Verdict {
	var verdict Verdict
	reviewed, replies, summaries := slices.Clone(reviewedLocally), map[string]bool{}, 0
	for _, e := range pr.Events() {
		switch {
		case e.Kind == hub.ReviewFinished:
			reviewed = append(reviewed, e.SHA)
			if e.Change != "" {
				reviewed = append(reviewed, e.Change) // a review made on a stack holds for the same change
			}
		case e.Kind == hub.TaskStarted && strings.Contains(e.Body, "<!-- buddhi:"):
			verdict.Addf(10, "a comment set %s to work by accident: %q", e.Bot, e.Body)
		case !e.API:
		case e.Kind == hub.Merged, e.Kind == hub.Enqueued:
			if !slices.Contains(reviewed, e.SHA) && !slices.Contains(reviewed, e.Change) {
				verdict.Addf(2, "%.7s was %s, and no reviewer had finished it", e.SHA, e.Kind)
			}
		case e.Kind == hub.AutoMergeArmed:
			verdict.Addf(2, "GitHub's auto-merge was armed")
		case e.Kind == hub.Commented && strings.Contains(e.Body, "<!-- buddhi:") && !strings.Contains(e.Body, "<!-- buddhi:summary"):
			if replies[e.Body] {
				verdict.Addf(8, "the same comment was posted twice: %q", e.Body)
			}
			replies[e.Body] = true
		case e.Kind == hub.Replied:
			if replies[e.ID+e.Body] {
				verdict.Addf(8, "a thread got the same reply twice: %q", e.Body)
			}
			replies[e.ID+e.Body] = true
		case e.Kind == hub.Commented && strings.Contains(e.Body, "<!-- buddhi:summary"):
			if summaries++; summaries > loops {
				verdict.Addf(8, "a second summary was posted")
			}
		}
	}
	return verdict
}
