package web

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/buddhi/buddhi/internal/ask/followup"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const linesPerPage = 200

type pullRequestPage struct {
	tile
	Report   report.Report
	Controls controls
	// Files is true if the person can file its follow-ups, which outlasts the controls.
	Files    bool
	Cards    []card
	Timeline []moment
	Pager    pager
}

// moment is a line of the timeline, in the person's time zone.
type moment struct {
	report.Line
	Index int
	// NewDay is true for the first that is shown of each day.
	NewDay bool
}

// addressedPR gives the pull request that the address names, if the person may see it.
func (h *Handler) addressedPR(v *visit) (store.PR, error) {
	number, _ := strconv.Atoi(v.r.PathValue("number"))
	repo := review.Repo{Host: v.r.PathValue("host"), Owner: v.r.PathValue("owner"), Name: v.r.PathValue("name")}
	if key := repo.Key(); key != text.Plain(key) {
		return store.PR{}, errNotFound
	}
	// The store is read first, so that made-up names cost no request to the forge.
	pr, err := h.o.Store.PR(v.ctx(), review.Ref{Repo: repo, Number: number})
	if err == nil && !h.sees(v, pr.Ref.Repo) {
		err = cmp.Or[error](v.doubt, errNotFound)
	}
	return pr, err
}

func (h *Handler) pullRequest(v *visit) error {
	pr, err := h.addressedPR(v)
	if err != nil {
		return err
	}
	entries, err := reconcile.History(v.ctx(), h.o.Store, pr.Ref)
	if err != nil {
		return err
	}
	open, err := h.o.Store.Questions(v.ctx(), store.QuestionFilter{Ref: pr.Ref, Open: true})
	if err != nil {
		return err
	}
	decider, _ := h.o.Decider(v.ctx(), v.person) // Without one, times are in UTC.
	state := review.Fold(entries)
	orders, err := h.o.Store.Orders(v.ctx(), pr.Ref, state.Orders.Taken)
	if err != nil {
		return err
	}
	// An order shows at once, though the loop has yet to take it.
	for _, order := range orders {
		entries = append(entries, review.Entry{At: order.At, Event: review.Ordered{Order: order}})
		state.Apply(entries[len(entries)-1])
	}
	if resumed := (pr.Status.Stopped || pr.StopRequested) && len(orders) > 0 && orders[len(orders)-1].Kind == review.OrderResume; resumed {
		pr.StopRequested, pr.Status.Phase, pr.Status.Why = false, review.PhaseWorking, "about to go on"
	}
	pr.Status.Stopped = state.Questions.Stopped
	page := pullRequestPage{tile: newTile(&pr, len(open), v.person, h.o.Clock.Now()), Report: report.Of(pr.Ref, state, pr.Status)}
	page.Report.AddEvidence(state)
	if err := followup.Annotate(v.ctx(), h.o.Store, pr.Ref.Repo, page.Report); err != nil {
		return err
	}
	page.Controls, page.Files = controlsFor(page.tile, state, v.formToken()), h.o.Issues != nil && page.Owner == ""
	if page.Cards, err = h.cards(v, open); err != nil {
		return err
	}
	page.Timeline, page.Pager = paginate(newestFirst(report.Timeline(entries), cmp.Or(decider.Pack.Zone, time.UTC)), linesPerPage, v.r.URL)
	for i, m := range page.Timeline {
		page.Timeline[i].NewDay = i == 0 || m.At.YearDay() != page.Timeline[i-1].At.YearDay()
	}
	return h.show(v, http.StatusOK, view{Page: "pr", Tab: "board", Title: pr.Ref.String(), Every: live, Body: page})
}

func newestFirst(lines []report.Line, zone *time.Location) (moments []moment) {
	for i, line := range slices.Backward(lines) {
		line.At = line.At.In(zone)
		moments = append(moments, moment{Line: line, Index: i})
	}
	return moments
}
