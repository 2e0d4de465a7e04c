package buddhi

import "context"

// deferralName is the record of the day on which a key was first denied.
func deferralName(key string) string { return "deferred/" + key }

// loadWait reads how long a key has waited and, if that is too long, what its scopes spent yesterday.
func (l *ledger) loadWait(ctx context.Context, tx Tx, patience int, ask *Ask) error {
	key := l.key(ask)
	if patience == 0 || key == nil || key.stored >= Admitted {
		return nil
	}
	if err := readRecord(ctx, tx, deferralName(ask.Key), &key.deferredOn); err != nil {
		return err
	}
	if key.overdue = key.deferredOn != nil && int(l.day-*key.deferredOn) >= patience; !key.overdue {
		return nil
	}
	if l.yesterday == nil {
		l.yesterday = map[Scope]int{}
	}
	for s := range ask.Scope.lineage {
		if _, loaded := l.yesterday[s]; loaded {
			continue
		}
		spent, err := tx.Spent(ctx, l.day-1, s)
		if err != nil {
			return err
		}
		l.yesterday[s] = spent
	}
	return nil
}

// idle reports whether a scope can spare an interruption for an ask that is under the bar. Such asks get only what yesterday
// left unused, and only the first half of today, so they take little from better ones.
func (b *budget) idle(scope Scope, l *ledger) bool {
	for _, t := range b.path(nil, scope, &l.spent) {
		if room := t.room(); room <= t.spent || room <= l.yesterday[t.scope] {
			return false
		}
	}
	return true
}

func (l *ledger) saveWait(ctx context.Context, tx Tx, name string, key *keyState) error {
	if key.beginsWait && key.state < Admitted {
		return writeRecord(ctx, tx, deferralName(name), l.day)
	}
	return nil
}
