package gitea

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// talk is all that was said on a pull request, as Gitea lists it. Its methods do no I/O.
type talk struct {
	viewer  user
	events  []event      // oldest first
	reviews []pullReview // oldest first
	// identify gives an account with its permission.
	identify func(user) review.Actor
}

func byID[T interface{ id() int64 }](a, b T) int { return cmp.Compare(a.id(), b.id()) }

// comment gives a message, and its tag if its author has a say.
func (t talk) comment(m message) (review.Comment, tag) {
	c := review.Comment{ID: m.key(), URL: m.URL, Author: t.identify(m.User), Mine: m.User.ID == t.viewer.ID, Body: m.Body, CreatedAt: m.CreatedAt}
	var found tag
	// Only Buddhi marks its comments, so a reviewer that merely repeats a tag hides no finding behind it.
	if _, marked := review.MarkerOf(m.Body); c.Mine || c.Author.Writer && marked {
		c.Body, found = untagged(m.Body)
	}
	return c, found
}

// edited marks a comment whose text has changed. Any writer can edit any comment, and Gitea does not say who did,
// so the editor is an unknown writer: the findings are still read, but the words are no longer a reviewer's verdict.
func edited(c review.Comment, at time.Time) review.Comment {
	c.Editor, c.EditedAt = &review.Actor{Writer: true}, at
	return c
}

func (t talk) topLevel(e event) (review.Comment, tag) {
	c, found := t.comment(e.message)
	if e.UpdatedAt.After(e.CreatedAt) {
		c = edited(c, e.UpdatedAt)
	}
	return c, found
}

// comments gives the top-level comments, but for those that stand for a review, or for a reply on one of the threads.
func (t talk) comments(threads []review.Thread) (comments []review.Comment) {
	for _, e := range t.events {
		if e.Type != eventComment {
			continue
		}
		c, found := t.topLevel(e)
		isReply := found.kind == tagReply && slices.ContainsFunc(threads, func(th review.Thread) bool { return th.ID == found.of })
		if !isReply && (found.kind != tagReview || !c.Mine) {
			comments = append(comments, c)
		}
	}
	return comments
}

func (t talk) requests() (requests []review.ReviewRequest) {
	for _, e := range t.events {
		switch who := e.Reviewer.actor(); {
		case e.Type != eventRequest, e.Reviewer.ID <= 0 && e.Team == nil:
		case e.Removed:
			review.Withdraw(requests, who.Login)
		default:
			requests = append(requests, review.ReviewRequest{ID: e.key(), Reviewer: who, At: e.CreatedAt, Team: e.Team != nil})
		}
	}
	return requests
}

func (t talk) autoMerge() (armed bool) {
	for _, e := range t.events {
		armed = e.Type == eventArmed || armed && e.Type != eventDisarmed
	}
	return armed
}

// submissions gives the event of each review, which alone has its present text and the time when it was submitted.
func (t talk) submissions() map[int64]event {
	events := map[int64]event{}
	for _, e := range t.events {
		if e.Type == eventReview {
			events[e.ReviewID] = e
		}
	}
	return events
}

func (r pullReview) key() string { return "review-" + r.row.key() }

// commit gives the commit that a review names. Gitea takes any text for it.
func (r pullReview) commit() review.SHA {
	const shortest, longest = 7, 64
	name := strings.ToLower(strings.TrimSpace(r.Commit))
	if len(name) < shortest || len(name) > longest || strings.Trim(name, "0123456789abcdef") != "" {
		return ""
	}
	return review.SHA(name)
}

func (t talk) submittedReviews() (reviews []review.Review) {
	events, doubted := t.submissions(), t.doubtedCommits()
	for _, r := range t.reviews {
		if !r.submitted() {
			continue
		}
		m := message{row: r.row, User: r.User, Body: r.Body, URL: r.URL, CreatedAt: r.StartedAt}
		e, listed := events[r.ID]
		if listed {
			m.Body, m.CreatedAt = e.Body, e.CreatedAt
		}
		c, _ := t.comment(m)
		if c.ID = r.key(); m.Body != r.Body {
			c = edited(c, e.UpdatedAt)
		}
		if !doubted[r.ID] {
			c.Commit = r.commit()
		}
		reviews = append(reviews, review.Review{Comment: c, State: t.stateOf(r)})
	}
	for _, e := range t.events {
		if e.Type != eventComment || e.User.ID != t.viewer.ID {
			continue
		}
		if c, found := t.topLevel(e); found.kind == tagReview {
			c.Commit = pullReview{Commit: found.of}.commit()
			reviews = append(reviews, review.Review{Comment: c, State: review.ReviewCommented})
		}
	}
	slices.SortStableFunc(reviews, func(a, b review.Review) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return reviews
}

// stateOf gives a review's verdict. Gitea also calls a review dismissed once its author gives another verdict,
// but what that review said was never taken back.
func (t talk) stateOf(r pullReview) review.ReviewState {
	superseded := func(later pullReview) bool { return later.ID > r.ID && later.User.ID == r.User.ID && later.decides() }
	dismissal := func(e event) bool { return e.Type == eventDismiss && e.ReviewID == r.ID }
	switch {
	case r.Dismissed && (!slices.ContainsFunc(t.reviews, superseded) || slices.ContainsFunc(t.events, dismissal)):
		return review.ReviewDismissed
	case r.State == verdictApproved:
		return review.ReviewApproved
	case r.State == verdictChanges:
		return review.ReviewChanges
	}
	return review.ReviewCommented
}

// slowestReview is how long after a push a review of the head before it may still arrive.
const slowestReview = time.Hour

// doubtedCommits finds the reviews that may name a commit which their authors never read. A review that is posted
// without a commit gets the head of that moment. So one that names a fresh head, by an author who had not reviewed
// the head before it, is given no commit; the loop then takes it as the answer to its oldest summons.
func (t talk) doubtedCommits() map[int64]bool {
	reviews, doubted := map[int64]pullReview{}, map[int64]bool{}
	for _, r := range t.reviews {
		reviews[r.ID] = r
	}
	var pushes []event      // the first is the opening
	upTo := map[int64]int{} // by author: how many pushes came before their last review that is not in doubt
	for _, e := range t.events {
		r, known := reviews[e.ReviewID]
		switch {
		// A push just before the opening can be listed twice.
		case e.Type == eventPush && (len(pushes) == 0 || e.pushedHead() != pushes[len(pushes)-1].pushedHead()):
			pushes = append(pushes, e)
		case e.Type != eventReview || !known || r.User.ID == t.viewer.ID || len(pushes) == 0:
		default:
			last := pushes[len(pushes)-1]
			switch fresh := e.CreatedAt.Sub(last.CreatedAt) < slowestReview; {
			case r.commit() != last.pushedHead():
			case fresh && upTo[r.User.ID] < len(pushes)-1:
				doubted[r.ID] = true
			default:
				upTo[r.User.ID] = len(pushes)
			}
		}
	}
	return doubted
}

func (e event) pushedHead() review.SHA {
	var push struct {
		Commits []review.SHA `json:"commit_ids"`
	}
	if json.Unmarshal([]byte(e.Body), &push) != nil || len(push.Commits) == 0 {
		return ""
	}
	return push.Commits[len(push.Commits)-1]
}

// decision counts the verdicts as the branch rules do. Gitea keeps only an author's last one official.
func (t talk) decision(rules branchRules, head review.SHA) review.ReviewDecision {
	approvals := 0
	for _, r := range t.reviews {
		switch {
		case !r.Official || r.Dismissed:
		case r.State == verdictChanges:
			return review.DecisionChanges
		case r.State == verdictApproved && (!rules.IgnoresStale || !r.Stale || r.commit() == head):
			approvals++
		}
	}
	switch {
	case rules.Approvals == 0:
		return ""
	case approvals < rules.Approvals:
		return review.DecisionRequired
	}
	return review.DecisionApproved
}
