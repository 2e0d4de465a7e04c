package buddhi

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// Effort names a level of spending on a model. A [PolicyPack] puts the levels in order.
type Effort string

// The usual efforts. A pack may name others.
const (
	Low    Effort = "low"
	Medium Effort = "medium"
	High   Effort = "high"
)

// Level is one effort and the model that serves it. With no model, the router's is used.
type Level struct {
	Effort Effort
	Model  string
}

// Pacing is the rule that sets the bar.
type Pacing uint8

const (
	// Linear raises the bar from BarBase to BarCap as the budget is spent.
	Linear Pacing = iota
	// Adaptive sets the bar to what the next interruption is likely to be worth if it is
	// kept for later, going by recent days. Until there is a past day, it is Linear.
	Adaptive
)

var pacingNames = [...]string{Linear: "linear", Adaptive: "adaptive"}

// String gives "linear" or "adaptive".
func (p Pacing) String() string {
	if int(p) >= len(pacingNames) {
		return fmt.Sprintf("Pacing(%d)", uint8(p))
	}
	return pacingNames[p]
}

// MarshalText gives "linear" or "adaptive".
func (p Pacing) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads "linear" or "adaptive".
func (p *Pacing) UnmarshalText(text []byte) error {
	i := slices.Index(pacingNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("unknown pacing %q: use linear or adaptive", text)
	}
	*p = Pacing(i)
	return nil
}

// Allocation is a scope's part of the day. The zero value changes nothing.
type Allocation struct {
	// Ceiling is the scope's own budget; 0 means the pack's. It is multiplied by Weight
	// (0 means 1), rounded, and kept between 1 and the parent's ceiling.
	Ceiling int
	Weight  float64
	// Reserve is how many interruptions are set aside for the scope. Others' spending
	// neither uses them up nor raises their bar.
	Reserve int
	// CostShare is the part of its parent's model spend that the scope may use, up to 1. 0 means 1.
	CostShare float64
}

// PolicyPack is all of the kernel's policy, as a value. Start from [StandardPack] or naive.Pack, and change what
// differs: a threshold that is left at 0 means 0, not a default.
type PolicyPack struct {
	Name, Version string

	// Trigger marks items in [PolicyPack.Condition]. It may be nil.
	Trigger func(Item) bool
	// Discard drops an item for which any predicate is true.
	Discard []func(Item) bool

	// Levels are the efforts, cheapest first, and EffortCeiling is the dearest allowed.
	Levels        []Level
	EffortCeiling Effort

	// An item has converged when its last change, passing over TransientChanges, is one
	// of CosmeticChanges. Every other kind is substantive.
	CosmeticChanges, TransientChanges []Change

	// JudgmentThreshold is the confidence from which the model decides alone. At 0 it always does.
	JudgmentThreshold float64
	// JudgmentCap, if set, makes the threshold rise with the stakes, in a line that reaches it at HighStakes.
	// From there a person is always asked. Streams keep the plain threshold, since entering one decides nothing.
	JudgmentCap float64
	Autonomy    Autonomy

	// Limits are held against a grant's Progress.
	Limits Limits
	// CountRounds stops work that has no round left, and does not take an unset count for the last round.
	CountRounds bool
	// DailyCost is the model spend of one day, as told to [Controller.Charge]. The zero value is no limit.
	DailyCost Cost

	// Validity holds the rules that every ask must pass. They see the item's own Question,
	// before the default wording fills an empty one.
	Validity []func(Ask) bool
	// Options, two to four, and the index of the starred one serve items that bring none.
	Options     []string
	Recommended int

	// Budget is the interruptions of one day, at least 1.
	Budget int
	// BarBase and BarCap are the bar with nothing spent and with the budget spent.
	BarBase, BarCap float64
	// HighStakes is the stakes from which an ask passes any bar. At 0 every ask does.
	HighStakes float64

	// Partition gives each stream's children a scope of their own, named by the stream's ID.
	Partition bool
	// Allocations are looked up by exact scope.
	Allocations map[Scope]Allocation
	// ChildAllocations serve every direct child of a scope that has no entry in Allocations.
	// Those children cannot be counted, so they share one Reserve: the scope's last Reserve
	// interruptions go only to children that have had fewer than that.
	ChildAllocations map[Scope]Allocation

	// Pacing is Linear by default.
	Pacing Pacing
	// HardCap denies any ask, however high its stakes, that would pass a ceiling or take another's reserve.
	HardCap bool
	// GrantsFlowDown makes a stream's effort the most that its children get.
	GrantsFlowDown bool
	// Patience, if set, is the days after which a denied key passes any bar while the budget is idle.
	Patience int
	// OnePool puts a scope that does not start at [Root] below it, in allocations too.
	OnePool bool
	// OpenStreams keeps a stream from hiding its children. One with no confidence, payload or question is entered,
	// and any other asks at the highest stakes in its tree.
	OpenStreams bool
	// Zone is where days end at midnight. Nil means UTC.
	Zone *time.Location
}

// Condition is Stage 0: it gives the item back with Triggered set by the pack's Trigger,
// at every depth. It drops, merges and rewrites nothing.
func (p PolicyPack) Condition(item Item) Item {
	item.Triggered = p.Trigger != nil && p.Trigger(item)
	item.Children = slices.Clone(item.Children)
	for i, child := range item.Children {
		item.Children[i] = p.Condition(child)
	}
	return item
}

// Day gives the day that t falls on in the pack's zone.
func (p PolicyPack) Day(t time.Time) Day {
	day, _ := wallClock(t, p.Zone)
	return day
}

// Validate reports what is wrong with the pack. [New] calls it.
func (p PolicyPack) Validate() error {
	var problems []error
	require := func(ok bool, problem string) {
		if !ok {
			problems = append(problems, errors.New(problem))
		}
	}
	require(p.Name != "" && p.Version != "", "a pack needs a name and a version")
	require(!slices.ContainsFunc(p.Discard, func(f func(Item) bool) bool { return f == nil }), "a discard predicate must not be nil")
	require(!slices.ContainsFunc(p.Validity, func(f func(Ask) bool) bool { return f == nil }), "a validity rule must not be nil")
	require(p.rank(p.EffortCeiling) >= 0, "the effort ceiling must be one of the levels")
	for i, level := range p.Levels {
		require(level.Effort != "" && p.rank(level.Effort) == i, "each level needs an effort of its own")
	}
	require(inUnit(p.JudgmentThreshold), "the judgment threshold must be from 0 to 1")
	require(p.JudgmentCap == 0 || p.JudgmentCap >= p.JudgmentThreshold && p.JudgmentCap <= 1, "the judgment cap must be 0, or from the threshold to 1")
	require(p.Autonomy.valid(), "autonomy needs a known mode, a tolerance between 0 and 1, and a start from 1 to 19")
	require(p.Limits.valid() && p.DailyCost.valid() && p.Patience >= 0, "limits, the daily cost and patience must be finite and not negative")
	require(usableOptions(p.Options, p.Recommended), "a pack needs two to four options, none blank, one of them recommended")
	require(p.Budget >= 1, "the budget must be at least 1")
	require(inUnit(p.BarBase) && inUnit(p.BarCap), "the bar's base and cap must be from 0 to 1")
	require(p.BarBase <= p.BarCap, "the bar's base must not be above its cap")
	require(inUnit(p.HighStakes), "the high-stakes threshold must be from 0 to 1")
	require(p.Pacing <= Adaptive, "pacing must be linear or adaptive")
	for _, allocations := range [...]map[Scope]Allocation{p.Allocations, p.ChildAllocations} {
		for scope, a := range allocations {
			if scope == "" || a.Ceiling < 0 || a.Reserve < 0 || !(a.Weight >= 0) || math.IsInf(a.Weight, 0) {
				problems = append(problems, fmt.Errorf("the allocation for %q needs a scope, and finite numbers that are not negative", scope))
			}
			require(inUnit(a.CostShare), "a cost share must be from 0 to 1")
			if placed := p.place(scope); placed != scope {
				_, twice := allocations[placed]
				require(!twice, fmt.Sprintf("%q and %q are one scope: keep one allocation", scope, placed))
			}
		}
	}
	if len(problems) > 0 {
		return errors.Join(problems...)
	}
	p.Allocations, p.ChildAllocations = p.placeAll(p.Allocations), p.placeAll(p.ChildAllocations)
	return newBudget(&p).validateReserves()
}

// clone shares nothing that the caller could change after the pack was validated.
func (p PolicyPack) clone() PolicyPack {
	p.Discard, p.Validity, p.Levels = slices.Clone(p.Discard), slices.Clone(p.Validity), slices.Clone(p.Levels)
	p.CosmeticChanges, p.TransientChanges = slices.Clone(p.CosmeticChanges), slices.Clone(p.TransientChanges)
	p.Allocations, p.ChildAllocations = p.placeAll(p.Allocations), p.placeAll(p.ChildAllocations)
	// Asks share these, so appending to one ask's must not write into the next's.
	p.Options = slices.Clip(slices.Clone(p.Options))
	return p
}

// rank gives an effort's place among the levels, or -1.
func (p *PolicyPack) rank(effort Effort) int {
	for i := range p.Levels {
		if p.Levels[i].Effort == effort {
			return i
		}
	}
	return -1
}

// place gives the scope that is charged for the one that a caller names.
func (p *PolicyPack) place(scope Scope) Scope {
	if scope = scope.orRoot(); p.OnePool && scope.pool() != Root {
		return Root + "/" + scope
	}
	return scope
}

func (p *PolicyPack) placeAll(allocations map[Scope]Allocation) map[Scope]Allocation {
	if allocations == nil {
		return nil
	}
	placed := make(map[Scope]Allocation, len(allocations))
	for scope, a := range allocations {
		placed[p.place(scope)] = a
	}
	return placed
}
