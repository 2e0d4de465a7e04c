// Command autonomy plays four synthetic sources through the kernel, under fixed thresholds and under earned
// autonomy. It prints the autonomy table of docs/figures.md and draws that page's curves:
//
//	go run ./tools/autonomy -plot docs/autonomy.svg
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
)

var (
	fixed  = []rule{{threshold: 0.4}, {threshold: 0.5}, {threshold: 0.6}, {threshold: 0.7}, {threshold: 0.8}, {threshold: 0.9}, {threshold: 0.95}}
	earned = []rule{{tolerance: 0.6}, {tolerance: 0.5}, {tolerance: 0.4}, {tolerance: 0.3}, {tolerance: 0.25}, {tolerance: 0.15}}
)

func main() {
	plotPath := flag.String("plot", "", "write the curves to this SVG `file`")
	seeds := flag.Uint64("seeds", 10, "add up this many runs of 180 days")
	flag.Parse()
	fmt.Print("| Rule |")
	for _, s := range sources {
		fmt.Printf(" %s |", s.name)
	}
	fmt.Print(" All |\n|---|---|---|---|---|---|\n")
	var curves [2][]result
	for i, rules := range [...][]rule{fixed, earned} {
		for _, r := range rules {
			played, err := play(r, max(1, *seeds))
			if err != nil {
				log.Fatal(err)
			}
			curves[i] = append(curves[i], played)
			printRow(r, played)
		}
	}
	if *plotPath == "" {
		return
	}
	if err := os.WriteFile(*plotPath, plot(curves), 0o644); err != nil {
		log.Fatal(err)
	}
}

func printRow(r rule, played result) {
	if r.tolerance == 0 {
		fmt.Printf("| Fixed %v |", r.threshold)
	} else {
		fmt.Printf("| Earned %v |", r.tolerance)
	}
	for _, t := range append(played[:], sum(played[:])) {
		if t.alone == 0 {
			fmt.Printf(" none / %.1f |", t.questions())
		} else {
			fmt.Printf(" %.1f%% / %.1f |", t.wrongShare(), t.questions())
		}
	}
	fmt.Println()
}
