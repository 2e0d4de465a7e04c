// Package config turns flags, BUDDHI_* variables, the user's config.yaml and a repository's
// .buddhi.yaml, in that order of precedence, into typed settings.
package config

import (
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/fix"
)

// Settings is the outcome of all layers; docs/settings.md explains each key.
//
// The tags drive the decoder. "oneof" lists a value's choices, and "positive" rules out zero.
// "scope" is "repo" for a key that a repository's own file may set, and "person" for one that cannot differ by repository.
type Settings struct {
	// Reviewers is nil when they are to be detected, and empty when there is to be no hosted one.
	Reviewers          Names                `yaml:"reviewers" scope:"repo"`
	AutoOnOpen         map[string]bool      `yaml:"auto_on_open" scope:"repo"`
	ReviewerRules      map[string]bots.Spec `yaml:"reviewer_rules" scope:"repo"`
	ReviewerTimeout    time.Duration        `yaml:"reviewer_timeout" scope:"repo" positive:"true"`
	ReviewerQuiet      time.Duration        `yaml:"reviewer_quiet" scope:"repo" positive:"true"`
	LocalReviewers     []LocalReviewer      `yaml:"local_reviewers"`
	MergeOnLocalReview bool                 `yaml:"merge_on_local_review"`

	AutoMerge   bool               `yaml:"auto_merge" scope:"repo"`
	MergeMethod review.MergeMethod `yaml:"merge_method" scope:"repo" oneof:"squash merge rebase"`
	KeepBranch  bool               `yaml:"keep_branch" scope:"repo"`
	HoldLabels  Names              `yaml:"hold_labels" scope:"repo"`
	CI          CI                 `yaml:"ci" scope:"repo" oneof:"auto none"`

	MaxRounds     int           `yaml:"max_rounds" scope:"repo" positive:"true"`
	MaxCost       float64       `yaml:"max_cost" scope:"repo"`
	MaxTime       time.Duration `yaml:"max_time" scope:"repo"`
	AnswerTimeout time.Duration `yaml:"answer_timeout"`

	VerifyFixes   fix.VerifyMode `yaml:"verify_fixes" scope:"repo" oneof:"off auto on"`
	Tests         bool           `yaml:"tests" scope:"repo"`
	TestCommand   string         `yaml:"test_command" scope:"repo"`
	TestSetup     string         `yaml:"test_setup" scope:"repo"`
	TestTimeout   time.Duration  `yaml:"test_timeout" scope:"repo" positive:"true"`
	TestUntrusted bool           `yaml:"test_untrusted"`
	TripwireLines int            `yaml:"tripwire_lines" scope:"repo" positive:"true"`
	Sandbox       []string       `yaml:"sandbox"`

	// Classifier and Fixer are Agent unless they are set.
	Agent           agent.Kind    `yaml:"agent" oneof:"claude codex gemini command"`
	Classifier      agent.Kind    `yaml:"classifier" oneof:"claude codex gemini command"`
	Fixer           agent.Kind    `yaml:"fixer" oneof:"claude codex gemini command"`
	AgentCommand    []string      `yaml:"agent_command"`
	ClassifyTimeout time.Duration `yaml:"classify_timeout" positive:"true"`
	Plan            Plan          `yaml:"plan" oneof:"pro max max-5x max-20x api"`
	// Models already allows for Plan.
	Models Models `yaml:"models"`

	Budget     int           `yaml:"budget" scope:"person" positive:"true"`
	Pacing     buddhi.Pacing `yaml:"pacing" scope:"person" oneof:"adaptive linear"`
	HardCap    bool          `yaml:"hard_cap" scope:"person"`
	Timezone   Zone          `yaml:"timezone" scope:"person"`
	QuietHours Hours         `yaml:"quiet_hours" scope:"person"`
	Notify     notify.Config `yaml:"notify" scope:"person"`
	Serve      Serve         `yaml:"serve" scope:"person"`

	// Notices tells the user of settings that were passed over or lowered.
	Notices []string `yaml:"-"`
	origins map[string]string
}

// LocalReviewer is an agent program on the panel. A bare name stands for its Agent.
type LocalReviewer struct {
	Agent agent.Kind `yaml:"agent" oneof:"claude codex gemini command" bare:"true"`
	When  When       `yaml:"when,omitempty" oneof:"always fallback"`
}

// Models names the model for each effort.
type Models struct {
	Low    string `yaml:"low"`
	Medium string `yaml:"medium"`
	High   string `yaml:"high"`
}

// Serve is the team server's settings.
type Serve struct {
	// Repos is the allow-list: OWNER/REPO, where * stands for any part of either.
	Repos            Names  `yaml:"repos"`
	Labels           Names  `yaml:"labels"`
	Authors          Names  `yaml:"authors"`
	Forks            bool   `yaml:"forks"`
	Owner            string `yaml:"owner"`
	Listen           string `yaml:"listen"`
	PublicURL        string `yaml:"public_url"`
	Fixers           int    `yaml:"fixers" positive:"true"`
	UnsandboxedTests bool   `yaml:"unsandboxed_tests"`
}

// Defaults gives the settings of a user who has set nothing.
func Defaults() Settings {
	return Settings{
		MergeMethod: review.Squash, HoldLabels: Names{"hold", "do-not-merge", "wip"}, CI: CIAuto,
		MaxRounds: 10, MaxCost: 20, MaxTime: 3 * time.Hour, AnswerTimeout: 12 * time.Hour,
		VerifyFixes: fix.VerifyAuto, Tests: true, TestTimeout: 20 * time.Minute, TripwireLines: 40,
		Agent: agent.Claude, ClassifyTimeout: 10 * time.Minute, Plan: PlanMax,
		Models: Models{Low: "haiku", Medium: "sonnet", High: "opus"},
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
	Serve              ServeLayer          `yaml:"serve,omitempty"`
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
