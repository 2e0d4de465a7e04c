package sim

import (
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
)

// lateCheck is CI outside the forge, which no rule requires and which shows no sign of life until long after a push.
const lateCheck = "farm/integration"

// adoptLateCI gives some repositories that check, a quick licence check, and a merged pull request that had both.
// It has dice of its own, so that it leaves the other seeds as they were.
func (w *world) adoptLateCI() error {
	d := newDice(w.seed, 31)
	if len(w.repo.CI) == 0 || !d.chance(0.2) {
		return nil
	}
	jobs := append(slices.Clone(w.repo.CI),
		hub.Job{Name: "license/cla", Status: true},
		hub.Job{Name: lateCheck, Status: true, Queued: 3*time.Minute + d.within(15*time.Minute), Delay: d.within(3 * time.Minute)})
	// No bot and no rule has a part in the earlier pull request.
	w.origin.Configure(func(c *hub.RepoConfig) { c.CI, c.Bots, c.Rules = jobs, nil, hub.Rules{} })
	earlier := w.origin.Open(hub.PRConfig{Author: colleague, Files: hub.Files{"earlier.txt": "done\n"}})
	w.now.Advance(30 * time.Minute)
	err := earlier.Merge(colleague, hub.Squash)
	w.origin.Configure(func(c *hub.RepoConfig) { c.Bots, c.Rules = w.repo.Bots, w.repo.Rules })
	w.lateCI = true
	return err
}

// judgeLateCI holds a head to the late check, unless the user has said to go on without it.
func (w *world) judgeLateCI(head string, at time.Time, verb string) {
	passed := slices.ContainsFunc(w.pr.Events(hub.CheckFinished), func(e hub.Event) bool {
		return e.SHA == head && e.ID == lateCheck && e.Body == string(hub.Success) && !e.At.After(at)
	})
	excused := slices.ContainsFunc([]review.Effect{review.EffectGoWithout, review.EffectNotOnEveryPR, review.EffectNotOnEveryPush},
		func(effect review.Effect) bool { return w.chose(lateCheck, effect) })
	if w.lateCI && !passed && !excused {
		w.verdict.Addf(3, "%.7s was %s before %s, which the last pull request had", head, verb, lateCheck)
	}
}
