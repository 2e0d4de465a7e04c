package web

import (
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/store"
)

// Pings is how a person is notified. With the zero value, nothing notifies them.
type Pings struct {
	// Notifier is true if any is set up.
	Notifier bool
	// Quiet, if set, says when pings must wait.
	Quiet func(time.Time) bool
}

func (p Pings) quiet(at time.Time) bool { return p.Quiet != nil && p.Quiet(at) }

// ping is what became of a question's notification.
type ping struct {
	Sent, Failed bool
	Words        string
}

// of goes by the record of deliveries first, since the settings may have changed since.
func (p Pings) of(q store.Question, deliveries []store.Delivery, now time.Time) ping {
	channels := func(is func(store.Delivery) bool) string {
		var names []string
		for _, d := range deliveries {
			if is(d) {
				names = append(names, d.Channel)
			}
		}
		return strings.Join(slices.Compact(names), ", ")
	}
	sent, failed := channels(func(d store.Delivery) bool { return d.Delivered }), channels(func(d store.Delivery) bool { return d.Failed })
	switch open := q.State.Open(); {
	case q.AskedAt.IsZero() && q.State == store.WentAhead:
		return ping{Words: "No ping: it went ahead unasked"}
	case q.AskedAt.IsZero():
		return ping{Words: "No ping: kept quiet by the budget"}
	case sent != "" && failed != "":
		return ping{Sent: true, Words: "Pinged you by " + sent + "; " + failed + " failed"}
	case sent != "":
		return ping{Sent: true, Words: "Pinged you by " + sent}
	case failed != "" && open:
		return ping{Failed: true, Words: "The ping by " + failed + " failed, and is tried again while a loop or server runs"}
	case failed != "":
		return ping{Failed: true, Words: "The ping by " + failed + " failed"}
	case !p.Notifier:
		return ping{Words: "No ping: no notifier is set up"}
	case open && p.quiet(now):
		return ping{Words: "No ping yet: it waits for the end of quiet hours"}
	case open:
		return ping{Words: "No ping yet: it goes out while a loop or server runs"}
	case p.quiet(q.AskedAt):
		return ping{Words: "No ping: it came in quiet hours, and was settled first"}
	}
	return ping{Words: "No ping: it was settled first"}
}
