package github_test

import (
	"errors"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

// pair gives two clients of one account that share only a database, as two processes do.
func (w *world) pair() (one, other *github.Client) {
	o := github.Options{Token: w.hub.Token("author"), Limits: dbtest.Memory(w)}
	return w.connect(o), w.connect(o)
}

func TestAPrimaryLimitStopsEveryClientOfThatAPI(t *testing.T) {
	graph := func(c *github.Client) error { return errOf(c.Viewer(t.Context())) }
	rest := func(c *github.Client) error { return errOf(c.Changed(t.Context(), first)) }
	for _, api := range [][2]func(*github.Client) error{{graph, rest}, {rest, graph}} {
		w := newWorld(t, hub.RepoConfig{})
		spent, apart := api[0], api[1]
		one, other := w.pair()
		sent := w.faultOn(anything, 1, hub.Fault{PrimaryLimit: 20 * time.Minute})
		w.limited(spent(one), 20*time.Minute)
		w.limited(spent(other), 20*time.Minute)
		w.equal("requests and time", []any{*sent, w.elapsed()}, []any{1, time.Duration(0)})
		w.ok(apart(other))
		w.ok(spent(w.as("colleague")))
		w.limited(spent(w.as("author")), 20*time.Minute) // one that shares nothing hears it from GitHub
		w.clock.Advance(20 * time.Minute)
		w.ok(spent(other))
	}
}

func TestTheLastPointPausesBeforeGitHubRefuses(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.hub.SetLimits(hub.Limits{PerHour: 2})
	w.ok(errOf(w.client.Viewer(w.Context())))
	w.ok(errOf(w.client.Viewer(w.Context())))
	w.limited(errOf(w.client.Viewer(w.Context())), time.Hour)
	w.equal("refused by GitHub", w.hub.Usage().Limited, 0)
}

func TestAShortLimitIsWaitedOutEvenByAWrite(t *testing.T) {
	for _, fault := range []hub.Fault{{SecondaryLimit: 30 * time.Second}, {PrimaryLimit: 30 * time.Second}} {
		w := newWorld(t, hub.RepoConfig{})
		pr := w.snapshot().PR
		w.faultOn(anything, 1, fault)
		w.ok(w.client.PostComment(w.Context(), pr, "", "Hello"))
		w.equal("comments and time", []any{len(w.pr.Events(hub.Commented)), w.elapsed()}, []any{1, 30 * time.Second})
	}
}

func TestASecondaryLimitStopsBothAPIsOfEveryClient(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	one, other := w.pair()
	sent := w.faultOn(anything, 1, hub.Fault{SecondaryLimit: 5 * time.Minute})
	w.limited(errOf(one.Viewer(w.Context())), 5*time.Minute)
	w.limited(errOf(other.Changed(w.Context(), first)), 5*time.Minute)
	w.equal("requests", *sent, 1)
}

func TestTheOrderOfWaits(t *testing.T) {
	const secondary = `{"message":"You have exceeded a secondary rate limit."}`
	reset := func(remaining, at string) http.Header {
		return http.Header{"X-Ratelimit-Remaining": {remaining}, "X-Ratelimit-Reset": {at}}
	}
	const inTenMinutes = "1767604200"
	both := reset("0", inTenMinutes)
	both.Set("Retry-After", "90")
	for name, c := range map[string]struct {
		status int
		header http.Header
		body   string
		until  time.Duration
	}{
		"retry-after comes first":   {http.StatusForbidden, both, "", 90 * time.Second},
		"then the reset":            {http.StatusTooManyRequests, reset("0", inTenMinutes), "", 10 * time.Minute},
		"but an hour at most":       {http.StatusForbidden, reset("0", "4000000000"), "", time.Hour},
		"else a minute, then two":   {http.StatusForbidden, reset("7", inTenMinutes), secondary, 3 * time.Minute},
		"with a bare 429 too":       {http.StatusTooManyRequests, nil, "", 3 * time.Minute},
		"and with GraphQL's 200":    {http.StatusOK, nil, `{"errors":[` + secondary + `]}`, 3 * time.Minute},
		"for a bounded number only": {http.StatusForbidden, http.Header{"Retry-After": {"10"}}, "", 40 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, hub.RepoConfig{})
			w.answer("/", c.status, c.header, c.body)
			w.limited(errOf(w.client.Viewer(w.Context())), c.until)
		})
	}
}

func TestWritesAreASecondApartAcrossClients(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	pr := w.snapshot().PR
	one, other := w.pair()
	for _, client := range []*github.Client{one, other, one, other} {
		w.ok(client.PostComment(w.Context(), pr, "", "Hello"))
		must(client.Viewer(w.Context()))
	}
	for i, e := range w.pr.Events(hub.Commented) {
		w.equal("a comment's time", e.At.Sub(start), time.Duration(i)*time.Second)
	}
	w.equal("time spent on spacing", w.elapsed(), 3*time.Second)
}

func TestAWriteThatWaitedItsTurnHeedsANewPause(t *testing.T) {
	synctest.Test(t, queueBehindALimitedWrite)
}

func queueBehindALimitedWrite(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	pr := w.snapshot().PR
	var crowd sync.WaitGroup
	sent := w.faultOn(anything, always, hub.Fault{SecondaryLimit: time.Hour})
	inner, queued := w.wire, false
	post := func() {
		if _, limited := errors.AsType[*review.LimitError](w.client.PostComment(w.Context(), pr, "", "Hello")); !limited {
			t.Error("a write did not report the limit")
		}
	}
	w.wire = transport(func(r *http.Request) (*http.Response, error) {
		if !queued {
			queued = true
			for range 5 {
				crowd.Go(post)
			}
			synctest.Wait() // until all five queue behind this write
		}
		return inner.RoundTrip(r)
	})
	post()
	crowd.Wait()
	w.equal("requests", *sent, 1)
}

func TestAFloodOfRepliesStaysWithinGitHubsContentLimits(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	pr := w.snapshot().PR
	var writes []review.ThreadWrite
	for _, thread := range w.threads(700) {
		writes = append(writes, review.ThreadWrite{Thread: thread, Body: "Fixed."})
	}
	for len(writes) > 0 {
		written := w.client.WriteThreads(w.Context(), pr, writes)
		done := slices.IndexFunc(written, func(r review.ThreadWritten) bool { return !r.Replied })
		if done < 0 {
			break
		}
		limit, limited := errors.AsType[*review.LimitError](written[done].Err)
		if !limited || !limit.Until.After(w.clock.Now()) {
			t.Fatal(written[done].Err)
		}
		w.clock.Advance(limit.Until.Sub(w.clock.Now()))
		writes = writes[done:]
	}
	replies := w.pr.Events(hub.Replied)
	w.equal("replies", len(replies), 700)
	for window, most := range map[time.Duration]int{time.Minute: 80, time.Hour: 500} {
		for i := most; i < len(replies); i++ {
			if span := replies[i].At.Sub(replies[i-most].At); span < window {
				t.Fatalf("%d replies within %v", most+1, span)
			}
		}
	}
}
