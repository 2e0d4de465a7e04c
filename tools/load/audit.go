package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	latencyGoal = time.Second
	memoryGoal  = 300e6
)

// A result lists each breach that it counts.
type result struct {
	watched, merged, steps, rescues int
	acknowledged, undelivered       int
	questions, pinged               int
	// From a webhook's sending to the start of its step, sorted: during adoption, then before the first fault, and from it on.
	adopting, calm, faulty []time.Duration
	peakRSS                int64

	stuck, lost, repeated, overspent, crashes []string
}

func (t *trial) audit(ctx context.Context) (r result, err error) {
	t.say("waiting for the last merges")
	if r.stuck, err = t.settle(ctx); err != nil {
		return r, err
	}
	// The last webhooks may still be on their way.
	t.sender.route(nil)
	t.sender.sending.Wait()
	if len(r.stuck) == 0 {
		if r.stuck, err = t.settle(ctx); err != nil {
			return r, err
		}
	}
	t.killAll()
	t.say("done")

	tracked, err := t.tracked(ctx)
	if err != nil {
		return r, err
	}
	questions, err := t.db.Questions(ctx, store.QuestionFilter{})
	if err != nil {
		return r, err
	}
	r.watched, r.merged, r.rescues = len(t.idle), len(t.hub.Events(hub.Merged)), t.observed.rescues
	r.peakRSS, r.crashes, r.questions = t.observed.peakRSS, t.observed.crashes, len(questions)
	if r.merged != len(t.buggy) {
		r.stuck = append(r.stuck, fmt.Sprintf("GitHub has merged %d of %d", r.merged, len(t.buggy)))
	}
	t.auditWebhooks(&r, tracked)
	r.repeated = repeatedEffects(t.hub.Events())
	r.pinged, r.overspent = overspending(questions)
	return r, nil
}

func (t *trial) auditWebhooks(r *result, tracked map[string]store.PR) {
	for _, steps := range t.observed.steps {
		slices.SortFunc(steps, time.Time.Compare)
		r.steps += len(steps)
	}
	r.acknowledged, r.undelivered = len(t.sender.acked), t.sender.failed
	acks := map[string]int64{}
	for _, ack := range t.sender.acked {
		acks[ack.pr]++
		steps := t.observed.steps[ack.pr]
		i, _ := slices.BinarySearchFunc(steps, ack.sent, time.Time.Compare)
		switch {
		case i == len(steps):
			r.lost = append(r.lost, fmt.Sprintf("no step on %s followed the webhook of %s", ack.pr, ack.sent.Format(time.StampMilli)))
		case ack.sent.Before(t.calm):
			r.adopting = append(r.adopting, steps[i].Sub(ack.sent))
		case ack.sent.Before(t.firstFault):
			r.calm = append(r.calm, steps[i].Sub(ack.sent))
		default:
			r.faulty = append(r.faulty, steps[i].Sub(ack.sent))
		}
	}
	// A timer's step could hide a loss. These were tracked before their first webhook, so each must be in the counter too.
	for _, p := range t.idle {
		if name := p.ref.String(); tracked[name].Seen < acks[name] {
			r.lost = append(r.lost, fmt.Sprintf("%s has seen %d wakes of %d acknowledged", name, tracked[name].Seen, acks[name]))
		}
	}
	slices.Sort(r.adopting)
	slices.Sort(r.calm)
	slices.Sort(r.faulty)
}

// repeatedEffects reads GitHub's own record. In this world each effect is due once, on its pull request, thread or head.
func repeatedEffects(events []hub.Event) (repeated []string) {
	seen := map[string]hub.Event{}
	for _, e := range events {
		var on string
		marker, marked := review.MarkerOf(e.Body)
		switch {
		case e.Kind == hub.Pushed && e.PR != 0 && e.Old != "", e.Kind == hub.Merged, e.Kind == hub.Commented && marked:
		case !e.API:
			continue
		case e.Kind == hub.Replied, e.Kind == hub.Resolved:
			on = e.ID + " " + marker // a thread can get a question, and later its answer
		case e.Kind == hub.Commented:
			on = e.Body + " at " + e.SHA
		case e.Kind == hub.Summoned:
			on = string(e.Bot) + " at " + e.SHA
		default:
			continue
		}
		effect := fmt.Sprintf("%s#%d %s %s", e.Repo, e.PR, e.Kind, on)
		if first, again := seen[effect]; again {
			repeated = append(repeated, fmt.Sprintf("%s: %q, and %s later %q", effect, first.Body, e.At.Sub(first.At), e.Body))
		}
		seen[effect] = e
	}
	return repeated
}

// overspending counts the pings themselves, and does not take the budget's word for it.
func overspending(questions []store.Question) (pinged int, over []string) {
	spent := map[string]int{}
	for _, q := range questions {
		if q.AskedAt.IsZero() {
			continue
		}
		pinged++
		day := q.Person + " on " + q.AskedAt.UTC().Format(time.DateOnly)
		if spent[day]++; spent[day] > budget {
			over = append(over, fmt.Sprintf("question %d was ping %d for %s", q.Number, spent[day], day))
		}
	}
	return pinged, over
}

func percentile(sorted []time.Duration, p int) time.Duration {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[(len(sorted)*p+99)/100-1].Round(time.Millisecond)
}

func (r result) print(w io.Writer) {
	fmt.Fprintf(w, "\n%d watched and %d more merged, in %d steps; %d jobs taken over\n", r.watched, r.merged, r.steps, r.rescues)
	fmt.Fprintf(w, "%d webhooks acknowledged, %d not\n", r.acknowledged, r.undelivered)
	fmt.Fprintf(w, "%d questions, %d pings, of %d that the budgets allow\n", r.questions, r.pinged, authors*budget)
	fmt.Fprintf(w, "stuck %d, lost webhooks %d, repeated effects %d, overspent %d\n", len(r.stuck), len(r.lost), len(r.repeated), len(r.overspent))
	latency := func(when string, all []time.Duration) {
		fmt.Fprintf(w, "webhook to step, %s: median %s, p95 %s, longest %s (of %d)\n", when, percentile(all, 50), percentile(all, 95), percentile(all, 100), len(all))
	}
	latency("while adopting", r.adopting)
	latency("before the faults", r.calm)
	latency("from the first fault on", r.faulty)
	fmt.Fprintf(w, "peak resident memory of any server: %.0f MB\n", float64(r.peakRSS)/1e6)
}

// broken says which promises were not kept.
func (r result) broken() (err error) {
	for name, breaches := range map[string][]string{"stuck": r.stuck, "lost": r.lost, "repeated": r.repeated, "overspent": r.overspent, "crashed": r.crashes} {
		for _, breach := range breaches[:min(len(breaches), 10)] {
			err = errors.Join(err, fmt.Errorf("%s: %s", name, breach))
		}
	}
	if len(r.calm) == 0 || r.pinged == 0 || r.peakRSS == 0 {
		err = errors.Join(err, errors.New("the run saw no webhook, no ping or no memory, so it shows nothing"))
	}
	return err
}

// missedGoals depends on the machine, so no test asks it.
func (r result) missedGoals() (err error) {
	if percentile(r.calm, 95) >= latencyGoal {
		err = fmt.Errorf("p95 before the faults is not under %s", latencyGoal)
	}
	if r.peakRSS >= memoryGoal {
		err = errors.Join(err, errors.New("a server held 300 MB or more"))
	}
	return err
}
