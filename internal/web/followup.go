package web

import (
	"net/http"

	"github.com/buddhi/buddhi/internal/ask/followup"
	"github.com/buddhi/buddhi/internal/base/text"
)

// file makes an issue of a follow-up, for the person whose question left it.
func (h *Handler) file(v *visit) error {
	c, err := h.addressed(v)
	switch {
	case err != nil:
		return err
	case h.o.Issues == nil:
		return errNotFound
	case !c.Mine:
		return unchanged(http.StatusForbidden, "This follow-up went to "+c.Person+", and only they can file it here.")
	}
	one, err := followup.Find(v.ctx(), h.o.Store, c.Question)
	if err != nil {
		return unchanged(http.StatusConflict, "It cannot be filed: "+err.Error()+".")
	}
	filed, err := followup.Filer{Store: h.o.Store, Clock: h.o.Clock, Forge: h.o.Issues}.File(v.ctx(), one)
	if err != nil {
		const quoted = 400
		return &problem{http.StatusBadGateway, "It could not be filed", text.Line(text.Clean(err.Error()), quoted) + "."}
	}
	h.o.Log.Info("filed", "follow-up", c.Number, "issue", filed.URL, "person", v.person)
	if v.r.PostForm.Get("from") == "digest" {
		return v.redirect("/digest#follow-ups")
	}
	return v.redirect(prPath(c.Ref) + "#findings")
}
