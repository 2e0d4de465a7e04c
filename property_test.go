package buddhi_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

// TestMain fixes the seed. Pass -rapid.seed=0 for a random one.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// scopes is a tree three deep, in which each scope has the children a and b.
var scopes = func() []buddhi.Scope {
	all := []buddhi.Scope{buddhi.Root}
	for i := range 7 {
		all = append(all, all[i].Child("a"), all[i].Child("b"))
	}
	return all
}()

func drawItems(t *rapid.T, prefix string, depth int) []buddhi.Item {
	var items []buddhi.Item
	for i := range rapid.IntRange(0, 4).Draw(t, "asks") {
		item := question(fmt.Sprint(prefix, i), float64(rapid.IntRange(0, 10).Draw(t, "stakes"))/10)
		item.Source = rapid.SampledFrom([]string{"x", "y"}).Draw(t, "source")
		items = append(items, item)
	}
	for _, id := range []string{"a", "b"} {
		if depth > 0 && rapid.IntRange(0, 3).Draw(t, "streams") < 3 {
			items = append(items, stream(id, drawItems(t, prefix+id, depth-1)...))
		}
	}
	return rapid.Permutation(items).Draw(t, "order")
}

// drawPack gives a valid pack, whose allocations reserve at most maxReserve each.
func drawPack(t *rapid.T, maxReserve int) buddhi.PolicyPack {
	pack := naive.Pack()
	pack.Partition, pack.Budget = true, rapid.IntRange(1, 14).Draw(t, "budget")
	pack.Pacing = buddhi.Pacing(rapid.IntRange(0, 1).Draw(t, "pacing"))
	pack.Allocations, pack.ChildAllocations = map[buddhi.Scope]buddhi.Allocation{}, map[buddhi.Scope]buddhi.Allocation{}
	for range 6 {
		into := rapid.SampledFrom([]map[buddhi.Scope]buddhi.Allocation{pack.Allocations, pack.Allocations, pack.ChildAllocations}).Draw(t, "kind")
		scope := rapid.SampledFrom(scopes).Draw(t, "scope")
		into[scope] = buddhi.Allocation{Ceiling: rapid.IntRange(0, 9).Draw(t, "ceiling"), Reserve: rapid.IntRange(0, maxReserve).Draw(t, "reserve")}
		if pack.Validate() != nil {
			pack.Allocations, pack.ChildAllocations = map[buddhi.Scope]buddhi.Allocation{}, map[buddhi.Scope]buddhi.Allocation{}
		}
	}
	return pack
}

// withPack gives a controller that has seen one past day, so that adaptive pacing is at work.
func withPack(pack buddhi.PolicyPack) *buddhi.Controller {
	now := noon.Add(-23 * time.Hour)
	c := build(func(cfg *buddhi.Config) { cfg.Pack, cfg.Now = pack, func() time.Time { return now } })
	must(c.EvaluateBatch(ctx, slices.Repeat([]buddhi.Item{question("", 0.3), question("", 0.6)}, 3), rounds))
	now = noon
	return c
}

func asksOf(outcomes ...buddhi.Outcome) []buddhi.Outcome {
	var asks []buddhi.Outcome
	for _, out := range outcomes {
		if out.Ask != nil {
			asks = append(asks, out)
		}
		asks = append(asks, asksOf(out.Children...)...)
	}
	return asks
}

func verdicts(outcomes ...buddhi.Outcome) map[string]string {
	byID := map[string]string{}
	for _, out := range asksOf(outcomes...) {
		byID[out.ID] = fmt.Sprint(out.Disposition, out.Bar, out.Reason)
	}
	return byID
}

// concurrently evaluates each item twice, all at once.
func concurrently(c *buddhi.Controller, items []buddhi.Item) []buddhi.Outcome {
	outcomes := make([]buddhi.Outcome, 2*len(items))
	var group sync.WaitGroup
	for i := range outcomes {
		group.Go(func() { outcomes[i] = must(c.Evaluate(ctx, items[i/2], rounds)) })
	}
	group.Wait()
	return asksOf(outcomes...)
}

func TestHardCapHoldsAndSpendIsConserved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pack := drawPack(t, 3)
		pack.HardCap = true
		c, charges := withPack(pack), map[buddhi.Scope]int{}
		for _, out := range concurrently(c, drawItems(t, "", 3)) {
			for s, ok := out.Ask.Scope, out.Disposition == buddhi.Escalated && !out.Ask.Repeat; ok; s, ok = s.Parent() {
				charges[s]++
			}
		}
		for _, scope := range scopes {
			if s := must(c.Standing(ctx, scope)); s.Spent > s.Ceiling || s.Spent != charges[scope] {
				t.Fatalf("%s: %+v after %d admissions", scope, s, charges[scope])
			}
		}
	})
}

func TestNoiseCannotUseUpAReserve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pack := drawPack(t, 3)
		pack.HardCap = true
		c := withPack(pack)
		concurrently(c, drawItems(t, "", 3))
		// Deepest first, since a scope's reserve includes its children's.
		for _, scope := range slices.Backward(scopes) {
			reserve := pack.Allocations[scope].Reserve
			for i := range reserve {
				// From a new child each time, as the scope may keep its last for those.
				must(c.Evaluate(ctx, question("", 1), buddhi.Grant{Scope: scope.Child(fmt.Sprint(i))}))
			}
			if got := spent(c, scope); got < reserve {
				t.Fatalf("%s got %d of its reserve of %d", scope, got, reserve)
			}
		}
	})
}

func shuffled(t *rapid.T, items []buddhi.Item) []buddhi.Item {
	items = slices.Clone(rapid.Permutation(items).Draw(t, "order"))
	for i, item := range items {
		if item.Children != nil {
			items[i].Children = shuffled(t, item.Children)
		}
	}
	return items
}

func TestBatchOutcomeIsTheSameInEveryOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pack, items := drawPack(t, 3), drawItems(t, "", 3)
		pack.HardCap = rapid.Bool().Draw(t, "cap")
		a := verdicts(must(withPack(pack).EvaluateBatch(ctx, items, rounds))...)
		b := verdicts(must(withPack(pack).EvaluateBatch(ctx, shuffled(t, items), rounds))...)
		if !maps.Equal(a, b) {
			t.Fatalf("%v\n%v", a, b)
		}
	})
}

func TestDegenerateHierarchyEqualsOneSharedPool(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pack, tree := drawPack(t, 0), stream("top", drawItems(t, "", 3)...)
		// A weight of 1 changes no ceiling, but makes the kernel work out every scope's own bar.
		pack.Allocations, pack.ChildAllocations = nil, map[buddhi.Scope]buddhi.Allocation{buddhi.Root: {Weight: 1}}
		partitioned := verdicts(must(withPack(pack).Evaluate(ctx, tree, rounds)))
		pack.Partition, pack.ChildAllocations = false, nil
		if shared := verdicts(must(withPack(pack).Evaluate(ctx, tree, rounds))); !maps.Equal(partitioned, shared) {
			t.Fatalf("%v\n%v", partitioned, shared)
		}
	})
}

func TestAParentsAllocationIsTheSameFunctionOneLevelUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, ceiling := stream("top", drawItems(t, "", 2)...), rapid.IntRange(1, 9).Draw(t, "ceiling")
		asRoot, asChild := naive.Pack(), naive.Pack()
		asRoot.Budget, asChild.Budget, asChild.Partition = ceiling, 50, true
		asChild.Allocations = map[buddhi.Scope]buddhi.Allocation{buddhi.Root.Child("top"): {Ceiling: ceiling}}
		a, b := verdicts(must(withPack(asRoot).Evaluate(ctx, tree, rounds))), verdicts(must(withPack(asChild).Evaluate(ctx, tree, rounds)))
		if !maps.Equal(a, b) {
			t.Fatalf("%v\n%v", a, b)
		}
	})
}

func TestAParentBoundsItsSubtreesBarGatedSpend(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pack := drawPack(t, 0)
		pack.BarCap, pack.HighStakes = 1, 1
		c, gated := withPack(pack), map[buddhi.Scope]int{}
		for _, out := range concurrently(c, drawItems(t, "", 3)) {
			for s, ok := out.Ask.Scope, out.Disposition == buddhi.Escalated && !out.Ask.Repeat && out.Ask.Stakes < 1; ok; s, ok = s.Parent() {
				if gated[s]++; gated[s] > must(c.Standing(ctx, s)).Ceiling {
					t.Fatalf("%s admitted %d through the bar", s, gated[s])
				}
			}
		}
	})
}

func TestNothingAdmitsAnExcludedSource(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, items := withPack(drawPack(t, 3)), drawItems(t, "", 3)
		if rapid.Bool().Draw(t, "admitted before") {
			concurrently(c, items)
		}
		if c.Exclude(ctx, "x", buddhi.Permanent) != nil || c.Exclude(ctx, "x", buddhi.Transient) != nil ||
			c.Retract(ctx, "x") != nil || c.Exclude(ctx, "y", buddhi.Transient) != nil {
			t.Fatal("the store failed")
		}
		for _, out := range append(concurrently(c, items), asksOf(must(c.EvaluateBatch(ctx, items, rounds))...)...) {
			if out.Disposition != buddhi.Denied {
				t.Fatalf("%s from %s was %v", out.ID, out.Ask.Source, out.Disposition)
			}
		}
	})
}
