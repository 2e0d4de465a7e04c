package web_test

import (
	"net/http"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/internal/web"
)

func TestUndoNeedsNoScript(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	q := question(review.Ref{}, "How long?", 0.5)
	path := s.ask(q)
	v := s.signedIn(owner)
	open := v.get(path)
	first := v.post(path, open.form("text", "14")).want(http.StatusOK, "Answered", "14", ">Undo<", "Nothing acts on it")
	v.post(path, open.form("text", "14")).want(http.StatusOK, ">Undo<")
	v.get("/").want(http.StatusOK, "No question is left", ">Undo<")
	v.post(path+"/undo", first.form()).want(http.StatusOK, "Change it", "14</textarea>")
	s.wantOpen(q.ID)

	v.post(path, open.form("option", "2"))
	v.post(path+"/undo", first.form()).want(http.StatusConflict, "answered again")
	s.clock.Advance(web.UndoFor)
	later := v.get(path).want(http.StatusOK, "Leave it", "Change answer")
	_, err := s.db.Collect(t.Context(), s.saved(q.ID), s.clock.Now())
	check(t, err)
	v.post(path+"/undo", later.form()).want(http.StatusConflict, "The answer stands: copilot has been given it").without("Change answer")
}

func TestOnlyItsPersonUndoesAndNamingACardShowsNoMore(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam().withSecrets()
	v := s.signedIn(owner)
	edition := v.post("/questions/1", v.get("/questions/1").form("option", "1")).form().Get("answer")
	for login, status := range map[string]int{colleague: http.StatusForbidden, stranger: http.StatusNotFound} {
		other := s.signedIn(login)
		other.post("/questions/1/undo", other.get("/").form("answer", edition)).want(status)
	}
	s.signedIn(stranger).get("/", "Buddhi-Cards", "1,2,x,,99").want(http.StatusOK).without("secret")
	if got := s.saved(secretQuestion).State; got != store.Answered {
		t.Errorf("the question is %s", got)
	}
}

func TestCodeNamesItsCommit(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	named, old := question(refOf("shop", 1), "Named", 0.9), question(refOf("shop", 1), "Old", 0.5)
	named.Code, named.Commit, old.Code = "x", "0123abcdef", "y"
	s.ask(named)
	s.ask(old)
	s.signedIn(owner).get("/").want(http.StatusOK, "at commit 0123abc<", "as it was when asked")
}
