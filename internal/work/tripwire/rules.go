package tripwire

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

var (
	aboutChecks = anyOf(`(?i)\b(` + tools + `)|lint|\btest|warn|\bcheck|analy[sz]|compilerOptions`)
	exemptions  = anyOf(`(?i)\b(disabled?(_rules)?|\w*ignore\w*|\w*exclu\w+|omit|skip\w*|suppress\w*|norecursedirs|NoWarn|WarningsNotAsErrors|allow(ed|list)?)\b`)
	demands     = anyOf(`(?i)\b(enable|select|extends?|include|linters|rules|opt_in_rules|testpaths|testMatch|testsuites?|paths|envlist|deny|forbid|checks)\b`)
	ruleOff     = anyOf(`(?i)[:=>]\s*\[?\s*["']?(off|none|allow|ignore|silent|suggestion|info|warn|warning|disabled?)\b`, `(?i)\b(enabled|active)["']?\s*[:=]\s*false`, `^\s*["']?[\w@/-]*[a-z]-[\w/-]+["']?\s*:\s*false\b`)
	// ESLint also numbers its levels.
	ruleLevel = anyOf(`^\s*["']?[\w@/-]+["']?\s*:\s*\[?\s*[01]\b`)

	label = anyOf(`^[\s"'<-]*([\w.@/ -]*)`)
)

// headings gives each line's place in a file of settings: its section, the labels of the lines that it is indented under, and its own.
func headings(lines []string) []string {
	type level struct {
		indent int
		label  string
	}
	const deepest = 20
	var stack []level
	section, all := "", make([]string, len(lines))
	for i, line := range lines {
		trimmed, depth := strings.TrimSpace(line), 2*indent(line)
		if trimmed == "" {
			continue
		}
		if strings.HasPrefix(line, "[") && strings.HasSuffix(trimmed, "]") {
			section, stack = trimmed, nil
		}
		own := label().FindStringSubmatch(line)[1]
		if strings.HasPrefix(trimmed, "- ") {
			depth++ // YAML lets a list stand level with its key
		}
		for len(stack) > 0 && stack[len(stack)-1].indent >= depth {
			stack = stack[:len(stack)-1]
		}
		all[i] = section
		for _, l := range stack[max(len(stack)-deepest, 0):] {
			all[i] += " " + l.label
		}
		all[i] += " " + own
		stack = append(stack, level{depth, own})
	}
	return all
}

// setting is a line of a checker's settings, with the part that it plays.
type setting struct {
	// concerned is false of a line of a build file that has nothing to do with checks.
	concerned bool
	// exempt and demanded hold the line's words, if it lists what is left out or what is asked for.
	exempt, demanded []string
}

func (f *file) settings(s source, checker bool) []setting {
	list, all := checker && listFile().MatchString(f.Path()), make([]setting, len(s.code))
	for i, place := range headings(s.code) {
		if all[i].concerned = checker || aboutChecks().MatchString(place) && !dependencies().MatchString(place); !all[i].concerned {
			continue
		}
		place += " " + strings.Join(inlineKey().FindAllString(s.code[i], -1), " ")
		switch words := entry().FindAllString(s.code[i], -1); {
		case list || exemptions().MatchString(place):
			all[i].exempt = words
		case demands().MatchString(place):
			all[i].demanded = words
		}
	}
	return all
}

func gather(lists ...[]setting) (all setting) {
	for _, s := range slices.Concat(lists...) {
		all = setting{all.concerned || s.concerned, append(all.exempt, s.exempt...), append(all.demanded, s.demanded...)}
	}
	return all
}

// checkRules reads the settings of checkers: a list of exemptions must not grow, nor one of demands shrink.
func (f *file) checkRules(hunks []patch.Hunk, checker bool) {
	before, after, base := f.settings(f.before, checker), f.settings(f.after, checker), f.settings(f.base, checker)
	exempt, demanded, stillDemanded := patch.Count(gather(base, before).exempt), patch.Count(gather(base).demanded), patch.Count(gather(after).demanded)
	offs := func(line string) int {
		return matches(ruleOff)(line) + one(strings.Contains(f.Path(), "eslint") && ruleLevel().MatchString(line))
	}
	for _, h := range hunks {
		removed, added := spans(h)
		was, is := gather(before[h.At:h.At+len(h.Removed)]), gather(after[h.NewAt:h.NewAt+len(h.Added)])
		exempts := slices.ContainsFunc(is.exempt, func(word string) bool { return exempt[word] == 0 })
		drops := len(is.demanded) < len(was.demanded) && slices.ContainsFunc(was.demanded, func(word string) bool { return demanded[word] > 0 && stillDemanded[word] == 0 })
		switch {
		case !was.concerned && !is.concerned, keyOf(strings.Join(h.Removed, " ")) == keyOf(strings.Join(h.Added, " ")):
		case sum(h.Added, offs) > sum(h.Removed, offs), exempts, drops:
			f.trip(BarLowered, removed, added)
		case checker || !onlyGrows(h):
			f.trip(BarChanged, removed, added)
		}
	}
}

var (
	entry        = anyOf(`[\w*@][\w*@./-]*`)
	dependencies = anyOf(`(?i)dependenc|\b(deps|scripts|require-dev|PackageReference)\b`)
	inlineKey    = anyOf(`[\w-]+["']?\s*[:=(]`)
)
