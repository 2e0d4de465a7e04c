package main

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

const (
	host    = "github.example"
	owner   = "acme"
	robot   = "robot"
	authors = 10
	// budget is small enough for the run's questions to press against it.
	budget = 3
	// Each file to be fixed needs a rule of the model's, and a name that no other pull request of its repository uses.
	mostFiles = 200
	// Sharing saves thousands of runs of git. Checks belong to the commit, so each then shows those of all who share it.
	sharingACommit = 5
)

var settings = fmt.Sprintf(`
budget: %d
hard_cap: true
pacing: linear
timezone: UTC
serve: {repos: ["%s/*"], fixers: 4}
repos:
  "%[2]s/merging-*": {auto_merge: true}
`, budget, owner)

// A world is a team's repositories on the stand-in GitHub, with real git behind them.
type world struct {
	hub *hub.Hub
	// Only the second kind has auto_merge, so the first kind's pull requests stay to be watched.
	watching, merging []*hub.Repo
	opened            int
}

// delays is how long the bots and CI take, and how long a reviewer must be silent to count as finished.
type delays struct{ review, ci, quiet time.Duration }

func newWorld(options hub.Options, repos int, d delays) (*world, error) {
	w := &world{hub: hub.New(options)}
	access := map[string]hub.Permission{robot: hub.Write}
	for i := range authors {
		access[author(i)] = hub.Write
	}
	policy := fmt.Sprintf("auto_on_open: {copilot: true}\nreviewer_quiet: %s\n", d.quiet)
	for i := range repos {
		name, reviewers, kind := "watching", "copilot", &w.watching
		if i%2 == 1 {
			name, reviewers, kind = "merging", "copilot, codex", &w.merging
		}
		repo, err := w.hub.AddRepo(hub.RepoConfig{
			Name: fmt.Sprintf("%s/%s-%d", owner, name, i/2), Access: access,
			Files: hub.Files{config.RepoFile: policy + "reviewers: [" + reviewers + "]\n"},
			CI:    []hub.Job{{Name: "test", Delay: d.ci}},
			Bots: []hub.Bot{
				{Voice: hub.Copilot, OnOpen: true, SayOnce: true, Delay: d.review, Rules: []hub.Rule{findings}},
				{Voice: hub.Codex, Delay: d.review},
			},
		})
		if err != nil {
			return nil, err
		}
		*kind = append(*kind, repo)
	}
	return w, nil
}

func author(i int) string { return fmt.Sprintf("author-%d", i%authors) }

func bugFile(n int) string { return fmt.Sprintf("bug-%03d.txt", n) }

func findings(files hub.Files) (all []hub.Finding) {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(files[path], "_ = err") {
			all = append(all, hub.Finding{Path: path, Line: 1, Body: "The error is dropped in " + path})
			if strings.Contains(files[path], "30 days") {
				all = append(all, hub.Finding{Path: path, Line: 2, Body: "Is that long enough?"})
			}
		}
	}
	return all
}

// A pull is a pull request with its name in the store.
type pull struct {
	*hub.PR
	ref review.Ref
}

func pullOf(repo *hub.Repo, pr *hub.PR) pull {
	_, name, _ := strings.Cut(repo.Name(), "/")
	return pull{pr, review.Ref{Repo: review.Repo{Host: host, Owner: owner, Name: name}, Number: pr.Number()}}
}

// openWatched opens clean pull requests.
func (w *world) openWatched(count int) (pulls []pull, err error) {
	for r, repo := range w.watching {
		share := (count + len(w.watching) - 1 - r) / len(w.watching)
		if err := addBranches(repo, share); err != nil {
			return nil, err
		}
		for n := range share {
			pulls = append(pulls, pullOf(repo, repo.Open(hub.PRConfig{Author: author(len(pulls)), Branch: watchedBranch(n)})))
		}
	}
	return pulls, nil
}

func watchedBranch(n int) string { return fmt.Sprintf("watched-%06d", n) }

// addBranches puts them in one file, since the stand-in reads every branch again after each change.
func addBranches(repo *hub.Repo, count int) error {
	var refs strings.Builder
	var commit string
	for n := range count {
		if n%sharingACommit == 0 {
			commit = repo.NewCommit(owner, fmt.Sprint("Add notes ", n), hub.Files{"notes.txt": "Notes.\n"}, repo.Tip("main"))
		}
		fmt.Fprintf(&refs, "%s refs/heads/%s\n", commit, watchedBranch(n))
	}
	folder, err := url.Parse(repo.CloneURL())
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder.Path, "packed-refs"), []byte(refs.String()), 0o600); err != nil {
		return err
	}
	return repo.Push(owner, "spare", "", repo.Tip("main")) // which has it read them
}

// openBuggy opens a pull request that needs one fix and a second review. With doubt, it also needs an answer.
func (w *world) openBuggy(doubt bool) pull {
	i := w.opened
	w.opened++
	repo, file := w.merging[i%len(w.merging)], bugFile(i/len(w.merging))
	content := "_ = err\n"
	if doubt {
		content += "keep 30 days\n"
	}
	return pullOf(repo, repo.Open(hub.PRConfig{Author: author(i), Files: hub.Files{file: content}}))
}

// newApp gives Buddhi the scripted model, in process.
func newApp(env config.Env) *app.App {
	script := model.Script{Labels: []model.Label{{When: "long enough", Label: review.BusinessQuestion, Severity: review.Critical}}}
	for n := range mostFiles {
		script.Fixes = append(script.Fixes, model.Fix{When: bugFile(n), Edits: []model.Edit{{Path: bugFile(n), Old: "_ = err", New: "return err"}}})
	}
	a := app.New(env)
	// A model remembers every prompt, so one for the whole run would count against the server's memory.
	a.NewProgram = func(agent.Config) (agent.Program, error) { return model.NewProgram(script), nil }
	return a
}

// newHome gives the environment of a server that has a home of its own.
func newHome(home string) (map[string]string, error) {
	file := filepath.Join(home, "config.yaml")
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	return map[string]string{"HOME": home, "PATH": os.Getenv("PATH"), "GH_HOST": host, "BUDDHI_CONFIG": file}, os.WriteFile(file, []byte(settings), 0o600)
}
