// Package demoworld is the demo's stage: a stand-in GitHub with one buggy pull request, scripted bots and a
// scripted model. It shares nothing with the user's settings, budget or git configuration.
package demoworld

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

const (
	host   = "github.example"
	author = "you"
)

// World is the stage, with its pull request just opened.
type World struct {
	// App is what commands are built from here. Its loops merge, and wait for an answer as long as it takes.
	App *app.App
	Ref review.Ref
	// Repo and PR are GitHub's side of the story.
	Repo *hub.Repo
	PR   *hub.PR

	dir string
}

// New builds a world in a new folder under parent, or under the temporary folder if that is empty.
// A review takes some five minutes on the clock: see FastClock.
func New(parent string, c clock.Clock) (*World, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("the demo needs git: install it, and put it on PATH")
	}
	dir, err := os.MkdirTemp(parent, "buddhi-demo-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	w := &World{dir: dir}
	github := hub.New(hub.Options{Clock: c, Dir: filepath.Join(dir, "github")})
	if w.Repo, err = github.AddRepo(shop()); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	w.PR = w.Repo.Open(hub.PRConfig{Author: author, Title: "Add coupons to the cart", Branch: "coupons", Files: hub.Files{"cart.py": cart}})
	w.Ref = review.Ref{Repo: review.Repo{Host: host, Owner: "acme", Name: "shop"}, Number: w.PR.Number()}

	env := map[string]string{
		"HOME": dir, "USERPROFILE": dir, "PATH": os.Getenv("PATH"), "SYSTEMROOT": os.Getenv("SYSTEMROOT"), "GIT_CONFIG_NOSYSTEM": "1",
		"GH_HOST": host, "BUDDHI_REVIEW_TMP": dir, "BUDDHI_AUTO_MERGE": "on", "BUDDHI_ANSWER_TIMEOUT": "100000h",
	}
	program := model.NewProgram(script())
	program.Clock, program.Delay = c, 15*time.Second
	a := app.New(func(name string) string { return env[name] })
	a.Dir, a.Clock, a.Transport = dir, c, github
	a.FindToken = func(string) (string, error) { return github.Token(author), nil }
	a.NewProgram = func(agent.Config) (agent.Program, error) { return program, nil }
	a.Detach = func(proc.Detached) (<-chan int, error) { return nil, errors.New("the demo's loop has ended") }
	a.Environ = func() (environ []string) {
		for name, value := range env {
			environ = append(environ, name+"="+value)
		}
		return environ
	}
	w.App = a
	return w, nil
}

// Keep moves the bare repository out of the world, which is then of no more use. path must be on the same disk.
func (w *World) Keep(path string) error {
	u, err := url.Parse(w.Repo.CloneURL())
	if err != nil {
		return fmt.Errorf("find the demo's repository: %w", err)
	}
	if runtime.GOOS == "windows" {
		u.Path = strings.TrimPrefix(u.Path, "/")
	}
	return os.Rename(filepath.FromSlash(u.Path), path)
}

// Close removes the world.
func (w *World) Close() error { return errors.Join(w.App.Close(), os.RemoveAll(w.dir)) }
