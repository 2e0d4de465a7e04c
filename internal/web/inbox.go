package web

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/text"
)

const questionsPerPage = 50

// card is a question as it is shown.
type card struct {
	store.Question
	FormToken string
	// Mine is false for a question that went to someone else.
	Mine bool
	// Draft is what was typed, when it is sent back with a Problem.
	Draft, Problem string
}

func (v *visit) card(q store.Question) card {
	return card{Question: q, FormToken: v.formToken(), Mine: q.Person == v.person}
}

// Edition changes when an open question is reworded, so that a tap never picks an option that was not on the screen.
func (c card) Edition() string {
	parts := []string{c.Title, c.Code}
	for _, option := range c.Options {
		parts = append(parts, option.Label, string(option.Effect), option.Text)
	}
	return review.Digest(parts...)
}

// Level names the stakes.
func (c card) Level() review.Severity {
	for _, level := range []review.Severity{review.Critical, review.High, review.Medium} {
		if c.Stakes >= level.Stakes() {
			return level
		}
	}
	return review.Low
}

type instruction struct {
	Number int
	Text   string
}

// Instructions lists what the options tell the fixer beyond their labels.
func (c card) Instructions() (told []instruction) {
	for i, option := range c.Options {
		if option.Effect == review.EffectFix && option.Text != "" && option.Text != option.Label {
			told = append(told, instruction{i + 1, option.Text})
		}
	}
	return told
}

type codeLine struct{ Text, Class string }

// Lines splits the code, and colours it if it is a diff.
func (c card) Lines() []codeLine {
	code := strings.Trim(text.Clean(c.Code), "\n")
	diff := strings.HasPrefix(code, "@@ ") || strings.Contains(code, "\n@@ ")
	classes := map[string]string{"+": "added", "-": "removed", "@": "hunk"}
	var lines []codeLine
	for line := range strings.SplitSeq(code, "\n") {
		shown := codeLine{Text: line}
		if diff && line != "" {
			shown.Class = classes[line[:1]]
		}
		lines = append(lines, shown)
	}
	return lines
}

type inboxPage struct {
	Cards    []card
	Pager    pager
	Quiet    int // of the open questions, those that pinged nobody
	Standing buddhi.Standing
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
	desk, err := h.o.Desk(v.ctx(), v.person)
	if err != nil {
		return err
	}
	var page inboxPage
	if page.Standing, err = desk.Standing(v.ctx()); err != nil {
		return err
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
