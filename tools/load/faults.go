package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

type size struct {
	repos, watched, merged, kills int
	// over is the time in which those to be merged are opened. Its first half is calm, and the faults fill the second.
	over time.Duration
	// haste divides the lease and the polling rhythm; 1 leaves them as they are shipped.
	haste int
	// patience is how long the servers may go without bringing one more pull request to its end.
	patience time.Duration
}

var fullSize = size{repos: 40, watched: 5000, merged: 500, kills: 20, over: 6 * time.Minute, haste: 1, patience: 10 * time.Minute}

const (
	servers    = 3
	touchEvery = 200 * time.Millisecond
	downFor    = 500 * time.Millisecond
	doubtEvery = 3
)

// A trial is one run with faults.
type trial struct {
	size
	*world
	out      io.Writer
	cluster  *cluster
	db       *store.Store
	servers  []*server
	observed *observations
	sender   *sender

	idle, buggy             []pull
	began, calm, firstFault time.Time
}

var sleep = clock.System{}.Sleep

func runFaults(ctx context.Context, dir string, size size, out io.Writer) (r result, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t := &trial{size: size, out: out, began: time.Now(), observed: &observations{steps: map[string][]time.Time{}}, sender: newSender(ctx)}
	if t.cluster, err = startCluster(); err != nil {
		return r, err
	}
	defer t.cluster.remove()
	if t.db, err = store.OpenPostgres(ctx, t.cluster.url()); err != nil {
		return r, err
	}
	defer t.db.Close()
	options := hub.Options{Dir: filepath.Join(dir, "github"), Webhook: t.sender.post}
	if t.world, err = newWorld(options, size.repos, delays{review: time.Second, ci: time.Second, quiet: time.Second}); err != nil {
		return r, err
	}
	if t.idle, err = t.openWatched(size.watched); err != nil {
		return r, err
	}
	github := httptest.NewServer(t.hub)
	defer github.Close()
	defer t.killAll()
	if err := t.startServers(dir, github.URL); err != nil {
		return r, err
	}

	var people sync.WaitGroup
	living, retire := context.WithCancel(ctx)
	defer people.Wait()
	defer retire()
	people.Go(func() { repeat(living, 50*time.Millisecond, t.hub.Tick) })
	people.Go(func() { repeat(living, time.Second, func() { t.answer(living) }) })
	if err := t.play(ctx); err != nil {
		return r, err
	}
	return t.audit(ctx)
}

func (t *trial) say(format string, args ...any) {
	fmt.Fprintf(t.out, "%4.0f s  %s\n", time.Since(t.began).Seconds(), fmt.Sprintf(format, args...))
}

func (t *trial) startServers(dir, api string) error {
	var starting errgroup.Group
	for i := range servers {
		env, err := newHome(filepath.Join(dir, fmt.Sprint("server-", i)))
		if err != nil {
			return err
		}
		maps.Copy(env, map[string]string{
			hasteVariable: fmt.Sprint(t.haste), "GH_ENTERPRISE_TOKEN": t.hub.Token(robot), "BUDDHI_GITHUB_API_URL": api,
			"BUDDHI_DATABASE_URL": t.cluster.url(), "BUDDHI_WEBHOOK_SECRET": webhookSecret,
		})
		t.servers = append(t.servers, &server{env: env, observed: t.observed})
	}
	for _, s := range t.servers {
		starting.Go(s.start)
	}
	err := starting.Wait()
	t.sender.route(t.servers)
	return err
}

func (t *trial) killAll() {
	t.sender.route(nil)
	for _, s := range t.servers {
		s.kill()
	}
}

func (t *trial) play(ctx context.Context) error {
	t.say("%d servers are adopting %d pull requests", servers, t.watched)
	if stuck, err := t.settle(ctx); err != nil || len(stuck) > 0 {
		return cmp.Or(err, fmt.Errorf("%d were not adopted in time, such as %q", len(stuck), stuck[:min(len(stuck), 3)]))
	}
	t.say("opening %d more over %s", t.merged, t.over)
	t.calm = time.Now()
	busy, ctx := errgroup.WithContext(ctx)
	busy.Go(func() error {
		return spread(ctx, t.merged, t.over, func(i int) error {
			t.buggy = append(t.buggy, t.openBuggy(i%doubtEvery == 0))
			return nil
		})
	})
	busy.Go(func() error {
		return spread(ctx, int(t.over/touchEvery), t.over, func(i int) error {
			t.idle[rand.IntN(len(t.idle))].SetLabel(owner, fmt.Sprint("touched-", i), true)
			return nil
		})
	})
	busy.Go(func() error { return t.injectFaults(ctx) })
	return busy.Wait()
}

func (t *trial) injectFaults(ctx context.Context) error {
	if err := sleep(ctx, t.over/2); err != nil {
		return err
	}
	t.say("killing a server %d times, and the database once", t.kills)
	t.firstFault = time.Now()
	return spread(ctx, t.kills+1, t.over/2, func(i int) error {
		if i == t.kills/2 {
			return t.cluster.crash()
		}
		victim := t.servers[rand.IntN(servers)]
		victim.kill()
		if err := sleep(ctx, downFor); err != nil {
			return err
		}
		return victim.start()
	})
}

// answer plays the authors: they leave the code as it is, and otherwise take the starred option.
func (t *trial) answer(ctx context.Context) {
	open, _ := t.db.Questions(ctx, store.QuestionFilter{Open: true}) // while the database is down there are none
	for _, q := range open {
		option := q.Starred
		if leave := slices.IndexFunc(q.Options, func(o review.Option) bool { return o.Effect == review.EffectSkip }); leave >= 0 && strings.Contains(q.Title+q.Detail, "long enough") {
			option = leave
		}
		_ = t.db.Answer(ctx, q.ID, review.Answer{Option: option + 1, At: time.Now()}) // it stays open for the next round
	}
}

// settle waits until every pull request is where it should end, and otherwise describes those that are not.
func (t *trial) settle(ctx context.Context) (stuck []string, err error) {
	for fewest, giveUp := math.MaxInt, time.Now().Add(t.patience); ; {
		began := time.Now()
		if stuck, err = t.unsettled(ctx); err == nil && len(stuck) < fewest {
			fewest, giveUp = len(stuck), time.Now().Add(t.patience)
		}
		if fewest == 0 || began.After(giveUp) {
			return stuck, err
		}
		if err := sleep(ctx, min(max(200*time.Millisecond, 20*time.Since(began)), 10*time.Second)); err != nil {
			return stuck, err
		}
	}
}

func (t *trial) unsettled(ctx context.Context) (stuck []string, err error) {
	tracked, err := t.tracked(ctx)
	for want, pulls := range map[review.Phase][]pull{review.PhaseReady: t.idle, review.PhaseMerged: t.buggy} {
		for _, p := range pulls {
			pr := tracked[p.ref.String()]
			// In a long run, some timer has always just come due.
			forgotten := want == review.PhaseReady && time.Since(pr.WakeAt) > time.Minute
			if pr.Status.Phase != want || pr.Wanted != pr.Seen || forgotten {
				stuck = append(stuck, fmt.Sprintf("%s is %q with %d of %d wakes seen: %s", p.ref, pr.Status.Phase, pr.Seen, pr.Wanted, pr.Status.Why))
			}
		}
	}
	return stuck, err
}

func (t *trial) tracked(ctx context.Context) (map[string]store.PR, error) {
	all, err := t.db.PRs(ctx, store.PRFilter{})
	tracked := make(map[string]store.PR, len(all))
	for _, pr := range all {
		tracked[pr.Ref.String()] = pr
	}
	return tracked, err
}

func repeat(ctx context.Context, interval time.Duration, do func()) {
	for sleep(ctx, interval) == nil {
		do()
	}
}

// spread keeps to its timetable, however long each act takes.
func spread(ctx context.Context, count int, over time.Duration, act func(i int) error) error {
	began := time.Now()
	for i := range count {
		if err := sleep(ctx, time.Until(began.Add(over*time.Duration(i)/time.Duration(count)))); err != nil {
			return err
		}
		if err := act(i); err != nil {
			return err
		}
	}
	return nil
}
