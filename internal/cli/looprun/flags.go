package looprun

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/work/fix"
)

// Flags say how a loop runs. The zero value leaves everything to the settings.
type Flags struct {
	// Detach runs the loop in the background.
	Detach bool

	// settings holds the flags that a later start of the same loop is given again.
	settings *pflag.FlagSet
	// work holds those of them that RegisterWork adds.
	work                                    *pflag.FlagSet
	autoMerge, noAutoMerge, testUntrusted   bool
	verifyFixes, testFailure, reviewers, ci string
	maxRounds                               int
	maxCost                                 float64
	maxTime, answerTimeout                  time.Duration

	// Resummon and ResummonActive are --rr and --rr-active, which are meant for one start alone.
	Resummon, ResummonActive bool
}

// RegisterGate adds only the flags that bear on whether a pull request is ready.
func (f *Flags) RegisterGate(flags *pflag.FlagSet) {
	s := pflag.NewFlagSet("settings", pflag.ContinueOnError)
	s.StringVar(&f.reviewers, "reviewers", "", "the hosted reviewers' `names`, or none")
	s.StringVar(&f.ci, "ci", "", "the `mode`: auto, or none if there is no CI")
	f.settings = s
	flags.AddFlagSet(s)
}

// RegisterWork adds only the flags that need no forge.
func (f *Flags) RegisterWork(flags *pflag.FlagSet) {
	s := pflag.NewFlagSet("work", pflag.ContinueOnError)
	s.SortFlags = false
	s.StringVar(&f.verifyFixes, "verify-fixes", "", "`when` to check fixes twice: off, auto, on")
	s.StringVar(&f.testFailure, "test-failure-mode", "", "the `mode`: escalate, or off to run no tests")
	s.IntVar(&f.maxRounds, "max-rounds", 0, "ask before going past `N` rounds")
	s.Float64Var(&f.maxCost, "max-cost", 0, "ask before the model costs more `dollars`")
	s.DurationVar(&f.maxTime, "max-time", 0, "ask before agents and tests run longer")
	s.DurationVar(&f.answerTimeout, "answer-timeout", 0, "wait this long for an answer; 0: don't")
	f.settings, f.work = cmp.Or(f.settings, s), s
	f.settings.AddFlagSet(s)
	flags.AddFlagSet(s)
}

// Register adds all the flags to a command's.
func (f *Flags) Register(flags *pflag.FlagSet) {
	f.RegisterGate(flags)
	f.RegisterWork(flags)
	s := f.settings
	s.BoolVar(&f.autoMerge, "auto-merge", false, "merge once it is ready")
	s.BoolVar(&f.noAutoMerge, "no-auto-merge", false, "do not merge, whatever the settings say")
	s.BoolVar(&f.testUntrusted, "test-untrusted", false, "run an outside author's tests unasked")
	flags.AddFlagSet(s)
	flags.BoolVar(&f.Resummon, "rr", false, "summon at once, even excluded reviewers")
	flags.BoolVar(&f.ResummonActive, "rr-active", false, "summon at once, even bots that start unasked")
	flags.BoolVar(&f.Detach, "detach", false, "run in the background")
}

// Layer checks the flags and the user's settings, and gives what the flags say.
func (f *Flags) Layer(a *app.App) (config.Layer, error) {
	layer := config.Layer{
		AutoMerge:     given(f, "auto-merge", f.autoMerge),
		VerifyFixes:   given(f, "verify-fixes", fix.VerifyMode(f.verifyFixes)),
		Tests:         given(f, "test-failure-mode", !strings.EqualFold(f.testFailure, "off")),
		TestUntrusted: given(f, "test-untrusted", f.testUntrusted),
		CI:            given(f, "ci", config.CI(f.ci)),
		MaxRounds:     given(f, "max-rounds", f.maxRounds),
		MaxCost:       given(f, "max-cost", f.maxCost),
		MaxTime:       given(f, "max-time", f.maxTime),
		AnswerTimeout: given(f, "answer-timeout", f.answerTimeout),
		Reviewers:     given(f, "reviewers", config.ParseNames(f.reviewers)),
	}
	switch {
	case f.autoMerge && f.noAutoMerge:
		return layer, cmdutil.Usagef("pass --auto-merge or --no-auto-merge, not both")
	case f.Resummon && f.ResummonActive:
		return layer, cmdutil.Usagef("pass --rr or --rr-active, not both")
	case layer.Tests != nil && *layer.Tests && !strings.EqualFold(f.testFailure, "escalate"):
		return layer, cmdutil.Usagef("--test-failure-mode is escalate or off, not %q", f.testFailure)
	case f.noAutoMerge:
		layer.AutoMerge = new(false)
	}
	_, err := a.Settings(layer)
	return layer, err
}

func given[T any](f *Flags, name string, value T) *T {
	if f.settings == nil || !f.settings.Changed(name) {
		return nil
	}
	return &value
}

// Lasting gives the flags that were typed, without those that are meant for one start alone.
func (f *Flags) Lasting() []string { return typed(f.settings) }

// Work gives those of the flags that were typed and need no forge.
func (f *Flags) Work() []string { return typed(f.work) }

func typed(flags *pflag.FlagSet) (args []string) {
	if flags != nil {
		flags.VisitAll(func(flag *pflag.Flag) {
			if flag.Changed {
				args = append(args, "--"+flag.Name+"="+flag.Value.String())
			}
		})
	}
	return args
}

// All gives every flag that was typed, for a loop that is started in this one's place.
func (f *Flags) All() []string {
	switch {
	case f.Resummon:
		return append(f.Lasting(), "--rr")
	case f.ResummonActive:
		return append(f.Lasting(), "--rr-active")
	}
	return f.Lasting()
}
