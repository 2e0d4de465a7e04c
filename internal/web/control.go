package web

import (
	"net/http"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// controls is what a person can tell one pull request's loop.
type controls struct {
	FormToken string
	// Allowed is true for the person who gets its questions, while it is open.
	Allowed bool
	// Merging is "on", "off", or empty if no loop has said.
	Merging string
	// Fixes holds the fixes that can be reverted, by their findings' numbers.
	Fixes map[string]*revertible
}

type revertible struct {
	// Ordered is true once the revert is asked for.
	Ordered bool
	// Sharing counts the other findings that the same commit fixed.
	Sharing int
}

func controlsFor(t tile, st *review.State, formToken string) controls {
	c := controls{FormToken: formToken, Allowed: t.Owner == "" && !t.Phase.Final(), Fixes: map[string]*revertible{}}
	for _, merges := range []*bool{t.Status.Merges, st.Orders.Merge} {
		if merges != nil {
			c.Merging = map[bool]string{true: "on", false: "off"}[*merges]
		}
	}
	fixed, byCommit := st.At(review.StageFixed), map[review.SHA]int{}
	for _, point := range fixed {
		byCommit[point.Commit]++
	}
	for _, point := range fixed {
		if point.Revertible() && !t.Phase.Final() {
			c.Fixes[point.ID.Number()] = &revertible{point.RevertFor != "", byCommit[point.Commit] - 1}
		}
	}
	return c
}

func unchanged(status int, why string) *problem { return &problem{status, "Nothing was changed", why} }

// order takes an order from the one person who could answer the pull request's questions.
func (h *Handler) order(v *visit) error {
	pr, err := h.addressedPR(v)
	switch {
	case err != nil:
		return err
	case pr.Person != v.person:
		return unchanged(http.StatusForbidden, "This pull request's questions go to "+pr.Person+", and only they can steer it here.")
	case pr.Status.Phase.Final():
		return unchanged(http.StatusConflict, "This pull request is "+string(pr.Status.Phase)+" already.")
	}
	order, back := review.Order{Kind: review.OrderKind(v.r.PostForm.Get("order")), By: v.person, At: h.o.Clock.Now()}, prPath(pr.Ref)
	switch order.Kind {
	case review.OrderStop, review.OrderResume:
	case review.OrderMergeOn, review.OrderMergeOff:
		if pr.Ref.Local() {
			return unchanged(http.StatusConflict, "Local work is never merged.")
		}
	case review.OrderRevert:
		state, err := reconcile.Load(v.ctx(), h.o.Store, pr.Ref)
		if err != nil {
			return err
		}
		point, err := state.FindFix(v.r.PostForm.Get("finding"))
		if err != nil || string(point.Commit) != v.r.PostForm.Get("commit") {
			return unchanged(http.StatusConflict, "That fix is no longer on the branch as you saw it. Look at the pull request again.")
		}
		order.Point, back = point.ID, back+"#finding"+point.ID.Number()
	default:
		return unchanged(http.StatusUnprocessableEntity, "There is no such order.")
	}
	if pr.Person == store.Me {
		order.By = ""
	}
	if err := h.o.Store.Order(v.ctx(), pr.Ref, order); err != nil {
		return err
	}
	// This also ends a running agent. A loop that is merging is left alive, to take its place in the queue back.
	if order.Kind == review.OrderStop && pr.Status.Phase != review.PhaseMerging {
		if err := h.o.Store.RequestStop(v.ctx(), pr.Ref); err != nil {
			return err
		}
	}
	h.o.Log.Info("ordered", "pr", pr.Ref.String(), "order", order.Kind, "person", v.person)
	if err := h.wake(v.ctx(), pr.Ref); err != nil {
		h.o.Log.Warn("cannot wake a pull request", "pr", pr.Ref.String(), "error", err)
		return &problem{http.StatusBadGateway, "The loop did not start", "Your order is saved for the next one. " + text.Line(text.Clean(err.Error()), 300)}
	}
	return v.redirect(back)
}
