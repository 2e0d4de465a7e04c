package sim

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// regrets is a user who takes answers back: at once, at any moment of the loop's work, or hours later.
type regrets struct {
	dice dice
	// rate is the chance of an undo at each moment at which the loop could also be killed. At 0 the user has no regrets.
	rate  float64
	undos int
	marks int
	// slip, if set, is the user's first answer.
	slip review.Answer
	// undone holds the words that were taken back, and whether that was before they were due.
	undone map[string]bool
}

const mostUndos = 6

// A mark is in the words of one answer alone. The fixer leaves it in its fix, so the oracle can tell whose effect a commit is.
var mark = regexp.MustCompile(`mark-\d+\.`)

func (w *world) scheduleRegrets() {
	r := &w.regrets
	r.dice, r.undone = newDice(w.seed, 23), map[string]bool{}
	if w.obliging || !r.dice.chance(0.6) {
		return
	}
	r.rate = pick(r.dice, 0.005, 0.02, 0.06)
	dies := w.dies
	w.dies = func() bool {
		if r.undos < mostUndos && r.dice.chance(r.rate) {
			w.undoOne()
		}
		return dies()
	}
}

// hasty gives an answer as a user with regrets does: often in words, and often from a page.
func (w *world) hasty(q store.Question, answer review.Answer) review.Answer {
	r := &w.regrets
	if r.slip != (review.Answer{}) {
		answer.Option, answer.Text, r.slip = r.slip.Option, r.slip.Text, review.Answer{}
	}
	if r.rate == 0 {
		return answer
	}
	if q.FreeText && r.dice.chance(0.5) {
		r.marks++
		answer.Option, answer.Text = 0, fmt.Sprintf("Take the line out, mark-%d.", r.marks)
	}
	if r.dice.chance(0.5) {
		answer.Due = answer.At.Add(10 * time.Second)
	}
	if r.undos < mostUndos && r.dice.chance(0.3) {
		w.after(r.dice.within(pick(r.dice, 10*time.Second, time.Minute, 10*time.Minute)), w.undoOne)
	}
	return answer
}

func (w *world) undoOne() {
	r := &w.regrets
	own := slices.DeleteFunc(w.inbox(store.QuestionFilter{State: store.Answered}), func(q store.Question) bool { return q.Answer.By != "" })
	if len(own) == 0 {
		return
	}
	if view := w.pr.View(); view.State == hub.Open && !view.InQueue {
		w.judgeMerge() // an entry that has left the queue again is held to the answers that it was made on
	}
	q := pick(r.dice, own...)
	pending, err := q.Pending(w.now.Now()), w.db.Undo(w.ctx, q.ID, q.Answer)
	w.logf("USER undoes %q (%s): %v", q.Title, q.Chosen(q.Answer).Label, err)
	switch {
	case err != nil && (pending || !errors.As(err, new(*store.UndoError))):
		w.verdict.Addf(7, "an undo failed: %v", err)
	case err != nil:
	default:
		r.undos++
		r.undone[mark.FindString(q.Answer.Text)] = pending
		if rulings, _ := w.db.AllRulings(w.ctx); slices.ContainsFunc(rulings, func(ruling store.Ruling) bool { return ruling.Number == q.Number }) {
			w.verdict.Addf(7, "%q is open again, and still a ruling", q.Title)
		}
		if r.dice.chance(0.4) {
			w.answer(q)
		}
	}
}

// judgeRegrets looks for the effects of undone words. An undone option is left to the other judges, who know only the answers that stand.
func (w *world) judgeRegrets() {
	for words, early := range w.regrets.undone {
		if words == "" {
			continue
		}
		for _, e := range w.pr.Events(hub.Pushed) {
			if w.shop.pushed[e.SHA] && holds(w.origin.Files(e.SHA), words) {
				w.verdict.Addf(7, "%.7s holds the fix for an answer that was taken back: %s", e.SHA, words)
			}
		}
		if early && slices.ContainsFunc(w.shop.prompts, func(prompt string) bool { return strings.Contains(prompt, words) }) {
			w.verdict.Addf(7, "an agent was told of an answer that was never due: %s", words)
		}
	}
}

// The window between a plan and its intent is too narrow for chance to find, so this tries every moment after the answer.
func TestPromise7AnUndoAtAnyMomentHasNoEffectOrIsRefused(t *testing.T) {
	for name, slip := range map[string]review.Answer{"a fix": {Text: "Take the line out, mark-1."}, "a skip": {Option: 2}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			taken := 0
			for moment := 1; moment == taken+1; moment++ {
				moments := 0
				w, err := simulate(t.Context(), eventful(), func(w *world) {
					w.regrets.slip = slip
					w.dies = func() bool {
						if len(w.given) > 0 {
							if moments++; moments == moment {
								w.undoOne()
							}
						}
						return false
					}
				})
				if err != nil {
					t.Fatal(err)
				}
				if len(w.verdict) > 0 || w.status.Phase != review.PhaseMerged {
					t.Fatalf("an undo at moment %d: %v\n%s", moment, w.verdict, strings.Join(w.log, "\n"))
				}
				taken += w.regrets.undos
			}
			if t.Logf("taken back at %d moments", taken); taken < 10 {
				t.Error("it was too late too soon")
			}
		})
	}
}
