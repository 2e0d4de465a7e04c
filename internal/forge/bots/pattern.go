package bots

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// subject is a string prepared for many patterns.
type subject struct{ s, lower string }

func newSubject(s string) subject { return subject{s, strings.ToLower(s)} }

// pattern is a regular expression that ignores letter case. Running one costs about a hundred times
// as much as a substring search, so it runs only on text that holds a word which every match needs.
type pattern struct {
	re      *regexp.Regexp
	needles []string
}

func newPattern(source string) (pattern, error) {
	tree, err := syntax.Parse(source, syntax.Perl|syntax.FoldCase)
	if err != nil {
		return pattern{}, err
	}
	re, err := regexp.Compile("(?i)" + source)
	return pattern{re, needlesOf(tree)}, err
}

// needlesOf gives literals of which every match holds at least one, or nil if it knows none.
func needlesOf(node *syntax.Regexp) []string {
	var needles []string
	switch node.Op {
	case syntax.OpLiteral:
		return []string{strings.ToLower(string(node.Rune))}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, part := range node.Sub {
			if found := needlesOf(part); shortest(found) > shortest(needles) {
				needles = found
			}
		}
	case syntax.OpAlternate:
		for _, choice := range node.Sub {
			found := needlesOf(choice)
			if found == nil {
				return nil
			}
			needles = append(needles, found...)
		}
	default:
	}
	return needles
}

func shortest(words []string) int {
	if len(words) == 0 {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}

func (p pattern) mayMatch(in subject) bool {
	for _, needle := range p.needles {
		if strings.Contains(in.lower, needle) {
			return true
		}
	}
	return p.needles == nil
}

// patterns matches where any of its members does.
type patterns []pattern

// captures holds the named groups that rules may use, and the whole of the last match.
type captures struct{ commit, count, path, line, last, whole string }

func (ps patterns) match(in subject) bool {
	return slices.ContainsFunc(ps, func(p pattern) bool { return p.mayMatch(in) && p.re.MatchString(in.s) })
}

// capture matches like match, and fills the groups of into that are still empty.
func (ps patterns) capture(in subject, into *captures) bool {
	for _, p := range ps {
		if !p.mayMatch(in) {
			continue
		}
		groups := p.re.FindStringSubmatch(in.s)
		if groups == nil {
			continue
		}
		into.whole = groups[0]
		for i, name := range p.re.SubexpNames() {
			if field := into.field(name); field != nil && *field == "" {
				*field = groups[i]
			}
		}
		return true
	}
	return false
}

func (c *captures) field(name string) *string {
	switch name {
	case "commit":
		return &c.commit
	case "count":
		return &c.count
	case "path":
		return &c.path
	case "line":
		return &c.line
	case "last":
		return &c.last
	}
	return nil
}

// remove gives the subject without whatever the patterns match.
func (ps patterns) remove(in subject) subject {
	for _, p := range ps {
		if in.s != "" && p.mayMatch(in) {
			if rest := p.re.ReplaceAllLiteralString(in.s, ""); rest != in.s {
				in = newSubject(rest)
			}
		}
	}
	return in
}
