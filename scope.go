package buddhi

import "strings"

// Scope is a node in the budget's tree, written as a path. An ask is charged to its scope
// and to every ancestor. A path that does not start at [Root] is a separate pool, unless the pack has OnePool.
type Scope string

// Root is the whole of one person's day.
const Root Scope = "__global__"

// Child gives the scope below s for an ID, which may hold any characters.
func (s Scope) Child(id string) Scope {
	id = strings.ReplaceAll(strings.ReplaceAll(id, "%", "%25"), "/", "%2F")
	return s.orRoot() + "/" + Scope(id)
}

// Parent gives the scope above s, if there is one.
func (s Scope) Parent() (Scope, bool) {
	if i := strings.LastIndexByte(string(s), '/'); i >= 0 {
		return s[:i], true
	}
	return "", false
}

func (s Scope) orRoot() Scope {
	if s == "" {
		return Root
	}
	return s
}

// pool gives the top of the scope's tree.
func (s Scope) pool() Scope {
	if i := strings.IndexByte(string(s), '/'); i >= 0 {
		return s[:i]
	}
	return s
}

// lineage yields the scope's ancestors from the top down, and then the scope.
func (s Scope) lineage(yield func(Scope) bool) {
	for from := 0; s != Root; from++ {
		i := strings.IndexByte(string(s[from:]), '/')
		if i < 0 {
			break
		}
		if from += i; !yield(s[:from]) {
			return
		}
	}
	yield(s)
}
