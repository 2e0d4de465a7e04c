package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// servers is the person under whose name the servers reserve their turns. No login has a space, so it is nobody else.
	servers = "the servers"

	agentsEvery  = 250 * time.Millisecond
	turnsEvery   = 5 * time.Second
	remindEvery  = 30 * time.Second
	reofferEvery = 5 * time.Minute
	tidyEvery    = time.Hour
	keepUnused   = 7 * 24 * time.Hour
)

// every runs a chore now and again, until ctx ends.
func (f *Fleet) every(ctx context.Context, interval time.Duration, name string, chore func(context.Context) error) {
	for {
		if err := chore(ctx); err != nil && ctx.Err() == nil {
			f.metrics.choreFailures.WithLabelValues(name).Inc()
			f.log.Warn(name+" failed", "error", err)
		}
		if f.app.Clock.Sleep(ctx, interval) != nil {
			return
		}
	}
}

// pollInTurn polls unless another server has just done so. The rules are part of the key, so that new ones apply at once.
func (f *Fleet) pollInTurn(ctx context.Context) error {
	rules := f.settings.Serve
	key := "poll/" + review.Digest(fmt.Sprint(rules.Repos, rules.Labels, rules.Authors, rules.Forks, rules.Owner, f.rhythm.Poll))
	began, turn := f.now(), rand.Text()
	if mine, err := f.db.TakeReservation(ctx, servers, key, turn, began, began.Add(f.rhythm.Poll)); err != nil || !mine {
		return err
	}
	wait, err := f.Poll(ctx)
	f.log.Debug("polled", "took", f.now().Sub(began), "next", wait)
	if ctx.Err() != nil {
		return f.db.DropReservation(context.WithoutCancel(ctx), servers, key, turn)
	}
	_, reserveErr := f.db.TakeReservation(ctx, servers, key, turn, f.now(), f.now().Add(wait))
	return errors.Join(err, reserveErr)
}

// CallAgents wakes as many pull requests as there are agents free for them.
func (f *Fleet) CallAgents(ctx context.Context) (err error) {
	for _, ref := range f.agents.next() {
		err = errors.Join(err, f.Jobs.Wake(ctx, ref))
	}
	return err
}

// Remind offers deferred questions to the budget again, and sends what the notifiers still owe.
func (f *Fleet) Remind(ctx context.Context) error {
	open, err := f.db.Questions(ctx, store.QuestionFilter{Open: true})
	if err != nil || len(open) == 0 {
		return err
	}
	// Only one server offers again, and seldom: an offer rewrites every deferred question, and the bar moves slowly.
	reoffer, err := f.db.TakeReservation(ctx, servers, "reoffer", rand.Text(), f.now(), f.now().Add(reofferEvery))
	deferred := map[string]bool{}
	for _, q := range open {
		if q.Person != app.Me {
			deferred[q.Person] = deferred[q.Person] || q.State == store.Deferred
		}
	}
	for person, hasDeferred := range deferred {
		if hasDeferred && reoffer {
			decider, failure := f.app.Decider(ctx, person, f.settings)
			if failure == nil {
				failure = decider.Reoffer(ctx)
			}
			err = errors.Join(err, failure)
		}
		f.deliver(ctx, person)
	}
	return err
}

func (f *Fleet) deliver(ctx context.Context, person string) {
	if err := f.courier.Deliver(ctx, person); err != nil && ctx.Err() == nil {
		f.metrics.choreFailures.WithLabelValues("notify").Inc()
		f.log.Warn("notify failed", "person", person, "error", err)
	}
}

func (f *Fleet) tidy(ctx context.Context) error { return f.app.Clean(ctx, keepUnused) }
