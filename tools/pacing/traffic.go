package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// arrival is one synthetic question. Its importance is from 0 to 1.
type arrival struct{ hour, importance float64 }

// pattern is a kind of traffic. What it leaves out is as in "steady".
type pattern struct {
	name string
	// load is the day's expected questions for each interruption in the budget.
	load       func(day int, rng *rand.Rand) float64
	hours      func(rng *rand.Rand) func() float64
	importance func(day int, hour float64, rng *rand.Rand) float64
}

func times(load float64) func(int, *rand.Rand) float64 {
	return func(int, *rand.Rand) float64 { return load }
}

func between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

func bursts(rng *rand.Rand) func() float64 {
	starts := make([]float64, 1+rng.IntN(4))
	for i := range starts {
		starts[i] = between(rng, 8, 19)
	}
	return func() float64 { return starts[rng.IntN(len(starts))] + between(rng, 0, 0.3) }
}

func anyLoad(_ int, rng *rand.Rand) float64 { return 4 * math.Exp(0.7*rng.NormFloat64()) }

func either(first bool, a, b float64) float64 {
	if first {
		return a
	}
	return b
}

func shifted(day int) bool { return day/15%2 == 1 }

var late = pattern{name: "late", importance: func(_ int, hour float64, rng *rand.Rand) float64 {
	return rng.Float64() * (0.4 + 0.6*(hour-8)/12)
}}

var patterns = []pattern{
	{name: "steady"},
	{name: "flood", load: times(20)},
	{name: "quiet", load: times(0.8)},
	{name: "bursty", hours: bursts},
	late,
	{
		name:       "shift",
		load:       func(day int, _ *rand.Rand) float64 { return either(shifted(day), 12, 4) },
		importance: func(day int, _ float64, rng *rand.Rand) float64 { return rng.Float64() * either(shifted(day), 0.6, 1) },
	},
	{name: "rare", load: times(6), importance: func(_ int, _ float64, rng *rand.Rand) float64 {
		return either(rng.Float64() < 0.05, between(rng, 0.7, 1), between(rng, 0, 0.3))
	}},
	{name: "early", importance: func(_ int, hour float64, rng *rand.Rand) float64 {
		return rng.Float64() * (1 - 0.6*(hour-8)/12)
	}},
	{name: "weekends", load: func(day int, _ *rand.Rand) float64 { return either(day%7 >= 5, 0.7, 6) }},
	{name: "uneven", load: anyLoad},
	{name: "erratic", load: anyLoad, hours: bursts},
	{name: "graded", importance: func(_ int, _ float64, rng *rand.Rand) float64 {
		return []float64{0.3, 0.3, 0.3, 0.5, 0.5, 0.5, 0.7, 0.9}[rng.IntN(8)]
	}},
}

// day draws one day's questions, in the order they come.
func (p pattern) day(day, budget int, rng *rand.Rand) []arrival {
	expected := 4 * float64(budget)
	if p.load != nil {
		expected = p.load(day, rng) * float64(budget)
	}
	hour := func() float64 { return between(rng, 8, 20) }
	if p.hours != nil {
		hour = p.hours(rng)
	}
	arrivals := make([]arrival, max(0, int(math.Round(expected+math.Sqrt(expected)*rng.NormFloat64()))))
	for i := range arrivals {
		arrivals[i] = arrival{hour(), rng.Float64()}
		if p.importance != nil {
			arrivals[i].importance = p.importance(day, arrivals[i].hour, rng)
		}
	}
	slices.SortFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.hour, b.hour) })
	return arrivals
}
