package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// These stand in a node's Tag for a mark that YAML took from the start of its value.
const (
	bareTag    = "!"
	idleAnchor = "!&"
)

const (
	openingQuotes = "“‘„‚«"
	curlyQuotes   = openingQuotes + "”’»"
)

// markEaten finds the values that lost a leading "!" or "&word". Only the text shows the first: the parser keeps no trace of it.
func markEaten(root *yaml.Node, text string) {
	var lines [][]rune
	for line := range strings.SplitSeq(strings.NewReplacer("\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n").Replace(text), "\n") {
		lines = append(lines, []rune(line))
	}
	var scalars []*yaml.Node
	used := map[*yaml.Node]bool{}
	for todo := []*yaml.Node{root}; len(todo) > 0; {
		node := todo[0]
		todo, used[node.Alias] = append(todo[1:], node.Content...), true
		if node.Kind == yaml.ScalarNode && node.Style&yaml.TaggedStyle == 0 && node.Line >= 1 && node.Line <= len(lines) {
			scalars = append(scalars, node)
		}
	}
	for _, node := range scalars {
		line := lines[node.Line-1]
		typed := line[min(node.Column-1, len(line)):]
		if node.Anchor != "" {
			typed = typed[min(len(node.Anchor)+1, len(typed)):]
		}
		if at := slices.IndexFunc(typed, func(r rune) bool { return r != ' ' }); at >= 0 && typed[at] == '!' {
			node.Tag = bareTag
		} else if at >= 0 && typed[at] == '#' {
			node.LineComment = string(typed[at:]) // the parser gives an empty item's comment to its neighbour
		} else if node.Anchor != "" && !used[node] && node.Style == 0 && (node.Tag == "!!str" || isNull(node)) {
			node.Tag = idleAnchor
		}
	}
}

func eaten(node *yaml.Node) error {
	switch node.Tag {
	case "", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!seq", "!!map", "!!merge":
		return nil
	case idleAnchor:
		return fmt.Errorf("YAML drops %s as an anchor, which nothing uses: remove it, or put quotes around the value", quoted("&"+node.Anchor))
	}
	return errors.New("put quotes around a value that begins with an exclamation mark, which YAML would drop")
}

// cutAtHash refuses a "#word" where it may as well be part of a label or of a reviewer's text. "# word" is a comment everywhere.
func cutAtHash(node *yaml.Node, path string) error {
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(node.LineComment, "#"))
	freeText := strings.HasSuffix(path, "labels") || strings.HasPrefix(path, "reviewer_rules.") && node.Tag == "!!str"
	if freeText && node.Style == 0 && (unicode.IsLetter(first) || unicode.IsDigit(first)) {
		return fmt.Errorf("YAML drops %s as a comment: put quotes around the value, or a space after the #", quoted(node.LineComment))
	}
	return nil
}

// mistyped refuses a value that an editor's typography, or YAML's own rules, have made into something else.
func (d *decoder) mistyped(node *yaml.Node, path string, isCommand bool) error {
	inFile := d.source != fromFlags && d.source != fromVariable
	escaped := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && (isCommand || r != '\t') }
	first, _ := utf8.DecodeRuneInString(node.Value)
	switch {
	case inFile && node.Style == yaml.DoubleQuotedStyle && strings.ContainsFunc(node.Value, escaped):
		return errors.New("between double quotes a backslash is an escape, as in \\t or \\b: use single quotes")
	case isCommand:
		return mistypedCommand(node)
	case node.Style == 0 && strings.ContainsRune(openingQuotes, first):
		return errors.New("curly quotes quote nothing: use straight ones")
	}
	return cutAtHash(node, path)
}

// mistypedCommand leaves alone what stands between straight quotes, or after a backslash.
func mistypedCommand(node *yaml.Node) error {
	var quote rune
	before := ' '
	for _, r := range node.Value {
		switch {
		case before == '\\' && quote != '\'':
			r = '_'
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '#' && unicode.IsSpace(before):
			quote = '\n' // the shell's own comment
		case strings.ContainsRune(curlyQuotes, r):
			return fmt.Errorf("a shell takes the curly quote %c for a letter: use straight quotes", r)
		case before == ' ' && strings.ContainsRune("–—−", r):
			return fmt.Errorf("%c is a long dash, and begins no option: use - or --", r)
		}
		before = r
	}
	if quote != 0 && node.Style == 0 && node.LineComment != "" {
		return errors.New("YAML drops the rest of the command as a comment, from the #: put quotes around the whole value")
	}
	return nil
}
