package gitea

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Summon implements forge.Pulls, with the token for summons if there is one.
func (c *Client) Summon(ctx context.Context, pr review.PullRequest, summonses ...review.Summons) error {
	for _, s := range summonses {
		if err := c.summon(ctx, pr, s); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) summon(ctx context.Context, pr review.PullRequest, s review.Summons) error {
	if s.Request == "" {
		r := onPull(pr.Ref, "summon a reviewer to", "issues", "comments").write(http.MethodPost, fields{"body": s.Comment})
		r.token = c.summonsToken
		return c.do(ctx, r)
	}
	// A review with inline comments leaves its request standing, and to repeat a standing request tells nobody.
	if err := c.requestReview(ctx, http.MethodDelete, pr.Ref, s.Request); err != nil {
		return err
	}
	c.summoned.Put(summonsKey(pr.Ref, s.Request), true)
	return c.requestReview(ctx, http.MethodPost, pr.Ref, s.Request)
}

func summonsKey(ref review.Ref, login string) string { return ref.Key() + "@" + strings.ToLower(login) }

func (c *Client) requestReview(ctx context.Context, method string, ref review.Ref, login string) error {
	r := onPull(ref, "ask "+forge.Printable(login)+" to review", "pulls", "requested_reviewers").write(method, fields{"reviewers": []string{login}})
	r.token, r.cure = c.summonsToken, "check that the reviewer has access to the repository, and that the token's user may ask it"
	return c.do(ctx, r)
}

// PostComment implements forge.Pulls.
func (c *Client) PostComment(ctx context.Context, pr review.PullRequest, commentID, body string) error {
	r := onPull(pr.Ref, "comment on", "issues", "comments").write(http.MethodPost, fields{"body": body})
	if commentID != "" {
		r.method, r.path = http.MethodPatch, forge.RepoPath(pr.Ref.Repo, "issues", "comments", commentID)
	}
	return c.do(ctx, r)
}

// SetDescription implements forge.Pulls.
func (c *Client) SetDescription(ctx context.Context, pr review.PullRequest, body string) error {
	return c.do(ctx, onPull(pr.Ref, "edit the description of", "pulls").write(http.MethodPatch, fields{"body": body}))
}

// newComment is an inline comment to post.
type newComment struct {
	Path    string `json:"path"`
	Line    int    `json:"new_position"`
	OldLine int    `json:"old_position"`
	Body    string `json:"body"`
}

// PostReview implements forge.Pulls. While the user has a draft, the review is a top-level comment, which a snapshot shows as a review.
func (c *Client) PostReview(ctx context.Context, pr review.PullRequest, commit review.SHA, body string, remarks []review.Remark) error {
	if commit == "" {
		return forge.ErrNoHead
	}
	drafting, err := c.userIsDrafting(ctx, pr.Ref)
	if err != nil {
		return err
	}
	body, inline := forge.PlaceRemarks(body, remarks, func(r review.Remark) bool { return r.HasLine() && !drafting })
	if drafting {
		return c.PostComment(ctx, pr, "", tagged(body, "", tag{tagReview, string(commit)}))
	}
	var comments []newComment
	for _, remark := range inline {
		comments = append(comments, newComment{Path: remark.Path, Line: remark.Line, Body: tagged(remark.Text, "", tag{tagRemark, string(commit)})})
	}
	return c.submit(ctx, pr.Ref, commit, body, comments)
}

func (c *Client) submit(ctx context.Context, ref review.Ref, commit review.SHA, body string, comments []newComment) error {
	return c.do(ctx, onPull(ref, "post a review on", "pulls", "reviews").write(http.MethodPost, fields{
		"event": verdictComment, "commit_id": commit, "body": body, "comments": comments,
	}))
}

// userIsDrafting reports whether the viewer has begun a review, which any review that Buddhi posts would publish.
// Gitea builds Buddhi's reviews as drafts too, and one that was cut short stays behind. Such a draft is deleted.
func (c *Client) userIsDrafting(ctx context.Context, ref review.Ref) (bool, error) {
	viewer, err := c.userOf(ctx, c.token)
	if err != nil {
		return false, err
	}
	reviews, err := c.reviews(ctx, ref)
	i := slices.IndexFunc(reviews, func(r pullReview) bool { return r.State == verdictDraft && r.User.ID == viewer.ID })
	if err != nil || i < 0 {
		return false, err
	}
	comments, err := c.inline(ctx, ref, reviews[i])
	theirs := func(comment inlineComment) bool { _, found := untagged(comment.Body); return found.kind == "" }
	if err != nil || reviews[i].Body != "" || slices.ContainsFunc(comments, theirs) {
		return true, err
	}
	return false, c.do(ctx, onPull(ref, "delete an unfinished review of", "pulls", "reviews", reviews[i].row.key()).write(http.MethodDelete, nil))
}

// WriteThreads implements forge.Pulls. Gitea 1.25 has no call for a reply, so it is a new review's comment at the finding's place.
// While the user has a draft, it is a top-level comment. Either way a snapshot shows it in its thread.
func (c *Client) WriteThreads(ctx context.Context, pr review.PullRequest, writes []review.ThreadWrite) []review.ThreadWritten {
	results := make([]review.ThreadWritten, len(writes))
	openers, failed := c.inlineByID(ctx, pr.Ref)
	var due []int
	for i, write := range writes {
		switch _, exists := openers[write.Thread]; {
		case failed != nil:
			results[i].Err = failed
		case !exists:
			results[i].Err = &review.RefusedError{Problem: fmt.Sprintf("could not answer a thread of %s: it is gone", pr.Ref)}
		case write.Body != "":
			due = append(due, i)
		}
	}
	for len(due) > 0 {
		// Replies at one place go in separate reviews, so that each has a box of its own in which a person can answer it.
		var batch []int
		var replies []newComment
		taken := map[place]bool{}
		due = slices.DeleteFunc(due, func(i int) bool {
			opener := openers[writes[i].Thread]
			if taken[opener.place()] {
				return false
			}
			taken[opener.place()], batch, replies = true, append(batch, i), append(replies, opener.reply(writes[i].Body))
			return true
		})
		sent := 0
		if failed == nil {
			sent, failed = c.postReplies(ctx, pr, replies)
		}
		for n, i := range batch {
			if results[i].Replied = n < sent; n >= sent {
				results[i].Err = failed
			}
		}
	}
	for i, write := range writes {
		if write.Resolve && results[i].Err == nil {
			results[i].Err = c.resolve(ctx, pr.Ref, write.Thread)
			results[i].Resolved = results[i].Err == nil
		}
	}
	return results
}

func (c *Client) inlineByID(ctx context.Context, ref review.Ref) (map[string]inlineComment, error) {
	t, err := c.talk(ctx, ref, user{})
	comments := map[string]inlineComment{}
	for _, r := range t.reviews {
		for _, comment := range r.inline {
			comments[comment.key()] = comment
		}
	}
	return comments, err
}

const longestExcerpt = 100

// reply makes the answer to a comment. The Conversation tab shows it apart from that comment, so it names it.
func (c inlineComment) reply(body string) newComment {
	words, _ := untagged(c.Body)
	headline, _, _ := strings.Cut(strings.TrimSpace(words), "\n")
	line := fmt.Sprintf("In reply to [%s on %s](%s): %s", text.Inert(cmp.Or(c.User.Login, "a comment"), longestExcerpt),
		text.Inert(text.Place(c.Path, cmp.Or(c.Line, c.OldLine)), 2*longestExcerpt), c.URL, text.Inert(headline, longestExcerpt))
	return newComment{c.Path, c.Line, c.OldLine, tagged(body, line, tag{tagReply, c.key()})}
}

// postReplies says how many of the replies, from the first, are known to be there.
func (c *Client) postReplies(ctx context.Context, pr review.PullRequest, replies []newComment) (sent int, err error) {
	drafting, err := c.userIsDrafting(ctx, pr.Ref)
	if err != nil {
		return 0, err
	}
	if !drafting {
		if err := c.submit(ctx, pr.Ref, pr.Head, "", replies); err != nil {
			return 0, err
		}
		return len(replies), nil
	}
	for i, reply := range replies {
		if err := c.PostComment(ctx, pr, "", reply.Body); err != nil {
			return i, err
		}
	}
	return len(replies), nil
}

func (c *Client) resolve(ctx context.Context, ref review.Ref, thread string) error {
	can, err := c.abilities(ctx)
	switch {
	case err != nil:
		return err
	case !can.ResolvesThreads:
		return &review.RefusedError{Problem: c.Host() + " does not let Buddhi resolve a thread", Cure: "resolve it in a browser"}
	}
	return c.do(ctx, about(ref.Repo, "resolve a thread of "+ref.String(), "pulls", "comments", thread, "resolve").write(http.MethodPost, nil))
}
