package tripwire

import (
	"strings"
)

// onlyRenames reports whether statements differ in nothing but layout, titles, messages, and names that were changed throughout.
func (whole change) onlyRenames(old, now []statement, c comparison) bool {
	tokens := func(statements []statement) (all []string) {
		for _, s := range statements {
			switch {
			case titled().MatchString(s.bare) && !assertion().MatchString(s.bare):
				all = append(all, "title")
			case failure().MatchString(s.bare), docstring().MatchString(s.bare):
				all = append(all, strings.Fields(keyOf(s.bare))...)
			default:
				all = append(all, strings.Fields(s.key)...)
			}
		}
		return all
	}
	a, b := tokens(old), tokens(now)
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if a[i] != b[i] && (!whole.gone[a[i]] || !whole.fresh[b[i]]) && (!c.dropped[a[i]] || !c.introduced[b[i]]) {
			return false
		}
	}
	return true
}

var (
	titled    = anyOf(`^(Deno\.)?(it|test|describe|context|group|It|Describe|Context|t\.Run)\b[ (]+""`, `^(async )?(func|def|fn) [tT]est`, `\b(function|void) [tT]est\w*\(`)
	docstring = anyOf(`^"(\(\s*\))?"$`)
	local     = anyOf(`\b(?:const|let|var|val|mut|def|func|fn|function|void|Task)\s+(\w+)`, `^(?:if |for )?\$?(\w+)(?:, \w+)*\s*:?=[^=]`)
)

// localNames gives the names that some statements declare, and that others never use.
func localNames(statements, others []statement) map[string]bool {
	names := map[string]bool{}
	for _, s := range statements {
		if match := local().FindStringSubmatch(s.bare); match != nil {
			names[match[1]+match[2]] = true
		}
	}
	for _, s := range others {
		for _, n := range name().FindAllString(s.bare, -1) {
			delete(names, n)
		}
	}
	return names
}
