package bots

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// rules is a Spec that has been checked, with its patterns compiled.
type rules struct {
	commands, commit       patterns
	stripFolds, stripped   patterns
	stripRegion            patterns
	knownLines, knownParts patterns
	knownUnless            patterns
	signals                []signalRule
	state                  StateSpec
	sections               []sectionRule
	severity               map[review.Severity]patterns
	reactions              map[string]review.Kind
	checks                 []checkRule
}

type signalRule struct {
	SignalSpec
	opens, last, has, unless, each patterns
}

type sectionRule struct {
	title, file, item, location patterns
	severity                    review.Severity
}

type checkRule struct {
	CheckSignalSpec
	says patterns
}

var (
	severities = []review.Severity{review.Critical, review.High, review.Medium, review.Low}
	ruleKinds  = []review.Kind{
		review.KindClean, KindFinished, review.KindWorking, review.KindSummary, review.KindQuota,
		review.KindTooLarge, review.KindError, review.KindNotConfigured, review.KindSkipped,
	}
	checkResults = []review.CheckResult{
		review.CheckPending, review.CheckPassed, review.CheckNeutral, review.CheckFailed, review.CheckNeedsAction,
	}
	reactionNames = []string{"THUMBS_UP", "THUMBS_DOWN", "LAUGH", "HOORAY", "CONFUSED", "HEART", "ROCKET", "EYES"}
)

// compiler keeps the first fault, which starts with the key that holds it.
type compiler struct{ err error }

func compile(spec Spec) (*rules, error) {
	var c compiler
	c.require(spec.accounts() > 0, "logins", "name the account that the reviewer posts as")
	c.require((tidy(spec.Summons.Comment) == "") != (tidy(spec.Summons.Request) == ""), "summons", "give either a comment or a request")
	c.require(spec.Timeout >= 0, "timeout", "give a positive duration, such as 10m")
	c.require(spec.Quiet >= 0, "quiet", "give a positive duration, such as 1m")
	c.require((spec.State.After == "") == (spec.State.Pass == ""), "state", "give both after and pass")
	r := &rules{
		commands:    c.patterns("commands", spec.Commands, entire),
		commit:      c.capturing("commit", spec.Commit, "commit"),
		stripFolds:  c.patterns("strip.folds", spec.Strip.Folds, atStart),
		stripped:    c.patterns("strip.text", spec.Strip.Text, anywhere),
		stripRegion: c.patterns("strip.regions", spec.Strip.Regions, entire),
		knownLines:  c.patterns("known.lines", spec.Known.Lines, atStart),
		knownParts:  c.patterns("known.parts", spec.Known.Parts, atStart),
		knownUnless: c.patterns("known.unless", spec.Known.Unless, anywhere),
		state:       spec.State,
		severity:    map[review.Severity]patterns{},
		reactions:   map[string]review.Kind{},
	}
	for i, signal := range spec.Signals {
		r.signals = append(r.signals, c.signal(fmt.Sprintf("signals[%d]", i), signal))
	}
	for i, section := range spec.Sections {
		r.sections = append(r.sections, c.section(fmt.Sprintf("sections[%d]", i), section))
	}
	for i, signal := range spec.Checks.Signals {
		r.checks = append(r.checks, c.check(fmt.Sprintf("checks.signals[%d]", i), signal, spec.Checks))
	}
	for _, level := range slices.Sorted(maps.Keys(spec.Severity)) {
		r.severity[oneOf(&c, "severity", level, severities)] = c.patterns("severity."+string(level), spec.Severity[level], anywhere)
	}
	// Capitals sort first, so a user's spelling in small letters wins over the built-in one.
	for _, name := range slices.Sorted(maps.Keys(spec.Reactions)) {
		r.reactions[oneOf(&c, "reactions", name, reactionNames)] = oneOf(&c, "reactions."+name, spec.Reactions[name], ruleKinds)
	}
	return r, c.err
}

func (c *compiler) signal(key string, s SignalSpec) signalRule {
	s.Kind = oneOf(c, key+".kind", s.Kind, ruleKinds)
	if s.Surface != "" {
		s.Surface = oneOf(c, key+".surface", s.Surface, surfaces)
	}
	conditions := len(s.Opens) + len(s.Last) + len(s.Has)
	c.require(conditions > 0 || s.Kind == review.KindSummary && s.Surface != "", key, "give opens, last or has, or the rule would match every message")
	c.require(len(s.From) == 0 || s.Kind == review.KindError, key+".from", "another account can only report an error")
	return signalRule{
		SignalSpec: s,
		opens:      c.patterns(key+".opens", s.Opens, atStart),
		last:       c.patterns(key+".last", s.Last, atStart),
		has:        c.patterns(key+".has", s.Has, anywhere),
		unless:     c.patterns(key+".unless", s.Unless, anywhere),
		each:       c.patterns(key+".each", s.Each, anywhere),
	}
}

func (c *compiler) section(key string, s SectionSpec) sectionRule {
	c.require(len(s.Title)+len(s.Item) > 0, key, "give a title, an item or both")
	if s.Severity != "" {
		s.Severity = oneOf(c, key+".severity", s.Severity, severities)
	}
	return sectionRule{
		title:    c.patterns(key+".title", s.Title, atStart),
		file:     c.capturing(key+".file", s.File, "path"),
		item:     c.patterns(key+".item", s.Item, anywhere),
		location: c.capturing(key+".location", s.Location, "path"),
		severity: s.Severity,
	}
}

func (c *compiler) check(key string, s CheckSignalSpec, of ChecksSpec) checkRule {
	s.Kind = oneOf(c, key+".kind", s.Kind, ruleKinds)
	if s.Result != "" {
		s.Result = oneOf(c, key+".result", s.Result, checkResults)
	}
	c.require(len(of.Names) > 0, "checks.names", "name the check that these signals are for")
	c.require(s.Result != "" || len(s.Says) > 0, key, "give result or says, or the rule would match every check")
	ends := s.Kind == review.KindClean || s.Kind == KindFinished
	c.require(!ends || len(of.Apps) > 0, "checks.apps", "name the app that runs the check, since any workflow can take its name")
	return checkRule{s, c.patterns(key+".says", s.Says, anywhere)}
}

// The frames that place a pattern.
const (
	anywhere = "%s"
	atStart  = "^(?:%s)"
	entire   = "^(?:%s)$"
)

func (c *compiler) patterns(key string, sources List, frame string) patterns {
	var compiled patterns
	for _, source := range sources {
		source = strings.TrimRight(source, "\r\n")
		// On its own first, so that the error quotes what the user wrote.
		p, err := newPattern(source)
		if err == nil && frame != anywhere {
			p, err = newPattern(fmt.Sprintf(frame, source))
		}
		if err != nil {
			c.require(false, key, fmt.Sprintf("%v: patterns are in RE2 syntax, where a literal ( [ * + or ? needs a backslash", err))
			continue
		}
		c.require(!p.re.MatchString(""), key, fmt.Sprintf("`%s` matches empty text: make it require something", source))
		for _, name := range p.re.SubexpNames() {
			c.require(name == "" || new(captures).field(name) != nil, key, fmt.Sprintf("the group %q means nothing: use commit, count, path or line", name))
		}
		compiled = append(compiled, p)
	}
	return compiled
}

func (c *compiler) capturing(key string, sources List, group string) patterns {
	compiled := c.patterns(key, sources, anywhere)
	for _, p := range compiled {
		c.require(p.re.SubexpIndex(group) >= 0, key, fmt.Sprintf("the pattern needs a group (?P<%s>...)", group))
	}
	return compiled
}

func (c *compiler) require(holds bool, key, cure string) {
	if !holds && c.err == nil {
		c.err = fmt.Errorf("%s: %s", key, cure)
	}
}

// oneOf gives the allowed value that was typed, in whatever letter case.
func oneOf[T ~string](c *compiler, key string, typed T, allowed []T) T {
	names := make([]string, len(allowed))
	for i, value := range allowed {
		if strings.EqualFold(strings.TrimSpace(string(typed)), string(value)) {
			return value
		}
		names[i] = string(value)
	}
	c.require(false, key, fmt.Sprintf("%q is not one of %s", typed, strings.Join(names, ", ")))
	return typed
}
