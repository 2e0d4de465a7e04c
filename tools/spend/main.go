// Command spend replays one synthetic day of launches through the kernel, under half of what the day
// would cost with no limit. It prints the table of what was given up, for docs/figures.md.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

const launches = 120

var (
	stakes = [...]float64{0.3, 0.5, 0.7, 0.9}
	// mix says how often each of the stakes comes.
	mix    = [...]int{0, 0, 0, 0, 1, 1, 1, 2, 2, 3}
	prices = map[buddhi.Effort]float64{buddhi.Low: 0.1, buddhi.Medium: 0.4, buddhi.High: 1}
)

type fate struct{ full, lowered, postponed int }

type day struct {
	fates [len(stakes)]fate
	usd   float64
}

// replay plays the day under a limit in dollars, or none. A blind one tells the kernel that all work is
// equally grave, which is a plain cap.
func replay(ctx context.Context, limit float64, blind bool) (d day, err error) {
	pack := buddhi.StandardPack()
	if pack.DailyCost = (buddhi.Cost{USD: limit}); blind {
		pack.HighStakes = 0
	}
	c, err := buddhi.New(buddhi.Config{Pack: pack, Router: buddhi.RouterFunc(buddhi.ByStakes), Store: new(naive.Store), Now: func() time.Time { return time.Unix(0, 0) }})
	if err != nil {
		return d, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range launches {
		i := mix[random.IntN(len(mix))]
		out, err := c.Allow(ctx, buddhi.Item{Stakes: stakes[i]}, buddhi.Grant{})
		switch {
		case err != nil:
			return d, err
		case out.Disposition == buddhi.Postponed:
			d.fates[i].postponed++
			continue
		case out.Routing.Thrifty():
			d.fates[i].lowered++
		default:
			d.fates[i].full++
		}
		d.usd += prices[out.Effort]
		if err := c.Charge(ctx, buddhi.Root, buddhi.Cost{USD: prices[out.Effort]}); err != nil {
			return d, err
		}
	}
	return d, nil
}

func main() {
	fmt.Print("| Budget | Spent | Stakes 0.3 | 0.5 | 0.7 | 0.9 |\n|---|---|---|---|---|---|\n")
	row := func(name string, limit float64, blind bool) float64 {
		d, err := replay(context.Background(), limit, blind)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("| %s | $%.2f |", name, d.usd)
		for _, f := range d.fates {
			fmt.Printf(" %d / %d / %d |", f.full, f.lowered, f.postponed)
		}
		fmt.Println()
		return d.usd
	}
	whole := row("None", 0, false)
	row("Half, as a plain cap", whole/2, true)
	row("Half, by stakes", whole/2, false)
}
