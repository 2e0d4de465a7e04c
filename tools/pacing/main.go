// Command pacing plays synthetic days through the kernel. It prints the pacing table of
// docs/figures.md and draws that page's plot:
//
//	go run ./tools/pacing -plot docs/pacing.svg
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	plotPath := flag.String("plot", "", "write the plot to this SVG `file`")
	seeds := flag.Uint64("seeds", 3, "average over this many runs of sixty days")
	flag.Parse()
	if err := table(os.Stdout, max(1, *seeds)); err != nil {
		log.Fatal(err)
	}
	if *plotPath == "" {
		return
	}
	svg, err := plot()
	if err == nil {
		err = os.WriteFile(*plotPath, svg, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func table(w io.Writer, seeds uint64) error {
	rules := []rule{firstCome, linear, adaptive}
	fmt.Fprint(w, "| Traffic |")
	for _, r := range rules {
		fmt.Fprintf(w, " %s |", r.name)
	}
	fmt.Fprint(w, "\n|---|---|---|---|\n")
	for _, p := range patterns {
		fmt.Fprintf(w, "| %s |", p.name)
		for _, r := range rules {
			var means [2]float64
			for i, budget := range [...]int{5, 20} {
				for seed := range seeds {
					played, err := play(p, r, budget, seed)
					if err != nil {
						return err
					}
					means[i] += score(played, budget) / float64(seeds)
				}
			}
			fmt.Fprintf(w, " %.2f / %.2f |", means[0], means[1])
		}
		fmt.Fprintln(w)
	}
	return nil
}
