package buddhi

import (
	"cmp"
	"context"
	"fmt"
)

// AutonomyMode says which way a person's answers may move the fourth decision.
type AutonomyMode uint8

const (
	// Fixed learns nothing: the threshold decides.
	Fixed AutonomyMode = iota
	// Careful can only ask more than the threshold would.
	Careful
	// Bolder can also let a source that has earned it go ahead a little below the threshold.
	Bolder
)

// Autonomy lets a source earn and lose the right to decide alone. It applies to items that have a Key, whose answers
// come back through [Controller.Learn]. Stakes from the pack's HighStakes always ask.
//
// The kernel keeps one number, the trust, for each source, kind, band of stakes and band of confidence. Below 1 it asks.
// From 1 it makes one spot check, drawn at random, for that many decisions taken alone. For each such number, in expectation,
// whatever the source does:
//
//	wrong decisions taken alone <= Tolerance × (decisions taken alone + agreements below 1) + 2×Start − 1
type Autonomy struct {
	Mode AutonomyMode
	// Tolerance is the share of wrong decisions that is borne at low stakes, above 0 and below 1.
	// It is halved from stakes of 0.4, and again from 0.7.
	Tolerance float64
	// Start is the trust in a new source whose confidence reaches the threshold, from 1 to 19. 0 means 1.
	Start float64
	// CheckAfter lets work go ahead beside its spot check, and makes a check that nobody answers cost no trust.
	// The bound then holds only as far as checks are answered at once, and leaves out the decisions that were checked.
	CheckAfter bool
	// Presume spares a source the spot checks while its trust is at Start or above, so that only an overruling brings them on.
	// The bound then does not hold: it is for work that a person sees anyway.
	Presume bool
}

// SpotCheck says whether an ask only checks a decision that the model could have taken alone.
type SpotCheck uint8

const (
	// NoCheck is a question that needs the person.
	NoCheck SpotCheck = iota
	// CheckBefore holds the work until it is answered.
	CheckBefore
	// CheckAfter is about work that has gone ahead.
	CheckAfter
)

const (
	leastTrust, mostTrust = 0.25, 19
	// reach is how far below the threshold autonomy can be earned.
	reach = 0.25
)

func (a Autonomy) valid() bool {
	return a.Mode == Fixed || a.Mode <= Bolder && a.Tolerance > 0 && a.Tolerance < 1 && (a.Start == 0 || a.Start >= 1 && a.Start <= mostTrust)
}

// covers leaves out a confidence of 0, which asks for a person.
func (a Autonomy) covers(confidence, needed float64) bool {
	return a.Mode != Fixed && confidence >= needed || a.Mode == Bolder && confidence > 0 && confidence >= needed-reach
}

// course is how a key was judged. The numbers are stored.
type course uint8

const (
	wentAlone course = iota + 1
	askedForLackOfTrust
	checkedBefore
	checkedAfter
	presumed
)

// trial is the record of one key's judgment. It keeps a retry from drawing again, and has all that learning needs.
type trial struct {
	Cell      string  `json:"cell"`
	Course    course  `json:"course"`
	Trust     float64 `json:"trust"`
	Tolerance float64 `json:"tolerance"`
	Answered  bool    `json:"answered,omitempty"`
	Overruled bool    `json:"overruled,omitempty"`
	// Moved is how far the answer moved the trust.
	Moved float64 `json:"moved,omitempty"`
}

func trialName(key string) string { return "trial/" + key }

// open gives an item's trial before the draw, with the trust that a new source has.
func (a Autonomy) open(item *Item, needed float64) trial {
	band := func(x float64, cuts ...float64) (n int) {
		for n < len(cuts) && x >= cuts[n] {
			n++
		}
		return n
	}
	stakes, confidence := band(item.Stakes, 0.4, 0.7), band(item.Confidence, needed, 0.8, 0.9)
	t := trial{
		Cell:  fmt.Sprintf("trust/%q/%q/%d/%d", item.Source, item.Kind, stakes, confidence),
		Trust: cmp.Or(a.Start, 1), Tolerance: a.Tolerance / float64(int(1)<<stakes),
	}
	if confidence == 0 {
		t.Trust = leastTrust
	}
	return t
}

// draw sets the course by a number from 0 up to 1, and gives the trust that is left.
func (t *trial) draw(luck float64, rule Autonomy) float64 {
	switch {
	case t.Trust < 1:
		t.Course = askedForLackOfTrust
	case rule.Presume && t.Trust >= cmp.Or(rule.Start, 1):
		t.Course = presumed
	case luck >= 1/(1+t.Trust):
		t.Course = wentAlone
	case rule.CheckAfter:
		t.Course = checkedAfter
	default:
		// The check is paid for as if overruled, so that silence earns nothing.
		t.Course = checkedBefore
		return t.lowered(t.Trust)
	}
	return t.Trust
}

func (t *trial) lowered(trust float64) float64 { return max(leastTrust, trust*(1+t.Tolerance)/2) }

// learn gives the trust after an answer.
func (t *trial) learn(trust float64, agreed bool) float64 {
	switch {
	case !agreed && t.Course != checkedBefore:
		trust = t.lowered(trust)
	case !agreed:
	case t.Course == checkedBefore:
		trust += t.Trust / 2
	case t.Course == checkedAfter, t.Course == askedForLackOfTrust && trust < 1:
		trust *= 1 + t.Tolerance/2
	}
	// Praise for a decision taken alone earns nothing: it was not drawn at random.
	return min(trust, mostTrust)
}

// overrides gives the judgment that the trial makes of the threshold's.
func (t *trial) overrides(plain judgment) judgment {
	words := plain.reason.note
	switch {
	case t.Overruled:
		return judgment{disbelieved: true, reason: because("a person has overruled this")}
	case t.Course == askedForLackOfTrust:
		return judgment{disbelieved: plain.alone, reason: because("%s; trust is %.2f, and going ahead takes 1", words, t.Trust)}
	case t.Course == presumed:
		return judgment{alone: true, reason: plain.reason}
	case t.Course == wentAlone:
		return judgment{alone: true, reason: because("%s; trusted, with 1 in %.0f checked", words, 1+t.Trust)}
	}
	j := judgment{check: CheckBefore, disbelieved: true, reason: because("%s; a spot check, as 1 in %.0f is", words, 1+t.Trust)}
	if t.Course == checkedAfter {
		j.alone, j.check = true, CheckAfter
	}
	return j
}

// earn judges a keyed item by its source's record.
func (c *Controller) earn(ctx context.Context, item *Item, needed float64, plain judgment) (j judgment, err error) {
	rule, luck := c.cfg.Pack.Autonomy, c.cfg.Rand()
	// Were the step to hold the item, every item would be moved to the heap.
	key, fresh := item.Key, rule.open(item, needed)
	err = c.cfg.Store.Update(ctx, func(tx Tx) error {
		var earlier trial
		if err := readRecord(ctx, tx, trialName(key), &earlier); err != nil {
			return err
		}
		t := fresh
		// Leave to go ahead holds only for the stakes and confidence that it was given for.
		if earlier.Cell == t.Cell || earlier.Overruled || earlier.Course == askedForLackOfTrust || earlier.Course == checkedBefore {
			j = earlier.overrides(plain)
			return nil
		}
		if state, err := tx.AskState(ctx, key); err != nil || state != Unseen {
			j = judgment{disbelieved: true, reason: because("the question is with a person already")}
			return err
		}
		if err := readRecord(ctx, tx, t.Cell, &t.Trust); err != nil {
			return err
		}
		if left := t.draw(luck, rule); left != t.Trust {
			if err := writeRecord(ctx, tx, t.Cell, left); err != nil {
				return err
			}
		}
		j = t.overrides(plain)
		return writeRecord(ctx, tx, trialName(key), t)
	})
	return j, err
}

// Learn tells the kernel whether a person agreed with the starred option of a key, which was asked or went ahead.
// Only the first word on a key counts, and one that [Autonomy] did not judge teaches nothing.
func (c *Controller) Learn(ctx context.Context, key string, agreed bool) error {
	return c.cfg.Store.Update(ctx, func(tx Tx) error { return Learn(ctx, tx, key, agreed) })
}

// Learn is [Controller.Learn] within a step, for a store that saves the answer in the same transaction.
func Learn(ctx context.Context, tx Tx, key string, agreed bool) error {
	var t trial
	if err := readRecord(ctx, tx, trialName(key), &t); err != nil || t.Course == 0 || t.Answered {
		return err
	}
	trust := t.Trust
	if err := readRecord(ctx, tx, t.Cell, &trust); err != nil {
		return err
	}
	learned := t.learn(trust, agreed)
	if err := writeRecord(ctx, tx, t.Cell, learned); err != nil {
		return err
	}
	t.Answered, t.Overruled, t.Moved = true, !agreed, learned-trust
	return writeRecord(ctx, tx, trialName(key), t)
}

// Unlearn takes back what [Learn] made of a key, when the person takes their word back. Their next word then counts.
func Unlearn(ctx context.Context, tx Tx, key string) error {
	var t trial
	if err := readRecord(ctx, tx, trialName(key), &t); err != nil || !t.Answered {
		return err
	}
	trust := t.Trust
	if err := readRecord(ctx, tx, t.Cell, &trust); err != nil {
		return err
	}
	if err := writeRecord(ctx, tx, t.Cell, min(max(trust-t.Moved, leastTrust), mostTrust)); err != nil {
		return err
	}
	t.Answered, t.Overruled, t.Moved = false, false, 0
	return writeRecord(ctx, tx, trialName(key), t)
}

// Trust gives how many items like this one go ahead for each that is checked, and changes nothing.
// Below 1 all are asked, and it is 0 where [Autonomy] has no say.
func (c *Controller) Trust(ctx context.Context, item Item) (float64, error) {
	rule, needed := c.cfg.Pack.Autonomy, c.cfg.Pack.threshold(item.Stakes)
	if !rule.covers(item.Confidence, needed) {
		return 0, nil
	}
	t := rule.open(&item, needed)
	err := c.cfg.Store.View(ctx, func(tx Tx) error { return readRecord(ctx, tx, t.Cell, &t.Trust) })
	return t.Trust, err
}
