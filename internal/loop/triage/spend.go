package triage

import (
	"context"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
)

// Spend gives the model and effort that the kernel allows for work of some severity that needs no decision.
func (d Decider) Spend(ctx context.Context, severity review.Severity) (review.Spend, error) {
	return d.allow(ctx, severity, "")
}

// SpendOnReading is Spend for reading findings. Any of them may be critical, so its effort is never lowered.
func (d Decider) SpendOnReading(ctx context.Context) (review.Spend, error) {
	return d.allow(ctx, review.Critical, buddhi.Medium)
}

func (d Decider) allow(ctx context.Context, severity review.Severity, most buddhi.Effort) (review.Spend, error) {
	at, err := d.desk(nil)
	if err != nil {
		return review.Spend{}, err
	}
	outcome, err := at.Kernel().Allow(ctx, buddhi.Item{ID: "work", Stakes: severity.Stakes()}, buddhi.Grant{Effort: most})
	return review.Spend{Model: outcome.Model, Effort: review.Effort(outcome.Effort)}, err
}

// Spending gives the person's model spend today.
func (d Decider) Spending(ctx context.Context) (buddhi.Spending, error) {
	at, err := d.desk(nil)
	if err != nil {
		return buddhi.Spending{}, err
	}
	return at.Kernel().Spending(ctx, buddhi.Root)
}

type payerKey struct{}

// OnAccountOf marks the launches under a context as a pull request's. Others, such as a dry run's, are neither refused nor charged.
func OnAccountOf(ctx context.Context, ref review.Ref) context.Context {
	return context.WithValue(ctx, payerKey{}, scopeOfPR(ref))
}

// MayLaunch gives a *review.LimitError once the day's model budget is gone. It stops work of many launches, which other loops spend beside.
func (d Decider) MayLaunch(ctx context.Context) error {
	if ctx.Value(payerKey{}) == nil {
		return nil
	}
	spending, err := d.Spending(ctx)
	if err == nil && d.Pack.Ration(spending, 1, "").Postponed {
		return &review.LimitError{What: "the limit on the day's model spend", Until: plan.Tomorrow(d.Pack, d.Clock.Now())}
	}
	return err
}

// Charge adds one launch to the day of its pull request, repository and person, even if ctx is done.
// It is called as the launch ends and never from the journal, so no restart charges anything twice.
func (d Decider) Charge(ctx context.Context, usage review.Usage) error {
	scope, known := ctx.Value(payerKey{}).(buddhi.Scope)
	cost := buddhi.Cost{USD: usage.USD, Tokens: usage.Tokens}
	if !known || cost == (buddhi.Cost{}) {
		return nil
	}
	at, err := d.desk(nil)
	if err != nil {
		return err
	}
	return at.Kernel().Charge(context.WithoutCancel(ctx), scope, cost)
}

// CostSince adds up the person's model spend over the last few days, counting today. The store keeps [buddhi.RetainedDays].
func (d Decider) CostSince(ctx context.Context, days int) (sum buddhi.Cost, today buddhi.Spending, err error) {
	if today, err = d.Spending(ctx); err != nil {
		return sum, today, err
	}
	err = d.Store.Budget(d.Person).View(ctx, func(tx buddhi.Tx) error {
		sum = today.Cost
		records, keeps := tx.(buddhi.RecordTx)
		for back := 1; keeps && back < min(days, buddhi.RetainedDays+1); back++ {
			cost, err := records.Cost(ctx, today.Day-buddhi.Day(back), buddhi.Root)
			if err != nil {
				return err
			}
			sum = sum.Plus(cost)
		}
		return nil
	})
	return sum, today, err
}
