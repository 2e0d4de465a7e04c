// Package app builds Buddhi's parts from the user's settings, for every command and for the server.
package app

import (
	"context"
	"net/http"
	"os"
	"sync"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/fix"
	"github.com/buddhi/buddhi/internal/work/sandbox"
)

// Me is the person whose attention the command line spends: one budget and one inbox for all of a user's loops and agents.
const Me = store.Me

// App builds each part on first use, so that a command pays only for what it needs.
// It is safe for concurrent use once its fields are set.
type App struct {
	Env config.Env
	// Environ is the whole environment, for git and for loops in the background.
	Environ func() []string
	// Dir is the folder that a command works in; by default, the current one.
	Dir   string
	Clock clock.Clock
	// Transport carries requests to the forge.
	Transport  http.RoundTripper
	NewProgram func(agent.Config) (agent.Program, error)
	// FindToken finds the token for a GitHub host.
	FindToken func(host string) (string, error)
	Detach    func(proc.Detached) (exit <-chan int, err error)
	// Confine is the sandbox's means; by default, the system's best.
	Confine sandbox.Means
	// Exec runs a project's commands, and Background a warm-up. They are set only where those must take virtual time.
	Exec       func(context.Context, proc.Command) (proc.Result, error)
	Background fix.Starter
	// OpenStore opens the database; by default, the user's SQLite file.
	OpenStore func(context.Context) (*store.Store, error)

	mu     sync.Mutex
	source func() (*config.Source, error)
	store  *store.Store
}

// New touches nothing.
func New(env config.Env) *App {
	a := &App{
		Env: env, Environ: os.Environ, Clock: clock.System{}, Transport: http.DefaultTransport,
		NewProgram: agent.NewProgram, FindToken: github.FindToken, Detach: proc.Detach,
	}
	a.source = sync.OnceValues(func() (*config.Source, error) { return config.Load(a.Env) })
	a.OpenStore = func(ctx context.Context) (*store.Store, error) {
		folders, err := a.Folders()
		if err != nil {
			return nil, err
		}
		return store.OpenSQLite(ctx, folders.Database())
	}
	return a
}

// Folders says where things are kept. It works even when the settings are broken.
func (a *App) Folders() (config.Folders, error) { return config.FindFolders(a.Env) }

// Source gives the user's settings file and variables.
func (a *App) Source() (*config.Source, error) { return a.source() }

// Settings gives the settings that hold in every repository.
func (a *App) Settings(flags config.Layer) (config.Settings, error) {
	source, err := a.Source()
	if err != nil {
		return config.Settings{}, err
	}
	return source.Resolve(review.Repo{}, nil, flags)
}

// Store gives the database, which stays open until Close.
func (a *App) Store(ctx context.Context) (db *store.Store, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.store == nil {
		a.store, err = a.OpenStore(ctx)
	}
	return a.store, err
}

// CheckStore opens the database and reads all of it.
func (a *App) CheckStore(ctx context.Context) error {
	db, err := a.Store(ctx)
	if err != nil {
		return err
	}
	return db.Check(ctx)
}

// Close closes the database, if it was opened.
func (a *App) Close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	db := a.store
	if a.store = nil; db == nil {
		return nil
	}
	return db.Close()
}

// Decider gives a person's budget and inbox. A team's budgets are shared out between repositories.
func (a *App) Decider(ctx context.Context, person string, s config.Settings) (triage.Decider, error) {
	db, err := a.Store(ctx)
	pack := triage.Pack(triage.Settings{
		Budget: s.Budget, Pacing: s.Pacing, HardCap: s.HardCap, Zone: s.Timezone.Location,
		Levels: s.Models.Levels(), ShareOut: person != Me,
		DailyCost: buddhi.Cost{USD: s.DailyCost, Tokens: int64(s.DailyTokens)}, Autonomy: s.Autonomy.Mode(),
	})
	return triage.Decider{Pack: pack, Store: db, Person: person, Clock: a.Clock}, err
}

// Courier gives the configured notifiers.
func (a *App) Courier(ctx context.Context, s config.Settings) (notify.Courier, error) {
	text.HideEnviron([]string{"SLACK_WEBHOOK=" + s.Notify.Slack.URL, "SECRET=" + s.Notify.Webhook.Secret, "URL=" + s.Notify.Webhook.URL})
	notifiers, err := notify.New(s.Notify)
	if err != nil {
		return notify.Courier{}, err
	}
	db, err := a.Store(ctx)
	return notify.Courier{Store: db, Notifiers: notifiers, Clock: a.Clock, Quiet: s.QuietHours.Contains}, err
}
