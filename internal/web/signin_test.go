package web_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/internal/web"
)

const (
	secretTitle, secretQuestion = "A secret title", "A secret question"
	shopPage                    = "/pr/" + host + "/acme/shop/1"
)

var everyPage = []string{"/", "/board", "/budget", "/reviewers", "/questions/1", shopPage}

func (s *site) withSecrets() *site {
	s.track(refOf("shop", 1), review.Status{Phase: review.PhaseWaiting, Title: secretTitle})
	s.ask(question(refOf("shop", 1), secretQuestion, 0.9))
	return s
}

func TestEveryPageNeedsSignIn(t *testing.T) {
	for name, way := range map[string]func(*site) *site{"link": (*site).forOnePerson, "GitHub": (*site).forTeam} {
		t.Run(name, func(t *testing.T) {
			s := way(newSite(t, dbtest.Memory(t))).withSecrets()
			nobody, somebody := s.visitor(), s.signedIn(owner)
			for _, path := range everyPage {
				nobody.get(path).want(http.StatusUnauthorized, "Sign in").without("secret")
				somebody.get(path).want(http.StatusOK)
			}
			nobody.post("/questions/1", somebody.get("/questions/1").form("option", "1")).want(http.StatusUnauthorized)
			s.wantOpen(secretQuestion)
		})
	}
}

func TestALinkWorksOnce(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *store.Store) {
		s := newSite(t, db).forOnePerson()
		link, first, second := s.link(), s.visitor(), s.visitor()
		s.visitor().get(strings.TrimPrefix(link, s.URL)).want(http.StatusOK) // a preview
		first.follow(link).want(http.StatusOK, "No questions for you")
		second.follow(link).want(http.StatusUnauthorized, "has been used")
		second.get("/").want(http.StatusUnauthorized)
		first.follow(link).want(http.StatusOK, "No questions for you")
	})
}

func TestLinksAndSessionsEnd(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	link, staying, leaving := s.link(), s.signedIn(owner), s.signedIn(owner)
	s.clock.Advance(web.LinkLife + time.Second)
	s.visitor().follow(link).want(http.StatusUnauthorized, "expired")

	address, _ := url.Parse(s.URL)
	copied := s.visitor()
	copied.client.Jar.SetCookies(address, leaving.client.Jar.Cookies(address))
	copied.get("/").want(http.StatusOK)
	leaving.post("/signout", leaving.get("/").form()).want(http.StatusUnauthorized)
	copied.get("/").want(http.StatusUnauthorized)

	staying.get("/").want(http.StatusOK)
	s.clock.Advance(14 * 24 * time.Hour)
	staying.get("/").want(http.StatusUnauthorized)
}

func TestASessionIsGoodOnlyForTheWayThatItBegan(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	v, link := s.signedIn(owner), s.link()
	s.serve(s.options(web.OnePerson{Person: colleague}))
	v.get("/").want(http.StatusUnauthorized)
	v.follow(link).want(http.StatusUnauthorized)
	s.forTeam()
	v.get("/").want(http.StatusUnauthorized)
	if _, err := s.copies[0].Link(t.Context()); err == nil {
		t.Error("a team's server made a link")
	}
}

func TestCookiesOverHTTPSAreLockedToTheHost(t *testing.T) {
	s := newSite(t, dbtest.Memory(t))
	o := s.options(web.OnePerson{Person: owner})
	o.URL = "https://buddhi.example/"
	s.serve(o)
	recorder := httptest.NewRecorder()
	s.copies[0].ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, s.link(), nil))
	if got := recorder.Header().Get("Set-Cookie"); got != "" {
		t.Fatalf("a token outside the form gave %q", got)
	}
	_, form, _ := strings.Cut(s.link(), "?")
	request := httptest.NewRequest(http.MethodPost, "http://behind-the-proxy/signin", strings.NewReader(form))
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Origin": {"https://buddhi.example"}}
	recorder = httptest.NewRecorder()
	s.copies[0].ServeHTTP(recorder, request)
	c, err := http.ParseSetCookie(recorder.Header().Get("Set-Cookie"))
	check(t, err)
	if !strings.HasPrefix(c.Name, "__Host-") || !c.Secure || !c.HttpOnly || c.SameSite != http.SameSiteLaxMode {
		t.Errorf("the cookie is %v", c)
	}
}

func TestGitHubSignInReturnsToThePageAcrossCopies(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *store.Store) {
		s := newSite(t, db).forTeam().withSecrets()
		s.hub.SignIn("Owner")
		v := s.visitor()
		v.get("/questions/1").want(http.StatusUnauthorized, `href="/oauth/start?next=%2Fquestions%2F1"`)
		form := v.get("/oauth/start?next=%2Fquestions%2F1").want(http.StatusOK, "Question 1", secretQuestion).form("option", "2")
		v.post("/questions/1", form).want(http.StatusOK, "Answered", "Leave it")
		if got := s.saved(secretQuestion).Answer; got.By != owner || got.Option != 2 {
			t.Errorf("the answer is %+v", got)
		}
	})
}

// callback goes as far as GitHub's redirect, and gives where that leads.
func (v *visitor) callback(start string) string {
	v.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if next.URL.Path == web.CallbackPath {
			return http.ErrUseLastResponse
		}
		return nil
	}
	back := v.get(start).header.Get("Location")
	v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return strings.TrimPrefix(back, v.URL)
}

func TestGitHubSignInRefuses(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam()
	s.visitor().get("/oauth/start").want(http.StatusUnauthorized, "did not approve")

	s.hub.SignIn(owner)
	began, other := s.visitor(), s.visitor()
	back, otherBack := began.callback("/oauth/start"), other.callback("/oauth/start")
	s.visitor().get(back).want(http.StatusUnauthorized, "did not begin in this browser")
	s.visitor().get(web.CallbackPath+"?code=code&state=").want(http.StatusUnauthorized, "did not begin in this browser")

	// One browser's code with another's state: only the proof key tells them apart.
	code, _, _ := strings.Cut(back, "&")
	_, state, _ := strings.Cut(otherBack, "&")
	other.get(code+"&"+state).want(http.StatusUnauthorized, "did not confirm")
	other.get("/").want(http.StatusUnauthorized)

	wrongState := s.visitor()
	code, _, _ = strings.Cut(wrongState.callback("/oauth/start"), "&")
	wrongState.get(code+"&"+state).want(http.StatusUnauthorized, "did not begin in this browser")

	began.get(back).want(http.StatusSeeOther)
	began.get(back).want(http.StatusUnauthorized)
}

func TestSignInNeverLeadsOffTheSite(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam()
	s.hub.SignIn(owner)
	for _, next := range []string{"", "https://elsewhere.example/", "//elsewhere.example", `/\elsewhere.example`, "/\t/elsewhere.example", "board"} {
		v := s.visitor() // It follows no redirect after the callback.
		if got := v.get(v.callback("/oauth/start?next=" + url.QueryEscape(next))).header.Get("Location"); got != "/" {
			t.Errorf("%q leads to %q", next, got)
		}
	}
}

func TestOnlyWritersSeeAndOnlyItsPersonAnswers(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam().withSecrets()
	s.track(refOf("vault", 1), review.Status{Title: "In the vault"})
	elsewhere := refOf("shop", 2)
	elsewhere.Host = "other.example"
	s.track(elsewhere, review.Status{Title: "On another host"})
	edition := s.signedIn(owner).get("/questions/1").want(http.StatusOK).form().Get("edition")

	for _, login := range []string{stranger, reader} {
		v := s.signedIn(login)
		for _, path := range everyPage {
			v.get(path).without("secret", "acme")
		}
		if seen, absent := v.get(shopPage).want(http.StatusNotFound), v.get(shopPage+"9"); seen.body != absent.body {
			t.Errorf("%s can tell that the pull request exists", login)
		}
		v.post("/questions/1", v.get("/").form("edition", edition, "option", "1")).want(http.StatusNotFound).without("secret")
	}

	v := s.signedIn(colleague)
	v.get("/").want(http.StatusOK, "No questions for you")
	v.get("/board").want(http.StatusOK, secretTitle).without("vault", "another host")
	v.get("/board?mine=on").want(http.StatusOK, "None of them is yours")
	v.get(shopPage).want(http.StatusOK, secretQuestion, "who alone can answer").without(`name="option"`)
	v.post("/questions/1", v.get("/").form("edition", edition, "option", "1")).want(http.StatusForbidden, "only they can answer")
	s.wantOpen(secretQuestion)
}

func TestAccessThatIsLostOrInDoubtShowsNothing(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam().withSecrets()
	v := s.signedIn(owner)
	form := v.get("/questions/1").want(http.StatusOK, secretQuestion).form("option", "1")

	s.hub.SetFaults(func(hub.Request) hub.Fault { return hub.Fault{Status: http.StatusBadGateway} })
	s.clock.Advance(6 * time.Minute)
	v.get("/").want(http.StatusOK, "some things are left out").without("secret", "No questions for you")
	v.post("/questions/1", form).want(http.StatusServiceUnavailable)

	s.hub.SetFaults(nil)
	s.shop.Configure(func(c *hub.RepoConfig) { c.Access = nil })
	s.clock.Advance(time.Hour)
	for _, path := range everyPage {
		v.get(path).without("secret", "left out")
	}
	v.post("/questions/1", form).want(http.StatusNotFound)
	s.wantOpen(secretQuestion)
}

// together answers only once two questions are waiting for it.
type together struct {
	web.Permissions
	both chan struct{}
}

func (p together) Permission(ctx context.Context, repo review.Repo, login string) (forge.Permission, error) {
	select {
	case p.both <- struct{}{}:
	case <-p.both:
	case <-time.After(time.Minute):
		return forge.PermissionNone, errors.New("asked alone")
	}
	return p.Permissions.Permission(ctx, repo, login)
}

func TestTheBoardAsksAboutItsRepositoriesTogether(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam()
	v := s.signedIn(colleague)
	s.track(refOf("shop", 1), review.Status{Title: "In the shop"})
	s.track(refOf("vault", 1), review.Status{Title: "In the vault"})
	s.team.Forge = together{s.team.Forge, make(chan struct{})}
	s.serve(s.options(s.team))
	v.get("/board").want(http.StatusOK, "In the shop").without("In the vault", "left out")
}

func TestFormsResistOtherSites(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson().withSecrets()
	v := s.signedIn(owner)
	shown := v.get("/questions/1")
	for _, header := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://elsewhere.example"}, {"Origin", "null"},
	} {
		v.post("/questions/1", shown.form("option", "1"), header...).want(http.StatusForbidden)
		v.post("/signout", shown.form(), header...).want(http.StatusForbidden)
	}
	for _, token := range []string{"", s.signedIn(owner).get("/").form().Get("form")} {
		v.post("/questions/1", shown.form("option", "1", "form", token)).want(http.StatusForbidden)
	}
	v.get("/questions/1?" + shown.form("option", "1").Encode()).want(http.StatusOK)
	s.wantOpen(secretQuestion)
	v.post("/questions/1", shown.form("option", "1"), "Sec-Fetch-Site", "same-origin").want(http.StatusOK, "Answered")

	if policy := shown.header.Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
}

func TestNewRefusesBadOptions(t *testing.T) {
	s := newSite(t, dbtest.Memory(t))
	for name, spoil := range map[string]func(*web.Options){
		"no sign-in": func(o *web.Options) { o.SignIn = nil },
		"no person":  func(o *web.Options) { o.SignIn = web.OnePerson{} },
		"no secret":  func(o *web.Options) { o.SignIn = web.Team{ClientID: "client"} },
		"a path":     func(o *web.Options) { o.URL += "/buddhi" },
		"no scheme":  func(o *web.Options) { o.URL = "buddhi.example" },
	} {
		o := s.options(web.OnePerson{Person: owner})
		spoil(&o)
		if _, err := web.New(o); err == nil {
			t.Errorf("%s was taken", name)
		}
	}
}
