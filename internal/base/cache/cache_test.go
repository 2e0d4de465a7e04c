package cache

import (
	"strconv"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
)

func TestValuesLastTheirLifeAndThenFreeTheirMemory(t *testing.T) {
	now := clock.NewVirtual(time.Unix(0, 0))
	c := New[int](now, 10*time.Minute)
	for minute := range 100 {
		c.Put(strconv.Itoa(minute), minute)
		for age := range min(minute, 12) {
			if _, ok := c.Get(strconv.Itoa(minute - age)); ok != (age < 10) {
				t.Fatalf("at minute %d, a value of %d minutes is known: %t", minute, age, ok)
			}
		}
		now.Advance(time.Minute)
	}
	if kept := len(c.young) + len(c.old); kept > 20 {
		t.Errorf("%d values are kept", kept)
	}
}
