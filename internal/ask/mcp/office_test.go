package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

// An office is one person, with a pager, on synthetic time that starts at midnight.
type office struct {
	*testing.T
	triage.Decider
	pager *pager
}

func inOffice(t *testing.T, budget int, test func(office)) {
	synctest.Test(t, func(t *testing.T) {
		pack := triage.Pack(triage.Settings{
			Budget: budget, HardCap: true, Zone: time.UTC,
			Levels: []buddhi.Level{{Effort: buddhi.Low}, {Effort: buddhi.Medium}, {Effort: buddhi.High}},
		})
		test(office{t, triage.Decider{Pack: pack, Store: dbtest.Memory(t), Person: "me", Clock: clock.System{}, Rand: noSpotCheck}, &pager{}})
	})
}

func noSpotCheck() float64 { return 0.99 }

type pager struct {
	mu       sync.Mutex
	takes    time.Duration
	failures int
	numbers  []int64
}

func (*pager) Name() string { return "pager" }

func (p *pager) Notify(ctx context.Context, questions []store.Question) (bool, error) {
	if err := (clock.System{}).Sleep(ctx, p.takes); err != nil {
		return true, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failures--; p.failures >= 0 {
		return true, errors.New("no signal")
	}
	for _, q := range questions {
		p.numbers = append(p.numbers, q.Number)
	}
	return false, nil
}

func (o office) check(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o office) inbox() []store.Question {
	o.Helper()
	open, err := o.Store.Questions(o.Context(), store.QuestionFilter{Open: true})
	o.check(err)
	return open
}

func (o office) answer(number int64, a review.Answer) {
	o.Helper()
	q, err := o.Store.QuestionByNumber(o.Context(), number)
	o.check(err)
	a.At = time.Now()
	o.check(o.Store.Answer(o.Context(), q.ID, a))
}

// want checks today's charges, all pings so far, and the size of the inbox.
func (o office) want(spent, pings, open int) {
	o.Helper()
	synctest.Wait()
	standing, err := o.Standing(o.Context())
	o.check(err)
	o.pager.mu.Lock()
	defer o.pager.mu.Unlock()
	if inbox := o.inbox(); standing.Spent != spent || len(o.pager.numbers) != pings || len(inbox) != open {
		o.Fatalf("spent %d, pinged %v, %d open; want %d, %d pings, %d", standing.Spent, o.pager.numbers, len(inbox), spent, pings, open)
	}
}

type agent struct {
	*testing.T
	session *sdk.ClientSession
	// leave hangs up, and waits for the server to end.
	leave func()
}

func (o office) hire(dir string) agent {
	o.Helper()
	return o.hireIn(dir, dir, nil)
}

func (o office) hireIn(project, dir string, options *sdk.ClientOptions) agent {
	o.Helper()
	server := &Server{
		Decider: o.Decider, Dir: dir, Project: project, Log: io.Discard,
		Courier: notify.Courier{Store: o.Store, Notifiers: []notify.Notifier{o.pager}, Clock: o.Clock},
	}
	near, far := sdk.NewInMemoryTransports()
	ended := make(chan error, 1)
	go func() { ended <- server.Run(o.Context(), far) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "coder"}, options).Connect(o.Context(), near, nil)
	o.check(err)
	leave := sync.OnceFunc(func() {
		_ = session.Close()
		o.check(<-ended)
	})
	o.Cleanup(leave)
	return agent{o.T, session, leave}
}

func (a agent) try(tool string, input any) (r reply, err error) {
	result, err := a.session.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: input})
	if err != nil {
		return r, err
	}
	said := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return r, errors.New(said)
	}
	return r, json.Unmarshal([]byte(said), &r)
}

func (a agent) call(tool string, input any, want next) reply {
	a.Helper()
	r, err := a.try(tool, input)
	if err != nil || r.Next != want {
		a.Fatalf("%s gave %+v, %v; want %s", tool, r, err, want)
	}
	return r
}

func (a agent) refused(tool string, input any, want string) {
	a.Helper()
	if r, err := a.try(tool, input); err == nil || !strings.Contains(err.Error(), want) {
		a.Errorf("%s gave %+v, %.300v; want an error with %q", tool, r, err, want)
	}
}

func doubt(question string, stakes, confidence float64) ask {
	return ask{Question: question, Options: []string{"Keep it", "Drop it"}, Recommended: 2, Stakes: stakes, Confidence: confidence}
}

func waitFor(r reply, seconds int) collection { return collection{numbered{r.Number}, seconds} }
