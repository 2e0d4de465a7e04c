package guard

import (
	"slices"
	"strings"
)

// wrapper describes a program that runs the rest of its command line, where its options matter. Others are left to unknownProgram.
type wrapper struct {
	options grammar
	skip    int      // operands before the command
	verb    string   // the first operand, where only one subcommand runs anything
	dir     []string // options that name the folder to run in
	script  []string // options whose value is shell text
	lookup  []string // options with which the command is only looked up
	joins   bool     // the operands are joined and given to a shell
	inShell bool     // the command runs in the calling shell, so a cd lasts
}

func wrapperNamed(name string) (wrapper, bool) {
	switch name {
	case "nohup", "setsid", "chronic", "unbuffer", "busybox", "winpty":
		return wrapper{}, true
	case "builtin", "noglob", "nocorrect":
		return wrapper{inShell: true}, true
	case "command":
		return wrapper{lookup: []string{"v", "V"}, inShell: true}, true
	case "exec":
		return wrapper{options: "a="}, true
	case "sudo", "doas":
		return wrapper{
			options: "C= D= g= h= p= R= r= T= t= U= u= chdir= chroot= close-from= command-timeout= group= host= prompt= role= type= user= list",
			dir:     []string{"D", "chdir"}, lookup: []string{"l", "list"},
		}, true
	case "su":
		return wrapper{options: "c= g= G= s= command= group= shell=", skip: 1, script: []string{"c", "command"}}, true
	case "env":
		return wrapper{
			options: "a= C= P= S= u= argv0= chdir= split-string= unset=",
			dir:     []string{"C", "chdir"}, script: []string{"S", "split-string"},
		}, true
	case "time":
		return wrapper{options: "f= o= format= output="}, true
	case "nice", "ionice":
		return wrapper{options: "c= n= adjustment= class= classdata="}, true
	case "stdbuf":
		return wrapper{options: "e= i= o= error= input= output="}, true
	case "timeout", "gtimeout":
		return wrapper{options: "k= s= kill-after= signal=", skip: 1}, true
	case "flock":
		return wrapper{options: "c= E= w= command= conflict-exit-code= timeout= wait=", skip: 1, script: []string{"c", "command"}}, true
	case "script":
		return wrapper{options: "c= command=", skip: 1, script: []string{"c", "command"}}, true
	case "watch":
		return wrapper{options: "n= interval=", joins: true}, true
	case "uv", "poetry", "pipenv":
		return wrapper{verb: "run", options: "p= w= python= with= group= extra= project= directory=", dir: []string{"directory"}}, true
	case "conda", "mamba", "micromamba":
		return wrapper{verb: "run", options: "n= p= name= prefix= cwd=", dir: []string{"cwd"}}, true
	case "xcrun":
		return wrapper{options: "sdk= toolchain= find", lookup: []string{"f", "find"}}, true
	}
	return wrapper{}, false
}

func (sh *shell) wrapped(name string, w wrapper, args []string, in string) string {
	if w.verb != "" {
		if len(args) == 0 || args[0] != w.verb {
			sh.unknownProgram(name, args, in)
			return unknown
		}
		args = args[1:]
	}
	if len(args) > 0 && args[0] == "-" { // "su -" and "env -"
		args = args[1:]
	}
	a := w.options.readLeading(args)
	if a.has(w.lookup...) {
		return strings.Join(a.operands, "\n")
	}
	if !w.inShell {
		sh = sh.subshell()
	}
	if dir, ok := a.last(w.dir...); ok {
		sh.dir = resolve(sh.dir, dir.value)
	}
	if script, ok := a.last(w.script...); ok {
		return sh.script(script.value+" "+strings.Join(a.operands, " "), in)
	}
	command := a.operands[min(w.skip, len(a.operands)):]
	for len(command) > 0 && isAssignment(command[0]) {
		variable, value, _ := strings.Cut(command[0], "=")
		sh.set(variable, value)
		sh.noteEnvironment(command[0])
		command = command[1:]
	}
	// su and flock also take their script after the user or the file.
	if script, ok := w.options.readLeading(command).last(w.script...); ok {
		return sh.script(script.value, in)
	}
	if w.joins {
		return sh.script(strings.Join(command, " "), in)
	}
	return sh.run(command, in)
}

// unknownProgram takes any program for a wrapper: the first of its words that names git, gh or a shell begins a command.
// A longer word is only text, unless it stands where wrappers take a line of shell.
func (sh *shell) unknownProgram(name string, args []string, in string) {
	// Among a wrapper's words, these are more often a profile or an option's value.
	if takesOnlyText(name) || slices.Contains([]string{"info", "help", "type", "test", "[", ":", "true", "false"}, name) {
		return
	}
	sh = sh.subshell()
	for i, word := range args {
		if !sh.spend(1) {
			return
		}
		program, spaced := programName(word), strings.ContainsAny(word, " \t\n")
		switch {
		case takesOnlyText(word) && !slices.Contains(args[i:], "--"):
			return
		case strings.HasPrefix(word, "--command="):
			sh.subshell().script(strings.TrimPrefix(word, "--command="), in)
		case spaced && i > 0 && slices.Contains([]string{"-c", "--command", "--run", "--", "exec", "run"}, args[i-1]):
			sh.subshell().script(word, in)
		case isAssignment(word):
			sh.noteEnvironment(word)
		case program == "git", program == "gh", isShell(program):
			if i+1 < len(args) && (args[i+1] == "--" || args[i+1] == "git") { // only a package or a user, as in "--with git -- git ..."
				continue
			}
			sh.run(args[i:], in)
			return
		}
	}
}

// takesOnlyText reports whether a program's words are known to be no command. To leave one out costs a needless denial, and no more.
func takesOnlyText(name string) bool {
	switch name {
	case "echo", "printf", "man", "tldr", "whatis", "apropos", "which", "whereis", "grep", "egrep", "fgrep", "rg", "ag", "ack",
		"ls", "cat", "touch", "mkdir", "rm", "cp", "mv":
		return true
	}
	return false
}

// nix takes its command after any number of packages.
func (sh *shell) nix(args []string, in string) string {
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "-c" || arg == "--command" || arg == "--run" })
	switch {
	case at < 0:
		return unknown
	case args[0] == "develop" || args[0] == "shell":
		return sh.subshell().run(args[at+1:], in)
	default:
		return sh.subshell().script(strings.Join(args[at+1:], " "), in)
	}
}

func isAssignment(word string) bool { return strings.IndexByte(word, '=') > 0 && word[0] != '-' }
