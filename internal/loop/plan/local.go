package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// localDue gives the first local reviewer that has yet to review the head, or nil.
func (p *planner) localDue() *review.Reviewer {
	for _, s := range p.seats {
		if s.reviewer.Local() && s.Standing == review.NotAsked {
			return &s.reviewer
		}
	}
	return nil
}

func (p *planner) reviewLocally() *step {
	reviewer := p.localDue()
	if reviewer == nil {
		return nil
	}
	if over := p.overBudget(); over != nil {
		return over
	}
	if rest := p.awaitBudget(reviewer.Name+"'s review", WholeSeverity); rest != nil {
		return rest
	}
	why := "it sits on the panel"
	if reviewer.Fallback {
		why = "no hosted reviewer has finished"
	}
	return p.act(LocalReview{*reviewer}, "have "+reviewer.Name+" review "+p.st.Branch.Head.Short(), p.thrift(why))
}

// remarkLimit keeps a review of many findings within what a forge takes.
const remarkLimit = 2000

func remarkKey(id review.FindingID) string { return review.Digest("remark", string(id)) }

// unplaced lists the local reviewers' findings that have no thread.
func (p *planner) unplaced() []*review.Tracked {
	return slices.DeleteFunc(slices.Clone(p.st.Findings.All), func(f *review.Tracked) bool {
		return f.Thread != "" || !strings.HasPrefix(string(f.ID), review.LocalPrefix)
	})
}

// postReview shows a local reviewer's findings on the pull request, where they get their replies as a bot's do.
// The summary lists them in any case, so a failure is not worth a question.
func (p *planner) postReview() *step {
	unplaced := p.unplaced()
	if len(unplaced) == 0 || p.Snapshot.Unsubmitted || p.Snapshot.Forge.Local {
		return nil
	}
	posted := map[string]bool{}
	for _, r := range p.Snapshot.Reviews {
		maps.Copy(posted, postedKeys(r.Comment))
	}
	var work PostReview
	var author string
	for _, finding := range unplaced {
		key := remarkKey(finding.ID)
		due := finding.Commit == p.st.Branch.Head && !finding.Settled() && !posted[key] && !p.st.Posts.Sent[key]
		if due && cmp.Or(author, finding.Author) == finding.Author {
			author, work.Keys = finding.Author, append(work.Keys, key)
			work.Remarks = append(work.Remarks, review.Remark{Path: finding.Path, Line: finding.Line, Text: review.Marked(text.Inert(finding.Text, remarkLimit), key)})
		}
	}
	if author == "" {
		return nil
	}
	count := text.Count(len(work.Remarks), "finding")
	heading := fmt.Sprintf("%s, an agent that Buddhi ran, reviewed %s and has %s.", author, p.st.Branch.Head.Short(), count)
	work.Body = review.Marked(text.Inert(heading, reasonLimit), strings.Join(work.Keys, ","))
	return p.optional(work, "post "+author+"'s review", "it has "+count)
}

// placeFindings ties local findings to the threads that postReview opened.
func (p *planner) placeFindings() *step {
	unplaced := map[string]review.FindingID{}
	for _, finding := range p.unplaced() {
		unplaced[remarkKey(finding.ID)] = finding.ID
	}
	var events []review.Event
	for _, thread := range p.Snapshot.Threads {
		if len(unplaced) == 0 || len(thread.Comments) == 0 {
			continue
		}
		opener := thread.Comments[0]
		if key, _ := review.MarkerOf(opener.Body); opener.Mine && unplaced[key] != "" {
			events = append(events, review.Placed{Finding: unplaced[key], Thread: thread.ID, Comment: opener.ID, URL: opener.URL})
			delete(unplaced, key)
		}
	}
	return record(events...)
}
