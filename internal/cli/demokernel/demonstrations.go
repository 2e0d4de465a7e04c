package demokernel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

const (
	handled   = buddhi.ModelHandled
	escalated = buddhi.Escalated
	denied    = buddhi.Denied
)

var (
	threeRounds = buddhi.Grant{RoundsRemaining: 3}
	eightEnds   = []buddhi.Disposition{buddhi.Discarded, buddhi.Converged, handled, escalated, escalated, denied, buddhi.InvalidAsk, denied}
)

// config stops the clock, so that no demonstration spans midnight.
func config() buddhi.Config {
	cfg, start := naive.Config(), time.Now()
	cfg.Now = func() time.Time { return start }
	return cfg
}

type evaluator func(context.Context, buddhi.Item, buddhi.Grant) (buddhi.Outcome, error)

func (s *section) play(ctx context.Context, setting string, evaluate evaluator, items []buddhi.Item, want ...buddhi.Disposition) error {
	outcomes := make([]buddhi.Outcome, len(items))
	for i, item := range items {
		var err error
		if outcomes[i], err = evaluate(ctx, item, threeRounds); err != nil {
			return err
		}
	}
	return s.add(setting, outcomes, want...)
}

func stageZero(_ context.Context, s *section) error {
	pack, items := naive.Pack(), naive.Items()
	pack.Trigger = func(item buddhi.Item) bool { return strings.Contains(strings.ToLower(item.Payload), "retention") }
	var marked []string
	for _, item := range items {
		if pack.Condition(item).Triggered {
			marked = append(marked, item.ID)
		}
	}
	if !slices.Equal(marked, []string{"i4-escalate-bypass"}) {
		return fmt.Errorf("the trigger marked %v", marked)
	}
	s.Shows = fmt.Sprintf("Of %d items, none is dropped, and a trigger on \"retention\" marks %s.", len(items), marked[0])
	return nil
}

func oneStream(ctx context.Context, s *section) error {
	cfg, transport := config(), new(naive.Transport)
	cfg.Transport = transport
	c, err := buddhi.New(cfg)
	if err != nil {
		return err
	}
	err = errors.Join(c.Exclude(ctx, "flaky-source", buddhi.Transient), s.play(ctx, "", c.Evaluate, naive.Items(), eightEnds...))
	s.Shows = fmt.Sprintf("%d asks reached the person.", len(transport.Asks()))
	return err
}

func stream(id string, children ...buddhi.Item) buddhi.Item {
	return buddhi.Item{ID: id, Stakes: 0.3, Confidence: 0.9, Children: children}
}

func question(id string, stakes float64) buddhi.Item {
	return buddhi.Item{ID: id, Source: id, Payload: "which way?", Stakes: stakes, Confidence: 0.1}
}

func closure(ctx context.Context, s *section) error {
	c, err := buddhi.New(config())
	if err != nil {
		return err
	}
	routine := func(id string, changes ...buddhi.Change) buddhi.Item {
		return buddhi.Item{ID: id, Payload: "routine work", Confidence: 0.9, Changes: changes}
	}
	granted := stream("stream-A", routine("A1"), routine("A2", buddhi.Substantive, buddhi.Cosmetic), stream("A3", routine("A3-1")))
	doubtful, foreign := stream("stream-B", routine("B1")), stream("stream-C", routine("C1"))
	doubtful.Stakes, doubtful.Confidence = 0.95, 0.2
	foreign.Meta = map[string]any{naive.OutOfScope: true}
	s.Shows = "Only a stream left to the model is entered, at any depth: B1 and C1 were never looked at."
	return s.play(ctx, "", c.Evaluate, []buddhi.Item{granted, doubtful, foreign},
		handled, handled, buddhi.Converged, handled, handled, escalated, buddhi.Discarded)
}

func exclusion(ctx context.Context, s *section) error {
	c, err := buddhi.New(config())
	if err != nil {
		return err
	}
	asks := []buddhi.Item{question("flaky", 0.4), question("banned", 1)}
	s.Shows = "Retraction lifts only the transient tier, and no stakes pass an exclusion."
	return errors.Join(
		c.Exclude(ctx, "flaky", buddhi.Transient), c.Exclude(ctx, "banned", buddhi.Permanent),
		s.play(ctx, "flaky is excluded for now, banned for good", c.Evaluate, asks, denied, denied),
		c.Retract(ctx, "flaky"), c.Retract(ctx, "banned"),
		s.play(ctx, "after retracting both", c.Evaluate, asks, escalated, denied),
	)
}

func adapter(ctx context.Context, s *section) error {
	cfg, transport := config(), new(naive.Transport)
	cfg.Transport = transport
	a, err := naive.NewAdapter(cfg, naive.Items())
	if err != nil {
		return err
	}
	items, err := a.Ingest(ctx)
	if err != nil {
		return err
	}
	if err := s.play(ctx, "Ingest, then RunEmbedded, with no source excluded", a.RunEmbedded, items, eightEnds...); err != nil {
		return err
	}
	if err := a.EscalateAsync(ctx, transport.Asks()[0]); err != nil {
		return err
	}
	resolved, err := a.DetectResolved(ctx, items[0])
	s.Shows = fmt.Sprintf("EscalateAsync sent the first ask again, making %d. DetectResolved says %t: there is no OOB source.", len(transport.Asks()), resolved)
	return err
}

func hierarchy(ctx context.Context, s *section) error {
	streams := []buddhi.Item{
		stream("noisy", question("noisy-1", 0.8), question("noisy-2", 0.8), question("noisy-3", 0.8)),
		stream("quiet", question("quiet-1", 0.5)),
	}
	for _, way := range []struct {
		setting     string
		partition   bool
		allocations map[buddhi.Scope]buddhi.Allocation
		third, last buddhi.Disposition
	}{
		{"one shared pool", false, nil, escalated, denied},
		{"partitioned, with no allocations", true, nil, escalated, denied},
		{"partitioned, with 1 reserved for quiet", true, map[buddhi.Scope]buddhi.Allocation{buddhi.Root.Child("quiet"): {Reserve: 1}}, denied, escalated},
	} {
		cfg := config()
		cfg.Pack.Partition, cfg.Pack.Allocations = way.partition, way.allocations
		c, err := buddhi.New(cfg)
		if err != nil {
			return err
		}
		if err := s.play(ctx, way.setting, c.Evaluate, streams, handled, escalated, escalated, way.third, handled, way.last); err != nil {
			return err
		}
	}
	s.Shows = "Partitioning alone changes nothing. With an allocation it changes who is heard, for the same three interruptions."
	return nil
}
