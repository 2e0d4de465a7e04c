package buddhi

import (
	"fmt"
	"strings"
	"time"
)

const (
	secondsPerDay = 24 * 60 * 60
	fullDay       = secondsPerDay * time.Second
)

// Day is a calendar date, as the number of days since 1970-01-01.
type Day int

// String gives the date as YYYY-MM-DD.
func (d Day) String() string { return time.Unix(int64(d)*secondsPerDay, 0).UTC().Format(time.DateOnly) }

// wallClock gives the date and the time of day that a clock on the wall shows in a zone.
func wallClock(t time.Time, zone *time.Location) (Day, time.Duration) {
	seconds := t.Unix()
	if zone != nil {
		_, offset := t.In(zone).Zone()
		seconds += int64(offset)
	}
	day, rest := seconds/secondsPerDay, seconds%secondsPerDay
	if rest < 0 {
		day, rest = day-1, rest+secondsPerDay
	}
	return Day(day), time.Duration(rest) * time.Second
}

// QuietHours is the part of each day in which nobody is pinged. The zero value is never quiet.
type QuietHours struct {
	// From and Until are times on the wall clock, as offsets from 00:00, taken modulo 24 hours.
	// If From is the later one, the hours span midnight. If they are equal, it is never quiet.
	From, Until time.Duration
	// Zone is the wall clock's. Nil means UTC.
	Zone *time.Location
}

// ParseQuietHours reads a range such as "22:00-07:30".
func ParseQuietHours(hours string, zone *time.Location) (QuietHours, error) {
	from, until, _ := strings.Cut(hours, "-")
	var ends [2]time.Duration
	for i, end := range [...]string{from, until} {
		t, err := time.Parse("15:04", strings.TrimSpace(end))
		if err != nil {
			return QuietHours{}, fmt.Errorf("quiet hours %q: write two 24-hour times, such as 22:00-07:30", hours)
		}
		_, ends[i] = wallClock(t, nil)
	}
	if ends[0] == ends[1] {
		return QuietHours{}, fmt.Errorf("quiet hours %q: the start and the end must differ", hours)
	}
	return QuietHours{From: ends[0], Until: ends[1], Zone: zone}, nil
}

// Contains reports whether t is in quiet hours.
func (q QuietHours) Contains(t time.Time) bool { return q.left(t) > 0 }

// left gives how much of the quiet hours remains at t, if the clocks do not change.
func (q QuietHours) left(t time.Time) time.Duration {
	sinceFrom := func(clock time.Duration) time.Duration {
		return ((clock%fullDay-q.From%fullDay)%fullDay + fullDay) % fullDay
	}
	_, now := wallClock(t, q.Zone)
	return max(0, sinceFrom(q.Until)-sinceFrom(now+time.Duration(t.Nanosecond())))
}

// End gives the first moment from t on that is not in quiet hours: t itself, if it is not.
func (q QuietHours) End(t time.Time) time.Time {
	// A change of the clocks can skip or repeat the end, so look again at each one.
	for q.Contains(t) {
		next := t.Round(0).Add(q.left(t))
		if q.Zone != nil {
			if _, change := t.In(q.Zone).ZoneBounds(); change.After(t) && change.Before(next) {
				next = change.In(t.Location())
			}
		}
		t = next
	}
	return t
}
