package gitea

import (
	"cmp"
	"slices"

	"github.com/buddhi/buddhi/internal/review"
)

// place is where an inline comment stands. Pushes never move it.
type place struct {
	path          string
	line, oldLine int
}

func (c inlineComment) place() place { return place{c.Path, c.Line, c.OldLine} }

// box is what the Conversation tab shows as one conversation: a review's comments at one place.
type box struct {
	review int64
	place
}

// post is a comment that belongs in a thread.
type post struct {
	inlineComment
	review pullReview // zero for a top-level comment
}

// threads makes threads, which Gitea lacks, of the inline comments. Each comment that was submitted with a review opens one,
// even where another stands already, so that no finding passes for a reply. There are two kinds of reply:
// a person's, which the browser adds to an earlier review's box, and Buddhi's, whose tag names its thread.
func (t talk) threads(canResolve bool) (threads []review.Thread) {
	events := t.submissions()
	index := map[string]int{}    // of each thread, by its id
	latest := map[box]int{}      // the thread that was last written to in each box
	resolvers := map[box]*user{} // Gitea notes the resolver on a box's first comment alone
	for _, p := range t.posts() {
		// A push that outdates a comment changes its time as an edit would, so an inline comment shows no edits.
		c, found := t.comment(p.message)
		if p.review.ID != 0 {
			c.Commit, c.ReviewID = p.review.commit(), p.review.key()
		}
		here := box{p.review.ID, p.place()}
		i, follows := latest[here]
		if !follows {
			resolvers[here] = p.Resolver
		}
		submission, listed := events[p.review.ID]
		added := p.User.ID != p.review.User.ID || listed && p.ID > submission.ID
		switch named, known := index[found.of]; {
		case found.kind == tagReply && known:
			i = named
		case p.review.ID == 0:
			continue
		case !follows || !added:
			i, index[c.ID] = len(threads), len(threads)
			thread := review.Thread{ID: c.ID, Path: p.Path, Line: cmp.Or(p.Line, p.OldLine), Reach: review.Reach{Removed: p.OldLine > 0}, CanResolve: canResolve}
			// A person resolves a whole box. Buddhi resolves one finding, and the others in its box stay open.
			if by := cmp.Or(p.Resolver, resolvers[here]); by != nil && (by == p.Resolver || by.ID != t.viewer.ID || !canResolve) {
				thread.Resolved, thread.ResolvedBy = true, t.identify(*by)
			}
			threads = append(threads, thread)
		}
		latest[here], threads[i].Comments = i, append(threads[i].Comments, c)
	}
	return threads
}

// posts gives the submitted inline comments and the top-level ones, oldest first.
func (t talk) posts() (posts []post) {
	for _, r := range t.reviews {
		for _, c := range r.inline {
			posts = append(posts, post{c, r})
		}
	}
	for _, e := range t.events {
		if e.Type == eventComment {
			posts = append(posts, post{inlineComment: inlineComment{message: e.message}})
		}
	}
	slices.SortFunc(posts, byID)
	return posts
}
