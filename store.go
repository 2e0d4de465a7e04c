package buddhi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// Store keeps the kernel's state. It holds no policy: it only reads and writes values,
// atomically. Package storetest checks an implementation.
type Store interface {
	// Update runs step as if no other Update, in any process, ran at the same time.
	// Its writes are saved together if Update returns nil, and otherwise not at all; a step's
	// error is returned, wrapped or not. The store may roll back and run step again, but one
	// run at a time, and none may outlast Update, even if ctx is cancelled. A step is short,
	// and calls nothing but its Tx.
	Update(ctx context.Context, step func(Tx) error) error
	// View runs a step that only reads, and sees no Update half done. It too waits for its step.
	View(ctx context.Context, step func(Tx) error) error
}

// Tx is the state within one step. A read sees the step's own writes, and gives the zero
// value for what was never written.
type Tx interface {
	// Spent gives one scope's counter for a day.
	Spent(ctx context.Context, day Day, scope Scope) (int, error)
	// SetSpent replaces that one counter; the kernel sets the ancestors' itself.
	SetSpent(ctx context.Context, day Day, scope Scope, spent int) error

	// AskState gives what is known of a key. It belongs to no day, and Forget leaves it.
	AskState(ctx context.Context, key string) (AskState, error)
	// SetAskState replaces it.
	SetAskState(ctx context.Context, key string, state AskState) error

	// Exclusion gives a source's tier.
	Exclusion(ctx context.Context, source string) (Exclusion, error)
	// SetExclusion replaces it, with a lower one too: the kernel guards the lattice itself.
	SetExclusion(ctx context.Context, source string, tier Exclusion) error

	// History gives a pool's pacing records for the days from first to last inclusive,
	// oldest first. A record is opaque binary, typically a few hundred bytes and at most 4 KB.
	// Neither side modifies one after handing it over.
	History(ctx context.Context, pool Scope, first, last Day) ([][]byte, error)
	// SetHistory replaces a pool's record for one day.
	SetHistory(ctx context.Context, pool Scope, day Day, record []byte) error

	// Forget deletes the counters and pacing records of all days before the given one.
	Forget(ctx context.Context, before Day) error
}

// RecordTx is a [Tx] that also keeps model spend and named records. Only DailyCost, Autonomy and Patience in a pack need one.
type RecordTx interface {
	Tx
	// Cost gives one scope's model spend for a day. Forget deletes those of earlier days too.
	Cost(ctx context.Context, day Day, scope Scope) (Cost, error)
	// SetCost replaces it; the kernel sets the ancestors' itself.
	SetCost(ctx context.Context, day Day, scope Scope, cost Cost) error
	// Record gives a small opaque value that belongs to no day, or nothing. Neither side modifies one after handing it over.
	Record(ctx context.Context, name string) ([]byte, error)
	// SetRecord replaces it. An empty one deletes it.
	SetRecord(ctx context.Context, name string, record []byte) error
}

func recordsOf(tx Tx) (RecordTx, error) {
	records, ok := tx.(RecordTx)
	if !ok {
		return nil, errors.New("the store's Tx is no RecordTx: implement that, or leave DailyCost, Autonomy and Patience unset")
	}
	return records, nil
}

// readRecord leaves into as it is if there is no record.
func readRecord[T any](ctx context.Context, tx Tx, name string, into *T) error {
	records, err := recordsOf(tx)
	if err != nil {
		return err
	}
	record, err := records.Record(ctx, name)
	if err != nil || len(record) == 0 {
		return err
	}
	if err := json.Unmarshal(record, into); err != nil {
		return fmt.Errorf("record %s: %w", name, err)
	}
	return nil
}

func writeRecord[T any](ctx context.Context, tx Tx, name string, value T) error {
	records, err := recordsOf(tx)
	if err != nil {
		return err
	}
	record, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return records.SetRecord(ctx, name, record)
}

// RetainedDays is how many days before today a [Store] keeps counters and pacing records for.
const RetainedDays = 28

// AskState is what a [Store] knows of an ask's key. The numbers are stable and may be stored.
type AskState uint8

const (
	// Unseen was never offered, or has been closed.
	Unseen AskState = iota
	// Offered was denied, and is already counted in the pacing history.
	Offered
	// Admitted has been charged.
	Admitted
	// Delivered has also reached the controller's transport.
	Delivered
)

// Exclusion is a source's place in the two-tier lattice. An excluded source interrupts
// nobody, whatever the stakes. The numbers are stable and may be stored.
type Exclusion uint8

const (
	// NotExcluded may interrupt.
	NotExcluded Exclusion = iota
	// Transient is lifted by [Controller.Retract].
	Transient
	// Permanent is never lifted.
	Permanent
)
