package clock

import (
	"context"
	"sync"
	"time"
)

// Together runs n pieces of work side by side, and waits for them all.
// On a virtual clock their waits overlap, so that together they take as long as the longest.
func Together(ctx context.Context, n int, work func(ctx context.Context, i int)) {
	shared := &race{}
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { work(context.WithValue(ctx, laneKey{}, &lane{race: shared}), i) })
	}
	all.Wait()
}

type laneKey struct{}

// A race is the time that some lanes have made pass: as much as the longest has waited.
type race struct {
	mu     sync.Mutex
	passed time.Duration
}

type lane struct {
	*race
	waited time.Duration
}

// Overlap is for the Sleep of a virtual clock. It calls pass with the part of a wait that no work beside it has waited already.
func Overlap(ctx context.Context, d time.Duration, pass func(time.Duration)) {
	l, beside := ctx.Value(laneKey{}).(*lane)
	if !beside {
		pass(d)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waited += max(d, 0); l.waited > l.passed {
		pass(l.waited - l.passed)
		l.passed = l.waited
	}
}
