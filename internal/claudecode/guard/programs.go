package guard

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// run follows one program, and gives what it prints.
func (sh *shell) run(args []string, in string) string {
	if len(args) == 0 || !sh.spend(len(args)) {
		return ""
	}
	return sh.nested(func() string {
		name, rest := programName(args[0]), args[1:]
		if out, ok := sh.builtin(name, rest, in); ok {
			return out
		}
		if out, ok := sh.printer(name, rest, in); ok {
			return out
		}
		if w, ok := wrapperNamed(name); ok {
			return sh.wrapped(name, w, rest, in)
		}
		return sh.program(args[0], rest, in)
	})
}

func (sh *shell) program(path string, args []string, in string) string {
	name := programName(path)
	switch name {
	case "git":
		sh.git(args, in)
	case "gh":
		sh.gh(args, in)
	case "xargs":
		sh.xargs(args, in)
	case "parallel":
		sh.parallel(args)
	case "find":
		sh.find(args)
	case "nix", "nix-shell":
		return sh.nix(args, in)
	default:
		subcommand, dashed := strings.CutPrefix(name, "git-")
		switch hidden := strings.Contains(name, unknown); {
		case dashed:
			sh.git(append([]string{subcommand}, args...), in)
		case hidden && strings.Contains(name, "git"):
			sh.git(args, in)
		case isShell(name):
			return sh.interpreter(args, in)
		case hidden: // such as $SUDO, which may well be empty
			return sh.run(args, in)
		case strings.Contains(path, "/") && sh.read(path, in) != unknown:
			return sh.child(args).script(sh.read(path, in), in)
		default:
			sh.unknownProgram(name, args, in)
		}
	}
	return unknown
}

func isShell(name string) bool {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", unknown + "shell":
		return true
	}
	return false
}

func (sh *shell) child(params []string) *shell {
	child := sh.subshell()
	child.params = params
	return child
}

func (sh *shell) builtin(name string, args []string, in string) (out string, ok bool) {
	switch name {
	case "cd", "pushd", "popd":
		sh.changeDir(name, grammar("").readLeading(args).operands)
	case "eval":
		out = sh.script(strings.Join(grammar("").readLeading(args).operands, " "), in)
	case "source", ".":
		if len(args) > 0 {
			out = sh.script(sh.read(args[0], in), in)
		}
	case "trap":
		if operands := grammar("").readLeading(args).operands; len(operands) > 1 {
			sh.subshell().script(operands[0], "")
		}
	case "set":
		if a := grammar("o=").readLeading(args); len(a.operands) > 0 {
			sh.params = a.operands
		}
	case "shift":
		sh.params = sh.params[min(1, len(sh.params)):]
	case "read":
		line, _, _ := strings.Cut(in, "\n")
		for _, variable := range grammar("a= d= n= N= p= t= u=").readLeading(args).operands {
			sh.set(variable, cmp.Or(line, unknown))
		}
	default:
		return "", false
	}
	return out, true
}

func (sh *shell) changeDir(verb string, operands []string) {
	from := sh.dir
	switch {
	case verb == "popd":
		if last := len(sh.pushed) - 1; last >= 0 {
			sh.dir, sh.pushed = sh.pushed[last], sh.pushed[:last:last]
		}
	case len(operands) == 0:
		home, _ := sh.lookup("HOME")
		sh.dir = resolve(from, strings.Join(home, " "))
	case operands[0] == "-":
		sh.dir = resolve(from, sh.lastDir)
	default:
		sh.dir = resolve(from, operands[0])
	}
	if verb == "pushd" && sh.spend(len(sh.pushed)) {
		sh.pushed = append(sh.pushed, from)
	}
	sh.lastDir = from
}

// printer gives the output of the programs that people use to hand text to a shell.
func (sh *shell) printer(name string, args []string, in string) (out string, ok bool) {
	switch name {
	case "echo":
		a := grammar("").readLeading(args)
		if a.has("e") {
			return sh.printf(strings.ReplaceAll(strings.Join(a.operands, " "), "%", "%%")+"\n", nil), true
		}
		if slices.ContainsFunc(a.options, func(o option) bool { return o.name != "n" && o.name != "E" }) {
			a.operands = args // echo prints what it does not know
		}
		return strings.Join(a.operands, " ") + "\n", true
	case "printf":
		if operands := grammar("v=").readLeading(args).operands; len(operands) > 0 {
			out = sh.printf(operands[0], operands[1:])
		}
	case "cat":
		files := grammar("").read(args).operands
		if len(files) == 0 {
			return in, true
		}
		var all strings.Builder
		for _, file := range files {
			if content := sh.read(file, in); sh.spend(len(content)) {
				all.WriteString(content)
			}
		}
		out = all.String()
	case "tee":
		for _, file := range grammar("").read(args).operands {
			sh.files[resolve(sh.dir, file)] = in
		}
		out = in
	case "which":
		out = strings.Join(args, "\n")
	case "pwd":
		out = sh.dir
	default:
		return "", false
	}
	return out, true
}

func (sh *shell) printf(format string, args []string) string {
	// Padding is left out: a few bytes of format could ask for gigabytes of it.
	pieces := strings.Split(format, "%")
	for i := 1; i < len(pieces); i++ {
		pieces[i] = strings.TrimLeft(pieces[i], "+- .0123456789")
	}
	format = strings.Join(pieces, "%")
	var out strings.Builder
	for sh.spend(len(format)) {
		text, used, err := expand.Format(sh.expansion(), format, args)
		out.WriteString(sh.known(text, err))
		if args = args[min(used, len(args)):]; used == 0 || len(args) == 0 {
			break
		}
	}
	return strings.ReplaceAll(out.String(), "\x00", "\n")
}

func (sh *shell) interpreter(args []string, in string) string {
	args = slices.Clone(args)
	for i, arg := range args {
		if len(arg) == 2 && arg[0] == '+' { // +e and +o turn an option off
			args[i] = "-" + arg[1:]
		}
	}
	a := grammar("o= O= rcfile= init-file=").readLeading(args)
	switch {
	case a.has("n"): // only checks the syntax
		return ""
	case a.has("c") && len(a.operands) > 0:
		return sh.child(a.operands[min(2, len(a.operands)):]).script(a.operands[0], in)
	case a.has("s") || len(a.operands) == 0:
		return sh.child(a.operands).script(in, "")
	}
	return sh.child(a.operands[1:]).script(sh.read(a.operands[0], in), in)
}

func (sh *shell) xargs(args []string, in string) {
	a := grammar("a= d= E= e? I= i? J= L= l? n= P= R= S= s= arg-file= delimiter= max-args= max-chars= max-procs= replace?").readLeading(args)
	mark, replaces := a.last("I", "i", "J", "replace")
	if !replaces {
		items := strings.Fields(in)
		if a.has("0", "d", "delimiter", "--null") {
			items = strings.Split(strings.TrimSpace(in), "\n")
		}
		if len(a.operands) > 0 {
			sh.subshell().run(append(a.operands, items...), "")
		}
		return
	}
	if mark.value == "" {
		mark.value = "{}"
	}
	for line := range strings.SplitSeq(strings.TrimSpace(in), "\n") {
		command := slices.Clone(a.operands)
		for i, word := range command {
			if !sh.spend(len(word) + 1 + strings.Count(word, mark.value)*len(line)) {
				return
			}
			command[i] = strings.ReplaceAll(word, mark.value, line)
		}
		sh.subshell().run(command, "")
	}
}

func (sh *shell) parallel(args []string) {
	command := grammar("a= I= j= n= N= P= jobs=").readLeading(args).operands
	separator := " "
	if len(command) > 0 && command[0] == ":::" { // with no command, each argument is one
		separator = "\n"
	}
	sh.subshell().script(strings.Join(command, separator), "")
}

func (sh *shell) find(args []string) {
	for {
		start := slices.IndexFunc(args, func(arg string) bool {
			return arg == "-exec" || arg == "-execdir" || arg == "-ok" || arg == "-okdir"
		})
		if start < 0 {
			return
		}
		args = args[start+1:]
		end := slices.IndexFunc(args, func(arg string) bool { return arg == ";" || arg == "+" })
		if end < 0 {
			end = len(args)
		}
		sh.subshell().run(args[:end], "")
		args = args[end:]
	}
}
