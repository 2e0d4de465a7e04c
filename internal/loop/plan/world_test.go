package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

const headA, headB review.SHA = "aaaaaaa111", "bbbbbbb222"

var (
	bot    = review.Reviewer{Name: "bot", Summons: review.Summons{Comment: "/review"}, Timeout: 20 * time.Minute, Quiet: time.Minute}
	local  = review.Reviewer{Name: "local", Agent: "claude"}
	writer = review.Actor{Login: "writer", Writer: true}
)

// A world is a plan's inputs, which a test changes in the one way that it is about.
type world struct {
	Inputs
	pr *review.PullRequest
}

// opened gives a pull request with green CI that the loop first saw an hour ago, and nobody has reviewed.
func opened() *world {
	w := &world{Inputs: Inputs{
		Now: time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC), State: review.Fold(nil), Inbox: map[review.QuestionID]bool{},
		Policy: review.Policy{Panel: []review.Reviewer{bot}, AutoMerge: true, MaxRounds: 5},
		Snapshot: review.Snapshot{
			Forge: review.Forge{Name: "Forge", ResolvesThreads: true, QueuesMerges: true, GivesLogs: true, RerunsChecks: true},
			PR: review.PullRequest{
				Ref: review.Ref{Repo: review.Repo{Owner: "acme", Name: "shop"}, Number: 1}, Author: writer, State: review.PROpen,
				Head: headA, HeadBranch: "topic", BaseBranch: "main", MergeState: review.MergeClean, CanMerge: true, CanPush: true,
			},
		},
	}}
	w.pr = &w.Snapshot.PR
	w.ci(review.Check{ID: "1", Name: "test", Result: review.CheckPassed})
	w.journal(review.HeadSeen{Head: headA}, review.BaseSeen{Branch: "main"})
	w.pass(time.Hour)
	return w
}

// mergeable gives a pull request that the loop would merge now.
func mergeable() *world {
	w := opened()
	w.journal(review.Summoned{Reviewer: "bot"})
	w.hear(review.KindClean)
	w.pass(10 * time.Minute)
	return w
}

func (w *world) journal(events ...review.Event) {
	for _, event := range events {
		w.State.Apply(review.Entry{At: w.Now, Event: event})
	}
}

func (w *world) pass(d time.Duration) { w.Now = w.Now.Add(d) }

// ci gives the head some checks, as if it had never had others.
func (w *world) ci(checks ...review.Check) {
	clear(w.State.Checks.Seen)
	for name := range foretold(checks) {
		w.State.Checks.Seen[name] = w.pr.Head
	}
	w.show(checks...)
}

func (w *world) show(checks ...review.Check) { w.Snapshot.Checks, w.Observation.CI = checks, checks }

func (w *world) hear(kind review.Kind) {
	w.journal(review.Heard{Signal: review.Signal{Reviewer: "bot", Kind: kind, Commit: w.pr.Head, At: w.Now, Final: true}})
}

func (w *world) theyPush(head review.SHA) {
	w.pr.Head = head
	w.journal(review.HeadSeen{Head: head})
}

// finding adds a bot's finding, on a thread of its own.
func (w *world) finding() review.FindingID {
	id := fmt.Sprint("f", len(w.State.Findings.All)+1)
	w.Snapshot.Threads = append(w.Snapshot.Threads, review.Thread{
		ID: id, CanResolve: true, Comments: []review.Comment{{ID: id, Author: review.Actor{Login: "bot", Bot: true}}},
	})
	w.journal(review.Seen{Findings: []review.Finding{{ID: review.FindingID(id), Author: "bot", Origin: review.FromReviewer, Thread: id, Comment: id}}})
	return review.FindingID(id)
}

// point adds a finding on which the kernel has decided.
func (w *world) point(action review.Action) review.PointID {
	verdict := review.Verdict{Findings: []review.FindingID{w.finding()}, Label: review.Substantive}
	w.journal(review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{verdict}}})
	id := w.State.Findings.Points[len(w.State.Findings.Points)-1].ID
	w.journal(review.Decided{Decisions: []review.Decision{{Point: id, Action: action}}})
	return id
}

// round fixes one defect, pushes it, and has the new head reviewed.
func (w *world) round() {
	id, tip := w.point(review.ActionFix), review.SHA(fmt.Sprint("ccccccc", w.State.Branch.Round))
	w.journal(review.Fixed{Tip: tip, Results: []review.FixResult{{Point: id, Outcome: review.FixApplied, Commit: tip}}}, review.Pushed{Result: review.PushLanded})
	w.pr.Head, w.Snapshot.Threads = tip, nil
	w.hear(review.KindClean)
}

// next plans, and does what touches only the journal and the store, until an act is due or the loop rests.
// It leaves the summary out.
func (w *world) next() Plan {
	for range 50 {
		next := Next(w.Inputs)
		w.journal(next.Record...)
		switch do := next.Do.(type) {
		case Decide:
			if do.Blocker == "" {
				return next
			}
			q := do.Cases[0].Question
			w.Inbox[q.ID] = true
			w.journal(review.Decided{Blocker: do.Blocker, Decisions: []review.Decision{{Action: review.ActionEscalate, Question: &q}}})
		case CloseQuestions:
			for _, id := range do.Questions {
				delete(w.Inbox, id)
			}
		case Reserve:
			w.Reservations = map[string]review.Reservation{do.Key: {Owner: w.pr.Ref.Key(), Until: do.Until}}
		case Release:
			w.Reservations = nil
		case Act:
			summary, ok := do.Work.(Summarize)
			if !ok || summary.OnlyClaim {
				return next
			}
			w.journal(review.Summarized{Digest: review.Digest(summary.Body), Claim: summary.Claim})
		case nil:
			if next.Rests() {
				return next
			}
		}
	}
	panic("the plan does not come to rest")
}

// outcome says in a word or two what the loop does next: an act, or the phase of a rest and what it asks about.
func (w *world) outcome() string {
	next := w.next()
	switch do := next.Do.(type) {
	case Act:
		return string(do.Action)
	case Decide:
		return "decide"
	}
	words := []string{string(next.Status.Phase)}
	for _, blocker := range next.Status.Blockers {
		for key := range w.State.Questions.OnBlockers {
			if key.Is(blocker.Kind) {
				words = append(words, "asks", string(blocker.Kind))
			}
		}
	}
	return strings.Join(words, " ")
}

// fail begins the act that is due, and has it fail.
func (w *world) fail(failure review.Failed) {
	act := w.next().Do.(Act)
	failure.Action, failure.Error = act.Action, "no"
	w.journal(act.Began, failure)
}

// answer chooses, on the one open question, the option with an effect.
func (w *world) answer(effect review.Effect) {
	w.next()
	for id := range w.Inbox {
		option := slices.IndexFunc(w.State.Questions.ByID[id].Options, func(o review.Option) bool { return o.Effect == effect })
		delete(w.Inbox, id)
		w.journal(review.Answered{Question: id, Answer: review.Answer{Option: option + 1}})
	}
}

// A ruleCase changes a world, and says what the loop does then.
type ruleCase struct {
	name   string
	change func(*world)
	want   string
}

func play(t *testing.T, start func() *world, cases []ruleCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			w := start()
			c.change(w)
			if got := w.outcome(); got != c.want {
				t.Errorf("got %q, want %q; %s", got, c.want, w.next().Status.Why)
			}
		})
	}
}
