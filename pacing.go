package buddhi

import (
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	// halfLife is the age in days at which a past day counts half.
	halfLife = 14
	// stages is how finely the past days are interleaved when they are replayed.
	stages = 32
)

// pacer prices an interruption by what it would bring if it were kept for later.
// Recent days stand in for the rest of today.
type pacer struct {
	minute uint16
	// floor is the price of an interruption that nothing is left to use.
	floor float64
	past  []record
	today record

	changed, firstOfDay bool

	// prices[n-1] is the price with n left. They are worked out once for a whole batch.
	prices   []float64
	expected float64
}

func newPacer(records [][]byte, day Day, clock time.Duration, floor float64) *pacer {
	p := &pacer{minute: uint16(clock / time.Minute), floor: floor, today: newRecord(day), firstOfDay: true}
	for _, stored := range records {
		switch r := record(stored); {
		case !r.readable():
			// Pacing does without it, rather than stop all admission.
		case r.day() == day:
			p.today, p.firstOfDay = slices.Clone(r), false
		default:
			p.past = append(p.past, r)
		}
	}
	return p
}

func (p *pacer) hasPast() bool { return len(p.past) > 0 }

func (p *pacer) observe(confidence float64) {
	p.today, p.changed = p.today.add(p.minute, confidence), true
}

// price gives the bar with some interruptions left, and the words that explain it.
func (p *pacer) price(left int) (float64, string) {
	// No record has more slots than this, so more interruptions than this are as good as free.
	n := min(left, 2*maxSlots)
	if n > len(p.prices) {
		futures := p.futures()
		p.prices, p.expected = replay(futures, n, p.floor), 0
		for _, f := range futures {
			p.expected += f.chance * float64(max(0, f.day.asks()-f.seen))
		}
	}
	return p.prices[n-1], fmt.Sprintf("%d left for about %.0f more asks, going by %d past day(s)", left, p.expected, len(p.past))
}

// future is one way that today may go on: as a past day did after its first asks.
type future struct {
	day    record
	seen   int
	chance float64
}

// futures lines each past day up with today.
func (p *pacer) futures() []future {
	futures := make([]future, len(p.past))
	today, total := float64(p.today.asks()), 0.0
	for i, day := range p.past {
		seen := day.asksBy(p.minute)
		// A day counts for less the older it is, and the further its count by this hour is
		// from today's: half at two standard deviations of a difference between counts.
		gap := today - float64(seen)
		unlike := gap * gap / (4 * max(1, today+float64(seen)))
		chance := math.Exp2(-float64(p.today.day()-day.day())/halfLife) / (1 + unlike)
		futures[i] = future{day, seen, chance}
		total += chance
	}
	for i := range futures {
		futures[i].chance /= total
	}
	pull := byCount(futures)
	for i := range futures {
		f := &futures[i]
		f.seen += int(math.Round(pull * (today - float64(f.seen))))
	}
	return futures
}

// byCount says how to line days up: 0 by the hour, 1 by the number of asks so far. It is how
// many fewer asks were still to come, on past days, for each one more that had come by now.
// That is near 0 for a steady flow, and near 1 when a day's work comes in bursts at any hour.
func byCount(futures []future) float64 {
	var before, after float64
	for _, f := range futures {
		before += f.chance * float64(f.seen)
		after += f.chance * float64(f.day.asks()-f.seen)
	}
	covariance, variance := 0.0, 1.0 // From 1, so that days which hardly differ say nothing.
	for _, f := range futures {
		ahead := float64(f.seen) - before
		covariance += f.chance * ahead * (float64(f.day.asks()-f.seen) - after)
		variance += f.chance * ahead * ahead
	}
	return min(1, max(0, -covariance/variance))
}

// replay works the prices out backwards from the end of the day, when all are at the floor.
// Each ask of each future comes with that future's chance.
func replay(futures []future, left int, floor float64) []float64 {
	prices := slices.Repeat([]float64{floor}, left)
	for stage := stages; stage > 0; stage-- {
		for i, f := range futures {
			first := min(f.day.slots(), f.seen/f.day.stride())
			// Staggered, or the asks of short futures would all fall in the same few stages.
			boundary := func(stage int) int {
				return first + ((f.day.slots()-first)*stage+i*stages/len(futures))/stages
			}
			for s, start := boundary(stage)-1, boundary(stage-1); s >= start; s-- {
				allowFor(prices, float64(f.day.slot(s).best)/fullScale, f.chance)
			}
		}
	}
	return prices
}

// allowFor is one step of the backward induction. If an ask comes that is worth more than the
// n-th interruption, that one is worth the ask, or the next dearer interruption if that is less.
func allowFor(prices []float64, worth, chance float64) {
	for n := len(prices) - 1; n >= 0 && worth > prices[n]; n-- {
		gain := worth
		if n > 0 {
			gain = min(worth, prices[n-1])
		}
		prices[n] += chance * (gain - prices[n])
	}
}
