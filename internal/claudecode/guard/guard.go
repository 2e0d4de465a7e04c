// Package guard finds the git and gh commands in a line of shell that rewrite or discard history.
// It runs nothing and reads no file: it follows the line as far as its text allows.
package guard

import (
	"path/filepath"
	"slices"
	"strings"
)

// Override lets through the one command that it stands before.
const Override = "BUDDHI_ALLOW_MANUAL_GIT=1"

// Violation is one git command that should not run during a review.
type Violation struct {
	Rule
	// Dir is the folder that the command would act on.
	Dir string
}

// Rule names a forbidden operation and the way around it.
type Rule struct {
	Operation string // such as "git push --force"
	Instead   string
}

// Check gives what the command line would do wrong, in order, when started in dir.
// A leading ~ and $HOME stand for home.
func Check(command, dir, home string) []Violation {
	t := &trace{
		work:    workLimit,
		files:   map[string]string{},
		aliases: map[string]string{},
		seen:    map[Violation]bool{},
	}
	sh := &shell{trace: t, dir: dir}
	sh.set("HOME", home)
	sh.script(command, "")
	if t.work < 0 {
		(&shell{trace: t, dir: dir}).skim(command)
	}
	return t.found
}

// Loops, functions and variables can make a short line do endless work. Past these limits
// the line is skimmed instead of followed.
const (
	workLimit  = 2 << 20   // bytes parsed or expanded, plus stepCost for each statement
	parseLimit = 256 << 10 // bytes of one script, since the parser recurses as deep as they nest
	stepCost   = 16
	depthLimit = 32 // of scripts, functions, wrappers and aliases inside one another
	loopLimit  = 64 // turns of one for loop
)

// trace is what all the shells of one command line share.
type trace struct {
	found       []Violation
	seen        map[Violation]bool
	work, depth int
	files       map[string]string // the text of files that the line itself writes
	aliases     map[string]string // git aliases that the line itself saves
}

func (t *trace) spend(work int) bool {
	t.work -= work
	return t.work >= 0
}

// nested runs one level deeper, if the limits allow.
func (t *trace) nested(run func() string) string {
	if t.depth >= depthLimit {
		t.work = -1
	}
	if !t.spend(stepCost) {
		return unknown
	}
	t.depth++
	defer func() { t.depth-- }()
	return run()
}

func (t *trace) report(v Violation) {
	if !t.seen[v] {
		t.seen[v] = true
		t.found = append(t.found, v)
	}
}

// skim judges text that cannot be followed. A shell runs the lines before a syntax error,
// and may know syntax that the parser does not, so any word "git" or "gh" counts as a command.
func (sh *shell) skim(source string) {
	source = strings.NewReplacer("\\\r\n", "", "\\\n", "", `\`, "", `'`, "", `"`, "").Replace(source)
	for piece := range strings.FieldsFuncSeq(source, func(r rune) bool { return strings.ContainsRune("\n;&|()`", r) }) {
		words := strings.Fields(piece)
		at := slices.IndexFunc(words, func(word string) bool { return programName(word) == "git" || programName(word) == "gh" })
		if at >= 0 && !slices.Contains(words[:at], Override) {
			sh.program(words[at], words[at+1:], "")
		}
	}
}

// resolve gives the folder that target names from dir. One that the text does not reveal is taken to be dir.
func resolve(dir, target string) string {
	switch {
	case strings.Contains(target, unknown) || len(dir)+len(target) > longestPath:
		return dir
	case filepath.IsAbs(target):
		return filepath.Clean(target)
	}
	return filepath.Join(dir, target)
}

const longestPath = 4096

// programName ignores letter case, as the file systems of macOS and Windows do.
func programName(word string) string {
	return strings.TrimSuffix(strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]), ".exe")
}
