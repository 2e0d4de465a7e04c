package web

import (
	"net/http"
	"time"

	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
)

// scoredPRs bounds the journals that one look reads.
const scoredPRs = 200

type reviewersPage struct {
	Scores []report.Score
	PRs    int
}

func (h *Handler) reviewers(v *visit) error {
	prs, err := h.visiblePRs(v)
	if err != nil {
		return err
	}
	prs = prs[:min(len(prs), scoredPRs)]
	var scorecard report.Scorecard
	for _, pr := range prs {
		state, err := reconcile.Load(v.ctx(), h.o.Store, pr.Ref)
		if err != nil {
			return err
		}
		scorecard.Add(state)
	}
	page := reviewersPage{Scores: scorecard.Scores(), PRs: len(prs)}
	return h.show(v, http.StatusOK, view{Page: "reviewers", Tab: "reviewers", Title: "Reviewers", Every: time.Minute, Body: page})
}
