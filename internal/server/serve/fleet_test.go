package serve_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge/webhook"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/server/serve"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/sandbox"
)

// A team is a Fleet on a virtual clock, whose jobs the test runs by hand.
type team struct {
	*testing.T
	*clitest.World
	*serve.Fleet
	app  *app.App
	db   *store.Store
	jobs []string
}

func newTeam(t *testing.T, db *store.Store, settings string) *team {
	repo := clitest.Shop()
	repo.Access["colleague"] = hub.Write
	m := &team{T: t, World: clitest.New(t, clitest.Options{Repo: repo}), db: db}
	m.Configure(settings)
	m.app = m.App()
	m.app.OpenStore = func(context.Context) (*store.Store, error) { return db, nil }
	m.launch()
	return m
}

func (m *team) launch() {
	o, err := serve.OptionsFrom(m.app.Env)
	m.must(err)
	o.Log, o.Flags.Serve.Repos = slog.New(slog.DiscardHandler), &config.Names{"acme/*"}
	m.Fleet, err = serve.NewFleet(m.Context(), m.app, o)
	m.must(err)
	m.Jobs = m
}

func (m *team) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *team) note(kind string, ref review.Ref) error {
	m.jobs = append(m.jobs, kind+" "+ref.String())
	return nil
}

func (m *team) Wake(_ context.Context, ref review.Ref) error { return m.note("wake", ref) }
func (m *team) Add(_ context.Context, ref review.Ref) error  { return m.note("add", ref) }
func (m *team) Suggest(_ context.Context, ref review.Ref, _ string) error {
	return m.note("suggest", ref)
}

func (m *team) wantJobs(want ...string) {
	m.Helper()
	if slices.Sort(m.jobs); !slices.Equal(m.jobs, want) {
		m.Errorf("jobs: %q, want %q", m.jobs, want)
	}
	m.jobs = nil
}

func (m *team) pass(d time.Duration) { m.Clock.(*clock.Virtual).Advance(d) }

func (m *team) open(config hub.PRConfig) *hub.PR {
	config.Author = clitest.User
	if config.Files == nil {
		config.Files = hub.Files{"notes.txt": "Notes.\n"}
	}
	return m.Repo.Open(config)
}

func (m *team) poll() {
	m.Helper()
	m.pass(time.Minute)
	_, err := m.Poll(m.Context())
	m.must(err)
}

func (m *team) step(pr *hub.PR) (review.Status, time.Duration) {
	m.Helper()
	ctx, ref := m.Context(), m.Ref(pr)
	tracked, err := m.db.PR(ctx, ref)
	m.must(err)
	lease, err := m.db.Acquire(ctx, ref, store.Owner{}, m.Clock.Now(), time.Minute)
	m.must(err)
	wakeAt, err := m.Step(ctx, tracked, lease)
	m.must(err)
	m.must(m.db.Release(ctx, lease))
	tracked, err = m.db.PR(ctx, ref)
	m.must(err)
	return tracked.Status, wakeAt.Sub(m.Clock.Now())
}

func (m *team) stepTo(pr *hub.PR, want review.Phase) (status review.Status) {
	m.Helper()
	for range 20 {
		var wait time.Duration
		if status, wait = m.step(pr); status.Phase == want {
			return status
		}
		m.pass(wait)
	}
	m.Fatalf("it is %s, want %s: %s", status.Phase, want, status.Why)
	return status
}

func TestThePollAdoptsAndThenQueuesOnlyWhatHasChanged(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, db *store.Store) {
		m := newTeam(t, db, "serve: {labels: [buddhi]}")
		labelled, asked, pestered := m.open(hub.PRConfig{Labels: []string{"buddhi"}}), m.open(hub.PRConfig{}), m.open(hub.PRConfig{})
		asked.Comment("colleague", "/buddhi")
		pestered.Comment("stranger", "/buddhi")
		m.poll()
		m.wantJobs("add acme/shop#1", "add acme/shop#2")

		for range 2 {
			m.stepTo(labelled, review.PhaseReady)
			m.stepTo(asked, review.PhaseReady)
			m.pass(time.Minute)
		}
		m.poll()
		m.wantJobs()
		labelled.Comment("colleague", "Thanks!")
		asked.Close("colleague")
		m.poll()
		m.wantJobs("add acme/shop#1", "add acme/shop#2")
	})
}

func TestAWebhookWakesOrSuggestsButNeverAdopts(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, db *store.Store) {
		m := newTeam(t, db, "serve: {labels: [buddhi]}")
		ours, other := m.open(hub.PRConfig{Labels: []string{"buddhi"}}), m.open(hub.PRConfig{})
		m.must(m.Consider(t.Context(), m.Ref(ours)))
		m.wantJobs("wake acme/shop#1")
		m.step(ours)

		shop, before := review.Repo{Owner: "Acme", Name: "Shop"}, m.Hub.Usage().Requests
		for _, e := range []webhook.Event{
			{Repo: shop, Numbers: []int{1}},
			{Repo: shop, Head: review.SHA(ours.Head())},
			{Repo: shop, Head: "another"},
			{Repo: shop, Numbers: []int{2}, Pull: &webhook.Pull{Author: review.Actor{Login: clitest.User}, Open: true}},
			{Repo: shop, Numbers: []int{2}, Pull: &webhook.Pull{Author: review.Actor{Login: clitest.User}, Open: true, Labels: []string{"buddhi"}}},
			{Repo: review.Repo{Owner: "other", Name: "shop"}, Numbers: []int{1}, Pull: &webhook.Pull{Author: review.Actor{Login: clitest.User}, Open: true, Labels: []string{"buddhi"}}},
		} {
			jobs := len(m.jobs)
			wanted, err := m.Receive(t.Context(), e)
			if m.must(err); wanted != (len(m.jobs) > jobs) {
				t.Errorf("%+v: wanted is %t", e, wanted)
			}
		}
		m.wantJobs("suggest Acme/Shop#2", "wake acme/shop#1", "wake acme/shop#1")
		if m.Hub.Usage().Requests != before {
			t.Error("a webhook waited for GitHub")
		}
		m.must(m.Consider(t.Context(), m.Ref(other))) // the label was only in the payload
		m.wantJobs()
	})
}

func TestALoopOnTheCommandLineKeepsItsPullRequest(t *testing.T) {
	t.Parallel()
	m := newTeam(t, dbtest.Memory(t), "")
	ref := m.Ref(m.open(hub.PRConfig{}))
	m.must(m.db.Track(t.Context(), ref, app.Me, m.Clock.Now()))
	lease, err := m.db.Acquire(t.Context(), ref, store.Owner{}, m.Clock.Now(), time.Hour)
	m.must(err)
	m.poll()
	m.wantJobs()
	m.must(m.db.Release(t.Context(), lease))
	m.poll()
	m.wantJobs("add acme/shop#1")
}

func TestEachBaseBranchHasItsPolicyAndABrokenOneIsShown(t *testing.T) {
	t.Parallel()
	m := newTeam(t, dbtest.Memory(t), "")
	m.Repo.Commit("acme", "release", "Mistype", hub.Files{config.RepoFile: "reviewrs: [copilot]\n"})
	// A pull request's own file counts for nothing.
	toMain := m.open(hub.PRConfig{Files: hub.Files{config.RepoFile: "nonsense: true\n"}})
	toRelease := m.open(hub.PRConfig{Base: "release"})
	m.poll()
	m.stepTo(toMain, review.PhaseReady)

	_, first := m.step(toRelease)
	m.pass(10 * time.Minute)
	status, second := m.step(toRelease)
	if status.Phase != review.PhasePaused || !strings.Contains(status.Why, "reviewrs") || first >= second {
		t.Errorf("%+v, tried again after %s and then %s", status, first, second)
	}
	m.Repo.Commit("acme", "release", "Mend", hub.Files{config.RepoFile: "reviewers: [copilot]\n"})
	m.stepTo(toRelease, review.PhaseReady)
}

func TestTestsRunOnlyInASandboxUnlessTheOperatorSaysOtherwise(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		means    sandbox.Means
		settings string
		want     bool
	}{{"", "", true}, {sandbox.None, "", false}, {sandbox.None, "serve: {unsandboxed_tests: true}", true}, {sandbox.None, "sandbox: env", true}} {
		mark := filepath.Join(t.TempDir(), "ran")
		m := newTeam(t, dbtest.Memory(t), "test_command: touch "+mark+"\nsandbox_write: "+filepath.Dir(mark)+"\n"+c.settings)
		m.app.Confine = c.means
		pr := m.open(hub.PRConfig{Files: hub.Files{"cart.txt": clitest.Bug}})
		m.poll()
		m.stepTo(pr, review.PhaseReady)
		if _, err := os.Stat(mark); (err == nil) != c.want {
			t.Errorf("with %+v the tests ran: %t", c, err == nil)
		}
	}
}

// during does something while the model is at work.
type during struct {
	agent.Program
	do func()
}

func (d during) Run(ctx context.Context, call agent.Call) (agent.Reply, error) {
	d.do()
	return d.Program.Run(ctx, call)
}

func TestAPullRequestThatFindsNoAgentIsWokenWhenOneIsFree(t *testing.T) {
	t.Parallel()
	m := newTeam(t, dbtest.Memory(t), "serve: {fixers: 1}")
	first, second := m.open(hub.PRConfig{Files: hub.Files{"cart.txt": clitest.Bug}}), m.open(hub.PRConfig{Files: hub.Files{"cart.txt": clitest.Bug}})
	m.poll()
	m.jobs = nil
	var once atomic.Bool
	m.app.NewProgram = func(agent.Config) (agent.Program, error) {
		return during{m.Model, func() {
			if once.Swap(true) {
				return
			}
			if status := m.stepTo(second, review.PhasePaused); !strings.Contains(status.Why, "free agent") {
				t.Error(status.Why)
			}
			m.must(m.CallAgents(t.Context()))
			m.wantJobs()
		}}, nil
	}
	m.stepTo(first, review.PhaseReady)
	m.must(m.CallAgents(t.Context()))
	m.wantJobs("wake acme/shop#2")
}

func TestAQuestionGoesToOnePersonAndAFailedPingIsSentAgain(t *testing.T) {
	t.Parallel()
	for settings, person := range map[string]string{"": clitest.User, "serve: {owner: Lead}": "lead"} {
		var tries atomic.Int32
		phone := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if tries.Add(1) == 1 {
				w.WriteHeader(http.StatusBadGateway)
			}
		}))
		defer phone.Close()
		m := newTeam(t, dbtest.Memory(t), "pacing: linear\nnotify: {webhook: {url: "+phone.URL+"}}\n"+settings)
		pr := m.open(hub.PRConfig{Files: hub.Files{"keep.txt": clitest.Doubt}})
		pr.Comment("colleague", "/buddhi")
		m.poll()
		m.stepTo(pr, review.PhaseWaiting)
		for range 3 {
			m.pass(time.Minute)
			m.must(m.Remind(t.Context()))
		}
		open, err := m.db.Questions(t.Context(), store.QuestionFilter{Open: true})
		if m.must(err); len(open) != 1 || open[0].Person != person || tries.Load() != 2 {
			t.Errorf("%d tries for %+v, want 2 for %s", tries.Load(), open, person)
		}
	}
}

func TestADeferredQuestionIsOfferedAgainTheNextDay(t *testing.T) {
	t.Parallel()
	m := newTeam(t, dbtest.Memory(t), "budget: 1\nhard_cap: true\npacing: linear\n")
	var pulls []*hub.PR
	for range 2 {
		pulls = append(pulls, m.open(hub.PRConfig{Files: hub.Files{"keep.txt": clitest.Doubt}}))
	}
	m.poll()
	for _, pr := range pulls {
		m.stepTo(pr, review.PhaseWaiting)
	}
	for day, want := range []int{1, 0} {
		m.must(m.Remind(t.Context()))
		deferred, err := m.db.Questions(t.Context(), store.QuestionFilter{State: store.Deferred})
		if m.must(err); len(deferred) != want {
			t.Errorf("day %d: %d deferred, want %d", day, len(deferred), want)
		}
		m.pass(24 * time.Hour)
	}
}

func TestAWritersCommandStartsAStoppedReviewAgain(t *testing.T) {
	t.Parallel()
	m := newTeam(t, dbtest.Memory(t), "auto_merge: true")
	m.Repo.Configure(func(c *hub.RepoConfig) { c.Rules.Approvals = 1 })
	pr := m.open(hub.PRConfig{})
	pr.Comment("colleague", "/buddhi")
	m.poll()
	m.stepTo(pr, review.PhaseBlocked)
	open, err := m.db.Questions(t.Context(), store.QuestionFilter{Open: true})
	m.must(err)
	stop := slices.IndexFunc(open[0].Options, func(o review.Option) bool { return o.Effect == review.EffectStop })
	m.must(m.db.Answer(t.Context(), open[0].ID, review.Answer{Option: stop + 1, At: m.Clock.Now()}))
	m.stepTo(pr, review.PhaseNotReady)
	m.pass(time.Minute)
	pr.Comment("stranger", "/buddhi")
	if status, _ := m.step(pr); status.Phase != review.PhaseNotReady {
		t.Errorf("after an old command and a stranger's it is %s", status.Phase)
	}
	m.pass(time.Minute)
	pr.Comment("colleague", "/buddhi")
	m.stepTo(pr, review.PhaseBlocked)
}

// renaming answers as GitHub does once acme/shop is acme/store.
type renaming struct{ http.RoundTripper }

func (r renaming) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := r.RoundTripper.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(reply.Body)
	reply.Body, reply.ContentLength = io.NopCloser(strings.NewReader(strings.ReplaceAll(string(body), "acme/shop/pull", "acme/store/pull"))), -1
	return reply, err
}

func TestARenamedRepositorysOldLoopEnds(t *testing.T) {
	t.Parallel()
	m := newTeam(t, dbtest.Memory(t), "")
	pr := m.open(hub.PRConfig{Files: hub.Files{"keep.txt": clitest.Doubt}})
	m.poll()
	m.stepTo(pr, review.PhaseWaiting)
	m.app.Transport = renaming{m.app.Transport}
	m.launch()
	status, _ := m.step(pr)
	open, err := m.db.Questions(t.Context(), store.QuestionFilter{Open: true})
	if m.must(err); status.Phase != review.PhaseClosed || !strings.Contains(status.Why, "acme/store") || len(open) > 0 {
		t.Errorf("%+v, with %d questions", status, len(open))
	}
}
