package web

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// scoredPRs bounds the journals that one look reads.
const scoredPRs = 200

type reviewersPage struct {
	Scores []report.Score
	PRs    int
}

// eachScored reads the journals that the scores are made of, and says how many there were.
func (h *Handler) eachScored(v *visit, read func(*store.PR, *review.State)) (int, error) {
	prs, _, err := h.visiblePRs(v, &h.everything)
	if err != nil {
		return 0, err
	}
	prs = prs[:min(len(prs), scoredPRs)]
	for _, pr := range prs {
		state, err := reconcile.Load(v.ctx(), h.o.Store, pr.Ref)
		if err != nil {
			return 0, err
		}
		read(pr, state)
	}
	return len(prs), nil
}

func (h *Handler) reviewers(v *visit) error {
	var sum review.Tally
	prs, err := h.eachScored(v, func(_ *store.PR, state *review.State) { sum.Add(report.Tally(state)) })
	if err != nil {
		return err
	}
	page := reviewersPage{Scores: report.Scores(sum), PRs: prs}
	return h.show(v, http.StatusOK, view{Page: "reviewers", Tab: "reviewers", Title: "Reviewers", Every: time.Minute, Body: page})
}

// A figure is one of a reviewer's, with what it counts.
type figure struct {
	Key, Name string
	// counts is nil for the figures that are about reviews.
	counts func(report.Credit) bool
}

var figures = []figure{
	{"all", "Findings", func(report.Credit) bool { return true }},
	{"judged", "Judged", func(c report.Credit) bool { return c.Judged }},
	{"valid", "Valid", func(c report.Credit) bool { return c.Valid }},
	{"alone", "Found alone", func(c report.Credit) bool { return c.Alone }},
	{"follow-ups", "Follow-ups", func(c report.Credit) bool { return c.FollowUp }},
	{"reviews", "Reviews", nil},
}

type creditsPage struct {
	Reviewer string
	Figure   figure
	Figures  []figure
	Rows     []credited
	Pager    pager
}

// credited is one finding, or one review, behind a figure.
type credited struct {
	Ref                 review.Ref
	Anchor, Title, Note string
	// Pill is the finding's worth, if that is known.
	Pill string
}

func (h *Handler) reviewerFindings(v *visit) error {
	query := v.r.URL.Query()
	page := creditsPage{Reviewer: text.Line(text.Clean(query.Get("of")), 100), Figures: figures}
	page.Figure = figures[max(0, slices.IndexFunc(figures, func(f figure) bool { return f.Key == query.Get("figure") }))]
	var rows []credited
	if _, err := h.eachScored(v, func(pr *store.PR, state *review.State) { rows = append(rows, page.rowsOf(pr, state)...) }); err != nil {
		return err
	}
	page.Rows, page.Pager = paginate(rows, rowsPerPage, v.r.URL)
	return h.show(v, http.StatusOK, view{Page: "credits", Tab: "reviewers", Title: page.Reviewer, Every: time.Minute, Body: page})
}

func (p creditsPage) rowsOf(pr *store.PR, state *review.State) (rows []credited) {
	if p.Figure.counts == nil {
		return reviewsBy(state.Panel.Members[p.Reviewer], pr)
	}
	for _, point := range state.Findings.Points {
		credit := report.CreditFor(point, state)
		if !slices.Contains(credit.Reviewers, p.Reviewer) || !p.Figure.counts(credit) {
			continue
		}
		row := credited{Ref: pr.Ref, Anchor: "finding" + point.ID.Number(), Title: point.Title, Note: point.Outcome}
		if credit.FollowUp {
			row.Pill = "follow-up"
		} else if credit.Valid {
			row.Pill = "valid"
		} else if credit.Judged {
			row.Pill = "not valid"
		}
		rows = append(rows, row)
	}
	return rows
}

func reviewsBy(member *review.Member, pr *store.PR) (rows []credited) {
	if member == nil {
		return nil
	}
	for _, head := range slices.Sorted(maps.Keys(member.Passes)) {
		if pass := member.Passes[head]; pass.Finished() {
			row := credited{Ref: pr.Ref, Anchor: "findings", Title: cmp.Or(pr.Status.Title, pr.Ref.String()), Note: "Reviewed " + head.Short()}
			if pass.Delay > 0 {
				row.Note += ", after " + text.Span(pass.Delay)
			}
			rows = append(rows, row)
		}
	}
	return rows
}
