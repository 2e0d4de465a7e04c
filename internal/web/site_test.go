package web_test

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/web"
)

const (
	host = "github.example"
	// owner gets the questions, colleague can write too, reader can only read, and stranger has only an account.
	owner, colleague, reader, stranger = "owner", "colleague", "reader", "stranger"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func refOf(repo string, number int) review.Ref {
	return review.Ref{Repo: review.Repo{Host: host, Owner: "acme", Name: repo}, Number: number}
}

// site is the pages on loopback, with a stand-in GitHub beside them.
type site struct {
	testing.TB
	*httptest.Server
	db    *store.Store
	clock *clock.Virtual
	hub   *hub.Hub
	shop  *hub.Repo
	team  web.Team
	// copies take the requests in turn, as behind a load balancer.
	copies [2]*web.Handler

	mu      sync.Mutex
	served  int
	woken   []review.Ref
	wakeErr error
	// network, if set, stands between the browser and each post.
	network func(w http.ResponseWriter, r *http.Request, pages http.Handler)
}

func newSite(tb testing.TB, db *store.Store) *site {
	s := &site{TB: tb, db: db, clock: clock.NewVirtual(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC))}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.served++
		handler, network := s.copies[s.served%len(s.copies)], s.network
		s.mu.Unlock()
		if network != nil && r.Method == http.MethodPost {
			network(w, r, handler)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	tb.Cleanup(s.Close)
	return s
}

func (s *site) options(signIn web.SignIn) web.Options {
	return web.Options{
		URL: s.URL, Store: s.db, Clock: s.clock, SignIn: signIn,
		Decider: func(_ context.Context, person string) (triage.Decider, error) { return s.decider(person), nil },
		Wake: func(_ context.Context, ref review.Ref) error {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.woken = append(s.woken, ref)
			return s.wakeErr
		},
	}
}

func (s *site) serve(o web.Options) *site {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.copies {
		var err error
		s.copies[i], err = web.New(o)
		check(s, err)
	}
	return s
}

func (s *site) forOnePerson() *site { return s.serve(s.options(web.OnePerson{Person: owner})) }

func (s *site) forTeam() *site {
	s.hub = hub.New(hub.Options{Clock: s.clock})
	s.hub.Token("Owner") // GitHub spells the login with a capital, and the store without.
	s.hub.SetOAuthClient("client", "secret")
	var err error
	s.shop, err = s.hub.AddRepo(hub.RepoConfig{
		Name: "acme/shop", Access: map[string]hub.Permission{"Owner": hub.Write, colleague: hub.Write, reader: hub.Read},
	})
	check(s, err)
	_, err = s.hub.AddRepo(hub.RepoConfig{Name: "acme/vault", Private: true, Access: map[string]hub.Permission{"Owner": hub.Write}})
	check(s, err)
	api := httptest.NewServer(s.hub)
	s.Cleanup(api.Close)
	env := map[string]string{"HOME": s.TempDir(), "GH_HOST": host, "BUDDHI_GITHUB_API_URL": api.URL}
	a := app.New(func(name string) string { return env[name] })
	s.Cleanup(func() { _ = a.Close() })
	a.Clock = s.clock
	client, err := a.Forge(s.Context(), app.ForgeOptions{Token: s.hub.Token("acme")})
	check(s, err)
	s.team = web.Team{ClientID: "client", ClientSecret: "secret", Forge: client, OAuth: a.OAuth(client)}
	return s.serve(s.options(s.team))
}

func (s *site) decider(person string) triage.Decider {
	levels := []buddhi.Level{{Effort: buddhi.Low, Model: "small"}, {Effort: buddhi.Medium, Model: "middling"}, {Effort: buddhi.High, Model: "large"}}
	return triage.Decider{Pack: triage.Pack(triage.Settings{Budget: 2, Levels: levels}), Store: s.db, Person: person, Clock: s.clock}
}

func (s *site) track(ref review.Ref, status review.Status, events ...review.Event) {
	s.Helper()
	ctx, now := s.Context(), s.clock.Now()
	check(s, s.db.Track(ctx, ref, owner, now))
	lease, err := s.db.Acquire(ctx, ref, store.Owner{ID: "test"}, now, time.Minute)
	check(s, err)
	records, err := review.Encode(events, 0, now)
	check(s, err)
	if len(records) > 0 {
		check(s, s.db.Append(ctx, lease, 0, records))
	}
	check(s, s.db.SetStatus(ctx, lease, status, now, now))
	check(s, s.db.Release(ctx, lease))
}

func question(ref review.Ref, title string, stakes float64) review.Question {
	q := review.Question{
		ID: review.QuestionID(title), Kind: review.AskFinding, Ref: ref, Source: "copilot", Title: title, Stakes: stakes, Confidence: 0.1, FreeText: true,
		Choices: review.Choices{Options: []review.Option{{Label: "Change it", Effect: review.EffectFix}, {Label: "Leave it", Effect: review.EffectSkip}}},
	}
	if ref == (review.Ref{}) {
		q.Kind = review.AskAgent
	}
	return q
}

// ask puts a question before the owner's budget, and gives the address of its page.
func (s *site) ask(q review.Question) string {
	s.Helper()
	_, err := s.decider(owner).Offer(s.Context(), q)
	check(s, err)
	return fmt.Sprint("/questions/", s.saved(q.ID).Number)
}

func (s *site) saved(id review.QuestionID) store.Question {
	s.Helper()
	q, err := s.db.Question(s.Context(), id)
	check(s, err)
	return q
}

func (s *site) wantOpen(id review.QuestionID) {
	s.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if q := s.saved(id); !q.State.Open() || len(s.woken) > 0 {
		s.Fatalf("the question is %s, and %v was woken", q.State, s.woken)
	}
}

func (s *site) link() string {
	s.Helper()
	link, err := s.copies[0].Link(s.Context())
	check(s, err)
	return link
}

// visitor is a browser with no script.
type visitor struct {
	*site
	client *http.Client
}

func (s *site) visitor() *visitor {
	jar, err := cookiejar.New(nil)
	check(s, err)
	return &visitor{s, &http.Client{Jar: jar}}
}

func (s *site) signedIn(login string) *visitor {
	s.Helper()
	v := s.visitor()
	if s.hub == nil {
		v.follow(s.link()).want(http.StatusOK, "Sign out")
	} else {
		s.hub.SignIn(login)
		v.get("/oauth/start").want(http.StatusOK, "Sign out")
	}
	return v
}

func (v *visitor) follow(link string) page {
	v.Helper()
	return v.post("/signin", v.get(strings.TrimPrefix(link, v.URL)).form())
}

func (v *visitor) get(path string, header ...string) page {
	v.Helper()
	return v.send(http.MethodGet, path, nil, header)
}

func (v *visitor) post(path string, form url.Values, header ...string) page {
	v.Helper()
	return v.send(http.MethodPost, path, form, append(header, "Content-Type", "application/x-www-form-urlencoded"))
}

func (v *visitor) send(method, path string, form url.Values, header []string) page {
	v.Helper()
	request, err := http.NewRequestWithContext(v.Context(), method, v.URL+path, strings.NewReader(form.Encode()))
	check(v, err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := v.client.Do(request)
	check(v, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(v, err)
	return page{v.TB, response.StatusCode, response.Request.URL, response.Header, string(body)}
}

type page struct {
	tb      testing.TB
	status  int
	address *url.URL
	header  http.Header
	body    string
}

// want checks the status, and that the texts come in this order.
func (p page) want(status int, texts ...string) page {
	p.tb.Helper()
	if p.status != status {
		p.tb.Fatalf("%s: status %d, want %d\n%s", p.address, p.status, status, p.body)
	}
	rest, found := html.UnescapeString(p.body), false
	for _, text := range texts {
		if _, rest, found = strings.Cut(rest, text); !found {
			p.tb.Fatalf("%s: %q is missing or out of order in\n%s", p.address, text, p.body)
		}
	}
	return p
}

func (p page) without(texts ...string) page {
	p.tb.Helper()
	for _, text := range texts {
		if strings.Contains(p.body, text) {
			p.tb.Fatalf("%s shows %q in\n%s", p.address, text, p.body)
		}
	}
	return p
}

var hiddenField = regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)">`)

// form gives the page's hidden fields, with some names and values more.
func (p page) form(more ...string) url.Values {
	form := url.Values{}
	for _, field := range hiddenField.FindAllStringSubmatch(p.body, -1) {
		form.Set(field[1], field[2])
	}
	for i := 0; i < len(more); i += 2 {
		form.Set(more[i], more[i+1])
	}
	return form
}
