package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

const (
	days, itemsADay = 180, 12
	// stakes are those at which the standard threshold is 0.6.
	stakes = 0.3
	// lapse is the days after which a question that is no spot check goes unanswered.
	lapse = 2
)

// sittings are the most answers that the person gives after each third of a day.
var sittings = [...]int{8, 8, 9}

// A source gives the confidence that it states for an item, and the chance that it is wrong.
type source struct {
	name string
	item func(r *rand.Rand, day int) (confidence, wrong float64)
}

var sources = [...]source{
	{"Calibrated", calibrated},
	{"Over-confident", overConfident},
	{"Drifting", func(r *rand.Rand, day int) (float64, float64) {
		if day >= days/3 && day < 2*days/3 {
			return overConfident(r, day)
		}
		return calibrated(r, day)
	}},
	{"Timid", func(r *rand.Rand, _ int) (float64, float64) { return 0.4 + 0.3*r.Float64(), 0.03 }},
}

// calibrated draws from Beta(4, 0.6), by Jöhnk's method.
func calibrated(r *rand.Rand, _ int) (float64, float64) {
	for {
		if x, y := math.Pow(r.Float64(), 1.0/4), math.Pow(r.Float64(), 1/0.6); x+y <= 1 {
			return x / (x + y), y / (x + y)
		}
	}
}

func overConfident(r *rand.Rand, day int) (float64, float64) {
	confidence, doubt := calibrated(r, day)
	return confidence, min(0.9, 0.2+1.5*doubt)
}

// A rule is a fixed threshold, or else earned autonomy with a tolerance.
type rule struct{ threshold, tolerance float64 }

func (r rule) pack() buddhi.PolicyPack {
	pack := buddhi.StandardPack()
	// The person's sittings ration the answers here, so the bar is left out.
	pack.Pacing, pack.Patience, pack.Autonomy.Tolerance = buddhi.Linear, 0, r.tolerance
	if r.tolerance == 0 {
		pack.JudgmentThreshold, pack.JudgmentCap, pack.Autonomy.Mode = r.threshold, 0, buddhi.Fixed
	}
	return pack
}

type tally struct{ alone, wrong, asked, days float64 }

func (t tally) wrongShare() float64 { return 100 * t.wrong / t.alone }
func (t tally) questions() float64  { return t.asked / t.days }

// result has a tally for each source.
type result [len(sources)]tally

func sum(tallies []tally) (all tally) {
	for _, t := range tallies {
		all = tally{all.alone + t.alone, all.wrong + t.wrong, all.asked + t.asked, t.days}
	}
	return all
}

type question struct {
	key   string
	day   int
	right bool
}

// person answers spot checks first, then the oldest question, and is always right.
type person struct{ checks, others []question }

func (p *person) sit(ctx context.Context, c *buddhi.Controller, day, answers int) error {
	p.others = slices.DeleteFunc(p.others, func(q question) bool { return day-q.day >= lapse })
	for _, queue := range []*[]question{&p.checks, &p.others} {
		for ; answers > 0 && len(*queue) > 0; answers, *queue = answers-1, (*queue)[1:] {
			if err := c.Learn(ctx, (*queue)[0].key, (*queue)[0].right); err != nil {
				return err
			}
		}
	}
	return nil
}

func play(r rule, seeds uint64) (total result, err error) {
	for seed := range seeds {
		if err := total.add(context.Background(), r, seed); err != nil {
			return total, err
		}
	}
	return total, nil
}

// add plays one run. Every rule meets the same items for a seed.
func (total *result) add(ctx context.Context, r rule, seed uint64) error {
	traffic, day := rand.New(rand.NewPCG(seed, 1)), 0
	c, err := buddhi.New(buddhi.Config{
		Pack: r.pack(), Router: buddhi.RouterFunc(buddhi.ByStakes), Store: new(naive.Store),
		Rand: rand.New(rand.NewPCG(seed, 2)).Float64, Now: func() time.Time { return time.Unix(0, 0).AddDate(0, 0, day) },
	})
	if err != nil {
		return err
	}
	const perSitting = itemsADay * len(sources) / len(sittings)
	var p person
	for n := range days * itemsADay * len(sources) {
		day = n / (itemsADay * len(sources))
		s, t := sources[n%len(sources)], &total[n%len(sources)]
		confidence, wrong := s.item(traffic, day)
		q := question{strconv.Itoa(n), day, traffic.Float64() >= wrong}
		out, err := c.Evaluate(ctx, buddhi.Item{Key: q.key, Source: s.name, Payload: "?", Stakes: stakes, Confidence: confidence, Free: true}, buddhi.Grant{})
		t.days += 1.0 / itemsADay
		switch {
		case err != nil:
			return err
		case out.Disposition == buddhi.ModelHandled:
			if t.alone++; !q.right {
				t.wrong++
			}
		case out.Ask.Check == buddhi.CheckBefore:
			t.asked, p.checks = t.asked+1, append(p.checks, q)
		default:
			t.asked, p.others = t.asked+1, append(p.others, q)
		}
		if (n+1)%perSitting == 0 {
			if err := p.sit(ctx, c, day, sittings[n/perSitting%len(sittings)]); err != nil {
				return err
			}
		}
	}
	return nil
}
