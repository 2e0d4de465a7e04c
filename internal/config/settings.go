// Package config turns flags, BUDDHI_* variables, the user's config.yaml and a repository's
// .buddhi.yaml, in that order of precedence, into typed settings.
package config

import (
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/fix"
)

// Settings is the outcome of all layers. Each key's comment is its entry in docs/reference/settings.md, where a
// "heading" tag starts a table: after a change, run go generate ./tools/reference.
//
// The tags drive the decoder. "oneof" lists a value's choices, "positive" rules out zero, and "shell" marks a line of shell.
// "scope" is "repo" for a key that a repository's own file may set, and "person" for one that cannot differ by repository.
type Settings struct {
	// Reviewers are the hosted reviewers to summon, by the names that `buddhi reviewers` lists.
	// Unset, they are detected; an empty list means none.
	Reviewers Names `yaml:"reviewers" scope:"repo" heading:"Reviewers"`
	// AutoOnOpen says, by name, whether a reviewer reviews a new pull request unasked.
	// Unset, it is detected along with `reviewers`, or else is each reviewer's own.
	AutoOnOpen map[string]bool `yaml:"auto_on_open" scope:"repo"`
	// ReviewerRules holds, by name, changes to a built-in reviewer, or a new one.
	ReviewerRules map[string]bots.Spec `yaml:"reviewer_rules" scope:"repo"`
	// ReviewerTimeout is how long to wait for a hosted review, unless `reviewer_rules` says. Unset, it is each reviewer's own.
	ReviewerTimeout time.Duration `yaml:"reviewer_timeout" scope:"repo" positive:"true"`
	// ReviewerQuiet is the silence that ends a review with no end signal, unless `reviewer_rules` says. Unset, it is each reviewer's own.
	ReviewerQuiet time.Duration `yaml:"reviewer_quiet" scope:"repo" positive:"true"`
	// LocalReviewers are agents that review on this machine. Each has an `agent`, and a `when`:
	// `always`, or `fallback` for when no hosted reviewer finishes.
	LocalReviewers []LocalReviewer `yaml:"local_reviewers"`
	// MergeOnLocalReview lets a local review alone stand behind a merge.
	MergeOnLocalReview bool `yaml:"merge_on_local_review"`

	// AutoMerge merges a pull request once it is ready.
	AutoMerge bool `yaml:"auto_merge" scope:"repo" heading:"Merging"`
	// MergeMethod is how to merge. Another is used if the repository forbids it, and a long-lived branch is not squashed if it can have a merge commit.
	MergeMethod review.MergeMethod `yaml:"merge_method" scope:"repo" oneof:"squash merge rebase"`
	// KeepBranch keeps the branch after the merge.
	KeepBranch bool `yaml:"keep_branch" scope:"repo"`
	// HoldLabels are the labels that block the merge, in any letter case and spacing, and also as a part of a label such as `do-not-merge/hold`.
	HoldLabels Names `yaml:"hold_labels" scope:"repo"`
	// CI declares, with `none`, that the repository has no CI.
	CI CI `yaml:"ci" scope:"repo" oneof:"auto none"`

	// MaxRounds is the rounds of fixes for one pull request. The last round's fixes are still reviewed.
	MaxRounds int `yaml:"max_rounds" scope:"repo" positive:"true" heading:"Limits"`
	// MaxCost is the US dollars of model use for one pull request; 0 is no limit.
	MaxCost float64 `yaml:"max_cost" scope:"repo"`
	// MaxTime is the time that agents and tests may run for one pull request; 0 is no limit.
	MaxTime time.Duration `yaml:"max_time" scope:"repo"`
	// DailyCost is the US dollars of model use in a day, across all your loops; 0 is no limit. As it runs low, low stakes get less effort, and then wait.
	DailyCost float64 `yaml:"daily_cost" scope:"person"`
	// DailyTokens is the same for agents that give no price, in tokens that were not read from a cache. Half of each limit makes a whole day.
	DailyTokens int `yaml:"daily_tokens" scope:"person"`
	// AnswerTimeout is how long a loop waits for an answer; with 0 it does not wait. The question then stays in the inbox.
	AnswerTimeout time.Duration `yaml:"answer_timeout"`

	// VerifyFixes says when a second model call checks a fix; `auto` is for risky ones.
	VerifyFixes fix.VerifyMode `yaml:"verify_fixes" scope:"repo" oneof:"off auto on" heading:"Fixes and tests"`
	// Tests runs the tests before each push, and the project's formatter and generators before each commit. `--test-failure-mode` sets it, and there `escalate` is on.
	Tests bool `yaml:"tests" scope:"repo"`
	// TestCommand is a line of shell that runs the tests. Unset, it is detected.
	TestCommand string `yaml:"test_command" scope:"repo" shell:"true"`
	// TestSetup is a line of shell to run before each run of the tests, such as `npm ci`.
	TestSetup string `yaml:"test_setup" scope:"repo" shell:"true"`
	// TestTimeout is the deadline of the set-up, and again of the tests.
	TestTimeout time.Duration `yaml:"test_timeout" scope:"repo" positive:"true"`
	// TestUntrusted runs the tests of an author without write access, unasked.
	TestUntrusted bool `yaml:"test_untrusted"`
	// Instructions are house rules in your own words, for every agent that reads or changes the code. They outrank the repository's files of rules.
	Instructions string `yaml:"instructions" scope:"repo"`
	// TripwireLines is the lines of code that a fix may change, for each finding, before the verifier must clear it; with `verify_fixes: off`, you must.
	TripwireLines int `yaml:"tripwire_lines" scope:"repo" positive:"true"`
	// Sandbox is your own command in place of the built-in sandbox, split as a shell would. It goes before agents too. `{dir}` is the working folder.
	Sandbox []string `yaml:"sandbox"`
	// SandboxRead is further files and folders that the built-in sandbox may read, such as `~/.npmrc`.
	SandboxRead Paths `yaml:"sandbox_read"`
	// SandboxWrite is further folders that it may change, and sockets that it may use.
	SandboxWrite Paths `yaml:"sandbox_write"`
	// SandboxEnv is further variables that it gets, by name, with `*` for any text.
	SandboxEnv Names `yaml:"sandbox_env"`

	// Agent is the program that does the model's work.
	Agent agent.Kind `yaml:"agent" oneof:"claude codex gemini command" heading:"Agents"`
	// Classifier is the agent that reads findings, if not `agent`.
	Classifier agent.Kind `yaml:"classifier" oneof:"claude codex gemini command"`
	// Fixer is the agent that changes code, if not `agent`.
	Fixer agent.Kind `yaml:"fixer" oneof:"claude codex gemini command"`
	// AgentCommand is the program for `command`. If nothing uses `command`: where `agent`'s program is, and further arguments.
	AgentCommand []string `yaml:"agent_command"`
	// ClassifyTimeout is the deadline for classifying one batch of findings.
	ClassifyTimeout time.Duration `yaml:"classify_timeout" positive:"true"`
	// Plan is your Claude plan. With `pro`, sonnet stands in for opus.
	Plan Plan `yaml:"plan" oneof:"pro max max-5x max-20x api"`
	// Models already allows for Plan.
	Models Models `yaml:"models"`

	// Budget is the pings that you take in a day, across all your loops and agents.
	Budget int `yaml:"budget" scope:"person" positive:"true" heading:"Pings"`
	// Pacing is how the bar moves: by recent days, or in a line as the budget is spent.
	Pacing buddhi.Pacing `yaml:"pacing" scope:"person" oneof:"adaptive linear"`
	// HardCap stops pings at the budget, however high the stakes.
	HardCap bool `yaml:"hard_cap" scope:"person"`
	// Autonomy is what your answers may change in the review loop: `careful` only ever asks more, `bolder` also lets verdicts
	// that you keep agreeing with go ahead, under spot checks, and `fixed` learns nothing.
	Autonomy Autonomy `yaml:"autonomy" scope:"person" oneof:"fixed careful bolder"`
	// Timezone is where your day ends, such as `Europe/Berlin`. Unset, it is the system's.
	Timezone Zone `yaml:"timezone" scope:"person"`
	// QuietHours is a part of each day in which pings wait, such as `22:00-07:30`, or `off`.
	QuietHours Hours         `yaml:"quiet_hours" scope:"person"`
	Notify     notify.Config `yaml:"notify" scope:"person"`
	// Serve is read by `buddhi serve` alone.
	Serve Serve `yaml:"serve" scope:"person" heading:"The team server"`

	// Notices tells the user of settings that were passed over or lowered.
	Notices []string `yaml:"-"`
	origins map[string]string
}

// LocalReviewer is an agent program on the panel. A bare name stands for its Agent.
type LocalReviewer struct {
	Agent agent.Kind `yaml:"agent" oneof:"claude codex gemini command" bare:"true"`
	When  When       `yaml:"when,omitempty" oneof:"always fallback"`
}

// Autonomy names one of the kernel's modes.
type Autonomy string

// Mode gives the kernel's word for it.
func (a Autonomy) Mode() buddhi.AutonomyMode {
	return map[Autonomy]buddhi.AutonomyMode{"fixed": buddhi.Fixed, "careful": buddhi.Careful, "bolder": buddhi.Bolder}[a]
}

// Models names the model for each effort.
type Models struct {
	// Low is the model for low effort.
	Low string `yaml:"low"`
	// Medium is the model for medium effort.
	Medium string `yaml:"medium"`
	// High is the model for high effort.
	High string `yaml:"high"`
}

// Serve is the team server's settings.
type Serve struct {
	// Repos are the repositories that it may work on, as `OWNER/REPO`, with `*` for any text.
	Repos Names `yaml:"repos"`
	// Labels adopts the pull requests that have one of these labels.
	Labels Names `yaml:"labels"`
	// Authors adopts the pull requests by these logins.
	Authors Names `yaml:"authors"`
	// Forks also adopts pull requests from forks.
	Forks bool `yaml:"forks"`
	// Owner is the login that gets all questions. Unset, each author gets their own.
	Owner string `yaml:"owner"`
	// Listen is the address to listen on.
	Listen string `yaml:"listen"`
	// PublicURL is the address at which people reach the server.
	PublicURL string `yaml:"public_url"`
	// Fixers is how many agents run at once in one copy, classifiers included.
	Fixers int `yaml:"fixers" positive:"true"`
	// UnsandboxedTests runs tests even where no sandbox works.
	UnsandboxedTests bool `yaml:"unsandboxed_tests"`
	// Site is the server, if Repos were written as URLs.
	Site forge.Site `yaml:"-"`
}

// Defaults gives the settings of a user who has set nothing.
func Defaults() Settings {
	return Settings{
		MergeMethod: review.Squash, HoldLabels: review.UsualHolds(), CI: CIAuto,
		MaxRounds: 10, MaxCost: 20, MaxTime: 3 * time.Hour, AnswerTimeout: 12 * time.Hour,
		VerifyFixes: fix.VerifyAuto, Tests: true, TestTimeout: 20 * time.Minute, TripwireLines: 40,
		Agent: agent.Claude, ClassifyTimeout: 10 * time.Minute, Plan: PlanMax,
		Models:    Models{Low: "haiku", Medium: "sonnet", High: "opus"},
		DailyCost: 50, DailyTokens: 25_000_000, Autonomy: "careful",
		Budget: 25, Pacing: buddhi.Adaptive, Timezone: Zone{time.Local},
		Serve:   Serve{Listen: "127.0.0.1:8377", Fixers: 2},
		origins: map[string]string{},
	}
}

// Layer is what a command's flags, or setup's answers, say. A nil field says nothing.
// Its values are checked as a file's are.
type Layer struct {
	Reviewers          *Names              `yaml:"reviewers,omitempty"`
	AutoOnOpen         map[string]bool     `yaml:"auto_on_open,omitempty"`
	LocalReviewers     *[]LocalReviewer    `yaml:"local_reviewers,omitempty"`
	MergeOnLocalReview *bool               `yaml:"merge_on_local_review,omitempty"`
	AutoMerge          *bool               `yaml:"auto_merge,omitempty"`
	MergeMethod        *review.MergeMethod `yaml:"merge_method,omitempty"`
	KeepBranch         *bool               `yaml:"keep_branch,omitempty"`
	CI                 *CI                 `yaml:"ci,omitempty"`
	MaxRounds          *int                `yaml:"max_rounds,omitempty"`
	MaxCost            *float64            `yaml:"max_cost,omitempty"`
	MaxTime            *time.Duration      `yaml:"max_time,omitempty"`
	AnswerTimeout      *time.Duration      `yaml:"answer_timeout,omitempty"`
	VerifyFixes        *fix.VerifyMode     `yaml:"verify_fixes,omitempty"`
	Tests              *bool               `yaml:"tests,omitempty"`
	TestCommand        *string             `yaml:"test_command,omitempty"`
	TestUntrusted      *bool               `yaml:"test_untrusted,omitempty"`
	Sandbox            *string             `yaml:"sandbox,omitempty"`
	Agent              *agent.Kind         `yaml:"agent,omitempty"`
	Plan               *Plan               `yaml:"plan,omitempty"`
	Budget             *int                `yaml:"budget,omitempty"`
	Notify             NotifyLayer         `yaml:"notify,omitempty"`
	Serve              ServeLayer          `yaml:"serve,omitempty"`
}

// NotifyLayer is the part of a Layer that fills Notify.
type NotifyLayer struct {
	Desktop *bool `yaml:"desktop,omitempty"`
}

// ServeLayer is the part of a Layer that fills Serve.
type ServeLayer struct {
	Repos            *Names  `yaml:"repos,omitempty"`
	Labels           *Names  `yaml:"labels,omitempty"`
	Authors          *Names  `yaml:"authors,omitempty"`
	Forks            *bool   `yaml:"forks,omitempty"`
	Owner            *string `yaml:"owner,omitempty"`
	Listen           *string `yaml:"listen,omitempty"`
	PublicURL        *string `yaml:"public_url,omitempty"`
	Fixers           *int    `yaml:"fixers,omitempty"`
	UnsandboxedTests *bool   `yaml:"unsandboxed_tests,omitempty"`
}
