package project

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/buddhi/buddhi/internal/base/text"
)

const windows = runtime.GOOS == "windows"

var plainWord = text.Pattern(`^[\w./@+=:-]+$`)

// Quote makes one word of the system's shell.
func Quote(word string) string {
	switch {
	case plainWord().MatchString(word):
		return word
	case windows:
		return `"` + strings.NewReplacer(`"`, "", "%", `"^%"`).Replace(word) + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Local makes a word of a relative path, which no program takes for an option or looks up.
func Local(name string) string { return Quote(filepath.FromSlash("./" + name)) }

// In makes a command run in a folder, when it is started at the root.
func In(dir, command string) string {
	if dir == "." || dir == "" || command == "" {
		return command
	}
	if strings.ContainsAny(command, ";|\n") {
		command = "(" + command + ")"
	}
	return "cd " + Local(dir) + " && " + command
}

// onPath makes a command find the programs in some folders first.
func onPath(dirs []string, command string) string {
	for _, dir := range dirs {
		if windows {
			command = `set "PATH=` + filepath.FromSlash(dir) + `;%PATH%" && ` + command
		} else {
			command = `export PATH="$PWD"/` + Quote(dir) + `:"$PATH" && ` + command
		}
	}
	return command
}

// Chain parts a script into the commands that a failure would keep from running. Each keeps what came before it to set
// the folder or the variables. A script that cannot be parted is given whole.
func Chain(script string) []string {
	const longest = 8 << 10
	if len(script) > longest {
		return []string{script}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return []string{script}
	}
	var links []string
	setting, whole := "", false
	var walk func(*syntax.Stmt)
	walk = func(s *syntax.Stmt) {
		if both, ok := s.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt && !s.Negated && !s.Background {
			walk(both.X)
			walk(both.Y)
			return
		}
		whole = whole || s.Background || slices.ContainsFunc(s.Redirs, func(r *syntax.Redirect) bool { return r.Hdoc != nil })
		source := strings.TrimSpace(script[s.Pos().Offset():min(int(s.End().Offset()), len(script))])
		if source = strings.TrimSpace(strings.TrimSuffix(source, ";")); setsState(s.Cmd) {
			setting += source + " && "
		} else {
			links = append(links, setting+source)
		}
	}
	for _, s := range file.Stmts {
		walk(s)
	}
	if whole {
		return []string{script}
	}
	return links
}

func setsState(command syntax.Command) bool {
	switch c := command.(type) {
	case *syntax.DeclClause, *syntax.FuncDecl:
		return true
	case *syntax.CallExpr:
		return len(c.Args) == 0 || slices.Contains([]string{"cd", "pushd", "popd", "set", "unset", "source", ".", "ulimit", "eval"}, c.Args[0].Lit())
	}
	return false
}
