package serve

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/forge/webhook"
	"github.com/buddhi/buddhi/internal/server/queue"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/web"
	"github.com/buddhi/buddhi/internal/work/sandbox"
)

// ErrNoRepos means that the allow-list is empty.
var ErrNoRepos = errors.New("name the repositories to look after, with --repo OWNER/REPO or serve.repos")

const (
	headerTimeout = 10 * time.Second
	readTimeout   = time.Minute
	idleTimeout   = 2 * time.Minute
	readyTimeout  = 2 * time.Second
	drainTimeout  = 5 * time.Second
)

// Server is one copy of `buddhi serve`.
type Server struct {
	// URL is where people find the pages.
	URL string

	options  Options
	fleet    *Fleet
	queue    *queue.Queue
	listener net.Listener
	pages    *web.Handler
}

// Open does all that can fail at the start: it reads the settings, opens the database and the port, and signs in to the forge.
func Open(ctx context.Context, a *app.App, o Options) (s *Server, err error) {
	s = &Server{options: o}
	if s.fleet, err = openFleet(ctx, a, o); err != nil {
		return nil, err
	}
	f := s.fleet
	if err := a.CheckAgents(ctx, f.settings); err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	s.queue, err = queue.Open(ctx, queue.Config{
		Store: f.db, PostgresURL: o.PostgresURL, Worker: f, Owner: store.Owner{ID: rand.Text(), Host: host, PID: os.Getpid()},
		Log: o.Log, Agents: f.settings.Serve.Fixers, Lease: o.Lease, Grace: o.Grace, OnRescue: f.metrics.rescues.Inc,
	})
	if err != nil {
		return nil, err
	}
	f.Jobs = s.queue
	if s.listener, err = net.Listen("tcp", f.settings.Serve.Listen); err != nil {
		s.queue.Close()
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	s.URL = pagesURL(f.settings.Serve, s.listener.Addr().String())
	if s.pages, err = f.pages(ctx, o, s.URL, s.queue.Wake); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func openFleet(ctx context.Context, a *app.App, o Options) (*Fleet, error) {
	settings, err := a.Settings(o.Flags)
	if err != nil {
		return nil, err
	}
	if len(settings.Serve.Repos) == 0 {
		return nil, ErrNoRepos
	}
	return NewFleet(ctx, a, o)
}

// Close gives up the port and the queue's connection.
func (s *Server) Close() {
	_ = s.listener.Close()
	s.queue.Close()
}

// Link signs one person in, once.
func (s *Server) Link(ctx context.Context) (string, error) { return s.pages.Link(ctx) }

// Run serves until ctx ends. Webhooks are taken until the last step has finished or been handed back.
func (s *Server) Run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	f, log := s.fleet, s.options.Log
	s.announce()
	site := &http.Server{
		Handler: s.routes(ctx), ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	var running sync.WaitGroup
	var siteErr error
	running.Go(func() {
		if err := site.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			siteErr = err
			stop(err)
		}
	})
	running.Go(func() { f.every(ctx, min(turnsEvery, f.rhythm.Poll), "poll", f.pollInTurn) })
	running.Go(func() { f.every(ctx, agentsEvery, "call agents", f.CallAgents) })
	running.Go(func() { f.every(ctx, remindEvery, "remind", f.Remind) })
	running.Go(func() { f.every(ctx, remindEvery, "count", f.count) })
	running.Go(func() { f.every(ctx, tidyEvery, "clean-up", f.tidy) })
	running.Go(func() {
		<-ctx.Done()
		log.Info("stopping", "grace", s.options.Grace.String())
	})

	s.queue.Run(ctx)
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if site.Shutdown(draining) != nil {
		_ = site.Close()
	}
	running.Wait()
	log.Info("stopped")
	return siteErr
}

func (s *Server) announce() {
	o, settings := s.options, s.fleet.settings
	o.Log.Info("serving", "listen", s.listener.Addr().String(), "forge", s.fleet.forge.Host(), "repos", settings.Serve.Repos,
		"database", s.fleet.db.Dialect(), "webhooks", o.WebhookSecret != "", "auto_merge", settings.AutoMerge)
	for _, notice := range settings.Notices {
		o.Log.Warn(notice)
	}
	if settings.Tests && s.fleet.app.Sandbox(settings).Means() == sandbox.None && !settings.Serve.UnsandboxedTests {
		o.Log.Warn("no sandbox works here, so fixes are pushed untested: see `buddhi doctor`, or set serve.unsandboxed_tests")
	}
	if o.Forge.App != nil && o.Forge.SummonsToken == "" {
		o.Log.Warn("some reviewers ignore a summons from an App: set BUDDHI_SUMMONS_TOKEN")
	}
	if o.OAuthID == "" && settings.Serve.Owner == "" {
		o.Log.Warn("only the token's user can sign in to answer: set BUDDHI_OAUTH_CLIENT_ID for a team, or serve.owner")
	}
}

// routes takes the context whose end makes the server unready.
func (s *Server) routes(serving context.Context) http.Handler {
	f, mux := s.fleet, http.NewServeMux()
	mux.Handle("/", s.pages)
	mux.Handle("GET /metrics", f.metrics.handler())
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "alive") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
		defer cancel()
		switch {
		case serving.Err() != nil:
			http.Error(w, "stopping", http.StatusServiceUnavailable)
		case f.db.DB().PingContext(ctx) != nil:
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		default:
			fmt.Fprintln(w, "ready")
		}
	})
	mux.Handle("POST /webhook", webhook.Handler{
		Secret: s.options.WebhookSecret, Save: f.Receive,
		OnOutcome: func(outcome webhook.Outcome, err error) {
			f.metrics.webhooks.WithLabelValues(string(outcome)).Inc()
			if err != nil {
				f.log.Warn("webhook "+string(outcome), "error", err)
			}
		},
	})
	return mux
}
