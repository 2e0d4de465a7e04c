package bots

import (
	"testing"
	"time"
)

func FuzzRetryIn(f *testing.F) {
	f.Add("Please wait **12 minutes and 3 seconds** before asking again.")
	f.Add("try again in 999999 days, 999999.9d, an hour, 0s")
	f.Add("Your limit resets at 2026-01-05 09:30 UTC")
	f.Fuzz(func(t *testing.T, notice string) {
		const longest = 4 * 365 * 24 * time.Hour
		r := retryIn(notice)
		if r.wait != 0 && (r.wait < time.Second || r.wait > longest || !r.at.IsZero()) {
			t.Errorf("%q gives %+v", notice, r)
		}
	})
}
