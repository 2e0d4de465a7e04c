package bots

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// Spec describes one reviewer. The built-in files and the user's reviewer_rules share this shape;
// docs/reference/reviewers.md explains each key.
type Spec struct {
	// Logins are accounts of type Bot, and Users are ordinary accounts that a reviewer posts from.
	Logins List `yaml:"logins,omitempty"`
	Users  List `yaml:"users,omitempty"`
	// Writers are ordinary accounts that count only with write access, since anyone may have registered the name.
	Writers List `yaml:"writers,omitempty"`
	// Shared are bots that post for others too. Only a top-level comment that a signal knows is this reviewer's.
	Shared  List        `yaml:"shared,omitempty"`
	Summons SummonsSpec `yaml:"summons,omitempty"`
	// Aliases are other comments that summon it, and Commands match comments that only steer it.
	Aliases  List          `yaml:"aliases,omitempty"`
	Commands List          `yaml:"commands,omitempty"`
	OnOpen   *bool         `yaml:"on_open,omitempty"`
	OnPush   *bool         `yaml:"on_push,omitempty"`
	Timeout  time.Duration `yaml:"timeout,omitempty"`
	Quiet    time.Duration `yaml:"quiet,omitempty"`
	// Quota says, for people, whose allowance a review spends.
	Quota string `yaml:"quota,omitempty"`
	// Piecemeal says that a review without a body may be followed by more.
	Piecemeal *bool `yaml:"piecemeal,omitempty"`
	// Description is the text that opens what the reviewer writes into a pull request's description.
	Description string `yaml:"description,omitempty"`
	// EditNote is the text that opens a comment in which the reviewer links to one that it has just rewritten.
	EditNote string `yaml:"edit_note,omitempty"`

	Signals   []SignalSpec             `yaml:"signals,omitempty"`
	State     StateSpec                `yaml:"state,omitempty"`
	Commit    List                     `yaml:"commit,omitempty"`
	Sections  []SectionSpec            `yaml:"sections,omitempty"`
	Strip     StripSpec                `yaml:"strip,omitempty"`
	Known     KnownSpec                `yaml:"known,omitempty"`
	Severity  map[review.Severity]List `yaml:"severity,omitempty"`
	Reactions map[string]review.Kind   `yaml:"reactions,omitempty"`
	Checks    ChecksSpec               `yaml:"checks,omitempty"`
	Workflows List                     `yaml:"workflows,omitempty"`
}

// KindFinished is a kind for rules only: the review is over, and its findings, if it has any, are elsewhere.
const KindFinished review.Kind = "finished"

// SummonsSpec is how a reviewer is asked. Exactly one field is set.
type SummonsSpec struct {
	Comment string `yaml:"comment,omitempty"`
	Request string `yaml:"request,omitempty"`
}

// SignalSpec gives a kind to the messages that meet all of its conditions.
type SignalSpec struct {
	Kind review.Kind `yaml:"kind"`
	// Surface limits the rule to one surface. Without it the rule reads reviews and top-level comments.
	Surface Surface `yaml:"surface,omitempty"`
	// From makes this a rule for other bots' comments, which can only report an error.
	From     List `yaml:"from,omitempty"`
	Opens    List `yaml:"opens,omitempty"`
	Last     List `yaml:"last,omitempty"`
	Has      List `yaml:"has,omitempty"`
	Unless   List `yaml:"unless,omitempty"`
	MaxLines int  `yaml:"max_lines,omitempty"`
	// AtLeast and Each announce inline comments where no pattern captures a count.
	AtLeast int  `yaml:"at_least,omitempty"`
	Each    List `yaml:"each,omitempty"`
	// Prose has a model read the message, unless the findings that it stands for are in view.
	Prose bool `yaml:"prose,omitempty"`
	// Whole says that nothing in such a message is a finding, so that no part of it is unknown.
	Whole bool `yaml:"whole,omitempty"`
	// Holds keeps the reviewer unfinished for as long as the message matches.
	Holds bool `yaml:"holds,omitempty"`
	// Lingers marks a verdict that stays in a comment below newer notices, and so must name its commit.
	Lingers bool `yaml:"lingers,omitempty"`
}

// StateSpec finds the JSON in which a reviewer reports each of its passes.
type StateSpec struct {
	After string `yaml:"after,omitempty"` // the word that opens the HTML comment
	Pass  string `yaml:"pass,omitempty"`  // the pass that counts as the review
}

// SectionSpec finds the findings in a part of a body.
type SectionSpec struct {
	Title    List            `yaml:"title,omitempty"`
	File     List            `yaml:"file,omitempty"`
	Item     List            `yaml:"item,omitempty"`
	Location List            `yaml:"location,omitempty"`
	Severity review.Severity `yaml:"severity,omitempty"`
}

// StripSpec names the bulk that no model needs to see.
type StripSpec struct {
	Folds   List `yaml:"folds,omitempty"`
	Regions List `yaml:"regions,omitempty"`
	Text    List `yaml:"text,omitempty"`
}

// KnownSpec names what may stand beside a verdict and is no finding. A model reads the rest.
type KnownSpec struct {
	Lines List `yaml:"lines,omitempty"`
	// Parts match a line that opens free text, which runs to the next heading, fold or region.
	Parts List `yaml:"parts,omitempty"`
	// Unless matches a line of such a part that a model must read after all.
	Unless List `yaml:"unless,omitempty"`
}

// ChecksSpec describes a reviewer's own check runs and statuses.
type ChecksSpec struct {
	Names   List              `yaml:"names,omitempty"`
	Apps    List              `yaml:"apps,omitempty"`
	Signals []CheckSignalSpec `yaml:"signals,omitempty"`
}

// CheckSignalSpec gives a kind to the checks that meet all of its conditions.
type CheckSignalSpec struct {
	Kind   review.Kind        `yaml:"kind"`
	Result review.CheckResult `yaml:"result,omitempty"`
	Says   List               `yaml:"says,omitempty"`
}

// List is a list of strings that YAML may also give as a single string.
type List []string

// UnmarshalYAML accepts both forms.
func (l *List) UnmarshalYAML(decode func(any) error) error {
	var one string
	if decode(&one) == nil {
		*l = List{one}
		return nil
	}
	return decode((*[]string)(l))
}

// overlaid gives s with a user's changes. Accounts and single values replace; rules go in front of the built-in ones.
func (s Spec) overlaid(user Spec) Spec {
	if user.accounts() > 0 {
		s.Logins, s.Users, s.Writers, s.Shared = user.Logins, user.Users, user.Writers, user.Shared
	}
	s.Summons = cmp.Or(user.Summons, s.Summons)
	s.OnOpen = cmp.Or(user.OnOpen, s.OnOpen)
	s.OnPush = cmp.Or(user.OnPush, s.OnPush)
	s.Timeout = cmp.Or(user.Timeout, s.Timeout)
	s.Quiet = cmp.Or(user.Quiet, s.Quiet)
	s.Quota = cmp.Or(user.Quota, s.Quota)
	s.Piecemeal = cmp.Or(user.Piecemeal, s.Piecemeal)
	s.Description = cmp.Or(user.Description, s.Description)
	s.EditNote = cmp.Or(user.EditNote, s.EditNote)
	s.State = cmp.Or(user.State, s.State)

	s.Aliases = slices.Concat(user.Aliases, s.Aliases)
	s.Commands = slices.Concat(user.Commands, s.Commands)
	s.Signals = slices.Concat(user.Signals, s.Signals)
	s.Commit = slices.Concat(user.Commit, s.Commit)
	s.Sections = slices.Concat(user.Sections, s.Sections)
	s.Strip.Folds = slices.Concat(user.Strip.Folds, s.Strip.Folds)
	s.Strip.Text = slices.Concat(user.Strip.Text, s.Strip.Text)
	s.Strip.Regions = slices.Concat(user.Strip.Regions, s.Strip.Regions)
	s.Known.Lines = slices.Concat(user.Known.Lines, s.Known.Lines)
	s.Known.Parts = slices.Concat(user.Known.Parts, s.Known.Parts)
	s.Known.Unless = slices.Concat(user.Known.Unless, s.Known.Unless)
	s.Checks.Names = slices.Concat(user.Checks.Names, s.Checks.Names)
	s.Checks.Apps = slices.Concat(user.Checks.Apps, s.Checks.Apps)
	s.Checks.Signals = slices.Concat(user.Checks.Signals, s.Checks.Signals)
	s.Workflows = slices.Concat(user.Workflows, s.Workflows)
	s.Severity = merged(s.Severity, user.Severity)
	s.Reactions = merged(s.Reactions, user.Reactions)
	return s
}

func (s Spec) accounts() int { return len(s.Logins) + len(s.Users) + len(s.Writers) + len(s.Shared) }

func merged[K comparable, V any](base, over map[K]V) map[K]V {
	all := make(map[K]V, len(base)+len(over))
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

func isSet(flag *bool) bool { return flag != nil && *flag }
