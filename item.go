package buddhi

import (
	"errors"
	"fmt"
)

// Change is the kind of one past change to an item. A [PolicyPack] says what each kind means.
type Change string

// The usual kinds of change. A pack may name others.
const (
	Substantive      Change = "substantive"
	Cosmetic         Change = "cosmetic"
	TransientFailure Change = "transient_failure"
)

// Item is one piece of work, or a stream of them. The kernel never modifies it.
type Item struct {
	// ID labels the outcome and need not be unique. Under Partition, sibling streams of one ID share a scope.
	ID string
	// Payload is the text that a person would be shown.
	Payload string
	// Source is who raised the item. Exclusions match it exactly.
	Source string
	// Stakes is the cost of a wrong decision, from 0 to 1.
	Stakes float64
	// Confidence is how sure the model is that it can decide, from 0 to 1.
	// Left unset, it is 0, so the item goes to a person unless the pack's threshold is 0 too.
	Confidence float64
	// Changes is the item's history, oldest first.
	Changes []Change
	// Meta is for the pack's predicates.
	Meta map[string]any
	// Triggered is set by [PolicyPack.Condition].
	Triggered bool
	// Free says that acting on the item takes no model work, so an evaluation never has it [Stopped] or [Postponed].
	Free bool
	// Dismissed says that the model holds it not worth acting on. That is judged as any verdict is,
	// and where it stands the item is [Discarded].
	Dismissed bool
	// Kind is the kind of question. [Autonomy] is earned apart for each source and kind.
	Kind string

	// Key names the item's ask across calls, days and processes: one key is charged and delivered once, until [Controller.Close].
	// Without a key, each evaluation is a new ask and the store remembers nothing of it.
	Key string
	// Question replaces the default wording of the ask.
	Question string
	// Options replace the pack's. Anything but two to four, none blank, is an [InvalidAsk].
	Options []string
	// Recommended is the index in Options of the starred one.
	Recommended int

	// Children makes the item a stream when it is not nil. A stream with no payload is described by
	// their number. Without the pack's OpenStreams, nothing else is derived from them.
	Children []Item
}

// ErrInvalidItem is wrapped by the error for stakes or confidence outside 0 to 1.
var ErrInvalidItem = errors.New("invalid item")

func (it *Item) validate() error {
	if !inUnit(it.Stakes) {
		return fmt.Errorf("%w %q: stakes must be from 0 to 1, not %v", ErrInvalidItem, it.ID, it.Stakes)
	}
	if !inUnit(it.Confidence) {
		return fmt.Errorf("%w %q: confidence must be from 0 to 1, not %v", ErrInvalidItem, it.ID, it.Confidence)
	}
	return nil
}

// inUnit is false for NaN.
func inUnit(x float64) bool { return x >= 0 && x <= 1 }

// Grant is what a caller, or a stream, gives the items below it.
type Grant struct {
	// Scope is where their asks are charged. Empty means [Root].
	Scope Scope
	// RoundsRemaining counts this round. At 1 or less, effort goes down one level.
	// Under the pack's CountRounds, none left is [Stopped], and 0 with no MaxRounds means that rounds are not counted.
	RoundsRemaining int
	// MaxRounds is the rounds that there were at first.
	MaxRounds int
	// Progress, if set, is held against the pack's Limits.
	Progress *Progress
	// Effort, if set, is the most that any of them gets.
	Effort Effort
}

// Ask is a question for a person.
type Ask struct {
	Key    string
	ItemID string
	Source string
	// Scope is where the ask is charged.
	Scope    Scope
	Question string
	Payload  string
	// Options has two to four entries, and Recommended is the index of the starred one.
	// Where the item brought none they are shared with other asks: copy them before changing one.
	Options     []string
	Recommended int
	Stakes      float64
	// Confidence is how sure the kernel is that a person is needed: the mean of the
	// stakes and the model's doubt. It is what the bar is compared with. The doubt counts as 1
	// where a person is asked whatever the model's confidence.
	Confidence float64
	// Repeat says that the key had been admitted before, so nothing was charged.
	Repeat bool
	Check  SpotCheck
	// Why says why the model does not decide alone. It is empty under the reference's fixed threshold.
	Why string
}
