package guard

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shell follows statements as a shell would, except that it takes every branch.
// Its methods take a statement's input and give its output, so that text piped into another shell is seen.
type shell struct {
	*trace
	parent     *shell
	vars       map[string][]string
	funcs      map[string]*syntax.Stmt
	params     []string // $1 and up
	dir        string
	lastDir    string   // for "cd -"
	pushed     []string // for popd
	overridden bool
}

func (sh *shell) subshell() *shell {
	child := *sh
	child.parent, child.vars, child.funcs = sh, nil, nil
	child.pushed = sh.pushed[:len(sh.pushed):len(sh.pushed)]
	return &child
}

func (sh *shell) set(name string, values ...string) {
	if sh.vars == nil {
		sh.vars = map[string][]string{}
	}
	sh.vars[name] = values
}

func (sh *shell) lookup(name string) ([]string, bool) {
	for ; sh != nil && sh.spend(1); sh = sh.parent {
		if values, ok := sh.vars[name]; ok {
			return values, true
		}
	}
	return nil, false
}

func (sh *shell) function(name string) *syntax.Stmt {
	for ; sh != nil && sh.spend(1); sh = sh.parent {
		if body := sh.funcs[name]; body != nil {
			return body
		}
	}
	return nil
}

func (sh *shell) script(source, in string) string {
	if len(source) > parseLimit {
		sh.work = -1
	}
	if !sh.spend(len(source)) {
		return unknown
	}
	return sh.nested(func() string {
		for _, dialect := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
			if file, err := syntax.NewParser(syntax.Variant(dialect)).Parse(strings.NewReader(source), ""); err == nil {
				return sh.statements(file.Stmts, in)
			}
		}
		sh.skim(source)
		return unknown
	})
}

func (sh *shell) statements(list []*syntax.Stmt, in string) string {
	var out strings.Builder
	for _, stmt := range list {
		out.WriteString(sh.statement(stmt, in))
	}
	return out.String()
}

func (sh *shell) statement(stmt *syntax.Stmt, in string) string {
	if stmt == nil || !sh.spend(stepCost) {
		return ""
	}
	if stmt.Background {
		sh = sh.subshell()
	}
	var file, before string
	for _, redirect := range stmt.Redirs {
		target := sh.text(redirect.Word)
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			in = sh.document(redirect)
		case syntax.WordHdoc:
			in = target + "\n"
		case syntax.RdrIn:
			in = sh.read(target, in)
		case syntax.RdrOut, syntax.AppOut:
			if redirect.N == nil || redirect.N.Value == "1" {
				file = resolve(sh.dir, target)
			}
			if redirect.Op == syntax.AppOut {
				before = sh.files[file]
			}
		default:
		}
	}
	out := sh.command(stmt.Cmd, in)
	if !sh.spend(len(before) + len(out)) {
		return ""
	}
	if file != "" {
		sh.files[file] = before + out
		return ""
	}
	return out
}

// read gives the text of a file, as far as the line itself reveals it.
func (sh *shell) read(path, in string) string {
	if path == "-" || path == "/dev/stdin" {
		return in
	}
	if content, ok := sh.files[resolve(sh.dir, path)]; ok && sh.spend(len(content)) {
		return content
	}
	return unknown
}

func (sh *shell) command(command syntax.Command, in string) string {
	switch c := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return sh.call(c, in)
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return sh.subshell().statement(c.Y, sh.subshell().statement(c.X, in))
		}
		return sh.statement(c.X, in) + sh.statement(c.Y, in)
	case *syntax.Subshell:
		return sh.subshell().statements(c.Stmts, in)
	case *syntax.Block:
		return sh.statements(c.Stmts, in)
	case *syntax.ForClause:
		return sh.loop(c, in)
	case *syntax.FuncDecl:
		if c.Name == nil { // zsh runs a function with no name at once
			return sh.statement(c.Body, in)
		}
		if sh.funcs == nil {
			sh.funcs = map[string]*syntax.Stmt{}
		}
		sh.funcs[c.Name.Value] = c.Body
	case *syntax.DeclClause:
		for _, assign := range c.Args {
			sh.assign(assign, sh)
		}
	default:
		return sh.within(c, in)
	}
	return ""
}

// within follows every statement and substitution inside a node.
func (sh *shell) within(node syntax.Node, in string) string {
	var out strings.Builder
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Stmt:
			out.WriteString(sh.statement(n, in))
		case *syntax.CmdSubst:
			sh.subshell().statements(n.Stmts, "")
		default:
			return sh.spend(1)
		}
		return false
	})
	return out.String()
}

func (sh *shell) loop(loop *syntax.ForClause, in string) string {
	each, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		return sh.within(loop, in)
	}
	values := sh.params
	if each.InPos.IsValid() {
		values = sh.fields(each.Items)
	}
	if len(values) == 0 {
		values = []string{unknown}
	}
	var out strings.Builder
	for _, value := range values[:min(len(values), loopLimit)] {
		sh.set(each.Name.Value, value)
		out.WriteString(sh.statements(loop.Do, in))
	}
	return out.String()
}

func (sh *shell) call(call *syntax.CallExpr, in string) string {
	args := sh.fields(call.Args)
	runner := sh
	if len(args) > 0 && len(call.Assigns) > 0 {
		runner = sh.subshell()
	}
	for _, assign := range call.Assigns {
		if setting := sh.assign(assign, runner); len(args) > 0 {
			runner.noteEnvironment(setting)
		}
	}
	if len(args) == 0 {
		return ""
	}
	body := sh.function(args[0])
	if body == nil {
		return runner.run(args, in)
	}
	outer := runner.params
	runner.params = args[1:]
	defer func() { runner.params = outer }()
	return sh.nested(func() string { return runner.statement(body, in) })
}

// assign sets a variable in target, and gives it as NAME=VALUE.
func (sh *shell) assign(assign *syntax.Assign, target *shell) string {
	if assign.Name == nil || assign.Naked {
		sh.within(assign, "")
		return ""
	}
	if assign.Index != nil {
		sh.within(assign.Index, "")
	}
	var values []string
	if assign.Append {
		values, _ = sh.lookup(assign.Name.Value)
		values = values[:len(values):len(values)]
	}
	if assign.Array == nil {
		values = []string{strings.Join(values, " ") + sh.text(assign.Value)}
	} else {
		for _, element := range assign.Array.Elems {
			if element.Value != nil {
				values = append(values, sh.fields([]*syntax.Word{element.Value})...)
			}
		}
	}
	target.set(assign.Name.Value, values...)
	setting := assign.Name.Value + "=" + strings.Join(values, " ")
	sh.spend(len(setting))
	return setting
}

// noteEnvironment takes in a NAME=VALUE that is put before a command.
func (sh *shell) noteEnvironment(setting string) {
	name, _, _ := strings.Cut(setting, "=")
	if strings.HasPrefix(Override, name+"=") {
		sh.overridden = setting == Override
	}
}
