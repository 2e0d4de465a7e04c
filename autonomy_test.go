package buddhi_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/buddhi/buddhi"
)

func claim(n int, stakes, confidence float64) buddhi.Item {
	item := work(stakes, confidence)
	item.Key, item.Source, item.Free = strconv.Itoa(n), "agent", true
	return item
}

func alone(c *buddhi.Controller, item buddhi.Item) bool {
	return must(c.Evaluate(ctx, item, rounds)).Disposition == buddhi.ModelHandled
}

func teach(c *buddhi.Controller, item buddhi.Item, agreed bool) {
	must(0, c.Learn(ctx, item.Key, agreed))
}

// A source sees its own trust, and says how likely its next item is to be wrong.
type source func(n int, trust float64) float64

// The bound is on an expectation, so it is held against the sum of many seeded runs.
func TestTheBoundHoldsAgainstSourcesThatDriftLieAndAdapt(t *testing.T) {
	const runs, items = 12, 500
	when := func(wrong bool) float64 {
		if wrong {
			return 1
		}
		return 0
	}
	for name, errs := range map[string]source{
		"drifts":              func(n int, _ float64) float64 { return float64(n) / items },
		"turns":               func(n int, _ float64) float64 { return when(n/100%2 == 1) },
		"lies":                func(int, float64) float64 { return 0.6 },
		"errs when trusted":   func(_ int, trust float64) float64 { return when(trust >= 1) },
		"errs when unwatched": func(_ int, trust float64) float64 { return when(trust >= 4) },
	} {
		for stakes, tolerance := range map[float64]float64{0.3: 0.4, 0.5: 0.2} {
			var wrong, bound, went float64
			for seed := range uint64(runs) {
				random := rand.New(rand.NewPCG(seed, 1))
				c := standard(func(cfg *buddhi.Config) { cfg.Pack.Pacing, cfg.Rand = buddhi.Linear, random.Float64 })
				bound++
				for n := range items {
					item := claim(n, stakes, 0.95)
					trust := must(c.Trust(ctx, item))
					right := random.Float64() >= errs(n, trust)
					if alone(c, item) {
						wrong, bound, went = wrong+when(!right), bound+tolerance, went+1
					} else if random.Float64() < 0.9 { // Some are never answered.
						teach(c, item, right)
						bound += tolerance * when(right && trust < 1)
					}
				}
			}
			if wrong > bound || went == 0 {
				t.Errorf("a source that %s, at stakes %v: %v of %v wrong, against a bound of %.0f", name, stakes, wrong, went, bound)
			}
		}
	}
}

func TestAgreementsEarnAutonomyOnlyByOptIn(t *testing.T) {
	for mode, want := range map[buddhi.AutonomyMode]int{buddhi.Fixed: 30, buddhi.Careful: 30, buddhi.Bolder: 8} {
		c, n := standard(func(cfg *buddhi.Config) { cfg.Pack.Autonomy.Mode = mode }), 0
		for ; n < 30 && !alone(c, claim(n, 0.3, 0.5)); n++ {
			teach(c, claim(n, 0.3, 0.5), true)
			teach(c, claim(n, 0.3, 0.5), true) // counts for nothing
		}
		equal(t, fmt.Sprint("agreements in mode ", mode), n, want)
		otherKind, otherSource := claim(40, 0.3, 0.5), claim(41, 0.3, 0.5)
		otherKind.Kind, otherSource.Source = "deploy", "stranger"
		for _, item := range []buddhi.Item{otherKind, otherSource, claim(42, 0.5, 0.5), claim(43, 0.3, 0.1), claim(44, 0.9, 1)} {
			equal(t, "trust carried over to "+item.Key, alone(c, item), false)
		}
	}
}

func TestOverrulingWhatWentAheadEndsAutonomy(t *testing.T) {
	c := standard(func(cfg *buddhi.Config) { cfg.Pack.Autonomy.Mode = buddhi.Careful })
	equal(t, "at first", alone(c, claim(1, 0.3, 0.9)), true)
	teach(c, claim(1, 0.3, 0.9), false)
	equal(t, "the same key, surer", alone(c, claim(1, 0.1, 0.85)), false)
	equal(t, "the next", alone(c, claim(2, 0.3, 0.9)), false)
}

func TestAskingAgainDoesNotDrawAgain(t *testing.T) {
	luck := 0.0
	c := standard(func(cfg *buddhi.Config) { cfg.Rand = func() float64 { return luck } })
	out := must(c.Evaluate(ctx, claim(1, 0.3, 0.85), rounds))
	equal(t, "a check", fmt.Sprint(out.Disposition, out.Ask.Check, spent(c, "")), fmt.Sprint(buddhi.Escalated, buddhi.CheckBefore, 1))
	luck = 0.99
	equal(t, "again, and surer", alone(c, claim(1, 0.3, 0.85)) || alone(c, claim(1, 0.3, 1)), false)
	equal(t, "while the check is unanswered", alone(c, claim(2, 0.3, 0.85)), false)
	teach(c, claim(1, 0.3, 0.85), true)
	equal(t, "once it is agreed", alone(c, claim(3, 0.3, 0.85)), true)
	equal(t, "with stakes that it is not sure enough for", alone(c, claim(3, 0.89, 0.85)), false)
	equal(t, "a plain question, then sure", alone(c, claim(4, 0.3, 0)) || alone(c, claim(4, 0.3, 1)), false)
}

func TestACheckAfterHoldsNothingUp(t *testing.T) {
	c := standard(func(cfg *buddhi.Config) {
		cfg.Pack.Budget, cfg.Pack.Autonomy.CheckAfter, cfg.Rand = 1, true, func() float64 { return 0 }
	})
	for n, want := range []buddhi.Disposition{buddhi.Escalated, buddhi.Denied} {
		out := must(c.EvaluateBatch(ctx, []buddhi.Item{claim(n, 0.3, 0.9)}, rounds))[0]
		equal(t, "outcome", [...]buddhi.Disposition{out.Disposition, out.Check}, [...]buddhi.Disposition{buddhi.ModelHandled, want})
	}
	teach(c, claim(0, 0.3, 0.9), false)
	equal(t, "after an overruling", alone(c, claim(2, 0.3, 0.9)), false)
}

func TestAWordThatIsTakenBackTeachesNothing(t *testing.T) {
	var store buddhi.Store
	c := standard(func(cfg *buddhi.Config) {
		cfg.Pack.Autonomy.Mode, store = buddhi.Careful, cfg.Store
	})
	item := claim(1, 0.3, 0.9)
	equal(t, "at first", alone(c, item), true)
	before := must(c.Trust(ctx, item))
	for range 2 {
		teach(c, item, false)
		equal(t, "lowered", must(c.Trust(ctx, item)) < before, true)
		must(0, store.Update(ctx, func(tx buddhi.Tx) error { return buddhi.Unlearn(ctx, tx, item.Key) }))
		equal(t, "restored", fmt.Sprintf("%.6f", must(c.Trust(ctx, item))), fmt.Sprintf("%.6f", before))
	}
}
