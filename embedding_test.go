package buddhi_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

func TestAFailedDeliveryIsMarkedEvenIfAnErrorFollows(t *testing.T) {
	c := build(func(cfg *buddhi.Config) {
		cfg.Pack.Budget = 10
		cfg.Transport = buddhi.TransportFunc(func(_ context.Context, asks []buddhi.Ask) error {
			if asks[0].Key == "lost" {
				return errors.New("down")
			}
			return nil
		})
	})
	out, err := c.Evaluate(ctx, stream("s", stream("t", question("lost", 1), question("sent", 1), buddhi.Item{Stakes: 2}), question("never", 1)), rounds)
	equal(t, "the error that stopped it", errors.Is(err, buddhi.ErrInvalidItem) && !errors.Is(err, buddhi.ErrDelivery), true)
	equal(t, "lost", out.Children[0].Children[0].Undelivered, true)
	equal(t, "sent", out.Children[0].Children[1].Undelivered, false)
	equal(t, "after the error", out.Children[1].Disposition, 0)

	batch, err := c.EvaluateBatch(ctx, []buddhi.Item{question("weak", 0), question("lost", 1), question("new", 0.95)}, rounds)
	equal(t, "reported", errors.Is(err, buddhi.ErrDelivery), true)
	equal(t, "marked", [...]bool{batch[0].Undelivered, batch[1].Undelivered, batch[2].Undelivered}, [...]bool{false, true, true})
}

func TestASeamsErrorStopsAStreamWhateverItWraps(t *testing.T) {
	c := build(func(cfg *buddhi.Config) {
		// As from a source that runs a controller of its own.
		cfg.OOB = buddhi.OOBFunc(func(context.Context, buddhi.Item) (bool, error) { return false, buddhi.ErrDelivery })
	})
	out, err := c.Evaluate(ctx, stream("s", question("a", 1), stream("after")), rounds)
	equal(t, "failed", err != nil, true)
	equal(t, "after the error", out.Children[1].Disposition, 0)
}

func TestEqualAsksInDifferentStreamsDoNotDependOnOrder(t *testing.T) {
	twin := question("", 0.5)
	items := []buddhi.Item{stream("a", stream("x", twin)), stream("b", stream("x", twin)), stream("c", twin), stream("d", twin)}
	for range items {
		items = append(items[1:], items[0])
		c := build(func(cfg *buddhi.Config) { cfg.Pack.Budget = 3 })
		var admitted []string
		for _, out := range must(c.EvaluateBatch(ctx, items, rounds)) {
			if asksOf(out)[0].Disposition == buddhi.Escalated {
				admitted = append(admitted, out.ID)
			}
		}
		slices.Sort(admitted)
		equal(t, "admitted", fmt.Sprint(admitted), "[c d]")
	}
}

func TestAControllerKeepsItsOwnPack(t *testing.T) {
	cfg, team := naive.Config(), buddhi.Root.Child("team")
	cfg.Pack.Allocations = map[buddhi.Scope]buddhi.Allocation{team: {Ceiling: 1}}
	cfg.Pack.Options = slices.Grow(cfg.Pack.Options, 1)
	c := must(buddhi.New(cfg))
	cfg.Pack.Allocations[team], cfg.Pack.Levels[2].Model, cfg.Pack.Options[0] = buddhi.Allocation{Ceiling: 2}, "another", ""
	out := must(c.Evaluate(ctx, question("a", 1), rounds))
	equal(t, "ceiling", must(c.Standing(ctx, team)).Ceiling, 1)
	equal(t, "model", out.Model, "naive-large")
	equal(t, "option", out.Ask.Options[0], "Proceed as proposed")
	equal(t, "room to append in", cap(out.Ask.Options)-len(out.Ask.Options), 0)
}

func TestAnOutcomeSurvivesJSON(t *testing.T) {
	saved := must(json.Marshal(must(build(nil).Evaluate(ctx, stream("s", naive.Items()...), rounds))))
	var read buddhi.Outcome
	equal(t, "error", json.Unmarshal(saved, &read), nil)
	equal(t, "saved again", string(must(json.Marshal(read))), string(saved))
}

func TestANearMissShowsTheDifference(t *testing.T) {
	out := must(build(nil).Evaluate(ctx, question("a", 0.098), rounds))
	equal(t, "reason", out.Reason.String(), "confidence 0.499 < bar 0.500")
}

func TestQuietHoursTakeAnyOffsets(t *testing.T) {
	midnight := noon.Add(12 * time.Hour)
	for quiet, want := range map[buddhi.QuietHours]time.Duration{
		{From: 22 * time.Hour, Until: 31 * time.Hour}:               7 * time.Hour,
		{From: -2 * time.Hour, Until: 7 * time.Hour}:                7 * time.Hour,
		{From: 22 * time.Hour, Until: 24 * time.Hour}:               0,
		{From: 0, Until: 24 * time.Hour}:                            0,
		{From: 22 * time.Hour, Until: time.Hour + time.Millisecond}: time.Hour + time.Millisecond,
	} {
		equal(t, fmt.Sprint(quiet.From, " to ", quiet.Until), quiet.End(midnight).Sub(midnight), want)
	}
}

func TestADeliveryThatWaitedIntoQuietHoursIsHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The bubble's clock starts at midnight, and is virtual.
		slow := buddhi.TransportFunc(func(context.Context, []buddhi.Ask) error { time.Sleep(2 * time.Minute); return nil })
		outbox := buddhi.NewOutbox(slow, buddhi.QuietHours{From: time.Minute, Until: time.Hour}, nil)
		var group sync.WaitGroup
		for _, key := range []string{"first", "second"} {
			group.Go(func() { equal(t, "error", outbox.Deliver(ctx, []buddhi.Ask{{Key: key}}), nil) })
			synctest.Wait()
		}
		group.Wait()
		equal(t, "held", len(outbox.Held()), 1)
	})
}

func TestAClockThatGoesBackFindsThatDaysSpend(t *testing.T) {
	var now time.Time
	c := build(func(cfg *buddhi.Config) {
		cfg.Pack.Budget, cfg.Pack.HardCap, cfg.Pack.Pacing, cfg.Now = 1, true, buddhi.Adaptive, func() time.Time { return now }
	})
	for i, days := range []int{0, buddhi.RetainedDays, 1, 0, 1, buddhi.RetainedDays} {
		now = noon.AddDate(0, 0, days).Add(-time.Duration(i) * time.Hour)
		equal(t, fmt.Sprint("ask ", i), must(c.Evaluate(ctx, question("", 1), rounds)).Disposition == buddhi.Escalated, i < 3)
	}
}
