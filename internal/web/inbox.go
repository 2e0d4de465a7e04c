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
	Cards []card
	Pager pager
	// Open counts the questions that want an answer, on all pages.
	Open     int
	Quiet    int // of the open questions, those that pinged nobody
	Standing *buddhi.Standing
	Answered []answered
	// Partial is true if some may be missing, so that an empty list is no all-clear.
	Partial bool
	// FirstUse is true while there is no pull request to see.
	FirstUse bool
}

// answered is a question, and where its pull request has got to since.
type answered struct {
	store.Question
	Phase review.Phase
}

// answeredToday lists the person's answers of the last day, the latest first.
func (h *Handler) answeredToday(v *visit) ([]store.Question, error) {
	questions, err := h.o.Store.Questions(v.ctx(), store.QuestionFilter{Person: v.person, State: store.Answered, Since: h.o.Clock.Now().Add(-24 * time.Hour)})
	questions = slices.DeleteFunc(questions, func(q store.Question) bool { return !h.sees(v, q.Ref.Repo) })
	slices.SortFunc(questions, func(a, b store.Question) int {
		return cmp.Or(b.EndedAt.Compare(a.EndedAt), cmp.Compare(b.Number, a.Number))
	})
	return questions, err
}

func (h *Handler) latelyAnswered(v *visit, questions []store.Question) ([]answered, error) {
	const most = 5
	var lately []answered
	for _, q := range questions[:min(len(questions), most)] {
		// An agent's question has no pull request.
		pr, err := h.o.Store.PR(v.ctx(), q.Ref)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		lately = append(lately, answered{q, pr.Status.Phase})
	}
	return lately, nil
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
	today, err := h.answeredToday(v)
	if err != nil {
		return err
	}
	page := inboxPage{Open: len(open)}
	if page.Answered, err = h.latelyAnswered(v, today); err != nil {
		return err
	}
	// A budget that cannot be read must not hide the questions. Its own page shows the failure.
	if decider, err := h.o.Decider(v.ctx(), v.person); err == nil {
		if standing, err := decider.Standing(v.ctx()); err == nil {
			page.Standing = &standing
		}
	}
	for _, q := range open {
		if q.State != store.Asked {
			page.Quiet++
		}
	}
	// An answer that nothing acts on yet stays in the list, so that its Undo outlives a page load.
	listed := slices.Concat(open, slices.DeleteFunc(today, func(q store.Question) bool { return !q.Pending(h.o.Clock.Now()) }))
	slices.SortFunc(listed, func(a, b store.Question) int {
		return cmp.Or(cmp.Compare(b.Stakes, a.Stakes), cmp.Compare(a.Number, b.Number))
	})
	listed, page.Pager = paginate(listed, questionsPerPage, v.r.URL)
	if page.Cards, err = h.cards(v, listed); err != nil {
		return err
	}
	if len(page.Cards) == 0 {
		prs, err := h.o.Store.PRs(v.ctx(), store.PRFilter{Limit: 1})
		if page.FirstUse = len(prs) == 0; err != nil {
			return err
		}
	}
	page.Partial = v.doubt != nil
	return h.render(v, http.StatusOK, view{Page: "inbox", Tab: "inbox", Title: "Inbox", Every: live, Waiting: len(open), Body: page})
}

// addressed gives the question that the address names, if the person may see it.
func (h *Handler) addressed(v *visit) (card, error) {
	number, err := strconv.ParseInt(v.r.PathValue("number"), 10, 64)
	if err != nil {
		return card{}, errNotFound
	}
	q, err := h.visibleQuestion(v, number)
	return v.card(q), err
}

func (h *Handler) visibleQuestion(v *visit, number int64) (store.Question, error) {
	q, err := h.o.Store.QuestionByNumber(v.ctx(), number)
	if err == nil && (q.Ref == (review.Ref{}) && q.Person != v.person || !h.sees(v, q.Ref.Repo)) {
		return store.Question{}, cmp.Or[error](v.doubt, errNotFound)
	}
	return q, err
}

func (h *Handler) question(v *visit) error {
	c, err := h.addressed(v)
	if err != nil {
		return err
	}
	return h.showQuestion(v, http.StatusOK, c)
}

func (h *Handler) showQuestion(v *visit, status int, c card) error {
	one := []card{c}
	if err := h.markUndoable(v, one); err != nil {
		return err
	}
	page := view{Page: "question", Tab: "inbox", Title: "Question " + strconv.FormatInt(c.Number, 10), Body: one[0]}
	if c.Problem == "" {
		page.Every = live
	}
	return h.show(v, status, page)
}
