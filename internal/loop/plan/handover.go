package plan

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// A reply's other keys mean something only beside the journal that made them. These say the same to every loop:
// who wrote it, and which findings were settled by then.

func byKey(loop string) string { return "by-" + loop }

func standingKey(id review.FindingID, settled bool) string {
	if settled {
		return "done-" + review.Digest(string(id))
	}
	return "open-" + review.Digest(string(id))
}

// body ends a message about some findings with its keys.
func (p *planner) body(m message, about ...*review.Tracked) string {
	keys := slices.Clone(m.keys)
	if name := p.loopName(); name != "" {
		keys = append(keys, byKey(name))
		for _, finding := range about {
			if finding.Reading == review.ReadPoints {
				keys = append(keys, standingKey(finding.ID, finding.Settled()))
			}
		}
	}
	return review.Marked(strings.Join(m.parts, "\n\n"), strings.Join(keys, ","))
}

// othersReplies lists what other loops have replied beside a finding. The loop's own count too if they are older than its journal.
func (p *planner) othersReplies(finding *review.Tracked) (replies []review.Comment) {
	comments := p.Snapshot.Comments
	if thread := p.threads[finding.Thread]; thread != nil {
		comments = thread.Comments
	} else if finding.Origin != review.FromPerson {
		return nil
	}
	for _, c := range comments {
		key, marked := review.MarkerOf(c.Body)
		if !marked || !hasASay(c) || !strings.Contains(key, ","+byKey("")) {
			continue
		}
		first, _, _ := strings.Cut(key, ",")
		own := c.Mine && strings.Contains(key, byKey(p.loopName())) && (p.st.Posts.Sent[first] || !c.CreatedAt.Before(p.st.FirstAt))
		if !own {
			replies = append(replies, c)
		}
	}
	return replies
}

// answeredByAnother reports whether another loop's last word on a finding is that it is settled.
func (p *planner) answeredByAnother(finding *review.Tracked) (settled bool) {
	for _, c := range p.othersReplies(finding) {
		key, _ := review.MarkerOf(c.Body)
		settled = strings.Contains(key, standingKey(finding.ID, true)) || settled && !strings.Contains(key, standingKey(finding.ID, false))
	}
	return settled && !finding.Reactivated
}

// closedByAnother is answeredByAnother, but for a thread that the other loop would have resolved: someone may have opened that again.
func (p *planner) closedByAnother(finding *review.Tracked) bool {
	thread := p.threads[finding.Thread]
	return p.answeredByAnother(finding) && (thread == nil || !p.Snapshot.Forge.ResolvesThreads || !p.openedByReviewer(thread))
}

// toldByAnother reports whether a point's news would only repeat another loop's: that nothing is left to do, or the very same question.
func (p *planner) toldByAnother(finding *review.Tracked, point *review.Point) bool {
	if p.askedOnThread(point) {
		return slices.ContainsFunc(p.othersReplies(finding), func(c review.Comment) bool {
			return point.Undos == 0 && len(point.Decisions) == 1 && strings.Contains(c.Body, askOnThread(point))
		})
	}
	return point.Stage == review.StageSkipped && !point.Reactivated && p.answeredByAnother(finding)
}
