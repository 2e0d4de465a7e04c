package upgrade

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/clitest"
)

// Where the release kept its files, under the user's home.
const (
	databasePath = ".local/state/buddhi/buddhi.db"
	clonePath    = ".cache/buddhi/clones/bde406ba7c9b54c2.git"
)

var upgradedAt = time.Date(2026, 1, 5, 11, 0, 0, 0, time.UTC)

// restore gives the user's machine and the forge as the release left them.
func restore(t *testing.T) *clitest.World {
	w := newScene(t)
	path := filepath.Join(w.Home, databasePath)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.ExecContext(t.Context(), string(fixture(t, "buddhi.sql")))
	must(t, err)
	must(t, db.Close())

	clone := filepath.Join(w.Home, clonePath)
	w.Git("init", "--quiet", "--bare", "--template=", clone)
	w.Write(filepath.Join(clone, "info", "attributes"), "* -text -ident -filter !eol !working-tree-encoding !diff\n")
	load := exec.Command("git", "-C", clone, "fast-import", "--quiet")
	load.Env, load.Stdin = w.Environ(), bytes.NewReader(fixture(t, "clone.fast-import"))
	must(t, load.Run())

	now := w.Clock.(*clock.Virtual)
	for _, write := range lines[write](t, "writes.jsonl") {
		now.Advance(write.At.Sub(now.Now()))
		write.replay(t, w, clone)
	}
	now.Advance(upgradedAt.Sub(now.Now()))
	return w
}

// A write is a push or a request.
type write struct {
	At          time.Time
	Push        string
	Method, URL string
	Body        json.RawMessage
}

func (r write) replay(t *testing.T, w *clitest.World, clone string) {
	if r.Push != "" {
		w.Git("-C", clone, "push", "--quiet", w.Repo.CloneURL(), r.Push)
		w.Hub.Tick()
		return
	}
	request, err := http.NewRequestWithContext(t.Context(), r.Method, r.URL, bytes.NewReader(r.Body))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+w.Env["GH_TOKEN"])
	response, err := w.Hub.RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	var answer struct{ Errors []struct{ Message string } }
	_ = json.NewDecoder(response.Body).Decode(&answer) // some answers have no body
	if response.StatusCode >= http.StatusMultipleChoices || len(answer.Errors) > 0 {
		t.Fatalf("the stand-in no longer takes the write of %s: %s %v", r.At, response.Status, answer.Errors)
	}
}

func fixture(t testing.TB, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", "8829f6d", name))
	must(t, err)
	return content
}

func lines[T any](t *testing.T, name string) (all []T) {
	for line := range bytes.Lines(fixture(t, name)) {
		var value T
		must(t, json.Unmarshal(line, &value))
		all = append(all, value)
	}
	return all
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
