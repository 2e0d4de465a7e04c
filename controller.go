package buddhi

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"
)

// Config is a controller's five seams and its clock.
type Config struct {
	// Pack, Router and Store are required.
	Pack   PolicyPack
	Router Router
	Store  Store
	// Transport may be nil if the caller takes the asks from the outcomes.
	Transport EscalationTransport
	// OOB may be nil: nothing is then resolved out of band.
	OOB OOBSource
	// Now is time.Now if nil.
	Now func() time.Time
	// Rand draws spot checks, from 0 up to 1. A source must not be able to foresee it. Nil is math/rand/v2's Float64.
	Rand func() float64
}

// Controller takes items through the seven decisions. It is cheap to build, keeps no state
// outside its [Store], and is safe for concurrent use if its seams are.
type Controller struct {
	cfg    Config
	policy string
	// ceiling is the rank of the pack's EffortCeiling.
	ceiling int
	budget  budget
	// weighs and rations are false under the reference, which then pays for neither.
	weighs, rations bool
	// sending has the keys that are with the transport now.
	sending sync.Map
}

// New checks the configuration and builds a controller, which keeps its own copy of the pack.
func New(cfg Config) (*Controller, error) {
	if err := cfg.Pack.Validate(); err != nil {
		return nil, fmt.Errorf("policy pack: %w", err)
	}
	if cfg.Router == nil || cfg.Store == nil {
		return nil, errors.New("a controller needs a Router and a Store")
	}
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.Rand == nil {
		cfg.Rand = rand.Float64
	}
	cfg.Pack = cfg.Pack.clone()
	c := &Controller{cfg: cfg, policy: cfg.Pack.Name + "@" + cfg.Pack.Version, ceiling: cfg.Pack.rank(cfg.Pack.EffortCeiling)}
	c.budget = newBudget(&c.cfg.Pack)
	c.weighs = cfg.Pack.weighs()
	c.rations = cfg.Pack.CountRounds || cfg.Pack.Limits != Limits{} || cfg.Pack.DailyCost != Cost{}
	return c, nil
}

// ErrDelivery is wrapped, beside the transport's own error, when asks were admitted and
// charged but not delivered. The outcome that comes with it is complete, and marks them Undelivered.
// Evaluating a keyed item again delivers it with no second charge; an [Outbox] retries any ask.
var ErrDelivery = errors.New("delivery failed")

// Evaluate decides one item and, if it is a stream left to the model, each of its children
// in turn, to any depth. Each ask is admitted as it comes, so their order matters.
//
// A failed delivery stops nothing, and the first is reported at the end as [ErrDelivery].
// Any other error stops the evaluation and is reported instead: the outcome then holds what
// had been decided, which may be Undelivered, and the rest has no disposition.
func (c *Controller) Evaluate(ctx context.Context, item Item, grant Grant) (out Outcome, err error) {
	var undelivered error
	if err = c.evaluate(ctx, &item, &grant, &out, &undelivered); err == nil {
		err = undelivered
	}
	return out, err
}

func (c *Controller) evaluate(ctx context.Context, item *Item, grant *Grant, out *Outcome, undelivered *error) error {
	if err := c.decide(ctx, item, grant, out); err != nil {
		*out = Outcome{}
		return err
	}
	if out.awaitsAdmission() {
		return c.admitOne(ctx, out, undelivered)
	}
	if out.Disposition != ModelHandled || item.Children == nil {
		return nil
	}
	return c.enter(ctx, item, c.grantBelow(out, *grant), out, undelivered)
}

func (c *Controller) admitOne(ctx context.Context, out *Outcome, undelivered *error) error {
	step := newAdmission(1)
	defer step.release()
	step.offers = append(step.offers, offer{ask: out.Ask})
	if err := step.commit(ctx, c); err != nil {
		*out = Outcome{}
		return err
	}
	step.offers[0].report(out)
	if err := c.deliver(ctx, step.offers); err != nil {
		out.Undelivered = true
		if *undelivered == nil {
			*undelivered = err
		}
	}
	return nil
}

// enter is the closure: each child of a granted stream goes through the same evaluate.
func (c *Controller) enter(ctx context.Context, item *Item, grant Grant, out *Outcome, undelivered *error) error {
	out.Children = make([]Outcome, len(item.Children))
	for i := range item.Children {
		if err := c.evaluate(ctx, &item.Children[i], &grant, &out.Children[i], undelivered); err != nil {
			return err
		}
	}
	return nil
}

// EvaluateBatch decides items as [Controller.Evaluate] does, but admits all their asks, at
// every depth, in one atomic step and best first. So no item's outcome depends on the order
// of the items or of any stream's children. Only equal asks, from items of the same ID in
// streams of the same IDs, are taken as they come. The outcomes are in the items' order.
// The draws of [Autonomy] are the exception: each is made, and kept, as its item comes.
//
// After any error but [ErrDelivery] there are no outcomes and nothing was charged.
func (c *Controller) EvaluateBatch(ctx context.Context, items []Item, grant Grant) ([]Outcome, error) {
	var waiting []*place
	outcomes, err := c.decideAll(ctx, items, grant, nil, &waiting)
	if err != nil {
		return nil, err
	}
	return c.admitAll(ctx, outcomes, waiting)
}

// Offer takes asks that were denied through the seventh decision again, as one batch, with no new judgment.
// The outcomes are in the asks' order, and errors are as for [Controller.EvaluateBatch].
func (c *Controller) Offer(ctx context.Context, asks []Ask) ([]Outcome, error) {
	outcomes, waiting := make([]Outcome, len(asks)), make([]*place, len(asks))
	for i, ask := range asks {
		if !inUnit(ask.Stakes) || !inUnit(ask.Confidence) {
			return nil, fmt.Errorf("%w %q: stakes and confidence must be from 0 to 1", ErrInvalidItem, ask.ItemID)
		}
		ask.Scope = c.cfg.Pack.place(ask.Scope)
		outcomes[i] = Outcome{ID: ask.ItemID, Policy: c.policy, Ask: &ask}
		waiting[i] = &place{out: &outcomes[i]}
	}
	return c.admitAll(ctx, outcomes, waiting)
}

func (c *Controller) admitAll(ctx context.Context, outcomes []Outcome, waiting []*place) ([]Outcome, error) {
	if len(waiting) == 0 {
		return outcomes, nil
	}
	c.sortBestFirst(waiting)
	step := newAdmission(len(waiting))
	defer step.release()
	for _, p := range waiting {
		step.offers = append(step.offers, offer{ask: p.out.Ask})
	}
	if err := step.commit(ctx, c); err != nil {
		return nil, err
	}
	for i, p := range waiting {
		step.offers[i].report(p.out)
	}
	err := c.deliver(ctx, step.offers)
	if err != nil {
		for i, p := range waiting {
			p.out.Undelivered = step.offers[i].owed()
		}
	}
	return outcomes, err
}

func (c *Controller) decideAll(ctx context.Context, items []Item, grant Grant, stream *place, waiting *[]*place) ([]Outcome, error) {
	outcomes := make([]Outcome, len(items))
	for i := range items {
		item, out := &items[i], &outcomes[i]
		err := c.decide(ctx, item, &grant, out)
		if err == nil && out.Disposition == ModelHandled && item.Children != nil {
			out.Children, err = c.decideAll(ctx, item.Children, c.grantBelow(out, grant), &place{out, stream}, waiting)
		}
		if err != nil {
			return nil, err
		}
		if out.awaitsAdmission() {
			*waiting = append(*waiting, &place{out, stream})
		}
	}
	return outcomes, nil
}

func (o *Outcome) awaitsAdmission() bool { return o.Disposition == 0 }

func (c *Controller) grantBelow(stream *Outcome, grant Grant) Grant {
	if c.cfg.Pack.Partition {
		grant.Scope = grant.Scope.Child(stream.ID)
	}
	if c.cfg.Pack.GrantsFlowDown {
		grant.Effort = stream.Effort
	}
	return grant
}

// Exclude raises a source to a tier. It never lowers one.
func (c *Controller) Exclude(ctx context.Context, source string, tier Exclusion) error {
	if tier != Transient && tier != Permanent {
		return fmt.Errorf("excluding %q: the tier must be Transient or Permanent", source)
	}
	return c.cfg.Store.Update(ctx, func(tx Tx) error {
		current, err := tx.Exclusion(ctx, source)
		if err != nil || current >= tier {
			return err
		}
		return tx.SetExclusion(ctx, source, tier)
	})
}

// Retract lifts a transient exclusion. A permanent one stays.
func (c *Controller) Retract(ctx context.Context, source string) error {
	return c.cfg.Store.Update(ctx, func(tx Tx) error {
		current, err := tx.Exclusion(ctx, source)
		if err != nil || current != Transient {
			return err
		}
		return tx.SetExclusion(ctx, source, NotExcluded)
	})
}

// Standing is where a scope is in its day.
type Standing struct {
	Day Day
	// Spent can pass Ceiling unless the pack has a hard cap.
	Spent, Ceiling int
	// Bar is what a new ask in this scope would have to reach now.
	Bar float64
	// Capped says that the hard cap would deny it in any case.
	Capped bool
	// Why says what set the bar or the cap. It is empty for the plain ramp.
	Why string
}

// Standing reads a scope's standing now, and changes nothing. An empty scope means [Root].
func (c *Controller) Standing(ctx context.Context, scope Scope) (Standing, error) {
	scope = c.cfg.Pack.place(scope)
	day, clock := wallClock(c.cfg.Now(), c.cfg.Pack.Zone)
	var standing Standing
	err := c.cfg.Store.View(ctx, func(tx Tx) error {
		l := ledger{day: day, clock: clock}
		if err := l.load(ctx, tx, &c.budget, scope); err != nil {
			return err
		}
		pace := l.pacer(scope)
		if pace != nil {
			pace.observe(0) // The ask in question would itself count among today's.
		}
		g := c.budget.gate(scope, &l.spent, pace)
		standing = Standing{Day: day, Spent: l.spent.of(scope), Ceiling: c.budget.ceiling(scope), Bar: g.bar, Capped: g.capped, Why: g.why}
		return nil
	})
	if err != nil {
		return Standing{}, fmt.Errorf("reading the budget: %w", err)
	}
	return standing, nil
}
