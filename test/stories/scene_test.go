package stories

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
)

// A scene is a story file.
type scene struct {
	Needs []string // programs
	Base  hub.Files
	Files hub.Files // of the pull request
	// Author is the user by default. Anyone else works in a fork.
	Author         string
	Title, Branch  string
	Draft, Stacked bool
	// Copies opens that many pull requests more, with the same files.
	Copies    int
	Reviewers map[string]reviewer
	// CI is one passing job if it is left out.
	CI      *[]job
	Rules   hub.Rules
	Methods []hub.Method
	// Settings are added to the user's config.yaml.
	Settings string
	Model    model.Script
	// Launch is how long the model takes each time.
	Launch time.Duration
	// Tick is the shortest rest. A long one makes a long wait cheap.
	Tick time.Duration
	// A story is told on the command line and on a server, unless one of these says why it makes no sense there.
	NotOnServer      string `yaml:"not_on_server"`
	NotOnCommandLine string `yaml:"not_on_command_line"`
	Story            string
}

type reviewer struct {
	Delay, Wait time.Duration
	// Repeats says a finding again for each head that still has it.
	Repeats bool
	// Nitpicker keeps its later sightings back until the earlier ones are gone.
	Nitpicker bool
	Script    []hub.Act
	Then      hub.Act
	Finds     []sighting
}

// A sighting is what a reviewer says about each line that holds some text.
type sighting struct{ Line, Says, Place string }

type job struct {
	Name, Workflow string
	Queued, Delay  time.Duration
	FailsOn        string
	Flaky, Status  bool
	// Log is what the job prints when it fails. A line "{pad N TEXT}" stands for N lines of that text.
	Log string
}

var padding = regexp.MustCompile(`(?m)^\{pad (\d+) (.*)\}\n`)

func (j job) run(files hub.Files) (log string, ok bool) {
	if log, ok = hub.FailsOn(cmp.Or(j.FailsOn, "panic("))(files); ok || j.Log == "" {
		return log, ok
	}
	return padding.ReplaceAllStringFunc(j.Log, func(line string) string {
		parts := padding.FindStringSubmatch(line)
		n, _ := strconv.Atoi(parts[1]) // the pattern allows only digits
		return strings.Repeat(parts[2]+"\n", n)
	}), false
}

var voices = map[string]hub.Voice{
	"copilot": hub.Copilot, "claude": hub.Claude, "codex": hub.Codex, "gemini": hub.Gemini, "coderabbit": hub.CodeRabbit,
}

func (s scene) repo() *hub.RepoConfig {
	repo := clitest.Shop()
	usual := repo.Bots[0].Rules
	repo.Access["maintainer"], repo.Rules, repo.Methods, repo.Bots = hub.Write, s.Rules, s.Methods, nil
	maps.Copy(repo.Files, s.Base)
	for _, name := range s.panel() {
		r := s.Reviewers[name]
		bot := hub.Bot{Voice: voices[name], Delay: r.Delay, Wait: r.Wait, SayOnce: !r.Repeats, Script: r.Script, Then: r.Then}
		if r.Finds == nil {
			bot.Rules = usual
		}
		for _, f := range r.Finds {
			place := map[string]hub.Place{"nitpick": hub.Nitpick, "outside the diff": hub.OutsideDiff}[f.Place]
			bot.Rules = append(bot.Rules, hub.LineFinding(f.Line, hub.Finding{Body: f.Says, Place: place}))
		}
		if r.Nitpicker {
			bot.Rules = []hub.Rule{firstOf(bot.Rules)}
		}
		repo.Bots = append(repo.Bots, bot)
	}
	if s.CI != nil {
		repo.CI = nil
		for _, j := range *s.CI {
			repo.CI = append(repo.CI, hub.Job{
				Name: j.Name, Workflow: j.Workflow, Queued: j.Queued, Delay: j.Delay, FlakyOnce: j.Flaky, Status: j.Status, Run: j.run,
			})
		}
	}
	return repo
}

func firstOf(rules []hub.Rule) hub.Rule {
	return func(files hub.Files) []hub.Finding {
		for _, rule := range rules {
			if findings := rule(files); len(findings) > 0 {
				return findings
			}
		}
		return nil
	}
}

func (s scene) panel() []string {
	if s.Reviewers == nil {
		return []string{"copilot"}
	}
	return slices.Sorted(maps.Keys(s.Reviewers))
}

func (s scene) set(tb testing.TB) *stage {
	tb.Helper()
	for _, program := range s.Needs {
		testenv.Program(tb, program)
	}
	script, usual := s.Model, clitest.Script()
	script.Labels, script.Fixes = append(script.Labels, usual.Labels...), append(script.Fixes, usual.Fixes...)
	st := newStage(tb, clitest.New(tb, clitest.Options{Repo: s.repo(), Script: &script}), s.Tick)
	st.Model.Delay, st.Model.USD = s.Launch, 0.25
	if strings.Contains(s.Settings, "answer_timeout") {
		delete(st.Env, "BUDDHI_ANSWER_TIMEOUT")
	}
	st.Configure(fmt.Sprintf("reviewers: [%s]\n%s", strings.Join(s.panel(), ", "), s.Settings))

	pr := hub.PRConfig{Author: cmp.Or(s.Author, clitest.User), Title: cmp.Or(s.Title, "Add a cart"), Branch: s.Branch, Body: "A cart.", Files: s.Files, Draft: s.Draft}
	if pr.Files == nil {
		pr.Files = hub.Files{"cart.txt": "all is well\n"}
	}
	if s.Author != "" {
		pr.From, pr.MaintainerCanModify = st.Repo.Fork(s.Author), true
	}
	if s.Stacked {
		pr.StackOn = st.Repo.Open(hub.PRConfig{Author: clitest.User, Files: hub.Files{"below.txt": "first\n"}})
	}
	for range 1 + s.Copies {
		st.prs = append(st.prs, st.Repo.Open(pr))
	}
	st.pr, st.firstHead = st.prs[0], st.prs[0].Head()
	if s.Author == "" {
		st.Git("fetch", "-q")
		st.Git("switch", "-q", st.pr.Branch())
	}
	return st
}
