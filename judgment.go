package buddhi

import (
	"context"
	"fmt"
	"math"
)

// judgment is the fourth decision: whether the model decides alone.
type judgment struct {
	alone bool
	check SpotCheck
	// disbelieved says that the item goes to a person whatever confidence it states.
	disbelieved bool
	reason      Reason
}

// Threshold gives the confidence that work of these stakes needs to be left to the model, before any [Autonomy].
// It is infinite where a person is always asked.
func (p PolicyPack) Threshold(stakes float64) float64 { return p.threshold(stakes) }

func (p *PolicyPack) threshold(stakes float64) float64 {
	switch {
	case !p.weighs():
		return p.JudgmentThreshold
	case stakes >= p.HighStakes:
		return math.Inf(1)
	}
	rise := max(0, p.JudgmentCap-p.JudgmentThreshold) * stakes / p.HighStakes
	// Rounded, so that a confidence of 0.7 reaches a threshold of 0.7.
	return math.Round((p.JudgmentThreshold+rise)*1e9) / 1e9
}

func (p *PolicyPack) weighs() bool { return p.JudgmentCap > 0 || p.Autonomy.Mode != Fixed }

// weigh is the fourth decision for an item that is no stream, under a pack that goes beyond the reference.
func (c *Controller) weigh(ctx context.Context, item *Item) (judgment, error) {
	pack := &c.cfg.Pack
	if item.Stakes >= pack.HighStakes {
		return judgment{disbelieved: true, reason: because("stakes of %.2f always ask", item.Stakes)}, nil
	}
	needed := pack.threshold(item.Stakes)
	j := judgment{alone: item.Confidence >= needed}
	sign, digits := ">=", 2
	if !j.alone {
		sign, digits = "<", digitsToTellApart(item.Confidence, needed)
	}
	j.reason = because("confidence %.*f %s %.*f at stakes %.2f", digits, item.Confidence, sign, digits, needed, item.Stakes)
	if item.Key == "" || !pack.Autonomy.covers(item.Confidence, needed) {
		return j, nil
	}
	j, err := c.earn(ctx, item, needed, j)
	if err != nil {
		return j, fmt.Errorf("judging %q: %w", item.ID, err)
	}
	return j, nil
}

// onlyGroups reports whether a stream has neither an opinion nor a question of its own.
func (it *Item) onlyGroups() bool {
	return it.Children != nil && it.Confidence == 0 && it.Payload == "" && it.Question == ""
}

// gravest gives the highest stakes in an item's tree.
func (it *Item) gravest() float64 {
	stakes := it.Stakes
	for i := range it.Children {
		if below := it.Children[i].gravest(); below > stakes {
			stakes = min(below, 1)
		}
	}
	return stakes
}
