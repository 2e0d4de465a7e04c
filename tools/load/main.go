// Command load measures `buddhi serve` against the stand-in GitHub. It needs Linux, git and PostgreSQL's programs.
//
//	go run ./tools/load faults    three servers, killed at random, and a database that crashes once
//	go run ./tools/load limits    one installation under GitHub's rate limits, on a virtual clock
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	becomeServerIfAsked()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 || args[0] != "faults" && args[0] != "limits" {
		return errors.New("say which run: faults or limits")
	}
	size := fullSize
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	flags.IntVar(&size.watched, "watched", size.watched, "pull requests that are reviewed, and then only watched")
	flags.IntVar(&size.merged, "merged", size.merged, "faults: further pull requests that are fixed and merged")
	flags.IntVar(&size.kills, "kills", size.kills, "faults: how often a server is killed")
	flags.DurationVar(&size.over, "over", size.over, "faults: the time over which those to be merged are opened")
	keep := flags.Bool("keep", false, "keep the working folder, with the servers' logs")
	_ = flags.Parse(args[1:])
	if size.watched < 1 || size.merged < 2 || size.kills < 0 || size.over <= 0 {
		return errors.New("the run needs at least 1 watched, 2 merged and some time")
	}

	dir, err := os.MkdirTemp("", "buddhi-load.")
	if err != nil {
		return err
	}
	if *keep {
		fmt.Println("Working in", dir)
	} else {
		defer os.RemoveAll(dir)
	}
	if args[0] == "limits" {
		_, err := runLimits(ctx, dir, size.watched, fullStages, os.Stdout)
		return err
	}
	result, err := runFaults(ctx, dir, size, os.Stdout)
	if err != nil {
		return err
	}
	result.print(os.Stdout)
	return errors.Join(result.broken(), result.missedGoals())
}
