package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	rowsPerPage = 50
	longestDay  = 25 * time.Hour
)

// wholeBudget puts the name of the kernel's root scope into words.
var wholeBudget = strings.NewReplacer("in "+string(buddhi.Root), "today", string(buddhi.Root), "the whole budget")

type budgetPage struct {
	Standing       buddhi.Standing
	Left           int
	Zone           string
	Chart          chart
	Offers         []offer
	Quiet, Sent    int
	Notifier, Team bool
	// Why says what sets the bar.
	Why   string
	Pager pager
}

// offer is a question that came before the budget today.
type offer struct {
	store.Question
	At time.Time
	// Worth is what the kernel held against the bar.
	Worth float64
	// Admitted says that the budget paid for a ping, and Ping what became of that.
	Admitted bool
	Ping     ping
}

func (h *Handler) budget(v *visit) error {
	decider, err := h.o.Decider(v.ctx(), v.person)
	if err != nil {
		return err
	}
	standing, err := decider.Standing(v.ctx())
	if err != nil {
		return err
	}
	questions, err := h.o.Store.Questions(v.ctx(), store.QuestionFilter{Person: v.person, Since: h.o.Clock.Now().Add(-longestDay)})
	if err != nil {
		return err
	}
	now := h.o.Clock.Now().In(cmp.Or(decider.Pack.Zone, time.UTC))
	offers := slices.DeleteFunc(offersOfDay(questions, now), func(o offer) bool { return !h.sees(v, o.Ref.Repo) })
	deliveries, err := h.o.Store.Deliveries(v.ctx(), v.person, now.Add(-longestDay))
	if err != nil {
		return err
	}
	for i, o := range offers {
		offers[i].Ping = h.o.Pings.of(o.Question, deliveries[o.ID], now)
	}
	_, team := h.o.SignIn.(Team)
	page := budgetPage{
		Notifier: h.o.Pings.Notifier, Team: team, Why: wholeBudget.Replace(standing.Why),
		Standing: standing, Left: max(standing.Ceiling-standing.Spent, 0), Zone: now.Format("MST"), Chart: drawDay(offers, now, standing.Bar),
	}
	for _, o := range offers {
		if !o.Admitted {
			page.Quiet++
		} else if o.Ping.Sent {
			page.Sent++
		}
	}
	slices.Reverse(offers)
	page.Offers, page.Pager = paginate(offers, rowsPerPage, v.r.URL)
	return h.show(v, http.StatusOK, view{Page: "budget", Tab: "budget", Title: "Budget", Every: 5 * live, Body: page})
}

// offersOfDay gives the questions that were admitted on now's day, or arose on it, in order.
func offersOfDay(questions []store.Question, now time.Time) (offers []offer) {
	for _, q := range questions {
		at := cmp.Or(q.AskedAt, q.CreatedAt).In(now.Location())
		if at.Year() == now.Year() && at.YearDay() == now.YearDay() && q.State != store.Incomplete {
			offers = append(offers, offer{Question: q, At: at, Worth: q.AskWorth(), Admitted: !q.AskedAt.IsZero()})
		}
	}
	slices.SortFunc(offers, func(a, b offer) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Number, b.Number)) })
	return offers
}

// chart is laid out in percentages, so that its text and dots keep their size at any width.
type chart struct {
	Hours, Levels []tick
	Bar           []stroke
	Dots          []dot
	Now           percent
}

type percent float64

func (p percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

type tick struct {
	At    percent
	Label string
}

type stroke struct{ X1, Y1, X2, Y2 percent }

type dot struct {
	offer
	X, Y percent
}

func hourOf(t time.Time) float64 { return float64(t.Hour()) + float64(t.Minute())/60 }

// drawDay plots each offer against the bar. The bar is known only where an offer met it, and now;
// each stretch is drawn at the height that was found at its end, since spending is what moves it.
func drawDay(offers []offer, now time.Time, barNow float64) chart {
	const step = 2 // hours between ticks
	first, last := min(8, int(hourOf(now))), min(24, max(int(hourOf(now))/step*step+step, 12))
	if len(offers) > 0 {
		first = min(first, offers[0].At.Hour())
	}
	first -= first % step
	x := func(hour float64) percent { return percent(100 * (hour - float64(first)) / float64(last-first)) }
	y := func(level float64) percent { return percent(100 * (1 - level)) }

	c := chart{Now: x(hourOf(now))}
	for hour := first; hour <= last; hour += step * (1 + (last-first)/14) {
		c.Hours = append(c.Hours, tick{x(float64(hour)), fmt.Sprintf("%02d:00", hour)})
	}
	for _, level := range []float64{0, 0.25, 0.5, 0.75, 1} {
		c.Levels = append(c.Levels, tick{y(level), fmt.Sprint(level)})
	}
	extend := func(to percent, bar float64) {
		from := percent(0)
		if n := len(c.Bar); n > 0 {
			from = c.Bar[n-1].X2
			c.Bar = append(c.Bar, stroke{from, c.Bar[n-1].Y2, from, y(bar)})
		}
		c.Bar = append(c.Bar, stroke{from, y(bar), to, y(bar)})
	}
	for _, o := range offers {
		c.Dots = append(c.Dots, dot{o, x(hourOf(o.At)), y(o.Worth)})
		// A deferred question keeps only the bar of its latest offer, which may be hours after it arose.
		if o.Admitted {
			extend(x(hourOf(o.At)), o.Bar)
		}
	}
	extend(c.Now, barNow)
	return c
}
