package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const questionsPerPage = 50

type inboxPage struct {
	Cards    []card
	Pager    pager
	Quiet    int // of the open questions, those that pinged nobody
	Standing *buddhi.Standing
	Answered []answered
	// Partial is true if some may be missing, so that an empty list is no all-clear.
	Partial bool
}

// answered is a question, and where its pull request has got to since.
type answered struct {
	store.Question
	Phase review.Phase
}

func (h *Handler) latelyAnswered(v *visit) ([]answered, error) {
	const most, within = 5, 24 * time.Hour
	questions, err := h.o.Store.Questions(v.ctx(), store.QuestionFilter{Person: v.person, State: store.Answered, Since: h.o.Clock.Now().Add(-within)})
	questions = slices.DeleteFunc(questions, func(q store.Question) bool { return !h.sees(v, q.Ref.Repo) })
	slices.SortFunc(questions, func(a, b store.Question) int {
		return cmp.Or(b.EndedAt.Compare(a.EndedAt), cmp.Compare(b.Number, a.Number))
	})
	var lately []answered
	for _, q := range questions[:min(len(questions), most)] {
		// An agent's question has no pull request.
		pr, err := h.o.Store.PR(v.ctx(), q.Ref)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		lately = append(lately, answered{q, pr.Status.Phase})
	}
	return lately, err
}

func (h *Handler) openQuestions(v *visit) ([]store.Question, error) {
	open, err := h.o.Store.Questions(v.ctx(), store.QuestionFilter{Person: v.person, Open: true})
	return slices.DeleteFunc(open, func(q store.Question) bool { return !h.sees(v, q.Ref.Repo) }), err
}

func (h *Handler) inbox(v *visit) error {
	open, err := h.openQuestions(v)
	if err != nil {
		return err
	}
	var page inboxPage
	if page.Answered, err = h.latelyAnswered(v); err != nil {
		return err
	}
	// A budget that cannot be read must not hide the questions. Its own page shows the failure.
	if decider, err := h.o.Decider(v.ctx(), v.person); err == nil {
		if standing, err := decider.Standing(v.ctx()); err == nil {
			page.Standing = &standing
		}
	}
	// Among equal stakes a new question goes last, and moves nothing that is being read.
	slices.SortFunc(open, func(a, b store.Question) int {
		return cmp.Or(cmp.Compare(b.Stakes, a.Stakes), cmp.Compare(a.Number, b.Number))
	})
	for _, q := range open {
		if q.State != store.Asked {
			page.Quiet++
		}
	}
	page.Partial = v.doubt != nil
	var shown []store.Question
	shown, page.Pager = paginate(open, questionsPerPage, v.r.URL)
	for _, q := range shown {
		page.Cards = append(page.Cards, v.card(q))
	}
	return h.render(v, http.StatusOK, view{Page: "inbox", Tab: "inbox", Title: "Inbox", Every: live, Waiting: len(open), Body: page})
}

// addressed gives the question that the address names, if the person may see it.
func (h *Handler) addressed(v *visit) (card, error) {
	number, err := strconv.ParseInt(v.r.PathValue("number"), 10, 64)
	if err != nil {
		return card{}, errNotFound
	}
	q, err := h.o.Store.QuestionByNumber(v.ctx(), number)
	if err != nil {
		return card{}, err
	}
	if q.Ref == (review.Ref{}) && q.Person != v.person || !h.sees(v, q.Ref.Repo) {
		return card{}, cmp.Or[error](v.doubt, errNotFound)
	}
	return v.card(q), nil
}

func (h *Handler) question(v *visit) error {
	c, err := h.addressed(v)
	if err != nil {
		return err
	}
	return h.showQuestion(v, http.StatusOK, c)
}

func (h *Handler) showQuestion(v *visit, status int, c card) error {
	page := view{Page: "question", Tab: "inbox", Title: "Question " + strconv.FormatInt(c.Number, 10), Body: c}
	if c.Problem == "" {
		page.Every = live
	}
	return h.show(v, status, page)
}
