package testgate

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/project"
)

// mostIndirect bounds the suites that run for a file which is in none of them.
const mostIndirect = 8

// For gives the suites that judge a change to some files.
func (l Layout) For(changed []string) Choice {
	if l.fixed != nil {
		return Choice{Suites: l.Suites()}
	}
	var choice Choice
	var chosen []*entry
	type place struct {
		dir, extension string
	}
	done := map[place]bool{}
	for _, name := range slices.Sorted(slices.Values(changed)) {
		at := place{path.Dir(name), path.Ext(name)}
		if done[at] {
			continue
		}
		entries, gap := l.covering(name)
		done[at] = len(entries) > 0
		if chosen = append(chosen, entries...); gap {
			choice.Gap = "no command was found for the tests of " + text.Line(name, 100)
		}
	}
	choice.Suites = suitesOf(append(chosen, l.users(chosen)...))
	return choice
}

// covering prefers the nearest project of a file's language, then those elsewhere, and then the nearest of any language.
func (l Layout) covering(name string) (entries []*entry, gap bool) {
	lang := languages[path.Ext(name)]
	speaking := func(entries []*entry, lang language) []*entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.language != lang })
	}
	var nearest, general []*entry
	for dir := range project.Up(path.Dir(name)) {
		if own := speaking(l.at[dir], lang); lang != "" && len(own) > 0 {
			return append(general, own...), false
		}
		if len(nearest) == 0 {
			nearest = l.at[dir]
		}
		if len(general) == 0 {
			general = speaking(l.at[dir], "")
		}
	}
	others := l.all
	switch {
	case lang != "" && len(general) > 0:
		return general, false
	case lang != "":
		if others = speaking(l.all, lang); len(others) == 0 {
			return nearest, l.tested[lang]
		}
	case len(nearest) > 0 || prose().MatchString(name):
		return nearest, false
	}
	if len(others) > mostIndirect {
		return nil, true
	}
	return others, false
}

// users gives the packages of a workspace that depend on the chosen ones.
func (l Layout) users(chosen []*entry) (found []*entry) {
	names := map[string]bool{}
	for _, e := range chosen {
		names[e.name] = e.name != ""
	}
	for _, e := range l.all {
		// The root's tests are the whole workspace's.
		apart := e.suite.Dir == "." || needsServices().MatchString(e.suite.Dir)
		if !apart && len(found) < mostIndirect && slices.ContainsFunc(e.needs, func(need string) bool { return names[need] }) {
			found = append(found, e)
		}
	}
	return found
}

// Survey finds a repository's suites, as the settings have it. If none will be run, untested says why.
func (c Config) Survey(root fs.FS) (layout Layout, untested review.Checked) {
	if c.Off {
		return layout, NotTested("the tests are turned off")
	}
	if command := strings.TrimSpace(c.Command); command == "" {
		layout = Detect(root)
	} else if layout.fixed = (&Suite{Command: command}); len(project.Chain(command)) > 1 {
		layout.fixed.Steps = project.Chain(command)
	}
	switch none := len(layout.Suites()) == 0; {
	case none && !layout.HasTests():
		untested = NotTested("the project has no tests")
	case none:
		untested = review.Checked{How: NotTested("no command was found for the project's tests").How, Unjudged: true}
	case !c.MayRun():
		untested = review.Checked{How: NotTested("this machine has no sandbox").How, Unjudged: true}
	}
	return layout, untested
}
