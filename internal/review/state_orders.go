package review

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Order is something that a person tells a loop to do, unasked.
type Order struct {
	// ID keeps one comment from counting twice.
	ID   string    `json:"id"`
	Kind OrderKind `json:"kind"`
	// Point is the one whose fix is to be reverted.
	Point PointID   `json:"point,omitempty"`
	By    string    `json:"by,omitempty"`
	At    time.Time `json:"at"`
}

// OrderKind is a sort of order. Its values are stored, so they never change.
type OrderKind string

// The kinds of order.
const (
	OrderStop     OrderKind = "stop"
	OrderResume   OrderKind = "resume"
	OrderMergeOn  OrderKind = "merge-on"
	OrderMergeOff OrderKind = "merge-off"
	OrderRevert   OrderKind = "revert"
)

// Who names the person who gave the order.
func (o Order) Who() string { return answeredBy(Answer{By: o.By}) }

// Orders is what people have told the loop.
type Orders struct {
	Taken int
	// Stopped is true while an order to stop holds, whatever becomes of an answer that said so too.
	Stopped bool
	// Merge is the last word on merging. It is nil until there is one.
	Merge *bool

	stoppedAt, mergeOffAt time.Time
}

// Merges reports whether the loop is to merge, given what the settings say.
func (o Orders) Merges(setting bool) bool {
	if o.Merge == nil {
		return setting
	}
	return *o.Merge
}

// Ordered is an order, taken from the store.
type Ordered struct {
	Order Order `json:"order"`
}

// Taking gives the events that take some orders.
func Taking(orders []Order) (events []Event) {
	for _, order := range orders {
		events = append(events, Ordered{order})
	}
	return events
}

func (Ordered) kind() string { return "ordered" }

// A comment may be read long after it was written, and must not then lift what was forbidden since.
func (e Ordered) apply(st *State, at time.Time) {
	o, given := &st.Orders, e.Order
	o.Taken++
	switch given.Kind {
	case OrderStop:
		st.Questions.Stopped, o.Stopped, o.stoppedAt = true, true, given.At
	case OrderResume:
		if !given.At.Before(o.stoppedAt) {
			Resumed{}.apply(st, at)
		}
	case OrderMergeOff:
		o.Merge, o.mergeOffAt = new(false), given.At
	case OrderMergeOn:
		if !given.At.Before(o.mergeOffAt) {
			o.Merge = new(true)
		}
	case OrderRevert:
		if point := st.Point(given.Point); point != nil && point.Revertible() {
			point.RevertFor = given.Who()
		}
	}
}

// Revertible reports whether the point was settled by a commit of the loop's that is on the branch.
func (p *Point) Revertible() bool { return p.Stage == StageFixed && p.Commit != "" }

// FindFix gives the point that a person means by its number, or by the commit of its fix.
func (st *State) FindFix(typed string) (*Point, error) {
	name := strings.ToLower(strings.Trim(typed, "#` "))
	var found []*Point
	var numbers []string
	for _, point := range st.Findings.Points {
		byCommit := SHA(name).Names(point.Commit)
		if point.Revertible() && (byCommit || point.ID.Number() == name) {
			found, numbers = append(found, point), append(numbers, point.ID.Number())
		}
	}
	switch {
	case st.PR.State != PROpen:
		return nil, fmt.Errorf("the pull request is %s, so Buddhi can no longer push to it", strings.ToLower(string(st.PR.State)))
	case len(found) == 0:
		return nil, fmt.Errorf("%q names no fix of Buddhi's on this branch: give a fixed finding's number, or its commit", typed)
	case len(found) > 1:
		return nil, fmt.Errorf("that commit fixes findings %s: give one of those numbers", strings.Join(numbers, ", "))
	}
	return found[0], nil
}

// ToRevert gives the first point whose fix is still to be reverted, or nil.
func (st *State) ToRevert() *Point {
	if i := slices.IndexFunc(st.Findings.Points, func(p *Point) bool { return p.RevertFor != "" && p.Revertible() }); i >= 0 {
		return st.Findings.Points[i]
	}
	return nil
}

// SharingFix lists the other points that a point's commit has fixed.
func (st *State) SharingFix(point *Point) []*Point {
	return slices.DeleteFunc(st.At(StageFixed), func(p *Point) bool { return p == point || p.Commit != point.Commit })
}

// Reverted is the commit that takes a point's fix back. Nothing is on the forge yet.
type Reverted struct {
	Point PointID `json:"point"`
	// Tip is empty if the head has lost the fix already.
	Tip SHA `json:"tip,omitempty"`
	// Partly is true when the commit's other fixes stay.
	Partly bool `json:"partly,omitempty"`
}

func (Reverted) kind() string { return "reverted" }
func (e Reverted) apply(st *State, _ time.Time) {
	if e.Tip == "" {
		e.land(st)
		return
	}
	st.Branch.Unpushed = &Unpushed{From: st.Branch.Head, Tip: e.Tip, Revert: &e}
}

func (e Reverted) land(st *State) {
	point := st.Point(e.Point)
	if point == nil {
		return
	}
	b, fix := &st.Branch, point.Commit
	if !e.Partly {
		b.Commits = slices.DeleteFunc(b.Commits, func(c SHA) bool { return c == fix })
		for _, other := range st.SharingFix(point) {
			if other.RevertFor != "" {
				other.leaveUnfixed(e.Tip)
				continue
			}
			// Its cure is the very change that a person has refused, so only they can say what now.
			other.Stage, other.Commit, other.Outcome, other.Reactivated, other.Reverted = StageUndecided, "", "", true, true
		}
	}
	point.leaveUnfixed(e.Tip)
	if e.Tip != "" {
		// As one of the loop's own, the revert is guarded against a later fix that would undo it.
		b.Commits, b.landed[e.Tip], b.History = append(b.Commits, e.Tip), len(b.heads)-1, append(b.History, false)
	}
}

// leaveUnfixed settles a point whose fix a person did not want, with a ruling that its repeats inherit.
func (p *Point) leaveUnfixed(revert SHA) {
	label := "revert its fix, " + p.Commit.Short()
	if revert != "" {
		label += " (done in " + revert.Short() + ")"
	}
	p.obey(Option{Label: label, Effect: EffectSkip}, p.RevertFor)
	p.Undone, p.UndoneIn, p.Commit, p.RevertFor = p.Commit, revert, "", ""
}
