package buddhi

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// decide takes the first six decisions, which charge nothing. If none of them ends the
// evaluation, out has an ask and no disposition.
func (c *Controller) decide(ctx context.Context, item *Item, grant *Grant, out *Outcome) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := item.validate(); err != nil {
		return err
	}
	pack := &c.cfg.Pack
	out.ID, out.Policy = item.ID, c.policy

	for i, discard := range pack.Discard {
		if discard(*item) {
			out.Disposition, out.Reason = Discarded, Reason{rule: ruleDiscarded, index: int32(i)}
			return nil
		}
	}

	route, err := c.cfg.Router.Recommend(ctx, *item)
	if err != nil {
		return fmt.Errorf("routing %q: %w", item.ID, err)
	}
	if err := pack.spend(&route, c.ceiling, grant, out); err != nil {
		return err
	}

	if pack.converged(item.Changes) {
		out.Disposition, out.Reason = Converged, Reason{rule: ruleConverged}
		return nil
	}

	if c.weighs && item.Children == nil {
		return c.decideByStakes(ctx, item, grant, route.Model, out)
	}
	switch {
	case item.Confidence >= pack.JudgmentThreshold:
		out.Reason = Reason{rule: ruleConfident, value: item.Confidence, limit: pack.JudgmentThreshold}
	case pack.OpenStreams && item.onlyGroups():
		out.Reason = because("the stream only groups its items")
	default:
		return c.question(ctx, item, grant, nil, out)
	}
	out.Dismissed = item.Dismissed
	if out.Disposition = out.alone(); c.rations && item.Children == nil && !item.Free && !item.Dismissed {
		return c.ration(ctx, item, grant, route.Model, out)
	}
	return nil
}

// decideByStakes goes on from the fourth decision for an item that is no stream, under a pack that weighs stakes.
func (c *Controller) decideByStakes(ctx context.Context, item *Item, grant *Grant, routersModel string, out *Outcome) error {
	j, err := c.weigh(ctx, item)
	if err != nil {
		return err
	}
	if !j.alone {
		return c.question(ctx, item, grant, &j, out)
	}
	out.Dismissed = item.Dismissed
	out.Disposition, out.Reason = out.alone(), j.reason
	if !item.Free && !item.Dismissed {
		if err := c.ration(ctx, item, grant, routersModel, out); err != nil {
			return err
		}
	}
	if j.check == CheckAfter && out.Disposition == out.alone() {
		if out.Ask, _ = c.cfg.Pack.ask(item, grant.Scope, &j); out.Ask != nil {
			out.Disposition = 0
		}
	}
	return nil
}

// question takes the fifth and sixth decisions. Under the plain threshold there is no judgment to pass on.
func (c *Controller) question(ctx context.Context, item *Item, grant *Grant, j *judgment, out *Outcome) error {
	var flaw Reason
	if out.Ask, flaw = c.cfg.Pack.ask(item, grant.Scope, j); out.Ask == nil {
		out.Disposition, out.Reason = InvalidAsk, flaw
		return nil
	}
	if c.cfg.OOB == nil {
		return nil
	}
	resolved, err := c.cfg.OOB.Resolved(ctx, *item)
	if err != nil {
		return fmt.Errorf("checking whether %q is resolved: %w", item.ID, err)
	}
	if resolved {
		out.Disposition, out.Reason = ResolvedOOB, Reason{rule: ruleResolved}
	}
	return nil
}

func (p *PolicyPack) spend(route *Route, ceiling int, grant *Grant, out *Outcome) error {
	out.Routing.advised, out.Routing.ceiling, out.Routing.rationale = route.Effort, p.EffortCeiling, route.Rationale
	rank := ceiling
	if advised := p.rank(route.Effort); advised >= 0 {
		rank = min(rank, advised)
	}
	if grant.RoundsRemaining <= 1 && rank > 0 && (!p.CountRounds || grant.countsRounds()) {
		rank--
		out.Routing.lastRound = true
	}
	// The grant comes last: a stream's effort has already paid for the last round.
	if grant.Effort != "" {
		granted := p.rank(grant.Effort)
		if granted < 0 {
			return fmt.Errorf("the granted effort %q is not one of the pack's levels", grant.Effort)
		}
		rank, out.Routing.bounded = min(rank, granted), granted < rank
	}
	if out.Effort, out.Model = p.Levels[rank].Effort, p.Levels[rank].Model; out.Model == "" {
		out.Model = route.Model
	}
	return nil
}

func (p *PolicyPack) converged(changes []Change) bool {
	for _, change := range slices.Backward(changes) {
		if !slices.Contains(p.TransientChanges, change) {
			return slices.Contains(p.CosmeticChanges, change)
		}
	}
	return false
}

// ask builds the item's question, or says why it cannot be put to a person.
func (p *PolicyPack) ask(item *Item, scope Scope, j *judgment) (*Ask, Reason) {
	ask := Ask{
		Key: item.Key, ItemID: item.ID, Source: item.Source, Scope: p.place(scope),
		Question: item.Question, Payload: item.Payload, Options: p.Options, Recommended: p.Recommended,
		Stakes: item.Stakes,
	}
	if p.OpenStreams {
		ask.Stakes = item.gravest()
	}
	ask.Confidence = AskConfidence(ask.Stakes, item.Confidence)
	if j != nil {
		if ask.Check, ask.Why = j.check, j.reason.note; j.disbelieved {
			ask.Confidence = AskConfidence(ask.Stakes, 0)
		}
	}
	if len(item.Options) > 0 {
		if !usableOptions(item.Options, item.Recommended) {
			return nil, Reason{rule: ruleBadOptions}
		}
		ask.Options, ask.Recommended = item.Options, item.Recommended
	}
	if ask.Payload == "" && item.Children != nil {
		ask.Payload = fmt.Sprintf("<stream %s: %d item(s)>", item.ID, len(item.Children))
	}
	for i, valid := range p.Validity {
		if !valid(ask) {
			return nil, Reason{rule: ruleInvalid, index: int32(i)}
		}
	}
	if ask.Question == "" {
		ask.Question = "What should be done with this item?"
	}
	// Copied last, so that an invalid ask allocates nothing.
	if len(item.Options) > 0 {
		ask.Options = slices.Clone(item.Options)
	}
	return new(ask), Reason{}
}

const minOptions, maxOptions = 2, 4

func usableOptions(options []string, recommended int) bool {
	blank := func(option string) bool { return strings.TrimSpace(option) == "" }
	return len(options) >= minOptions && len(options) <= maxOptions &&
		recommended >= 0 && recommended < len(options) && !slices.ContainsFunc(options, blank)
}

// AskConfidence is how sure the kernel is that an item of these stakes and confidence deserves a person.
// It is what the bar is held against.
func AskConfidence(stakes, confidence float64) float64 {
	// The conversions forbid a fused multiply-add, which would move ties with the bar.
	return float64(0.5*stakes) + float64(0.5*(1-confidence))
}
