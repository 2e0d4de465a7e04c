package web

import (
	"bytes"
	"encoding/json"
	"html/template"
	"net/http"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// view is what the layout is given.
type view struct {
	// Page names the template, and Tab the part of the navigation that it belongs to.
	Page, Tab, Title string
	// Every is how often the page asks for itself again; never, if zero.
	Every time.Duration
	Body  any

	// Set by show and render.
	Person, FormToken string
	Team, Partial     bool
	Waiting           int
}

const live = 2 * time.Second

func (h *Handler) parsePages() (map[string]*template.Template, error) {
	shared, err := template.New("").Funcs(h.formats()).ParseFS(files, "templates/_*.html")
	if err != nil {
		return nil, err
	}
	entries, err := files.ReadDir("templates")
	pages := map[string]*template.Template{}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "_") {
			continue
		}
		page, err := shared.Clone()
		if err == nil {
			_, err = page.ParseFS(files, "templates/"+entry.Name())
		}
		if err != nil {
			return nil, err
		}
		pages[strings.TrimSuffix(entry.Name(), ".html")] = page
	}
	return pages, err
}

// show renders a page with the count of the person's open questions in its navigation.
func (h *Handler) show(v *visit, status int, page view) error {
	open, err := h.openQuestions(v)
	if err != nil {
		return err
	}
	page.Waiting = len(open)
	return h.render(v, status, page)
}

// render sends nothing if the template fails, and no body if the browser has this very page.
func (h *Handler) render(v *visit, status int, page view) error {
	_, page.Team = h.o.SignIn.(Team)
	page.Person, page.FormToken, page.Partial = v.person, v.formToken(), v.doubt != nil
	var body bytes.Buffer
	if err := h.pages[page.Page].ExecuteTemplate(&body, "layout", page); err != nil {
		return err
	}
	tag := `"` + review.Digest(body.String()) + `"`
	v.w.Header().Set("ETag", tag)
	// A proxy that compresses makes the tag weak.
	if status == http.StatusOK && strings.TrimPrefix(v.r.Header.Get("If-None-Match"), "W/") == tag {
		v.w.WriteHeader(http.StatusNotModified)
		return nil
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = body.WriteTo(v.w)
	return nil
}

// notice is what the script shows once it has posted a form.
type notice struct {
	Message string `json:"message"`
	Trouble bool   `json:"trouble"`
}

func (v *visit) wantsJSON() bool { return v.r.Header.Get("Accept") == "application/json" }

func (v *visit) tell(status int, n notice) {
	v.w.Header().Set("Content-Type", "application/json")
	v.w.WriteHeader(status)
	_ = json.NewEncoder(v.w).Encode(n)
}

func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}
