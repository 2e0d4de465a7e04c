package buddhi_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

// standard gives a controller under the standard pack, whose draws never call for a spot check.
func standard(change func(*buddhi.Config)) *buddhi.Controller {
	return build(func(cfg *buddhi.Config) {
		cfg.Pack, cfg.Router, cfg.Rand = buddhi.StandardPack(), buddhi.RouterFunc(buddhi.ByStakes), func() float64 { return 0.99 }
		if change != nil {
			change(cfg)
		}
	})
}

func work(stakes, confidence float64) buddhi.Item {
	return buddhi.Item{ID: "work", Payload: "do it?", Stakes: stakes, Confidence: confidence}
}

func TestJudgmentWeighsStakes(t *testing.T) {
	c := standard(nil)
	for _, tc := range []struct {
		stakes, confidence float64
		alone              bool
	}{{0.05, 0.59, true}, {0.3, 0.6, true}, {0.3, 0.59, false}, {0.5, 0.7, true}, {0.7, 0.79, false}, {0.89, 0.6, false}, {0.89, 0.9, true}, {0.9, 1, false}} {
		out := must(c.Evaluate(ctx, work(tc.stakes, tc.confidence), rounds))
		equal(t, fmt.Sprint(tc), out.Disposition == buddhi.ModelHandled, tc.alone)
		equal(t, "said why", tc.alone || out.Ask.Why != "", true)
	}
}

func TestAKeyIsDeliveredOnceUntilItIsClosed(t *testing.T) {
	for _, held := range []bool{false, true} {
		person := new(naive.Transport)
		c := build(func(cfg *buddhi.Config) {
			if cfg.Pack.HardCap, cfg.Transport = true, person; held {
				cfg.Transport = buddhi.NewOutbox(person, buddhi.QuietHours{}, nil)
			}
		})
		for month := 1; month <= 2; month++ {
			concurrently(c, slices.Repeat([]buddhi.Item{question("disk", 1)}, 25))
			equal(t, "pings", len(person.Asks()), month)
			equal(t, "charges", spent(c, ""), month)
			equal(t, "closing", c.Close(ctx, "disk"), nil)
		}
	}
}

func TestARestartedOutboxPingsOnlyWhatItStillOwes(t *testing.T) {
	now, store, person := noon, new(naive.Store), new(naive.Transport)
	restart := func(keys ...string) (*buddhi.Controller, *buddhi.Outbox) {
		outbox := buddhi.NewOutbox(person, buddhi.QuietHours{From: 13 * time.Hour, Until: 14 * time.Hour}, func() time.Time { return now })
		c := build(func(cfg *buddhi.Config) {
			// Wrapped, as by a transport that logs.
			cfg.Store, cfg.Transport = store, buddhi.TransportFunc(func(ctx context.Context, asks []buddhi.Ask) error { return outbox.Deliver(ctx, asks) })
		})
		for _, key := range keys {
			must(c.Evaluate(ctx, question(key, 1), rounds))
		}
		return c, outbox
	}
	restart("sent")
	now = now.Add(time.Hour)
	restart("sent", "held")
	c, outbox := restart("sent", "held", "closed")
	now = now.Add(time.Hour)
	equal(t, "error", errors.Join(c.Close(ctx, "closed"), outbox.Flush(ctx)), nil)
	restart("sent", "held")
	var keys []string
	for _, ask := range person.Asks() {
		keys = append(keys, ask.Key)
	}
	equal(t, "pings", fmt.Sprint(keys), "[sent held]")
}

func TestAStreamHidesNoGraveChild(t *testing.T) {
	c, tree := standard(nil), buddhi.Item{ID: "s", Children: []buddhi.Item{stream("t", question("grave", 1))}}
	equal(t, "with no opinion", must(c.Evaluate(ctx, tree, rounds)).Children[0].Children[0].Disposition, buddhi.Escalated)
	tree.Confidence = 0.4
	out := must(c.Evaluate(ctx, tree, rounds))
	equal(t, "in doubt", fmt.Sprint(out.Disposition, out.Ask.Stakes), "ESCALATED 1")
}

func TestRoundsAreCountedOnlyWhenGiven(t *testing.T) {
	for grant, want := range map[buddhi.Grant]string{
		{}:                    "MODEL_HANDLED high",
		{RoundsRemaining: 1}:  "MODEL_HANDLED medium",
		{RoundsRemaining: -1}: "STOPPED medium",
		{MaxRounds: 3}:        "STOPPED medium",
	} {
		out := must(standard(nil).Evaluate(ctx, stream("s", work(0.7, 1), question("q", 1)), grant))
		equal(t, fmt.Sprint(grant), fmt.Sprint(out.Children[0].Disposition, " ", out.Children[0].Effort), want)
		equal(t, "a question is still asked", out.Children[1].Disposition, buddhi.Escalated)
	}
}

func TestNoScopeEscapesTheRoot(t *testing.T) {
	c := standard(func(cfg *buddhi.Config) {
		cfg.Pack.Budget, cfg.Pack.HardCap, cfg.Pack.Allocations = 3, true, map[buddhi.Scope]buddhi.Allocation{"team": {Ceiling: 2}}
	})
	for _, scope := range []buddhi.Scope{"team", "team", "team/x", "other", "third"} {
		must(c.Evaluate(ctx, stream("s", question("", 1)), buddhi.Grant{Scope: scope}))
	}
	equal(t, "spent", [...]int{spent(c, "team"), spent(c, buddhi.Root.Child("team")), spent(c, "")}, [...]int{2, 2, 3})
}

func TestADeferredAskGetsAnIdleBudget(t *testing.T) {
	for busyDays, want := range map[int]int{0: 2, 5: 6} {
		now := noon
		c := standard(func(cfg *buddhi.Config) {
			cfg.Pack.Budget, cfg.Pack.Pacing, cfg.Now = 4, buddhi.Linear, func() time.Time { return now }
		})
		weak, day := work(0.1, 0.2), 0
		weak.Key = "weak"
		out := must(c.Evaluate(ctx, weak, rounds))
		for ; out.Disposition == buddhi.Denied && day < 30; out = must(c.Offer(ctx, []buddhi.Ask{*out.Ask}))[0] {
			if day < busyDays {
				must(c.EvaluateBatch(ctx, slices.Repeat([]buddhi.Item{question("", 1)}, 4), rounds))
			}
			now, day = now.AddDate(0, 0, 1), day+1
		}
		equal(t, "days waited", day, want)
	}
}

func TestWhenToStop(t *testing.T) {
	limits := buddhi.Limits{Rounds: 5, Cost: buddhi.Cost{USD: 2, Tokens: 100}, Time: time.Hour, FlatRounds: 3, SelfMadeRounds: 2}
	found := func(counts ...int) (p buddhi.Progress) {
		for _, n := range counts {
			p.Trend = append(p.Trend, buddhi.Round{Found: n})
		}
		return p
	}
	c := standard(func(cfg *buddhi.Config) { cfg.Pack.Limits = limits })
	for name, tc := range map[string]struct {
		progress buddhi.Progress
		want     buddhi.StopCause
	}{
		"just within":      {buddhi.Progress{Rounds: 4, Cost: buddhi.Cost{USD: 1.99}, Time: time.Hour - 1}, 0},
		"rounds":           {buddhi.Progress{Rounds: 5}, buddhi.OutOfRounds},
		"half of each":     {buddhi.Progress{Cost: buddhi.Cost{USD: 1, Tokens: 50}}, buddhi.OutOfCost},
		"time":             {buddhi.Progress{Time: time.Hour}, buddhi.OutOfTime},
		"wobbling":         {found(3, 4, 3, 5), buddhi.NoProgress},
		"falling":          {found(3, 4, 2, 5), 0},
		"too soon to tell": {found(3, 3, 3), 0},
		"self-made":        {buddhi.Progress{Trend: []buddhi.Round{{Found: 4}, {Found: 2, SelfMade: 2}, {Found: 1, SelfMade: 1}}}, buddhi.SelfMade},
	} {
		out := must(c.Evaluate(ctx, work(0.3, 1), buddhi.Grant{Progress: &tc.progress}))
		equal(t, name, out.Stop, tc.want)
		equal(t, name+" stopped", out.Disposition == buddhi.Stopped, tc.want != 0)
		equal(t, name+" with no limits", len(buddhi.Limits{}.Check(tc.progress)), 0)
	}
}

func TestLowStakesGiveWayFirstAsSpendRunsLow(t *testing.T) {
	now := noon
	c := standard(func(cfg *buddhi.Config) {
		cfg.Pack.DailyCost, cfg.Now = buddhi.Cost{USD: 10, Tokens: 1000}, func() time.Time { return now }
	})
	allowed := func() string {
		var words []string
		for _, stakes := range []float64{0.3, 0.5, 0.7, 0.9} {
			out := must(c.Allow(ctx, work(stakes, 0), rounds))
			equal(t, "says so", strings.Contains(out.Reason.String(), "model budget"), out.Routing.Thrifty() || out.Disposition == buddhi.Postponed)
			if out.Disposition == buddhi.Postponed {
				out.Effort = "-"
			}
			words = append(words, string(out.Effort))
		}
		return strings.Join(words, " ")
	}
	for _, step := range []struct {
		cost buddhi.Cost
		want string
	}{
		{buddhi.Cost{USD: 5}, "low medium high high"},
		{buddhi.Cost{Tokens: 150}, "low low high high"},
		{buddhi.Cost{Tokens: 100}, "- low high high"},
		{buddhi.Cost{USD: 0.5, Tokens: 50}, "- - medium high"},
		{buddhi.Cost{USD: 1}, "- - - high"},
		{buddhi.Cost{USD: 0.5}, "- - - -"},
	} {
		equal(t, "charging", c.Charge(ctx, "repo/1", step.cost), nil)
		equal(t, "efforts", allowed(), step.want)
	}
	equal(t, "charged up the tree", must(c.Spending(ctx, "repo")).Cost, buddhi.Cost{USD: 7, Tokens: 300})
	free := work(0.3, 1)
	free.Free = true
	out := must(c.Evaluate(ctx, stream("s", work(0.3, 1), free), rounds))
	equal(t, "evaluated", fmt.Sprint(out.Children[0].Disposition, out.Children[1].Disposition), "POSTPONED MODEL_HANDLED")
	equal(t, "a bad cost is refused", c.Charge(ctx, "", buddhi.Cost{USD: math.NaN()}) != nil, true)
	now = now.AddDate(0, 0, 1)
	equal(t, "tomorrow", allowed(), "low medium high high")
}

func TestAScopeKeepsToItsShareOfTheSpend(t *testing.T) {
	c := standard(func(cfg *buddhi.Config) {
		cfg.Pack.ChildAllocations = map[buddhi.Scope]buddhi.Allocation{buddhi.Root: {CostShare: 0.2}}
	})
	equal(t, "charging", c.Charge(ctx, "noisy/1", buddhi.Cost{USD: 10}), nil)
	for scope, want := range map[buddhi.Scope]buddhi.Disposition{"noisy/2": buddhi.Postponed, "quiet/1": buddhi.ModelHandled} {
		equal(t, string(scope), must(c.Allow(ctx, work(1, 0), buddhi.Grant{Scope: scope})).Disposition, want)
	}
}

// plainStore is a store whose Tx has only the methods that the reference needs.
type plainStore struct{ naive.Store }

func (s *plainStore) Update(ctx context.Context, step func(buddhi.Tx) error) error {
	return s.Store.Update(ctx, func(tx buddhi.Tx) error { return step(struct{ buddhi.Tx }{tx}) })
}

func TestAStoreWithNoRecordsServesTheReferenceAndIsToldWhatItLacks(t *testing.T) {
	c := build(func(cfg *buddhi.Config) { cfg.Store, cfg.Transport = new(plainStore), new(naive.Transport) })
	must(c.Evaluate(ctx, question("a", 1), rounds))
	equal(t, "closing", c.Close(ctx, "a"), nil)
	_, err := standard(func(cfg *buddhi.Config) { cfg.Store = new(plainStore) }).Evaluate(ctx, question("a", 1), rounds)
	equal(t, "told", strings.Contains(fmt.Sprint(err), "RecordTx"), true)
}

func TestADismissalIsJudgedBeforeItIsDiscarded(t *testing.T) {
	for _, c := range []*buddhi.Controller{standard(nil), build(func(*buddhi.Config) {})} {
		for confidence, want := range map[float64]buddhi.Disposition{0.95: buddhi.Discarded, 0.1: buddhi.Escalated} {
			item := work(0.5, confidence)
			item.Dismissed = true
			equal(t, fmt.Sprint(confidence), must(c.Evaluate(ctx, item, rounds)).Disposition, want)
		}
	}
}
