package github

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/review"
)

// Limits holds the rate limits that all of an account's loops share.
type Limits interface {
	// Reserve is the generic cell rate algorithm: it sets the key's time to max(time, now) + step,
	// and gives the moment at which the caller may go, max(now, time - step - burst).
	Reserve(ctx context.Context, key string, now time.Time, step, burst time.Duration) (time.Time, error)
	// Pause stops the key's requests until a time, unless they are stopped for longer already.
	Pause(ctx context.Context, key string, until time.Time) error
	// PausedUntil gives the end of the key's last pause, or the zero time.
	PausedUntil(ctx context.Context, key string) (time.Time, error)
}

// longestWait is the most that a request sleeps for a limit. A longer wait is the caller's to schedule.
const longestWait = 70 * time.Second

// A bucket lets size units go at once, and one more each step.
type bucket struct {
	name string
	step time.Duration
	size int
}

var (
	writeSpacing = bucket{"writes", time.Second, 1}
	// What a bucket holds and what it gains in the period add up to GitHub's 80 a minute and 500 an hour.
	contentLimits = []bucket{{"content-hour", time.Hour / 400, 100}, {"content-minute", time.Minute / 40, 40}}
)

// burst is how far the bucket may be in debt for units to still fit.
func (b bucket) burst(units int) time.Duration { return time.Duration(b.size-units) * b.step }

// pacer holds requests back until GitHub wants them.
type pacer struct {
	limits  Limits
	clock   clock.Clock
	unpaced bool
	turns   sync.Map // for each account, a channel that holds the write in flight
}

// awaitPauses waits for a short pause on any of the keys, and reports a long one.
func (p *pacer) awaitPauses(ctx context.Context, keys ...string) error {
	var end time.Time
	for _, key := range keys {
		until, err := p.limits.PausedUntil(ctx, key)
		if err != nil {
			return fmt.Errorf("read the shared rate limit: %w", err)
		}
		end = later(end, until)
	}
	switch wait := end.Sub(p.clock.Now()); {
	case wait > longestWait:
		return rateLimited(end)
	case wait > 0:
		return p.clock.Sleep(ctx, wait)
	}
	return nil
}

// awaitWrite waits for the account's turn to make a write that creates so many pieces of content.
func (p *pacer) awaitWrite(ctx context.Context, account string, content int) (done func(), err error) {
	if p.unpaced {
		return func() {}, nil
	}
	stored, _ := p.turns.LoadOrStore(account, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err = p.awaitContent(ctx, account, content); err == nil {
		err = p.take(ctx, account, writeSpacing, 1)
	}
	if err != nil {
		<-turn
		return nil, err
	}
	return func() { <-turn }, nil
}

func (p *pacer) awaitContent(ctx context.Context, account string, content int) error {
	if content == 0 {
		return nil
	}
	// A reservation cannot be given back, so look first, with a step of nothing.
	for _, b := range contentLimits {
		now := p.clock.Now()
		at, err := p.limits.Reserve(ctx, account+"/"+b.name, now, 0, b.burst(content))
		if err != nil {
			return fmt.Errorf("read the shared rate limit: %w", err)
		}
		if at.Sub(now) > longestWait {
			return &review.LimitError{What: "GitHub's limit on new comments", Until: at}
		}
	}
	for _, b := range contentLimits {
		if err := p.take(ctx, account, b, content); err != nil {
			return err
		}
	}
	return nil
}

func (p *pacer) take(ctx context.Context, account string, b bucket, units int) error {
	now := p.clock.Now()
	at, err := p.limits.Reserve(ctx, account+"/"+b.name, now, time.Duration(units)*b.step, b.burst(units))
	if err != nil {
		return fmt.Errorf("reserve from the shared rate limit: %w", err)
	}
	if !at.After(now) {
		return nil
	}
	return p.clock.Sleep(ctx, at.Sub(now))
}

func rateLimited(until time.Time) error {
	return &review.LimitError{What: "GitHub's rate limit", Until: until}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// memoryLimits is Limits within one process.
type memoryLimits struct {
	mu             sync.Mutex
	arrival, pause map[string]time.Time
}

func newMemoryLimits() *memoryLimits {
	return &memoryLimits{arrival: map[string]time.Time{}, pause: map[string]time.Time{}}
}

func (m *memoryLimits) Reserve(_ context.Context, key string, now time.Time, step, burst time.Duration) (time.Time, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	start := later(m.arrival[key], now)
	m.arrival[key] = start.Add(step)
	return later(now, start.Add(-burst)), nil
}

func (m *memoryLimits) Pause(_ context.Context, key string, until time.Time) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pause[key] = later(m.pause[key], until)
	return nil
}

func (m *memoryLimits) PausedUntil(_ context.Context, key string) (time.Time, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.pause[key], nil
}
