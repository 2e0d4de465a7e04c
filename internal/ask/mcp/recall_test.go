package mcp

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/buddhi/buddhi/internal/review"
)

func TestConfidenceIsNoWayRoundThePerson(t *testing.T) {
	for name, meanwhile := range map[string]func(office, agent, reply){
		"open":      func(office, agent, reply) {},
		"refused":   func(o office, _ agent, r reply) { o.answer(r.Number, review.Answer{Option: 1}) },
		"withdrawn": func(_ office, a agent, r reply) { a.call("withdraw_question", numbered{r.Number}, dropIt) },
		"refused last week": func(o office, _ agent, _ reply) {
			o.check(o.Store.Answer(o.Context(), o.inbox()[0].ID, review.Answer{Text: "Never", At: time.Now().AddDate(0, 0, -7)}))
		},
	} {
		for change, reword := range map[string]func(*ask){
			"context":  func(a *ask) { a.Context = "One more line." },
			"options":  func(a *ask) { a.Options = []string{"No", "Yes"} },
			"spelling": func(a *ask) { a.Question = "drop IT" },
		} {
			t.Run(name+"/"+change, func(t *testing.T) {
				inOffice(t, 25, func(o office) {
					a, again := o.hire("/shop"), doubt("Drop it?", 0.5, 0.99)
					meanwhile(o, a, a.call("ask_person", doubt("Drop it?", 0.5, 0.1), wait))
					reword(&again)
					a.call("ask_person", again, wait)
				})
			})
		}
	}
}

func TestMoreContextForAnOpenQuestionIsNoSecondPing(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a, q := o.hire("/shop"), doubt("Drop it?", 0.7, 0)
		for range 3 {
			q.Context += "More. "
			a.call("ask_person", q, wait)
		}
		o.want(1, 1, 1)
		if detail := o.inbox()[0].Detail; detail != "More. More. More." {
			o.Errorf("the person sees %q", detail)
		}
	})
}

func TestAnAnswerCoversNoHigherStakesAndNoOtherProject(t *testing.T) {
	inOffice(t, 25, func(o office) {
		r := o.hire("/a/shop").call("ask_person", doubt("Deploy?", 0.5, 0.1), wait)
		o.answer(r.Number, review.Answer{Option: 2})
		second := o.hire("/a/shop")
		second.call("get_answer", waitFor(r, 0), followAnswer)
		second.call("ask_person", doubt("Deploy?", 0.4, 0.1), followAnswer)
		second.call("ask_person", doubt("Deploy?", 0.95, 0.1), wait)
		o.hire("/b/shop").refused("get_answer", waitFor(r, 0), "you asked no question")
	})
}

func TestWorktreesShareAQuestion(t *testing.T) {
	inOffice(t, 25, func(o office) {
		var last agent
		var r reply
		for n := range 5 {
			last = o.hireIn("/shop/.git", fmt.Sprint("/tree", n), nil)
			r = last.call("ask_person", doubt("Upgrade?", 0.7, 0.1), wait)
		}
		last.call("withdraw_question", numbered{r.Number}, dropIt)
		o.want(1, 1, 1)
		o.answer(r.Number, review.Answer{Option: 1})
		last.call("get_answer", waitFor(r, 0), followAnswer)
	})
}

func TestALongWaitShowsProgressAndEndsWithinAMinute(t *testing.T) {
	inOffice(t, 25, func(o office) {
		var signs atomic.Int32
		a := o.hireIn("/shop", "/shop", &sdk.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { signs.Add(1) },
		})
		call := &sdk.CallToolParams{
			Name: "get_answer", Arguments: waitFor(a.call("ask_person", doubt("One?", 0.7, 0), wait), maxWait), Meta: sdk.Meta{"progressToken": "t"},
		}
		began := time.Now()
		result, err := a.session.CallTool(o.Context(), call)
		if took := time.Since(began); err != nil || result.IsError || took != longestCall || signs.Load() != 4 {
			o.Errorf("after %s and %d signs of life: %v", took, signs.Load(), err)
		}
	})
}

func TestWhatWentAheadCanBeOverruledAndTheAgentIsTold(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a := o.hire("/shop")
		for range 2 {
			a.call("ask_person", doubt("Rename it?", 0.3, 0.85), goAhead)
		}
		ahead, err := o.Store.Unasked(o.Context(), "me", time.Time{})
		if err != nil || len(ahead) != 1 {
			o.Fatalf("on record: %v, %v", ahead, err)
		}
		o.check(o.Store.Overrule(o.Context(), ahead[0].ID, review.Answer{Option: 1, At: time.Now()}))
		r := a.call("ask_person", doubt("Rename another?", 0.3, 0.85), wait)
		if len(r.Overruled) != 1 || r.Overruled[0].Answer.Text != "Keep it" || !strings.Contains(r.Reason, "trust is 0.70") {
			o.Errorf("%+v", r)
		}
		if r := a.call("ask_person", doubt("Rename it?", 0.3, 0.85), followAnswer); len(r.Overruled) > 0 {
			o.Errorf("told twice: %+v", r)
		}
		o.hire("/blog").call("ask_person", doubt("Rename another?", 0.3, 0.85), goAhead)
	})
}

func TestASpotCheckIsChargedAndStaysWithThePerson(t *testing.T) {
	inOffice(t, 1, func(o office) {
		o.Rand = func() float64 { return 0 }
		o.hire("/shop").call("ask_person", doubt("One?", 0.3, 0.95), wait)
		a := o.hire("/blog")
		second := a.call("ask_person", doubt("Two?", 0.3, 0.95), doOtherWork)
		o.want(1, 1, 2)
		time.Sleep(24*time.Hour + tendEvery)
		if r := a.call("get_answer", waitFor(second, 0), wait); !strings.Contains(r.Reason, "spot check") {
			o.Errorf("%+v", r)
		}
	})
}

func TestAnAgentHearsNothingOfAnAnswerThatIsUndoneInTime(t *testing.T) {
	inOffice(t, 25, func(o office) {
		a, q := o.hire("/shop"), doubt("Drop it?", 0.7, 0)
		r := a.call("ask_person", q, wait)
		id, slip := o.inbox()[0].ID, review.Answer{Option: 2, At: time.Now(), Due: time.Now().Add(10 * time.Second)}
		o.check(o.Store.Answer(o.Context(), id, slip))
		a.call("ask_person", q, wait)
		a.call("get_answer", waitFor(r, 9), wait)
		o.check(o.Store.Undo(o.Context(), id, slip))
		a.call("get_answer", waitFor(r, 9), wait)

		meant := review.Answer{Option: 1, At: time.Now(), Due: time.Now().Add(10 * time.Second)}
		o.check(o.Store.Answer(o.Context(), id, meant))
		if got := a.call("withdraw_question", numbered{r.Number}, followAnswer).Answer; got.Option != 1 || time.Now().Before(meant.Due) {
			t.Errorf("at %s the agent got %+v", time.Now(), got)
		}
		if err := o.Store.Undo(o.Context(), id, meant); err == nil {
			t.Error("an answer that the agent has was taken back")
		}
	})
}
