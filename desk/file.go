package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/store"
)

// File is [Desk.Ask] for Buddhi's own commands, whose questions have more to show than an item has. It is not for other programs, and may change.
//
// It takes items through Stage 0 and the kernel as one batch, and saves each question that is left in one write. drafts has them
// by the items' keys, which are their IDs. One that is marked Unasked is saved also if it goes ahead, so that it can be overruled.
// A crash between the charge and the write loses nothing: filing again finds the key admitted.
func (d *Desk) File(ctx context.Context, items []buddhi.Item, grant buddhi.Grant, drafts map[string]store.Offer) ([]buddhi.Outcome, error) {
	if _, err := d.sweep(ctx); err != nil {
		return nil, err
	}
	conditioned := make([]buddhi.Item, len(items))
	for i, item := range items {
		conditioned[i] = d.cfg.Pack.Condition(item)
	}
	outcomes, err := d.kernel.EvaluateBatch(ctx, conditioned, grant)
	if err != nil {
		return nil, fmt.Errorf("ask the kernel: %w", err)
	}
	return outcomes, d.db.SaveQuestions(ctx, d.person, d.cfg.Now(), offers(nil, items, outcomes, drafts))
}

// offers appends all that a person is to see. The budget rations pings, never the inbox.
func offers(all []store.Offer, items []buddhi.Item, outcomes []buddhi.Outcome, drafts map[string]store.Offer) []store.Offer {
	for i, out := range outcomes {
		all = offers(all, items[i].Children, out.Children, drafts)
		if draft, known := drafts[items[i].Key]; known {
			if offer, keep := offerOf(draft, out); keep {
				all = append(all, offer)
			}
		}
	}
	return all
}

func offerOf(offer store.Offer, out buddhi.Outcome) (_ store.Offer, keep bool) {
	if out.Dismissed {
		out.Disposition = buddhi.ModelHandled // the model has decided, and can be overruled
	}
	switch cmp.Or(out.Check, out.Disposition) {
	case buddhi.Escalated:
		offer.State = store.Asked
	case buddhi.Denied:
		offer.State = store.Deferred
	case buddhi.InvalidAsk:
		offer.State = store.Incomplete
	case buddhi.ModelHandled:
		offer.State = store.WentAhead
	default:
		return offer, false
	}
	keep = offer.Unasked || offer.State != store.WentAhead
	offer.Unasked, offer.Bar, offer.Reason = out.Disposition == buddhi.ModelHandled, out.Bar, out.Reason.String()
	if out.Ask == nil {
		return offer, keep
	}
	q := &offer.Question
	offer.Scope, q.Judgment, q.Worth = string(out.Ask.Scope), cmp.Or(q.Judgment, out.Ask.Why), 0
	if out.Ask.Confidence != q.AskWorth() {
		q.Worth = out.Ask.Confidence
	}
	if q.Judgment != "" && out.Check == 0 {
		offer.Reason = q.Judgment + "; as an ask, " + offer.Reason
	}
	return offer, keep
}

// checkStands is how long a spot check on work that went ahead is worth a place in the inbox.
const checkStands = 24 * time.Hour

// sweep takes old spot checks out of the inbox, and gives the deferred questions that are left.
func (d *Desk) sweep(ctx context.Context) (deferred []store.Question, _ error) {
	open, err := d.db.Questions(ctx, store.QuestionFilter{Person: d.person, Open: true})
	for _, q := range slices.DeleteFunc(open, d.foreign) {
		if q.Unasked && d.cfg.Now().Sub(q.CreatedAt) >= checkStands {
			err = errors.Join(err, d.db.Lapse(ctx, q.ID))
		} else if q.State == store.Deferred {
			deferred = append(deferred, q)
		}
	}
	return deferred, err
}

// Reoffer holds the deferred questions against the bar again, as one batch. They are not judged again, so none is taken from the person.
func (d *Desk) Reoffer(ctx context.Context) error {
	deferred, err := d.sweep(ctx)
	if err != nil {
		return err
	}
	asks := make([]buddhi.Ask, len(deferred))
	for i, q := range deferred {
		asks[i] = buddhi.Ask{Key: string(q.ID), ItemID: string(q.ID), Source: q.Source, Scope: buddhi.Scope(q.Scope), Stakes: q.Stakes, Confidence: q.AskWorth()}
	}
	outcomes, err := d.kernel.Offer(ctx, asks)
	if err != nil {
		return fmt.Errorf("ask the kernel: %w", err)
	}
	again := make([]store.Offer, len(deferred))
	for i, q := range deferred {
		again[i], _ = offerOf(store.Offer{Question: q.Question}, outcomes[i])
	}
	return d.db.SaveQuestions(ctx, d.person, d.cfg.Now(), again)
}
