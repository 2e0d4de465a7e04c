package guard

import (
	"slices"
	"strings"
)

// grammar lists a program's options, separated by spaces. A name of one letter is a short option.
// "name=" takes a value, joined or as the next word; "name?" takes one only when joined.
// It need only list those that a rule asks about, that take a value, or that begin another's name.
type grammar string

type option struct{ name, value string }

// arguments is a command line as getopt reads it, with abbreviated names written out.
type arguments struct {
	options  []option
	operands []string
}

// read takes options from anywhere before "--", as git's subcommands do.
func (g grammar) read(args []string) arguments { return g.parse(args, true) }

// readLeading stops at the first operand, as a program that runs another does.
func (g grammar) readLeading(args []string) arguments { return g.parse(args, false) }

func (g grammar) parse(args []string, anywhere bool) arguments {
	var a arguments
	for len(args) > 0 {
		word := args[0]
		isOption := len(word) > 1 && word[0] == '-'
		if !isOption && !anywhere {
			break
		}
		args = args[1:]
		if word == "--" || word == "--end-of-options" {
			break
		}
		var wantsValue bool
		switch {
		case !isOption:
			a.operands = append(a.operands, word)
		case word[1] == '-':
			name, value, joined := strings.Cut(word[2:], "=")
			name, mark := g.long(name)
			a.options = append(a.options, option{name, value})
			wantsValue = mark == "=" && !joined
		default:
			wantsValue = a.readCluster(g, word[1:])
		}
		if wantsValue && len(args) > 0 {
			a.options[len(a.options)-1].value, args = args[0], args[1:]
		}
	}
	if a.operands == nil {
		a.operands = slices.Clip(args)
	} else {
		a.operands = append(a.operands, args...)
	}
	return a
}

func (a *arguments) readCluster(g grammar, letters string) (wantsValue bool) {
	for i := range len(letters) {
		letter, rest := letters[i:i+1], letters[i+1:]
		if mark := g.short(letter); mark != "" {
			a.options = append(a.options, option{letter, rest})
			return mark == "=" && rest == ""
		}
		a.options = append(a.options, option{name: letter})
	}
	return false
}

func (g grammar) short(letter string) (mark string) {
	for entry := range strings.FieldsSeq(string(g)) {
		if name := strings.TrimRight(entry, "=?"); name == letter {
			return entry[1:]
		}
	}
	return ""
}

// long writes out an abbreviation. Which option an ambiguous one gives does not matter, since the program refuses it.
func (g grammar) long(typed string) (name, mark string) {
	name = "--" + typed
	for entry := range strings.FieldsSeq(string(g)) {
		full := strings.TrimRight(entry, "=?")
		if len(full) > 1 && (full == typed || name == "--"+typed && typed != "" && strings.HasPrefix(full, typed)) {
			name, mark = full, entry[len(full):]
		}
	}
	return name, mark
}

// last gives the last of the named options that is present.
func (a arguments) last(names ...string) (option, bool) {
	for _, o := range slices.Backward(a.options) {
		if slices.Contains(names, o.name) {
			return o, true
		}
	}
	return option{}, false
}

func (a arguments) has(names ...string) bool {
	_, ok := a.last(names...)
	return ok
}

// on reports whether a switch is given, and not taken back by a later --no-NAME.
func (a arguments) on(long string, short ...string) bool {
	o, ok := a.last(append(short, long, "no-"+long)...)
	return ok && o.name != "no-"+long
}
