package detect

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/base/clock"
	bundled "github.com/buddhi/buddhi/internal/claudecode/workflow"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/review"
)

type world struct {
	*hub.Repo
	hub   *hub.Hub
	clock *clock.Virtual
}

func newWorld(t *testing.T, config hub.RepoConfig) world {
	t.Helper()
	w := world{clock: clock.NewVirtual(time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC))}
	w.hub, config.Name = hub.New(hub.Options{Clock: w.clock}), "acme/shop"
	var err error
	if w.Repo, err = w.hub.AddRepo(config); err != nil {
		t.Fatal(err)
	}
	return w
}

// open opens a pull request, comments on it, and lets two hours pass.
func (w world) open(comments ...string) *hub.PR {
	pr := w.Open(hub.PRConfig{Files: hub.Files{"cart.go": "_ = err // " + w.clock.Now().String() + "\n"}})
	for _, body := range comments {
		pr.Comment("acme", body)
	}
	w.wait(2 * time.Hour)
	return pr
}

func (w world) wait(d time.Duration) {
	w.clock.Advance(d)
	w.hub.Tick()
}

func (w world) look(t *testing.T) Report {
	t.Helper()
	client, err := github.New(github.Options{Token: w.hub.Token("acme"), Transport: w.hub, Clock: w.clock})
	if err != nil {
		t.Fatal(err)
	}
	catalog, _ := bots.Load(nil)
	report, err := Look(t.Context(), client, catalog, review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}, "main", w.clock.Now())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func workflowFile(content string) hub.Files { return hub.Files{".github/workflows/w.yml": content} }

func claudeOn(events, condition, with string) hub.Files {
	return workflowFile(fmt.Sprintf("on: %s\njobs:\n  a:\n    if: %s\n    steps:\n      - uses: anthropics/claude-code-action@v1\n        with: {%s}\n", events, condition, with))
}

func TestReviewers(t *testing.T) {
	strict := []hub.Rule{hub.LineContains("_ = err", "This error is dropped.")}
	bot := func(b hub.Bot) hub.RepoConfig {
		b.Delay = time.Minute
		return hub.RepoConfig{Bots: []hub.Bot{b}}
	}
	once := func(comments ...string) func(world) { return func(w world) { w.open(comments...) } }
	uninstall := func(w world) { w.Configure(func(c *hub.RepoConfig) { c.Bots = nil }) }
	for name, test := range map[string]struct {
		config hub.RepoConfig
		past   func(world)
		want   string
	}{
		"nobody":               {past: once()},
		"installed but unseen": {config: bot(hub.Bot{Voice: hub.Codex}), past: once()},
		"a branch rule":        {config: bot(hub.Bot{Voice: hub.Copilot, OnOpen: true}), want: "+copilot unasked: a branch rule asks it"},
		"a clean review":       {bot(hub.Bot{Voice: hub.Codex}), once("@codex review"), "+codex: it reviewed #1"},
		"findings":             {bot(hub.Bot{Voice: hub.Codex, Rules: strict}), once("@codex review"), "+codex: it reviewed #1"},
		"only a thumbs-up":     {bot(hub.Bot{Voice: hub.Codex, OnOpen: true, Then: hub.ThumbsUp}), once(), "+codex unasked: it reviewed #1"},
		"unasked":              {bot(hub.Bot{Voice: hub.CodeRabbit, OnOpen: true, Rules: strict}), once(), "+coderabbit unasked: it reviewed #1"},
		"out of quota":         {bot(hub.Bot{Voice: hub.Codex, Then: hub.Quota}), once("@codex review"), "+codex: it answered on #1, but was out of quota"},
		"never answered":       {past: once("@codex review"), want: "-codex: it ignored its summons on #1"},
		"a review request": {bot(hub.Bot{Voice: hub.Copilot, Rules: strict}), func(w world) {
			w.open().RequestReview("acme", string(hub.Copilot))
			w.wait(time.Hour)
		}, "+copilot: it reviewed #1"},
		"a summons does not hide the habit": {bot(hub.Bot{Voice: hub.Codex, OnOpen: true}), func(w world) {
			w.open()
			w.open("@codex review")
		}, "+codex unasked: it reviewed #2"},
		"one dropped summons": {bot(hub.Bot{Voice: hub.Codex}), func(w world) {
			w.open("@codex review")
			uninstall(w)
			w.open("@codex review")
		}, "+codex: it reviewed #1"},
		"two dropped summonses": {bot(hub.Bot{Voice: hub.Codex}), func(w world) {
			w.open("@codex review")
			uninstall(w)
			w.open("@codex review")
			w.open("@codex review")
		}, "-codex: it ignored its summons on #3 and #2"},
		"summonses that still have time": {bot(hub.Bot{Voice: hub.Codex}), func(w world) {
			first, second := w.open(), w.open()
			w.open("@codex review")
			first.Comment("acme", "@codex review")
			second.Comment("acme", "@codex review")
		}, "+codex: it reviewed #3"},
		"the newest word is on the oldest pull request": {bot(hub.Bot{Voice: hub.Codex}), func(w world) {
			old := w.open()
			w.open("@codex review")
			old.Comment(string(hub.Codex), "To use Codex here, [create a Codex account and connect to github](https://chatgpt.com/codex/settings/connectors).")
		}, "-codex unasked: it said on #1 that it is not set up here"},
		"a person with a bot's name": {past: func(w world) { w.open().Review("coderabbitai", hub.Comment, "", "**Actionable comments posted: 1**") }},
		"a coding agent":             {past: func(w world) { w.open().Comment("cursor[bot]", "I have pushed the change that you asked for.") }},
		"gemini before its sunset": {bot(hub.Bot{Voice: hub.Gemini, OnOpen: true, Rules: strict}), func(w world) {
			w.open()
			w.wait(90 * 24 * time.Hour)
		}, "-gemini unasked: it has not reviewed since its consumer version ended"},
		"gemini after it": {bot(hub.Bot{Voice: hub.Gemini, OnOpen: true, Rules: strict}), func(w world) {
			w.wait(90 * 24 * time.Hour)
			w.open()
		}, "+gemini unasked: it reviewed #1"},

		"the bundled workflow": {config: hub.RepoConfig{Files: workflowFile(bundled.ClaudeReview())}, want: "+claude: the workflow w.yml runs it"},
		"the action's own example": {
			config: hub.RepoConfig{Files: claudeOn("[issue_comment]", "contains(github.event.comment.body, '@claude')", "")},
			want:   "+claude: the workflow w.yml runs it",
		},
		"a workflow that no comment starts": {
			config: hub.RepoConfig{Files: claudeOn("pull_request", "true", "prompt: Review")},
			want:   "-claude: the workflow w.yml does not start on its summons",
		},
		"a workflow with another phrase": {
			config: hub.RepoConfig{Files: claudeOn("issue_comment", "true", "trigger_phrase: /ai")},
			want:   "-claude: the workflow w.yml does not start on its summons",
		},
		"a workflow with another condition": {
			config: hub.RepoConfig{Files: claudeOn("issue_comment", "contains(github.event.comment.body, '/triage')", "prompt: Triage")},
			want:   "-claude: the workflow w.yml does not start on its summons",
		},
		"a workflow in a comment": {config: hub.RepoConfig{Files: workflowFile("# on: issue_comment\n# uses: anthropics/claude-code-action@v1\n")}},
		"a workflow that is gone": {bot(hub.Bot{Voice: hub.Claude}), once("@claude review"), "-claude: no workflow on the default branch runs it any more"},
		"a reusable workflow": {
			hub.RepoConfig{Bots: []hub.Bot{{Voice: hub.Claude}}, Files: workflowFile("on: issue_comment\njobs: {a: {uses: acme/ci/.github/workflows/ai.yml@main}}\n")},
			once("@claude review"), "+claude: it reviewed #1",
		},
		"managed review": {past: func(w world) {
			w.open().SetCheck("", hub.Check{Name: "Claude Code Review", App: "claude", Result: hub.Neutral, Title: "No issues found"})
		}, want: "+claude-managed unasked: it reviewed #1"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, test.config)
			if test.past != nil {
				test.past(w)
			}
			var got []string
			report := w.look(t)
			for sign, reviewers := range map[string][]Reviewer{"+": report.Reviewers, "-": report.Lapsed} {
				for _, r := range reviewers {
					got = append(got, sign+r.Name+map[bool]string{true: " unasked"}[r.Unasked]+": "+r.Evidence)
				}
			}
			if diff := cmp.Diff(test.want, strings.Join(got, "\n")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCI(t *testing.T) {
	const jobs = "\njobs: {test: {steps: [{run: make}]}}\n"
	for name, test := range map[string]struct {
		config hub.RepoConfig
		prs    int
		want   Presence
	}{
		"a new repository":        {want: Unknown},
		"one pull request":        {prs: 1, want: Unknown},
		"several without a check": {prs: 3, want: Absent},
		"a status from outside":   {hub.RepoConfig{CI: []hub.Job{{Name: "buildkite", Status: true}}}, 1, Present},
		"a required check":        {hub.RepoConfig{Rules: hub.Rules{Checks: []string{"test"}}}, 0, Present},
		"on pull requests":        {hub.RepoConfig{Files: workflowFile("on: {pull_request: {branches: [main]}, schedule: [{cron: '0 0 * * *'}]}" + jobs)}, 0, Present},
		"on any push":             {hub.RepoConfig{Files: workflowFile("on: push" + jobs)}, 0, Present},
		"on releases only":        {hub.RepoConfig{Files: workflowFile("on: {push: {tags: [v*]}}" + jobs)}, 3, Absent},
		"a reviewer's workflow":   {hub.RepoConfig{Files: claudeOn("pull_request", "true", "")}, 3, Absent},
		"a reviewer's own check":  {hub.RepoConfig{Bots: []hub.Bot{{Voice: hub.Copilot, OnOpen: true}}}, 3, Absent},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, test.config)
			for range test.prs {
				w.open()
			}
			if got := w.look(t).CI; got.Presence != test.want {
				t.Errorf("got %+v, want %s", got, test.want)
			}
		})
	}
}
