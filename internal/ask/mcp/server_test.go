package mcp

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func TestTheAgentIsToldAtOnceWhatToDo(t *testing.T) {
	for name, tc := range map[string]struct {
		stakes, confidence float64
		next               next
		pings, open        int
	}{
		"sure":                        {0.5, 0.8, goAhead, 0, 0},
		"a costly guess":              {0.89, 0.6, wait, 1, 1},
		"a fair guess at a trifle":    {0.05, 0.59, goAhead, 0, 0},
		"unsure, and it matters":      {0.7, 0.3, wait, 1, 1},
		"unsure about a trifle":       {0.1, 0.4, doOtherWork, 0, 1},
		"silent about its confidence": {0.3, 0, wait, 1, 1},
		"sure about the irreversible": {0.9, 1, wait, 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			inOffice(t, 25, func(o office) {
				o.pager.takes = 15 * time.Second
				a, began := o.hire("/shop"), time.Now()
				r := a.call("ask_person", doubt("Drop the old column?", tc.stakes, tc.confidence), tc.next)
				if time.Since(began) > 0 || r.Reason == "" || r.Advice == "" {
					o.Errorf("after %s: %+v", time.Since(began), r)
				}
				a.leave() // the ping must still go out
				o.want(tc.pings, tc.pings, tc.open)
			})
		})
	}
}

func TestAWaitEndsWithTheAnswerOrItsTime(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a := o.hire("/shop")
		first, second := a.call("ask_person", doubt("One?", 0.7, 0), wait), a.call("ask_person", doubt("Two?", 0.7, 0), wait)
		began := time.Now()
		a.call("get_answer", waitFor(first, 0), wait)
		a.call("get_answer", waitFor(first, 30), wait)
		time.AfterFunc(4500*time.Millisecond, func() { o.answer(first.Number, review.Answer{Option: 1}) })
		got := a.call("get_answer", waitFor(first, maxWait), followAnswer).Answer
		if took := time.Since(began); took != 35*time.Second || got.Option != 1 || got.Text != "Keep it" {
			o.Errorf("after %s: %+v", took, got)
		}
		o.answer(second.Number, review.Answer{Text: "Rename it"})
		if got := a.call("get_answer", waitFor(second, 0), followAnswer).Answer; got.Option != 0 || got.Text != "Rename it" {
			o.Errorf("free text came as %+v", got)
		}
	})
}

func TestARetryIsChargedOnce(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a := o.hire("/shop")
		first := a.call("ask_person", doubt("Drop it?", 0.7, 0), wait)
		a.call("ask_person", doubt(" Drop  it?\r\n", 0.8, 0.1), wait)
		a.leave()
		a = o.hire("/shop")
		if again := a.call("ask_person", doubt("Drop it?", 0.7, 0.99), wait); again.Number != first.Number {
			o.Errorf("question %d came back as %d", first.Number, again.Number)
		}
		o.want(1, 1, 1)

		time.Sleep(25 * time.Hour)
		a.call("ask_person", doubt("Drop it?", 0.7, 0), wait)
		o.want(0, 1, 1)
	})
}

func TestAnAnswerStandsForADayInItsOwnFolder(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a, deploy := o.hire("/a/shop"), doubt("Deploy now?", 0.9, 0)
		first := a.call("ask_person", deploy, wait)
		o.want(1, 1, 1) // an answer that beat the ping would cancel it
		o.answer(first.Number, review.Answer{Option: 2})
		time.Sleep(answerStands - time.Second)
		a.call("ask_person", deploy, followAnswer)
		o.hire("/b/shop").call("ask_person", deploy, wait)
		time.Sleep(time.Second)
		a.call("ask_person", deploy, wait)
		o.want(1, 3, 2)
	})
}

func TestADeferredQuestionStaysWithThePerson(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a := o.hire("/shop")
		a.call("ask_person", doubt("Tabs?", 0.1, 0.4), doOtherWork)
		a.call("ask_person", doubt("Tabs?", 0.1, 1), doOtherWork)
		o.want(0, 0, 1)
		a.call("ask_person", doubt("Tabs?", 0.8, 0.5), wait)
		o.want(1, 1, 1)
	})
}

func TestADeferredQuestionIsOfferedAgain(t *testing.T) {
	inOffice(t, 1, func(o office) {
		a := o.hire("/shop")
		a.call("ask_person", doubt("One?", 0.7, 0), wait)
		second := a.call("ask_person", doubt("Two?", 1, 0), doOtherWork)
		time.Sleep(24*time.Hour + tendEvery)
		a.call("get_answer", waitFor(second, 0), wait)
		o.want(1, 2, 2)
	})
}

func TestAFailedPingIsRetriedAndNotChargedAgain(t *testing.T) {
	inOffice(t, 25, func(o office) {
		o.pager.failures = 1
		o.hire("/shop").call("ask_person", doubt("One?", 0.7, 0), wait)
		o.want(1, 0, 1)
		time.Sleep(tendEvery)
		o.want(1, 1, 1)
	})
}

func TestOnlyTheAskerCollectsOrWithdraws(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a, other := o.hire("/shop"), o.hire("/blog")
		r := a.call("ask_person", doubt("One?", 0.7, 0), wait)
		other.refused("get_answer", waitFor(r, 0), "you asked no question 1")
		other.refused("withdraw_question", numbered{r.Number}, "you asked no question 1")
		a.refused("get_answer", numbered{99}, "you asked no question 99")
		a.call("withdraw_question", numbered{r.Number}, dropIt)
		if len(o.inbox()) > 0 {
			o.Error("the withdrawn question is still open")
		}
		r = a.call("ask_person", doubt("One?", 0.7, 0), wait)
		o.answer(r.Number, review.Answer{Option: 1})
		a.call("withdraw_question", numbered{r.Number}, followAnswer)
	})
}

func TestBadInputIsRefusedWithItsCure(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a := o.hire("/shop")
		for want, spoil := range map[string]func(*ask){
			"question is blank":            func(a *ask) { a.Question = " \x1b[2J\n" },
			"question has 301 characters":  func(a *ask) { a.Question = strings.Repeat("é", maxQuestion+1) },
			"context has 1000000":          func(a *ask) { a.Context = strings.Repeat("x", 1e6) },
			"why has 501":                  func(a *ask) { a.Why = strings.Repeat("x", maxWhy+1) },
			"option 2 has 201":             func(a *ask) { a.Options[1] = strings.Repeat("x", maxOption+1) },
			"options has 1":                func(a *ask) { a.Options = a.Options[:1] },
			"options has 5":                func(a *ask) { a.Options = strings.Fields("a b c d e") },
			"option 1 is blank":            func(a *ask) { a.Options[0] = " " },
			"option 2 is blank or repeats": func(a *ask) { a.Options[1] = "keep  IT" },
			"recommended is 0":             func(a *ask) { a.Recommended = 0 },
			"recommended is 3":             func(a *ask) { a.Recommended = 3 },
			"stakes is 70":                 func(a *ask) { a.Stakes = 70 },
			"confidence is -0.1":           func(a *ask) { a.Confidence = -0.1 },
		} {
			bad := doubt("One?", 0.7, 0)
			spoil(&bad)
			a.refused("ask_person", bad, want)
		}
		a.refused("ask_person", map[string]any{"question": "One?", "options": []string{"a", "b"}, "recommended": 1}, "stakes")
		a.refused("get_answer", collection{numbered{1}, maxWait + 1}, "from 0 to 600")
		o.want(0, 0, 0)
	})
}

func TestAnAgentsWordsAreCleanedForTheInbox(t *testing.T) {
	inOffice(t, 25, func(o office) {
		token := "ghp_" + strings.Repeat("a1", 18)
		dirty := doubt("Use\n\x1b[31m"+token+"?", 0.7, 0)
		dirty.Context, dirty.Why, dirty.Options[0] = "\x1b[2J"+token, token, token
		o.hire("/shop").call("ask_person", dirty, wait)
		q := o.inbox()[0]
		if all := fmt.Sprint(q.Question); strings.Contains(all, token) || strings.ContainsAny(all, "\x1b\n") || q.Source != "coder in shop" || q.Starred != 1 {
			o.Errorf("the inbox has %q", all)
		}
	})
}

func TestOneAgentCannotFloodTheInbox(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a := o.hire("/shop")
		for i := range maxOpen {
			a.call("ask_person", doubt(fmt.Sprint("Trifle ", i), 0.1, 0.4), doOtherWork)
		}
		a.refused("ask_person", doubt("One more?", 0.1, 0.4), "20 open questions")
		a.call("ask_person", doubt("Trifle 0", 0.1, 0.4), doOtherWork)
		o.hire("/blog").call("ask_person", doubt("One more?", 0.1, 0.4), doOtherWork)
	})
}

func TestTenAgentsAndFivePullRequestsShareOneBudget(t *testing.T) {
	const budget, agents, prs = 12, 10, 5
	inOffice(t, budget, func(o office) {
		var all sync.WaitGroup
		for i := range agents {
			a := o.hire(fmt.Sprint("/project", i))
			for range 2 { // each ask races with its own retry
				all.Go(func() {
					if _, err := a.try("ask_person", doubt("Drop it?", 0.9, 0)); err != nil {
						o.Error(err)
					}
				})
			}
		}
		for i := range prs {
			ref := review.Ref{Repo: review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}, Number: i + 1}
			q := review.Question{ID: review.QuestionID(ref.Key()), Kind: review.AskFinding, Ref: ref, Source: "copilot", Title: "Refund it?"}
			request := review.DecideRequest{Ref: ref, RoundsLeft: 5, Cases: []review.Case{{Label: review.BusinessQuestion, Severity: review.Critical, Question: q}}}
			all.Go(func() {
				if _, err := o.Decide(o.Context(), request); err != nil {
					o.Error(err)
				}
			})
		}
		all.Wait()
		time.Sleep(tendEvery)
		o.want(budget, budget, agents+prs)
		asked := map[review.QuestionKind]int{}
		for _, q := range o.inbox() {
			if q.State == store.Asked {
				asked[q.Kind]++
			}
		}
		if asked[review.AskAgent]+asked[review.AskFinding] != budget || len(asked) != 2 {
			o.Errorf("asked: %v", asked)
		}
	})
}
