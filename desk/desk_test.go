package desk_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/desk"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

// An office opens a new desk for each call, as after a restart.
type office struct {
	*testing.T
	database, name string
	now            time.Time
	down           error
	// checkAfter has all that goes ahead spot-checked beside it.
	checkAfter bool

	mu    sync.Mutex
	pings []string
}

func inOffice(t *testing.T, test func(*office)) {
	for name, address := range map[string]func(testing.TB) string{
		"sqlite":   func(tb testing.TB) string { return filepath.Join(tb.TempDir(), "desk.db") },
		"postgres": dbtest.PostgresURL,
	} {
		t.Run(name, func(t *testing.T) {
			test(&office{T: t, database: address(t), name: "cron", now: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)})
		})
	}
}

func (o *office) at(work func(*desk.Desk) error) error {
	pack := buddhi.StandardPack()
	pack.Budget, pack.HardCap = 2, true
	draw := 0.99
	if o.checkAfter {
		pack.Autonomy.CheckAfter, draw = true, 0
	}
	d, err := desk.Open(o.Context(), desk.Config{
		Name: o.name, Database: o.database,
		Kernel: buddhi.Config{Pack: pack, Now: func() time.Time { return o.now }, Rand: func() float64 { return draw }},
		Notify: func(_ context.Context, questions []desk.Question) error {
			o.mu.Lock()
			defer o.mu.Unlock()
			for _, q := range questions {
				if o.down == nil {
					o.pings = append(o.pings, q.Key)
				}
			}
			return o.down
		},
	})
	if err != nil {
		return err
	}
	return errors.Join(work(d), d.Close())
}

func (o *office) do(work func(*desk.Desk) error) {
	o.Helper()
	if err := o.at(work); err != nil {
		o.Error(err)
	}
}

func (o *office) ask(key string, stakes, confidence float64, want desk.State) (q desk.Question) {
	o.Helper()
	o.do(func(d *desk.Desk) (err error) {
		q, err = d.Ask(o.Context(), buddhi.Item{Key: key, Question: "Go on?", Stakes: stakes, Confidence: confidence}, buddhi.Grant{})
		return err
	})
	if q.State != want {
		o.Errorf("%s: %+v, want %s", key, q, want)
	}
	return q
}

func (o *office) answer(key, said string) {
	o.Helper()
	o.do(func(d *desk.Desk) error { return d.Answer(o.Context(), key, said) })
}

func (o *office) tend(d *desk.Desk) error { return d.Tend(o.Context()) }

func (o *office) wantPings(want ...string) {
	o.Helper()
	if o.do(o.tend); !slices.Equal(o.pings, want) {
		o.Errorf("pinged %v, want %v", o.pings, want)
	}
}

func TestTheLifeOfAnAsk(t *testing.T) {
	inOffice(t, func(o *office) {
		var racers sync.WaitGroup
		for range 4 {
			racers.Go(func() { o.ask("a", 0.7, 0, desk.Asked); o.do(o.tend) })
		}
		racers.Wait()
		o.ask("a", 0.7, 1, desk.Asked)
		o.wantPings("a")

		o.answer("a", "1")
		o.answer("a", "go ahead")
		if q := o.ask("a", 0.5, 0, desk.Answered); q.Answer != "Go ahead" || !q.Agreed {
			o.Errorf("%+v", q)
		}
		o.ask("a", 0.95, 0, desk.Asked)
		if o.down = errors.New("no signal"); o.at(o.tend) == nil {
			o.Error("the failure was not reported")
		}
		o.down, o.now = nil, o.now.Add(time.Minute)
		o.wantPings("a", "a")

		o.do(func(d *desk.Desk) error { return d.Done(o.Context(), "a") })
		if err := o.at(func(d *desk.Desk) error { return d.Answer(o.Context(), "a", "1") }); !errors.Is(err, desk.ErrNoQuestion) {
			o.Errorf("answering a closed key: %v", err)
		}
		o.ask("a", 0.7, 0, desk.Deferred)
		o.wantPings("a", "a")
		o.now = o.now.AddDate(0, 0, 1)
		o.wantPings("a", "a", "a")
	})
}

func TestOverrulingTeachesTheKernel(t *testing.T) {
	inOffice(t, func(o *office) {
		o.ask("a", 0.3, 0.9, desk.GoAhead)
		o.answer("a", "Leave it")
		o.ask("a", 0.3, 0.9, desk.Answered)
		o.ask("b", 0.3, 0.9, desk.Asked)
	})
}

func TestProgramsShareABudgetButNoKeys(t *testing.T) {
	inOffice(t, func(o *office) {
		o.ask("a", 0.9, 0, desk.Asked)
		o.answer("a", "1")
		o.ask("b", 0.9, 0, desk.Asked)
		o.name = "another"
		o.ask("a", 0.9, 0, desk.Deferred)
		o.wantPings()
		o.do(func(d *desk.Desk) error {
			waiting, err := d.Waiting(o.Context())
			if len(waiting) != 1 || waiting[0].Key != "a" {
				o.Errorf("waiting: %+v", waiting)
			}
			return err
		})
	})
}

func TestBadItemsAreRefused(t *testing.T) {
	inOffice(t, func(o *office) {
		for _, item := range []buddhi.Item{{}, {Key: "a\x00"}, {Key: "a", Stakes: 2}, {Key: "a", Children: []buddhi.Item{}}, {Key: "a", Options: []string{"x", "y"}, Recommended: 2}} {
			if o.at(func(d *desk.Desk) error { _, err := d.Ask(o.Context(), item, buddhi.Grant{}); return err }) == nil {
				o.Errorf("took %+v", item)
			}
		}
	})
}

func TestANoIsNotOutbidByHigherStakes(t *testing.T) {
	inOffice(t, func(o *office) {
		o.ask("a", 0.5, 0, desk.Asked)
		o.answer("a", "Leave it")
		o.ask("a", 0.7, 1, desk.Asked)
	})
}

func TestAnUnansweredSpotCheckLapses(t *testing.T) {
	inOffice(t, func(o *office) {
		o.checkAfter = true
		o.ask("a", 0.3, 0.9, desk.GoAhead)
		for _, want := range []int{1, 0} {
			o.now = o.now.Add(13 * time.Hour)
			o.do(o.tend)
			o.do(func(d *desk.Desk) error {
				waiting, err := d.Waiting(o.Context())
				if len(waiting) != want {
					o.Errorf("waiting: %+v, want %d", waiting, want)
				}
				return err
			})
		}
		o.ask("a", 0.3, 0.9, desk.GoAhead)
		o.answer("a", "Leave it")
		o.ask("a", 0.3, 0.9, desk.Answered)
	})
}
