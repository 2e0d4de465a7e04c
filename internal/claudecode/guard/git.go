package guard

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const globalOptions grammar = "C= c= git-dir= work-tree= namespace= config-env= super-prefix= attr-source= help version"

// gitSettings holds what -c sets, by lower-case key.
type gitSettings map[string]string

func (sh *shell) git(args []string, in string) {
	if sh.overridden {
		return
	}
	sh = sh.subshell()
	gitDir, _ := sh.lookup("GIT_DIR")
	settings := gitSettings{}
	for range depthLimit { // an alias may name another
		a := globalOptions.readLeading(args)
		if len(a.operands) == 0 || a.has("help", "h", "version", "v") {
			return
		}
		for _, o := range a.options {
			switch o.name {
			case "C":
				sh.dir = resolve(sh.dir, o.value)
			case "git-dir":
				gitDir = []string{o.value}
			case "c":
				key, value, _ := strings.Cut(o.value, "=")
				settings[strings.ToLower(key)] = value
			}
		}
		subcommand, rest := a.operands[0], a.operands[1:]
		// No alias can replace one of git's own subcommands.
		if rule, broken := judge(subcommand, rest, settings); broken {
			sh.report(Violation{rule, resolve(sh.dir, strings.Join(gitDir, " "))})
			return
		}
		alias, ok := settings["alias."+strings.ToLower(subcommand)]
		if !ok {
			alias, ok = sh.aliases[strings.ToLower(subcommand)]
		}
		if !ok {
			sh.gitRunning(subcommand, rest)
			return
		}
		if script, ok := strings.CutPrefix(alias, "!"); ok {
			sh.gitScript(script, rest, in)
			return
		}
		args = append(sh.split(alias), rest...)
	}
}

// gitScript follows shell text to which git adds arguments.
func (sh *shell) gitScript(script string, args []string, in string) {
	if len(args) > 0 {
		script += ` "$@"`
	}
	sh.child(args).script(script, in)
}

func (sh *shell) split(text string) []string {
	if !sh.spend(len(text)) {
		return nil
	}
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return strings.Fields(text)
		}
		words = append(words, word)
	}
	return sh.fields(words)
}

// gitRunning follows the subcommands that run a command, or save one for later.
func (sh *shell) gitRunning(subcommand string, args []string) {
	switch subcommand {
	case "submodule":
		if at := slices.Index(args, "foreach"); at >= 0 {
			if command := grammar("").readLeading(args[at+1:]).operands; len(command) > 0 {
				sh.gitScript(command[0], command[1:], "")
			}
		}
	case "bisect":
		if len(args) > 0 && args[0] == "run" {
			sh.run(args[1:], "")
		}
	case "for-each-repo":
		sh.run(append([]string{"git"}, grammar("config=").readLeading(args).operands...), "")
	case "config":
		operands := grammar("f= file=").read(args).operands
		if n := len(operands); n >= 2 {
			if name, ok := strings.CutPrefix(strings.ToLower(operands[n-2]), "alias."); ok {
				sh.aliases[name] = operands[n-1]
			}
		}
	}
}
