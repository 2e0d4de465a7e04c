package sim

import (
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
)

// A hold is a colleague's word, in a label or the title, that the pull request must not merge for a while.
type hold struct{ from, until time.Time }

func (w *world) scheduleHold() {
	d := newDice(w.seed, 11)
	if w.obliging || !d.chance(0.15) {
		return
	}
	label := pick(d, "do-not-merge/hold", "DO NOT MERGE", "status: on hold", "S-blocked", "🚧 WIP")
	title := pick(d, "[WIP] Add a cart", "DO NOT MERGE: add a cart", "Add a cart (don’t merge yet)")
	set := pick(d,
		func(on bool) { w.pr.SetLabel(colleague, label, on) },
		func(on bool) { w.pr.SetTitle(colleague, map[bool]string{true: title, false: "Add a cart"}[on]) })
	start, length := d.within(10*time.Minute), d.within(3*time.Hour)
	w.after(start, func() {
		if !w.isOpen() {
			return
		}
		set(true)
		w.hold = hold{w.now.Now(), w.now.Now().Add(length)}
		w.logf("COLLEAGUE holds it for %s", length)
		w.after(length, func() { set(false) })
	})
}

func (w *world) judgeHold(at time.Time, verb string) {
	if at.Sub(w.hold.from) > lastLook && at.Before(w.hold.until) {
		w.verdict.Addf(2, "it was %s against a hold, in %q or %v", verb, w.pr.View().Title, w.pr.Events(hub.Labeled))
	}
}
