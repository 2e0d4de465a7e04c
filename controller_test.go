package buddhi_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

var (
	noon   = time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC)
	rounds = buddhi.Grant{RoundsRemaining: 3}
	ctx    = context.Background()
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func build(change func(*buddhi.Config)) *buddhi.Controller {
	cfg := naive.Config()
	cfg.Now = func() time.Time { return noon }
	if change != nil {
		change(&cfg)
	}
	return must(buddhi.New(cfg))
}

func question(key string, stakes float64) buddhi.Item {
	return buddhi.Item{ID: key, Key: key, Payload: "which way?", Stakes: stakes, Confidence: 0.1}
}

func stream(id string, children ...buddhi.Item) buddhi.Item {
	return buddhi.Item{ID: id, Confidence: 1, Children: children}
}

func spent(c *buddhi.Controller, scope buddhi.Scope) int { return must(c.Standing(ctx, scope)).Spent }

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestClosureCallsTheControllerOncePerChild(t *testing.T) {
	var seen []string
	c := build(func(cfg *buddhi.Config) {
		cfg.Pack.Discard = []func(buddhi.Item) bool{func(item buddhi.Item) bool { seen = append(seen, item.ID); return false }}
	})
	doubtful := stream("d", question("never", 1))
	doubtful.Confidence = 0
	tree := stream("a", stream("b", stream("c", question("deep", 1))), doubtful)
	must(c.Evaluate(ctx, tree, rounds))
	must(c.EvaluateBatch(ctx, []buddhi.Item{tree}, rounds))
	if want := slices.Repeat([]string{"a", "b", "c", "deep", "d"}, 2); !slices.Equal(seen, want) {
		t.Errorf("evaluated %v, want %v", seen, want)
	}
}

func TestUnsetConfidenceIsNotTrusted(t *testing.T) {
	equal(t, "disposition", must(build(nil).Evaluate(ctx, buddhi.Item{Payload: "x"}, rounds)).Disposition, buddhi.Escalated)
}

func TestABadItemChargesNothingOfItsBatch(t *testing.T) {
	c := build(nil)
	for _, bad := range []buddhi.Item{{Stakes: math.NaN()}, {Stakes: 1.1}, {Confidence: -1}} {
		_, err := c.EvaluateBatch(ctx, []buddhi.Item{question("a", 1), bad}, rounds)
		equal(t, "invalid", errors.Is(err, buddhi.ErrInvalidItem), true)
	}
	equal(t, "spent", spent(c, ""), 0)
}

func TestAnAskHasTwoToFourOptionsAndOneStar(t *testing.T) {
	for _, options := range [][]string{{"a"}, {"a", "b"}, {"a", "b", " "}, {"a", "b", "c", "d", "e"}} {
		item := question("q", 1)
		item.Options, item.Recommended = options, 2
		equal(t, "disposition", must(build(nil).Evaluate(ctx, item, rounds)).Disposition, buddhi.InvalidAsk)
	}
}

func TestNewRefusesBadPacks(t *testing.T) {
	for name, spoil := range map[string]func(*buddhi.PolicyPack){
		"budget":   func(p *buddhi.PolicyPack) { p.Budget = 0 },
		"bar":      func(p *buddhi.PolicyPack) { p.BarCap = 0.1 },
		"ceiling":  func(p *buddhi.PolicyPack) { p.EffortCeiling = "huge" },
		"discard":  func(p *buddhi.PolicyPack) { p.Discard = append(p.Discard, nil) },
		"validity": func(p *buddhi.PolicyPack) { p.Validity = append(p.Validity, nil) },
		"weight": func(p *buddhi.PolicyPack) {
			p.Allocations = map[buddhi.Scope]buddhi.Allocation{"a": {Weight: math.NaN()}}
		},
		"reserves": func(p *buddhi.PolicyPack) {
			p.Allocations = map[buddhi.Scope]buddhi.Allocation{"r/a": {Reserve: 2}, "r/b/c": {Reserve: 2}}
		},
	} {
		cfg := naive.Config()
		spoil(&cfg.Pack)
		_, err := buddhi.New(cfg)
		equal(t, name+" refused", err != nil, true)
	}
}

func TestGrantsFlowDown(t *testing.T) {
	for flows, want := range map[bool]buddhi.Effort{false: buddhi.High, true: buddhi.Low} {
		c := build(func(cfg *buddhi.Config) { cfg.Pack.GrantsFlowDown = flows })
		out := must(c.Evaluate(ctx, stream("a", stream("b", question("q", 1))), rounds))
		equal(t, "effort", out.Children[0].Children[0].Effort, want)
	}
}

// retrying rolls every step back once before it lets it through.
type retrying struct{ naive.Store }

func (r *retrying) Update(ctx context.Context, step func(buddhi.Tx) error) error {
	_ = r.Store.Update(ctx, func(tx buddhi.Tx) error { return errors.Join(step(tx), errors.New("conflict")) })
	return r.Store.Update(ctx, step)
}

func TestAKeyIsChargedOnce(t *testing.T) {
	now, transport := noon, new(naive.Transport)
	c := build(func(cfg *buddhi.Config) {
		cfg.Store, cfg.Transport, cfg.Now = new(retrying), transport, func() time.Time { return now }
	})
	must(c.EvaluateBatch(ctx, []buddhi.Item{question("a", 1), question("a", 1)}, rounds))
	equal(t, "spent", spent(c, ""), 1)
	equal(t, "delivered", len(transport.Asks()), 1)
	now = now.AddDate(0, 2, 0)
	out := must(c.Evaluate(ctx, question("a", 0), rounds))
	equal(t, "escalated again", out.Disposition == buddhi.Escalated && out.Ask.Repeat, true)
	equal(t, "spent later", spent(c, ""), 0)
}

func TestADeniedAskIsCountedOnceAndAdmittedLater(t *testing.T) {
	now := noon
	c := build(func(cfg *buddhi.Config) { cfg.Pack.Pacing, cfg.Now = buddhi.Adaptive, func() time.Time { return now } })
	weak := question("weak", 0)
	for range 50 {
		equal(t, "today", must(c.Evaluate(ctx, weak, rounds)).Disposition, buddhi.Denied)
	}
	now = now.Add(20 * time.Hour)
	out := must(c.Evaluate(ctx, weak, rounds))
	equal(t, "tomorrow", out.Reason.String(), "confidence 0.45 >= bar 0.20 (3 left for about 1 more asks, going by 1 past day(s))")
}

func TestPacingHistoryIsBounded(t *testing.T) {
	now, store := noon, new(naive.Store)
	c := build(func(cfg *buddhi.Config) {
		cfg.Store, cfg.Pack.Pacing, cfg.Now = store, buddhi.Adaptive, func() time.Time { return now }
	})
	for range 40 {
		now = now.AddDate(0, 0, 1)
		must(c.EvaluateBatch(ctx, slices.Repeat([]buddhi.Item{question("", 0)}, 1500), rounds))
	}
	equal(t, "error", store.View(ctx, func(tx buddhi.Tx) error {
		records, err := tx.History(ctx, buddhi.Root, 0, naive.Pack().Day(now))
		equal(t, "days kept", len(records), buddhi.RetainedDays+1)
		equal(t, "a record is small", len(records[0]) <= 4096, true)
		return err
	}), nil)
}

func TestANoisyChildLeavesTheSharedReserve(t *testing.T) {
	c := build(func(cfg *buddhi.Config) {
		cfg.Pack.Budget, cfg.Pack.HardCap, cfg.Pack.Partition = 10, true, true
		cfg.Pack.ChildAllocations = map[buddhi.Scope]buddhi.Allocation{buddhi.Root: {Reserve: 2}}
	})
	for _, child := range []struct {
		id   string
		gets int
	}{{"noisy", 8}, {"newcomer", 2}, {"too late", 0}} {
		must(c.Evaluate(ctx, stream(child.id, slices.Repeat([]buddhi.Item{question("", 1)}, 20)...), rounds))
		equal(t, child.id, spent(c, buddhi.Root.Child(child.id)), child.gets)
	}
}

func TestOutboxLosesNothingAndChargesOnce(t *testing.T) {
	now, person, down := noon, new(naive.Transport), errors.New("down")
	outbox := buddhi.NewOutbox(buddhi.TransportFunc(func(ctx context.Context, asks []buddhi.Ask) error {
		if down != nil {
			return down
		}
		return person.Deliver(ctx, asks)
	}), must(buddhi.ParseQuietHours("13:00-14:00", nil)), func() time.Time { return now })
	c := build(func(cfg *buddhi.Config) { cfg.Transport = outbox })
	out, err := c.Evaluate(ctx, stream("s", question("a", 1), question("", 1)), rounds)
	equal(t, "reported", errors.Is(err, buddhi.ErrDelivery) && errors.Is(err, down), true)
	equal(t, "went on", out.Children[1].Disposition, buddhi.Escalated)
	now, down = now.Add(time.Hour), nil
	must(c.EvaluateBatch(ctx, []buddhi.Item{question("a", 1), question("b", 1)}, rounds))
	equal(t, "pings in quiet hours", len(person.Asks()), 0)
	now = now.Add(time.Hour)
	equal(t, "flush", outbox.Flush(ctx), nil)
	must(c.Evaluate(ctx, question("a", 1), rounds))
	equal(t, "pings", len(person.Asks()), 3)
	equal(t, "spent", spent(c, ""), 3)
}

func TestDaysAndQuietHoursFollowTheWallClock(t *testing.T) {
	zone := must(time.LoadLocation("America/New_York"))
	pack, quiet := buddhi.PolicyPack{Zone: zone}, must(buddhi.ParseQuietHours("22:00 - 2:30", zone))
	// The clocks go forward on the first of these Sundays and back on the second.
	for _, saturday := range []time.Time{time.Date(2027, 3, 13, 0, 0, 0, 0, time.UTC), time.Date(2027, 11, 6, 0, 0, 0, 0, time.UTC)} {
		for step := range 3 * 24 * 4 {
			at := saturday.Add(time.Duration(step) * 15 * time.Minute)
			equal(t, "day", pack.Day(at).String(), at.In(zone).Format(time.DateOnly))
			end := at
			for wall := end.In(zone).Format("15:04"); wall >= "22:00" || wall < "02:30"; wall = end.In(zone).Format("15:04") {
				end = end.Add(15 * time.Minute)
			}
			equal(t, "end of quiet hours", quiet.End(at).Unix(), end.Unix())
		}
	}
}

func TestNoAskNoAllocation(t *testing.T) {
	c, items := build(nil), append(naive.Items()[:3], naive.Items()[6])
	items[3].Options = []string{"its", "own"}
	equal(t, "allocations", testing.AllocsPerRun(10, func() {
		for _, item := range items {
			must(c.Evaluate(ctx, item, rounds))
		}
	}), 0)
}

func BenchmarkEvaluate(b *testing.B) {
	// The clock is a seam like the others, and reading the system's is not the kernel's cost.
	cfg, now := naive.Config(), time.Now()
	cfg.Now = func() time.Time { return now }
	c, items, i := must(buddhi.New(cfg)), naive.Items(), 0
	b.ReportAllocs()
	for b.Loop() {
		if _, err := c.Evaluate(ctx, items[i], rounds); err != nil {
			b.Fatal(err)
		}
		if i++; i == len(items) {
			i = 0
		}
	}
}
