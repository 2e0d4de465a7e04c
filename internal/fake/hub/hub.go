package hub

import (
	"cmp"
	"container/heap"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
)

// Options configures a Hub. The zero value is an unlimited, in-memory GitHub on the real clock.
type Options struct {
	Clock clock.Clock
	// Dir is where real bare repositories go. If it is empty they are kept in memory.
	Dir string
	// WebURL starts the links to pull requests and comments. The default is https://github.example.
	WebURL string
	Limits Limits
	// Webhook gets each happening, outside the hub's lock, from the call that caused or noticed it.
	Webhook func(event string, payload []byte)
}

// Hub is a stand-in GitHub. It and everything it hands out are safe for concurrent use.
type Hub struct {
	opts Options

	mu         sync.Mutex
	now        time.Time
	lastID     int64
	agenda     agenda
	accounts   map[string]*account
	tokens     map[string]*credential
	repos      []*Repo
	nodes      map[string]any
	runs       map[int64]*suite
	jobs       map[int64]*check
	apps       []*installation
	oauth      oauthState
	allowances map[string]*allowance
	usage      Usage
	faults     func(Request) Fault
	events     []Event
	outbox     []delivery
	viaAPI     bool
}

// New makes an empty GitHub.
func New(opts Options) *Hub {
	if opts.Clock == nil {
		opts.Clock = clock.System{}
	}
	opts.WebURL = cmp.Or(opts.WebURL, "https://github.example")
	return &Hub{
		opts:     opts,
		lastID:   1 << 32, // real ids no longer fit in 32 bits
		accounts: map[string]*account{}, tokens: map[string]*credential{}, nodes: map[string]any{},
		runs: map[int64]*suite{}, jobs: map[int64]*check{}, allowances: map[string]*allowance{},
	}
}

// Client gives an HTTP client that reaches the hub in process, whatever the URL's host.
func (h *Hub) Client() *http.Client { return &http.Client{Transport: h} }

// Tick runs what is due and notices pushes. Every request and every other call does the same first.
func (h *Hub) Tick() { h.enter()() }

// Next gives the time of the next scheduled happening, or false if nothing is scheduled.
func (h *Hub) Next() (time.Time, bool) {
	defer h.enter()()
	if len(h.agenda) == 0 {
		return time.Time{}, false
	}
	return h.agenda[0].at, true
}

// enter takes the lock and brings the world up to date. Use it as: defer h.enter()().
func (h *Hub) enter() (leave func()) {
	h.mu.Lock()
	if now := h.opts.Clock.Now(); now.After(h.now) {
		h.runUntil(now)
	}
	for _, r := range h.repos {
		r.noticePushes(nil)
	}
	h.runUntil(h.now)
	return h.leave
}

func (h *Hub) leave() {
	h.viaAPI = false
	h.runUntil(h.now)
	outbox := h.outbox
	h.outbox = nil
	h.mu.Unlock()
	for _, d := range outbox {
		h.opts.Webhook(d.event, d.payload)
	}
}

func (h *Hub) runUntil(now time.Time) {
	for len(h.agenda) > 0 && !h.agenda[0].at.After(now) {
		next := heap.Pop(&h.agenda).(happening)
		h.now = next.at
		next.run()
	}
	h.now = now
}

func (h *Hub) after(d time.Duration, run func()) {
	heap.Push(&h.agenda, happening{h.now.Add(d), h.newID(), run})
}

func (h *Hub) newID() int64 {
	h.lastID++
	return h.lastID
}

// identity is how the two APIs name a thing.
type identity struct {
	id   int64
	node string
}

func (h *Hub) register(prefix string, thing any) identity {
	id := h.newID()
	node := fmt.Sprintf("%s_%d", prefix, id)
	h.nodes[node] = thing
	return identity{id, node}
}

// mustFind gives the thing that a test call names.
func mustFind[T any](h *Hub, node string) T {
	thing, ok := h.nodes[node].(T)
	if !ok {
		panic(fmt.Sprintf("hub: %q is not a %T", node, thing))
	}
	return thing
}

// must stops a test call that cannot be carried out: its set-up is wrong, or git is broken.
func must[T any](value T, err error) T {
	mustDo(err)
	return value
}

func mustDo(err error) {
	if err != nil {
		panic(fmt.Errorf("hub: %w", err))
	}
}

type happening struct {
	at    time.Time
	order int64
	run   func()
}

type agenda []happening

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a agenda) Less(i, j int) bool {
	return cmp.Or(a[i].at.Compare(a[j].at), cmp.Compare(a[i].order, a[j].order)) < 0
}
func (a *agenda) Push(x any) { *a = append(*a, x.(happening)) }
func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

// account is a person or, if its login ends in "[bot]", a bot.
type account struct {
	login string
	id    int64
}

func (a *account) bot() bool    { return strings.HasSuffix(a.login, "[bot]") }
func (a *account) slug() string { return strings.TrimSuffix(a.login, "[bot]") }
func (a *account) kind() string {
	if a.bot() {
		return "Bot"
	}
	return "User"
}

func (h *Hub) account(login string) *account {
	key := strings.ToLower(login)
	if h.accounts[key] == nil {
		h.accounts[key] = &account{login, cmp.Or(Voice(login).manner().id, int64(1000+len(h.accounts)))}
	}
	return h.accounts[key]
}

type credential struct {
	user         *account
	installation *installation
	expires      time.Time
}

// Token gives a working token for a login. Accounts need no creating: any login exists once it is named.
func (h *Hub) Token(login string) string {
	defer h.enter()()
	return h.issueToken("ghp", &credential{user: h.account(login)})
}

// Revoke makes a token answer 401.
func (h *Hub) Revoke(token string) {
	defer h.enter()()
	delete(h.tokens, token)
}

func (h *Hub) issueToken(prefix string, c *credential) string {
	token := fmt.Sprintf("%s_standin%029d", prefix, h.newID())
	h.tokens[token] = c
	return token
}
