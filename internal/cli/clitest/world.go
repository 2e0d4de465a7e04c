// Package clitest runs command lines as a user would, in a world of stand-ins: a GitHub with real bare
// repositories, a scripted model, an empty home and a checkout. It imports every command, so use it from package NAME_test.
//
//	w := clitest.New(t, clitest.Options{})
//	pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
//	w.Run("review-pr", "--auto-merge").Want(cmdutil.ExitOK, "merged")
package clitest

import (
	"cmp"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Host is the stand-in's name, and User the login that commands run as.
const (
	Host = "github.example"
	User = "author"
)

// Options shapes a world. The zero value has the repository of Shop and the model of Script, on a virtual clock.
type Options struct {
	Repo   *hub.RepoConfig
	Script *model.Script
	// RealTime is for Start and Exec: the stand-ins are on the system's clock.
	RealTime bool

	// inBubble is set by Together.
	inBubble bool
}

// World is one user's machine, and the GitHub that it talks to.
type World struct {
	Hub   *hub.Hub
	Repo  *hub.Repo
	Model *model.Program
	// Clock is a *clock.Virtual unless RealTime was asked for.
	Clock clock.Clock
	// Home is the user's, and Checkout a clone of Repo, in which commands run.
	Home, Checkout string
	// Env is the whole environment of each command, and may be changed between them.
	// It sets BUDDHI_ANSWER_TIMEOUT to 0, so that a loop with a question ends at once.
	Env map[string]string
	// Adapt, if set, changes what each command in process is built from.
	Adapt func(*app.App)

	tb testing.TB
}

// NewMachine builds a world with no GitHub and no model, for Start and Exec against a real forge. Its Checkout is an empty folder.
func NewMachine(tb testing.TB) *World {
	tb.Helper()
	testenv.Program(tb, "git")
	root := tb.TempDir()
	// A detached loop gives up its lease a moment before it exits, and may write a file while this is removed.
	tb.Cleanup(func() { eventually(func() bool { return os.RemoveAll(root) == nil }) })
	w := &World{tb: tb, Home: filepath.Join(root, "home"), Checkout: filepath.Join(root, "checkout"), Clock: clock.System{}}
	w.Env = map[string]string{"PATH": os.Getenv("PATH"), "HOME": w.Home, "GIT_CONFIG_NOSYSTEM": "1", "TZ": "UTC", "BUDDHI_ANSWER_TIMEOUT": "0"}
	w.Write(filepath.Join(w.Home, ".gitconfig"), "[user]\nname = "+User+"\nemail = "+User+"@example.com\n[init]\ndefaultBranch = main\n")
	w.check(os.Mkdir(w.Checkout, 0o755))
	return w
}

// New builds a world that lasts until the test ends.
func New(tb testing.TB, o Options) *World {
	tb.Helper()
	w := NewMachine(tb)
	if !o.RealTime && !o.inBubble {
		w.Clock = clock.NewVirtual(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC))
	}
	w.Model = model.NewProgram(*cmp.Or(o.Script, Script()))
	w.Model.Clock = w.Clock
	w.Hub = hub.New(hub.Options{Clock: w.Clock, Dir: filepath.Join(filepath.Dir(w.Home), "hub")})
	var err error
	w.Repo, err = w.Hub.AddRepo(*cmp.Or(o.Repo, Shop()))
	w.check(err)
	api := "http://127.0.0.1" // commands in process reach the hub without a socket
	if !o.inBubble {
		server := httptest.NewServer(w.Hub)
		tb.Cleanup(server.Close)
		api = server.URL
	}
	token := w.Hub.Token(User)
	maps.Copy(w.Env, map[string]string{
		"GIT_ALLOW_PROTOCOL": "file", "GH_HOST": Host, "GH_TOKEN": token, "GH_ENTERPRISE_TOKEN": token, "BUDDHI_GITHUB_API_URL": api,
	})
	remote := "https://" + Host + "/" + w.Repo.Name() + ".git"
	w.Git("config", "--global", "url."+w.Repo.CloneURL()+".insteadOf", remote)
	w.Git("clone", "-q", remote, ".")
	return w
}

// OpenPR opens a pull request of the user's with some files, and checks its branch out.
func (w *World) OpenPR(files hub.Files) *hub.PR {
	w.tb.Helper()
	pr := w.Repo.Open(hub.PRConfig{Author: User, Title: "Add a cart", Files: files})
	w.Git("fetch", "-q")
	w.Git("switch", "-q", pr.Branch())
	return pr
}

// Ref names a pull request of Repo.
func (w *World) Ref(pr *hub.PR) review.Ref {
	owner, name, _ := strings.Cut(w.Repo.Name(), "/")
	return review.Ref{Repo: review.Repo{Host: Host, Owner: owner, Name: name}, Number: pr.Number()}
}

// Git runs git in the checkout, and gives its output.
func (w *World) Git(args ...string) string {
	w.tb.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = w.Checkout, w.Environ()
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.tb.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write makes a file and its folders. A relative path is in the checkout.
func (w *World) Write(path, content string) {
	w.tb.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.Checkout, path)
	}
	w.check(os.MkdirAll(filepath.Dir(path), 0o755))
	w.check(os.WriteFile(path, []byte(content), 0o644))
}

// Configure writes the user's config.yaml.
func (w *World) Configure(yaml string) { w.Write(w.Folders().ConfigFile, yaml) }

// Folders says where Buddhi keeps this user's things.
func (w *World) Folders() config.Folders {
	w.tb.Helper()
	folders, err := config.FindFolders(func(name string) string { return w.Env[name] })
	w.check(err)
	return folders
}

// Store opens the user's database, until the test ends.
func (w *World) Store() *store.Store {
	w.tb.Helper()
	db, err := store.OpenSQLite(w.tb.Context(), w.Folders().Database())
	w.check(err)
	w.tb.Cleanup(func() { _ = db.Close() })
	return db
}

// Environ gives Env as a process takes it.
func (w *World) Environ() []string {
	var environ []string
	for _, name := range slices.Sorted(maps.Keys(w.Env)) {
		environ = append(environ, name+"="+w.Env[name])
	}
	return environ
}

func (w *World) check(err error) {
	w.tb.Helper()
	if err != nil {
		w.tb.Fatal(err)
	}
}
