// Package cache remembers answers for a time, and shares one fetch among the callers that want the same answer.
package cache

import (
	"context"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
)

// A cache has room for its newest cacheGeneration entries, and never holds more than twice as many.
const cacheGeneration = 10_000

// Cache holds values for a time. When the young generation is full, or as old as a value may get, the old one is dropped whole.
type Cache[V any] struct {
	clock clock.Clock
	life  time.Duration

	mu         sync.Mutex
	young, old map[string]cached[V]
	youngUntil time.Time
	loading    map[string]chan struct{}
}

type cached[V any] struct {
	value V
	until time.Time
}

// New makes a cache whose entries last for life.
func New[V any](c clock.Clock, life time.Duration) *Cache[V] {
	return &Cache[V]{clock: c, life: life, young: map[string]cached[V]{}, loading: map[string]chan struct{}{}}
}

// Get gives the value, unless it is missing or too old.
func (c *Cache[V]) Get(key string) (value V, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.young[key]
	if !ok {
		entry, ok = c.old[key]
	}
	if !ok || !c.clock.Now().Before(entry.until) {
		return value, false
	}
	return entry.value, true
}

// Put remembers a value.
func (c *Cache[V]) Put(key string, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.clock.Now()
	if len(c.young) >= cacheGeneration || !now.Before(c.youngUntil) {
		c.old, c.young, c.youngUntil = c.young, map[string]cached[V]{}, now.Add(c.life)
	}
	c.young[key] = cached[V]{value, now.Add(c.life)}
}

// Drop forgets a value.
func (c *Cache[V]) Drop(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.young, key)
	delete(c.old, key)
}

// Load gives the cached value, or fetches it. Callers take turns, so that a crowd costs one request
// and no caller's cancellation becomes another's error.
func (c *Cache[V]) Load(ctx context.Context, key string, fetch func() (V, error)) (value V, err error) {
	done, err := c.turn(ctx, key)
	if err != nil {
		return value, err
	}
	defer done()
	if value, ok := c.Get(key); ok {
		return value, nil
	}
	if value, err = fetch(); err == nil {
		c.Put(key, value)
	}
	return value, err
}

func (c *Cache[V]) turn(ctx context.Context, key string) (done func(), err error) {
	for {
		c.mu.Lock()
		finished, busy := c.loading[key]
		if !busy {
			finished = make(chan struct{})
			c.loading[key] = finished
		}
		c.mu.Unlock()
		if !busy {
			return func() {
				c.mu.Lock()
				defer c.mu.Unlock()
				delete(c.loading, key)
				close(finished)
			}, nil
		}
		select {
		case <-finished:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
