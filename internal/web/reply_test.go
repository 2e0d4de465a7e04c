package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func TestADraftedReplyIsShownAsTextAndSent(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	q := question(refOf("shop", 1), "maria asks: Why a list?", 0.5)
	q.Kind, q.Options[0] = review.AskReply, review.Option{Label: "Send this reply", Effect: review.EffectReply, Text: "A <b>list</b> keeps the order."}
	s.track(q.Ref, review.Status{Phase: review.PhaseWaiting})
	address, v := s.ask(q), s.signedIn(owner)
	card := v.get(address).want(http.StatusOK, "Send this reply", "A <b>list</b> keeps the order.")
	if strings.Contains(card.body, "<b>list</b>") {
		t.Error("the draft is markup")
	}
	v.post(address, card.form("option", "1"))
	s.wantAnswer(q.ID, "Send this reply")
}
