package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

const days = 60

// rule is one way of spending the budget. All run under the hard cap.
type rule struct {
	name  string
	apply func(*buddhi.PolicyPack)
}

var (
	firstCome = rule{"First come", func(p *buddhi.PolicyPack) { p.BarBase, p.BarCap = 0, 0 }}
	linear    = rule{"Linear", func(*buddhi.PolicyPack) {}}
	adaptive  = rule{"Adaptive", func(p *buddhi.PolicyPack) { p.Pacing = buddhi.Adaptive }}
)

type decision struct {
	hour, confidence, bar float64
	admitted              bool
}

// play takes a pattern through the kernel, and gives each day's decisions.
func play(p pattern, r rule, budget int, seed uint64) ([][]decision, error) {
	var now time.Time
	cfg := naive.Config()
	cfg.Now = func() time.Time { return now }
	cfg.Pack.Budget, cfg.Pack.HardCap = budget, true
	r.apply(&cfg.Pack)
	controller, err := buddhi.New(cfg)
	if err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(seed, uint64(budget)))
	played := make([][]decision, days)
	for day := range played {
		for _, a := range p.day(day, budget, rng) {
			now = time.Date(2027, time.January, 4+day, 0, 0, int(a.hour*3600), 0, time.UTC)
			// Just short of the bypass, and of the model deciding alone.
			item := buddhi.Item{Payload: "a question", Stakes: 0.89 * a.importance, Confidence: 0.59 * (1 - a.importance)}
			out, err := controller.Evaluate(context.Background(), item, buddhi.Grant{})
			if err != nil {
				return nil, err
			}
			played[day] = append(played[day], decision{a.hour, out.Ask.Confidence, out.Bar, out.Disposition == buddhi.Escalated})
		}
	}
	return played, nil
}

// score gives the worth that was admitted, as a share of what hindsight would have picked.
func score(played [][]decision, budget int) float64 {
	const floor = 0.2 // An ask's confidence is never lower, so only the rest tells asks apart.
	var got, best float64
	for _, day := range played {
		var worths []float64
		for _, d := range day {
			worths = append(worths, d.confidence-floor)
			if d.admitted {
				got += d.confidence - floor
			}
		}
		slices.Sort(worths)
		for _, worth := range worths[max(0, len(worths)-budget):] {
			best += worth
		}
	}
	return got / best
}
