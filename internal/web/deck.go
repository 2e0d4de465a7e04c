package web

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/store"
)

const (
	// shownHeader is how the script names the cards that its page has, in their order.
	shownHeader = "Buddhi-Cards"
	// mostKept bounds the work for one look. Past it, the cards at the top go.
	mostKept = 500
)

// cards gives a page's cards. Those that the browser shows keep their order, even once settled, and new ones go last.
func (h *Handler) cards(v *visit, listed []store.Question) ([]card, error) {
	var cards []card
	placed := map[int64]bool{}
	shown := strings.Split(v.r.Header.Get(shownHeader), ",")
	for _, name := range shown[max(0, len(shown)-mostKept):] {
		number, err := strconv.ParseInt(name, 10, 64)
		if err != nil || placed[number] {
			continue
		}
		var q store.Question
		if i := slices.IndexFunc(listed, func(q store.Question) bool { return q.Number == number }); i >= 0 {
			q = listed[i]
		} else if q, err = h.visibleQuestion(v, number); errors.Is(err, store.ErrNotFound) || errors.As(err, new(*problem)) {
			continue
		} else if err != nil {
			return nil, err
		}
		cards, placed[number] = append(cards, v.card(q)), true
	}
	for _, q := range listed {
		if !placed[q.Number] {
			cards = append(cards, v.card(q))
		}
	}
	var next int64
	for i := range slices.Backward(cards) {
		if cards[i].Next = next; cards[i].State.Open() && cards[i].Mine {
			next = cards[i].Number
		}
	}
	return cards, h.markUndoable(v, cards)
}

// markUndoable says of each answer whether it can still be taken back.
func (h *Handler) markUndoable(v *visit, cards []card) error {
	var due []store.Question
	for i, c := range cards {
		if cards[i].Waits = c.Pending(h.o.Clock.Now()); c.Mine && !cards[i].Waits {
			due = append(due, c.Question)
		}
	}
	reasons, err := h.o.Store.TooLate(v.ctx(), due)
	for i, c := range cards {
		cards[i].TooLate = reasons[c.ID]
	}
	return err
}
