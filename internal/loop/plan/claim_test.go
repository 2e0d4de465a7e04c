package plan

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

const ownLoop, otherLoop = "own", "other"

// claiming gives a pull request that a loop which makes claims would merge now.
func claiming() *world {
	w := mergeable()
	w.Policy.Machine = "machine"
	w.journal(review.Named{Loop: ownLoop})
	return w
}

// claims adds a summary comment, last edited some time ago.
func (w *world) claims(loop string, turn int, stance review.Stance, ago time.Duration) *review.Comment {
	claim := review.Claim{Loop: loop, Turn: turn, Stance: stance, At: w.Now.Add(-ago)}
	w.Snapshot.Comments = append(w.Snapshot.Comments, review.Comment{
		ID: fmt.Sprint(len(w.Snapshot.Comments)), Author: writer, Mine: loop == ownLoop, CreatedAt: claim.At, Body: review.Marked("Words.", claim.Key()),
	})
	return &w.Snapshot.Comments[len(w.Snapshot.Comments)-1]
}

func TestWhoHasThePullRequest(t *testing.T) {
	const back, takes, has = "blocked", "claim", "merge"
	other := func(stance review.Stance, ago time.Duration) func(*world) {
		return func(w *world) { w.claims(otherLoop, 1, stance, ago) }
	}
	own := func(w *world, turn int) *review.Comment { return w.claims(ownLoop, turn, review.Working, 0) }
	theirs := func(w *world, turn int) *review.Comment { return w.claims(otherLoop, turn, review.Working, 0) }
	posted := func(w *world) {
		w.journal(review.Summarized{Claim: w.next().Do.(Act).Work.(Summarize).Claim, OnlyClaim: true})
	}
	play(t, claiming, []ruleCase{
		{"nobody has", func(*world) {}, takes},
		{"its own claim is read back", func(w *world) { own(w, 1) }, has},
		{"not until the forge shows it", posted, "checking"},
		{"one that was deleted is made again", func(w *world) { posted(w); w.pass(forgeLag) }, takes},
		{"a person has edited it", func(w *world) { c := own(w, 1); c.Editor, c.Body = &writer, "A note.\r\n"+c.Body+"\r\n" }, has},
		{"or has written below its key", func(w *world) { own(w, 1).Body += "\nA note." }, takes},
		{"its own is renewed before an act", func(w *world) { w.claims(ownLoop, 1, review.Working, renewBeforeAct) }, takes},
		{"it had left", func(w *world) { w.claims(ownLoop, 1, review.Left, 0) }, takes},
		{"it may not comment", func(w *world) { w.fail(review.Failed{Refused: true}) }, has},
		{"another is at work", other(review.Working, 59*time.Minute), back},
		{"another has gone quiet", other(review.Working, time.Hour), takes},
		{"another watches", other(review.Watching, 3*time.Hour), back},
		{"another waits for its person", other(review.Waiting, 23*time.Hour), back},
		{"for a day", other(review.Waiting, 24*time.Hour), takes},
		{"another has left", other(review.Left, 0), takes},
		{"a later version's stance", other("dreaming", 0), back},
		{"the same account on another machine", func(w *world) { theirs(w, 1).Mine = true }, back},
		{"a stranger's", func(w *world) { own(w, 1); theirs(w, 2).Author = review.Actor{Login: "stranger"} }, has},
		{"one that a stranger has edited", func(w *world) { own(w, 1); theirs(w, 2).Editor = &review.Actor{Login: "stranger"} }, has},
		{"a quotation", func(w *world) { own(w, 1); theirs(w, 2).Body += "\nWhat is this?" }, has},
		{"a quoted reply", func(w *world) { own(w, 1); c := theirs(w, 2); c.Body = strings.ReplaceAll(c.Body, "\n", "\n> ") }, has},
		{"at once, and first", func(w *world) { own(w, 1); theirs(w, 1) }, has},
		{"at once, and second", func(w *world) { theirs(w, 1); w.claims(ownLoop, 1, review.Left, 0) }, back},
		{"back after a takeover", func(w *world) { w.claims(ownLoop, 1, review.Left, 0); theirs(w, 2) }, back},
		{"having taken over", func(w *world) { theirs(w, 1); own(w, 2) }, has},
		{"an app, which others do not heed", func(w *world) { w.claims(ownLoop, 2, review.Left, 0).Author = review.Actor{Bot: true}; theirs(w, 1) }, back},
		{"merged by the other", func(w *world) { other(review.Left, 0)(w); w.point(review.ActionSkip); w.pr.State = review.PRMerged }, "merged"},
	})
}

func TestATakeoverOutranksAndAnOldSummaryIsAdopted(t *testing.T) {
	w := claiming()
	w.Snapshot.Comments = []review.Comment{{ID: "released", Author: writer, Mine: true, Body: "### Buddhi, round 1\n\n<!-- buddhi:summary -->"}}
	w.claims(otherLoop, 3, review.Left, 0)
	work := w.next().Do.(Act).Work.(Summarize)
	if claim, ok := review.ClaimIn(work.Body); !ok || claim.Turn != 4 || claim.Loop != ownLoop || work.Comment != "released" {
		t.Errorf("got %+v", work)
	}
}

func TestWhatAnotherLoopSettledIsNotAnsweredAgain(t *testing.T) {
	resolved := func(w *world) {
		w.Snapshot.Forge.ResolvesThreads, w.Snapshot.Threads[0].Resolved, w.Snapshot.Threads[0].ResolvedBy = true, true, writer
	}
	play(t, sharing, []ruleCase{
		{"settled", func(w *world) { w.told(writer, wordAsked, wordDone) }, "merge"},
		{"asked about", func(w *world) { w.told(writer, wordAsked) }, "classify"},
		{"asked about, and then resolved", func(w *world) { w.told(writer, wordAsked); resolved(w) }, "merge"},
		{"taken back", func(w *world) { w.told(writer, wordDone, wordOpen) }, "classify"},
		{"taken back after this loop had read it", func(w *world) { w.told(writer, wordDone); w.next(); w.told(writer, wordAsked) }, "classify"},
		{"taken back after it was resolved", func(w *world) { w.told(writer, wordDone); resolved(w); w.next(); w.told(writer, wordAsked) }, "classify"},
		{"says a stranger", func(w *world) { w.told(review.Actor{Login: "stranger"}, wordDone) }, "classify"},
		{"open where it would be resolved", func(w *world) { w.told(writer, wordDone); w.Snapshot.Forge.ResolvesThreads = true }, "classify"},
		{"settled while this loop was away with a question", func(w *world) {
			w.read(review.BusinessQuestion)
			w.told(writer, wordDone)
			decide := w.next().Do.(Decide)
			w.journal(review.Decided{Unresolved: decide.Unresolved, Decisions: []review.Decision{{Point: "p1", Disposition: "RESOLVED_OOB", Action: review.ActionSkip}}})
		}, "merge"},
	})
}

func TestAModelDoesNotAnswerAnotherLoopsQuestion(t *testing.T) {
	for _, c := range []struct {
		word  word
		label review.Label
		asks  bool
	}{
		{wordAsked, review.Invalid, true}, {wordAsked, review.Substantive, true}, {wordAsked, review.Outdated, false}, {wordOpen, review.Invalid, false},
	} {
		w := sharing()
		w.told(writer, c.word)
		w.read(c.label)
		if got := w.next().Do.(Decide).Cases[0].NeedsPerson; got != c.asks {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

// sharing gives a pull request that the loop has, with one unread finding, on a forge that resolves no threads.
func sharing() *world {
	w := claiming()
	w.Snapshot.Forge.ResolvesThreads = false
	w.claims(ownLoop, 1, review.Working, 0)
	w.finding()
	return w
}

// told adds another loop's replies to that finding.
func (w *world) told(by review.Actor, words ...word) {
	thread := &w.Snapshot.Threads[0]
	for _, said := range words {
		thread.Comments = append(thread.Comments, review.Comment{Author: by, CreatedAt: w.Now, Body: review.Marked("Words.", "key,"+byKey(otherLoop)+","+said.key("f1"))})
	}
}

// read gives that finding a sure verdict.
func (w *world) read(label review.Label) {
	verdict := review.Verdict{Findings: []review.FindingID{"f1"}, Label: label, Severity: review.Medium, Confidence: 0.95}
	w.journal(review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{verdict}}})
}
