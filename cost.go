package buddhi

import (
	"cmp"
	"context"
	"fmt"
	"math"
)

// Cost is model spend. Work counts in dollars where it has a price, and otherwise in tokens, never in both.
// As a limit, each field is the whole allowance in its own unit, or 0 for none: half the dollars and half the tokens use it up.
type Cost struct {
	USD    float64 `json:"usd"`
	Tokens int64   `json:"tokens"`
}

// Plus adds two costs.
func (c Cost) Plus(d Cost) Cost {
	return Cost{c.USD + d.USD, c.Tokens + min(d.Tokens, math.MaxInt64-c.Tokens)}
}

// String gives words such as "$1.20" or "$1.20 and 300 tokens".
func (c Cost) String() string { return c.words("and") }

func (c Cost) asLimit() string { return c.words("or") }

func (c Cost) words(link string) string {
	switch {
	case c.Tokens == 0:
		return fmt.Sprintf("$%.2f", c.USD)
	case c.USD == 0:
		return fmt.Sprintf("%d tokens", c.Tokens)
	}
	return fmt.Sprintf("$%.2f %s %d tokens", c.USD, link, c.Tokens)
}

func (c Cost) valid() bool { return c.USD >= 0 && !math.IsInf(c.USD, 0) && c.Tokens >= 0 }

func (c Cost) shareOf(limit Cost) (share float64) {
	if limit.USD > 0 {
		share += c.USD / limit.USD
	}
	if limit.Tokens > 0 {
		share += float64(c.Tokens) / float64(limit.Tokens)
	}
	// Rounded, so that ten charges of a tenth use it up.
	return math.Round(share*1e9) / 1e9
}

// Charge adds what a launch of the model cost to today's spend of a scope and of every ancestor.
// It never refuses for lack of budget, since the money is gone.
func (c *Controller) Charge(ctx context.Context, scope Scope, cost Cost) error {
	if !cost.valid() {
		return fmt.Errorf("charging %v: a cost must be finite and not negative", cost)
	}
	scope = c.cfg.Pack.place(scope)
	day, _ := wallClock(c.cfg.Now(), c.cfg.Pack.Zone)
	err := c.cfg.Store.Update(ctx, func(tx Tx) error {
		records, err := recordsOf(tx)
		if err != nil {
			return err
		}
		newDay := false
		for s := range scope.lineage {
			before, err := records.Cost(ctx, day, s)
			if err != nil {
				return err
			}
			newDay = newDay || s == s.pool() && before == Cost{}
			if err := records.SetCost(ctx, day, s, before.Plus(cost)); err != nil {
				return err
			}
		}
		if newDay {
			return tx.Forget(ctx, day-RetainedDays)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("charging %v: %w", cost, err)
	}
	return nil
}

// Spending is where a scope is in its day's model spend.
type Spending struct {
	Day  Day
	Cost Cost
	// Used is the share that is gone of the tightest allowance on the scope's path, and Tightest is whose that is.
	// It can pass 1, and is 0 if the pack has no DailyCost.
	Used     float64
	Tightest Scope
}

// Spending reads a scope's model spend today, and changes nothing. An empty scope means [Root].
func (c *Controller) Spending(ctx context.Context, scope Scope) (Spending, error) {
	scope = c.cfg.Pack.place(scope)
	day, _ := wallClock(c.cfg.Now(), c.cfg.Pack.Zone)
	var spending Spending
	err := c.cfg.Store.View(ctx, func(tx Tx) error {
		records, err := recordsOf(tx)
		if err != nil {
			return err
		}
		spending = Spending{Day: day, Tightest: scope.pool()}
		share := 1.0
		for s := range scope.lineage {
			if spending.Cost, err = records.Cost(ctx, day, s); err != nil {
				return err
			}
			a, _ := c.budget.allocation(s)
			share *= cmp.Or(a.CostShare, 1)
			if used := spending.Cost.shareOf(c.cfg.Pack.DailyCost) / share; used > spending.Used {
				spending.Used, spending.Tightest = used, s
			}
		}
		return nil
	})
	if err != nil {
		return Spending{}, fmt.Errorf("reading the model spend: %w", err)
	}
	return spending, nil
}

// Allow says whether the model may be launched now, and on what effort, for work that needs no judgment: it has been decided
// already, or only prepares a decision. The outcome is [ModelHandled], [Stopped] or [Postponed], and nothing is changed.
//
// If each launch follows an Allow and is followed by a [Controller.Charge], the day is overspent by no more than the launches in flight.
func (c *Controller) Allow(ctx context.Context, item Item, grant Grant) (Outcome, error) {
	if err := item.validate(); err != nil {
		return Outcome{}, err
	}
	out := Outcome{ID: item.ID, Policy: c.policy, Disposition: ModelHandled, Reason: because("within the limits")}
	route, err := c.cfg.Router.Recommend(ctx, item)
	if err != nil {
		return Outcome{}, fmt.Errorf("routing %q: %w", item.ID, err)
	}
	if err = c.cfg.Pack.spend(&route, c.ceiling, &grant, &out); err == nil {
		err = c.ration(ctx, &item, &grant, route.Model, &out)
	}
	if err != nil {
		return Outcome{}, err
	}
	return out, nil
}

// Work of no stakes loses a level of effort, and is postponed, from these shares of the day's spend. Both rise to 1 at high stakes.
const lowerFrom, postponeFrom = 0.2, 0.5

// ration stops, postpones or cheapens work that was left to the model.
func (c *Controller) ration(ctx context.Context, item *Item, grant *Grant, routersModel string, out *Outcome) error {
	pack := &c.cfg.Pack
	if stop, ok := pack.stop(grant); ok {
		out.Disposition, out.Stop, out.Reason = Stopped, stop.Cause, because("%s", stop.Reason)
		return nil
	}
	if pack.DailyCost == (Cost{}) {
		return nil
	}
	spending, err := c.Spending(ctx, grant.Scope)
	if err != nil {
		return err
	}
	switch r := pack.Ration(spending, item.Stakes, out.Effort); {
	case r.Postponed:
		out.Disposition, out.Reason = Postponed, because("%s", r.Reason)
	case r.Lowered != Level{}:
		out.Reason = because("%v; %s", out.Reason, r.Reason)
		out.Effort, out.Model, out.Routing.thrifty = r.Lowered.Effort, cmp.Or(r.Lowered.Model, routersModel), true
	}
	return nil
}

// Ration is what the day's model spend takes from some work. The zero value takes nothing.
type Ration struct {
	Postponed bool
	// Lowered is the level to work at, if that is not the one asked for.
	Lowered Level
	Reason  string
}

// Ration is the rule by which a controller cheapens and postpones work. It is pure, so a planner can call it.
func (p PolicyPack) Ration(spending Spending, stakes float64, effort Effort) Ration {
	weight := 1.0
	if stakes < p.HighStakes {
		weight = stakes / p.HighStakes
	}
	if spending.Used < lowerFrom+(1-lowerFrom)*weight {
		return Ration{}
	}
	whose := "the day's model budget"
	if spending.Tightest.orRoot() != Root {
		whose += " for " + string(spending.Tightest)
	}
	state := fmt.Sprintf("%.0f%% of %s is spent", math.Floor(100*spending.Used), whose)
	switch rank := p.rank(effort); {
	case spending.Used >= postponeFrom+(1-postponeFrom)*weight:
		return Ration{Postponed: true, Reason: fmt.Sprintf("%s, so work at stakes %.2f waits for tomorrow", state, stakes)}
	case rank > 0:
		level := p.Levels[rank-1]
		return Ration{Lowered: level, Reason: fmt.Sprintf("effort lowered from %s to %s, as %s", effort, level.Effort, state)}
	}
	return Ration{}
}
