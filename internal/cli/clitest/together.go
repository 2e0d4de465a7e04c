package clitest

import (
	"os"
	"os/signal"
	"testing"
	"testing/synctest"
	"time"
)

// Together runs a test in a world whose virtual time passes only while everything waits, as several loops in one process need.
// There time.Sleep lets the commands work, and takes no real time.
func Together(t *testing.T, o Options, test func(*testing.T, *World)) {
	// The runtime makes its means of signalling on first use, which must not be inside the bubble.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	signal.Stop(signals)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)))
		o.inBubble = true
		test(t, New(t, o))
	})
}
