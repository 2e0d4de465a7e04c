package plan

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// A reply's other keys mean something only beside the journal that made them. These say the same to every loop:
// who wrote it, and where each finding stood by then.

func byKey(loop string) string { return "by-" + loop }

// A word is where a finding stands. Its values are posted, so they never change.
type word string

const (
	wordOpen  word = "open"
	wordAsked word = "asked"
	wordDone  word = "done"
)

func (w word) key(id review.FindingID) string { return string(w) + "-" + review.Digest(string(id)) }

func wordOn(finding *review.Tracked) word {
	switch {
	case slices.ContainsFunc(finding.Points, heldByAnswer): // another loop must ask its own person
		return wordAsked
	case finding.Settled():
		return wordDone
	case awaitsDecision(finding):
		return wordAsked
	}
	return wordOpen
}

// body ends a message about some findings with its keys.
func (p *planner) body(m message, about ...*review.Tracked) string {
	keys := slices.Clone(m.keys)
	if name := p.loopName(); name != "" {
		keys = append(keys, byKey(name))
		for _, finding := range about {
			if finding.Reading == review.ReadPoints {
				keys = append(keys, wordOn(finding).key(finding.ID))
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

// othersWord gives other loops' last word on a finding, and whether that takes back a word that it was settled.
func (p *planner) othersWord(finding *review.Tracked) (last word, takenBack bool) {
	wasDone := false
	for _, c := range p.othersReplies(finding) {
		key, _ := review.MarkerOf(c.Body)
		for _, w := range []word{wordOpen, wordAsked, wordDone} {
			if strings.Contains(key, w.key(finding.ID)) {
				last, wasDone = w, wasDone || w == wordDone
			}
		}
	}
	return last, wasDone && last != wordDone
}

func (p *planner) answeredByAnother(finding *review.Tracked) bool {
	last, _ := p.othersWord(finding)
	return last == wordDone && !finding.Reactivated
}

func (p *planner) takenBackByAnother(finding *review.Tracked) bool {
	_, takenBack := p.othersWord(finding)
	return takenBack
}

// askedByAnother reports whether another loop has put a point before a person, and has no answer.
func (p *planner) askedByAnother(point *review.Point) bool {
	return slices.ContainsFunc(p.findingsOf(point), func(f review.Finding) bool {
		last, _ := p.othersWord(p.st.Findings.ByID[f.ID])
		return last == wordAsked
	})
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
