package buddhi

import (
	"cmp"
	"fmt"
	"slices"
)

// budget is the arithmetic of ceilings, reserves and bars.
type budget struct {
	pack *PolicyPack
	// reserved lists the scopes that have a reserve under their exact name.
	reserved []Scope
	// claimants gives a scope's children that are in reserved, or above one that is.
	claimants map[Scope][]Scope
	// onePool says that every scope has the same ceiling and the plain ramp, so the top one's bar is the highest.
	onePool bool
}

func newBudget(pack *PolicyPack) budget {
	b := budget{pack: pack}
	b.onePool = len(pack.Allocations)+len(pack.ChildAllocations) == 0 && pack.Pacing == Linear && !pack.HardCap
	for scope, a := range pack.Allocations {
		if a.Reserve > 0 {
			b.reserved = append(b.reserved, scope)
		}
	}
	if b.reserved == nil {
		return b
	}
	slices.Sort(b.reserved)
	b.claimants = map[Scope][]Scope{}
	linked := map[Scope]bool{}
	for _, scope := range b.reserved {
		for s := range scope.lineage {
			if parent, ok := s.Parent(); ok && !linked[s] {
				linked[s] = true
				b.claimants[parent] = append(b.claimants[parent], s)
			}
		}
	}
	return b
}

// validateReserves refuses promises that cannot all be kept.
func (b budget) validateReserves() error {
	var nothing counters
	checked := map[Scope]bool{}
	for _, scope := range b.reserved {
		if scope == scope.pool() {
			return fmt.Errorf("%q has no siblings to reserve against: give the reserve to a scope below it", scope)
		}
		for s := range scope.lineage {
			if checked[s] {
				continue
			}
			checked[s] = true
			if claim, ceiling := b.claim(s, &nothing), b.ceiling(s); claim > ceiling {
				return fmt.Errorf("the reserves in %q come to %d, which is more than its ceiling of %d", s, claim, ceiling)
			}
		}
	}
	for scope, a := range b.pack.ChildAllocations {
		if ceiling := b.ceiling(scope); a.Reserve > ceiling {
			return fmt.Errorf("the reserve for the children of %q is more than its ceiling of %d", scope, ceiling)
		}
	}
	return nil
}

// allocation also reports whether the scope has one under its exact name.
func (b *budget) allocation(scope Scope) (a Allocation, exact bool) {
	if a, exact = b.pack.Allocations[scope]; exact || len(b.pack.ChildAllocations) == 0 {
		return a, exact
	}
	parent, _ := scope.Parent()
	return b.pack.ChildAllocations[parent], false
}

// narrow gives the ceiling of an allocation under a parent's. Every level uses it, the top too.
func (b *budget) narrow(parent int, a Allocation) int {
	if a.Weight == 0 && a.Ceiling == 0 {
		return parent
	}
	own := float64(cmp.Or(a.Weight, 1)*float64(cmp.Or(a.Ceiling, b.pack.Budget))) + 0.5
	if own >= float64(parent) {
		return parent
	}
	return max(1, int(own))
}

func (b *budget) ceiling(scope Scope) int {
	ceiling := b.pack.Budget
	for s := range scope.lineage {
		a, _ := b.allocation(s)
		ceiling = b.narrow(ceiling, a)
	}
	return ceiling
}

// claim gives how much of its parent's day must be kept for a scope's unspent reserves.
func (b *budget) claim(scope Scope, spent *counters) int {
	below := 0
	for _, child := range b.claimants[scope] {
		below += b.claim(child, spent)
	}
	return max(below, b.pack.Allocations[scope].Reserve-spent.of(scope))
}

// ramp is the reference bar. Ties with it are common, so the order of operations is part of
// the contract, and the conversion forbids a fused multiply-add.
func (b *budget) ramp(spent, ceiling int) float64 {
	ratio := 1.0
	if spent < ceiling {
		ratio = float64(spent) / float64(ceiling)
	}
	return b.pack.BarBase + float64((b.pack.BarCap-b.pack.BarBase)*ratio)
}

// leastConfidence is the bound below every ask: no stakes, and a model that is all but sure enough.
func (b *budget) leastConfidence() float64 { return (1 - b.pack.JudgmentThreshold) / 2 }

// tier is one scope on an ask's path, as that ask sees it.
type tier struct {
	scope          Scope
	spent, ceiling int
	// narrowed says that the ceiling is lower than the parent's.
	narrowed bool
	// held is the part of the ceiling that is kept for others.
	held int
	// reserve is the scope's own, and shared says that it has it from ChildAllocations.
	reserve int
	shared  bool
}

func (t *tier) room() int { return t.ceiling - t.held - t.spent }

// path appends the tiers from the top down to scope.
func (b *budget) path(tiers []tier, scope Scope, spent *counters) []tier {
	ceiling := b.pack.Budget
	for s := range scope.lineage {
		a, exact := b.allocation(s)
		own := b.narrow(ceiling, a)
		tiers = append(tiers, tier{scope: s, spent: spent.of(s), ceiling: own, narrowed: own < ceiling, reserve: a.Reserve, shared: !exact})
		ceiling = own
	}
	if b.reserved == nil && len(b.pack.ChildAllocations) == 0 {
		return tiers
	}
	// What is held in a scope is held in all above it.
	held, below := 0, tier{}
	for i := len(tiers) - 1; i >= 0; i-- {
		t := &tiers[i]
		for _, child := range b.claimants[t.scope] {
			if child != below.scope {
				held += b.claim(child, spent)
			}
		}
		if below.spent >= below.reserve {
			held += b.pack.ChildAllocations[t.scope].Reserve
		}
		t.held, below = held, *t
	}
	return tiers
}

// gate is what an ask in one scope faces.
type gate struct {
	bar    float64
	capped bool
	why    string
}

// gate gives the highest bar on the scope's path, or its reserve's if that is lower.
func (b *budget) gate(scope Scope, spent *counters, pace *pacer) gate {
	if b.onePool {
		return gate{bar: b.ramp(spent.of(scope.pool()), b.pack.Budget)}
	}
	var buffer [4]tier
	tiers := b.path(buffer[:0], scope, spent)
	g := b.highestBar(tiers, pace)
	for i := 1; i < len(tiers); i++ {
		t := &tiers[i]
		if t.spent+t.held >= t.reserve {
			continue
		}
		// A shared reserve is for any number of children, so it lasts only while there is room above.
		if t.shared && slices.ContainsFunc(tiers[:i], func(above tier) bool { return above.room() <= 0 }) {
			continue
		}
		bar := max(b.ramp(t.spent, t.reserve-t.held), b.highestBar(tiers[i:], nil).bar)
		if bar < g.bar {
			g = gate{bar: bar, why: fmt.Sprintf("%d of the %d reserved for %s spent", t.spent, t.reserve, t.scope)}
		}
		for j := range i {
			tiers[j].held = 0
		}
	}
	if !b.pack.HardCap {
		return g
	}
	for i := range tiers {
		if t := &tiers[i]; t.room() <= 0 {
			return gate{bar: g.bar, capped: true, why: t.describe()}
		}
	}
	return g
}

func (b *budget) highestBar(tiers []tier, pace *pacer) gate {
	var g gate
	paced := pace != nil && pace.hasPast()
	var setter *tier
	for i := range tiers {
		t := &tiers[i]
		if paced && t.room() > 0 {
			if i == 0 {
				g.bar, g.why = pace.price(t.room())
				g.bar = min(g.bar, b.pack.BarCap)
				continue
			}
			// The history is the whole pool's. A scope with a lower ceiling of its own keeps its ramp.
			if !t.narrowed {
				continue
			}
		}
		if bar := b.ramp(t.spent, t.ceiling-t.held); bar > g.bar {
			g.bar, setter = bar, t
		}
	}
	if setter != nil && (paced || setter.held > 0) {
		g.why = setter.describe()
	} else if pace != nil && !paced {
		g.why = "linear until there is a past day to pace by"
	}
	return g
}

func (t *tier) describe() string {
	words := fmt.Sprintf("%d of %d spent in %s", t.spent, t.ceiling, t.scope)
	if t.held > 0 {
		words += fmt.Sprintf(", %d reserved for others", t.held)
	}
	return words
}
