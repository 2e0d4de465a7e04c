package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// seeResolved records the threads that the loop resolved without hearing the forge confirm it. It comes before any answer is
// taken back: once a finding is open again, its resolved thread would pass for a person's word.
func (p *planner) seeResolved() *step {
	var unheard review.Replied
	for i := range p.Snapshot.Threads {
		thread := &p.Snapshot.Threads[i]
		if thread.Resolved && p.st.Posts.Closed[thread.ID].IsZero() && len(thread.Comments) > 1 && len(postedKeys(thread.Comments[1:]...)) > 0 && p.openedByReviewer(thread) &&
			!slices.ContainsFunc(p.byThread()[thread.ID], func(f *review.Tracked) bool { return !f.Settled() }) {
			unheard.Resolved = append(unheard.Resolved, thread.ID)
		}
	}
	if len(unheard.Resolved) == 0 {
		return nil
	}
	return record(unheard)
}

// reply gives each thread its commit, its reason or its question, and resolves a bot's thread once it is settled.
func (p *planner) reply() *step {
	var work Reply
	for i := range p.Snapshot.Threads {
		thread := &p.Snapshot.Threads[i]
		write, keys := p.dueOn(thread)
		if swallowed := write.Body != "" && p.Snapshot.Unsubmitted; !swallowed && (write.Body != "" || write.Resolve) {
			work.Writes, work.Keys = append(work.Writes, write), append(work.Keys, keys)
		}
	}
	if len(work.Writes) == 0 {
		if s := p.replyAtTop(); s != nil {
			return s
		}
		if p.st.Tries[review.ActReply].Refused() {
			return record(review.Ended{Action: review.ActReply}) // what was refused is no longer due
		}
		return nil
	}
	return p.act(work, "answer "+text.Count(len(work.Writes), "thread"), "each gets its commit or its reason")
}

// unsubmitted applies while a reply is due that would land in the user's own draft, where nobody else sees it.
func (p *planner) unsubmitted() *blocker {
	due := p.Snapshot.Unsubmitted && slices.ContainsFunc(p.Snapshot.Threads, func(thread review.Thread) bool {
		write, _ := p.dueOn(&thread)
		return write.Body != ""
	})
	if !due {
		return nil
	}
	return found(p.Snapshot.Viewer, "Buddhi's replies would go into a review that you have started and not submitted")
}

func (p *planner) dueOn(thread *review.Thread) (write review.ThreadWrite, keys []string) {
	findings := p.byThread()[thread.ID]
	if len(findings) == 0 || len(thread.Comments) == 0 {
		return write, nil
	}
	write.Thread = thread.ID
	m := message{to: thread.ID, sent: p.st.Posts.Sent, posted: postedKeys(thread.Comments...)}
	settled, chatter := true, true
	for _, finding := range findings {
		settled = settled && wordOn(finding) == wordDone
		chatter = chatter && finding.Reading == review.ReadNothing
		if finding.Tell {
			m.say(string(finding.ID), text.Inert(finding.Note, reasonLimit))
		}
		for _, point := range finding.Points {
			if rightlyResolved(thread, finding, point) {
				continue
			}
			write.Fixed = write.Fixed || point.Stage == review.StageFixed
			m.say(m.retraction(point))
			if !p.toldByAnother(finding, point) {
				m.say(p.news(point, finding.Prose && len(finding.Points) > 1))
			}
			m.say(p.reminder(point, thread))
		}
	}
	if keys = m.keys; len(keys) > 0 {
		write.Body = p.body(m, findings...)
	}
	if chatter && !p.Snapshot.Rules.ThreadResolution {
		return write, keys
	}
	// A person's thread is theirs to resolve, and one that someone has reopened stays open.
	write.Resolve = settled && p.openedByReviewer(thread) && p.Snapshot.Forge.ResolvesThreads && thread.CanResolve && !thread.Resolved && !p.reopened(thread)
	return write, keys
}

// rightlyResolved reports whether a bot has closed its own thread about a defect that is gone, so that it needs no telling.
func rightlyResolved(thread *review.Thread, finding *review.Tracked, point *review.Point) bool {
	return thread.Resolved && !thread.ResolvedBy.Writer && finding.Origin.Bot() && point.Stage == review.StageSkipped && point.Label == review.Outdated
}

func (p *planner) openedByReviewer(thread *review.Thread) bool {
	return slices.ContainsFunc(p.byThread()[thread.ID], func(f *review.Tracked) bool {
		return f.Origin.Bot() && f.OpensThread()
	})
}

// postedKeys trusts only Buddhi's own markers: a stranger's copy must not silence a reply.
func postedKeys(comments ...review.Comment) map[string]bool {
	keys := map[string]bool{}
	for _, comment := range comments {
		if marker, ok := review.MarkerOf(comment.Body); ok && comment.Mine {
			for key := range strings.SplitSeq(marker, ",") {
				keys[key] = true
			}
		}
	}
	return keys
}

// news is what a point's threads should be told now, and what makes that news unique.
func (p *planner) news(point *review.Point, named bool) (subject, words string) {
	subject = outcomeSubject(point.ID, point.Stage, point.Commit, point.Undos)
	switch {
	case point.Stage == review.StageSkipped && point.Label == review.Outdated && !named && point.Undos == 0:
		return "outdated", ending(point) // once, however often a force-push has it read again
	case point.Stage == review.StageSkipped && point.Asks:
		return subject, replyTo(point)
	case point.Stage.Settled():
		words = ending(point)
	case p.askedOnThread(point):
		return string(point.Asked.ID), askOnThread(point)
	default:
		return subject, ""
	}
	if named {
		words = "**" + text.Inert(point.Title, titleLimit) + "** " + words
	}
	return subject, words
}

// askedOnThread reports whether a point's question is put on its threads. A deferred one pings nobody, and what to reply is the user's own affair.
func (p *planner) askedOnThread(point *review.Point) bool {
	return point.Stage == review.StageAsking && p.Inbox[point.Asked.ID] && !point.Asks
}

// outcomeSubject makes an outcome news again after each undo.
func outcomeSubject(point review.PointID, stage review.Stage, commit review.SHA, undos int) string {
	return fmt.Sprint(point, "/", stage, "/", commit) + strings.Repeat("/again", undos)
}

// reminder tells, once, someone who may think that they have answered a question that they have not.
func (p *planner) reminder(point *review.Point, thread *review.Thread) (subject, words string) {
	if !p.askedOnThread(point) {
		return "", ""
	}
	for _, reply := range p.repliesOn(thread.ID, point.Asked) {
		if reply.Reading == review.ReadPoints || reply.Reading == review.ReadNothing {
			return string(point.Asked.ID) + "/reminder", "The question is still open. To answer it, reply with an option's number alone."
		}
	}
	return "", ""
}

func ending(point *review.Point) string {
	outcome := text.Inert(sentence(point.Outcome), reasonLimit)
	if point.Stage == review.StageFixed && point.Commit != "" && point.Checked != "" {
		outcome += " " + text.Inert(point.Checked, reasonLimit)
	}
	switch {
	case point.Stage == review.StageSkipped && point.Asks && replyTo(point) != "":
		return "Answered by " + text.Inert(point.RuledBy, titleLimit) + "."
	case point.Stage == review.StageSkipped && point.Asks:
		return "Buddhi sent no reply."
	case point.Stage == review.StageSkipped:
		return "Not changed. " + outcome
	case point.Commit == "":
		return outcome
	case point.Ruling != nil:
		return fmt.Sprintf("Fixed in %s, as decided by %s. %s", point.Commit, text.Inert(point.RuledBy, titleLimit), outcome)
	default:
		return fmt.Sprintf("Fixed in %s. %s", point.Commit, outcome)
	}
}

func askOnThread(point *review.Point) string {
	q := point.Asked.Question
	var b strings.Builder
	fmt.Fprintf(&b, "This needs a person's decision: **%s**\n\n", text.Inert(q.Title, titleLimit))
	if reason, diff := q.Held(); diff != "" {
		const mostLines = 60
		if point.Instructed() {
			reason = "" // the verifier may quote the user in it
		}
		b.WriteString(paragraphs(text.Inert(reason, detailLimit), text.Fenced("diff", text.FirstLines(diff, mostLines))) + "\n")
	}
	for i, option := range q.Options {
		fmt.Fprintf(&b, "%d. %s", i+1, text.Inert(option.Label, titleLimit))
		if i == q.Starred {
			b.WriteString(" ★ " + text.Inert(q.Why, reasonLimit))
		}
		b.WriteString("\n")
	}
	b.WriteString("\nAnyone with write access can reply here with a number")
	if q.FreeText {
		b.WriteString(", or with an instruction")
	}
	return b.String() + "."
}
