package guard

import (
	"io"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// unknown stands for text that only running the line would reveal. It is a private-use character.
const unknown = "\uE000"

func (sh *shell) fields(words []*syntax.Word) []string {
	var fields []string
	for _, word := range words {
		for field, err := range expand.FieldsSeq(sh.expansion(), sh.simplified(word)) {
			if err != nil || !sh.spend(len(field)+1) {
				fields = append(fields, unknown)
				break
			}
			fields = append(fields, field)
		}
	}
	return fields
}

// text expands a word that the shell does not split.
func (sh *shell) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	simple := sh.simplified(word)
	// Literal keeps the backslashes of unquoted text, and a shell does not.
	for i, part := range simple.Parts {
		if literal, ok := part.(*syntax.Lit); ok && strings.Contains(literal.Value, `\`) {
			plain, _ := expand.Fields(sh.expansion(), &syntax.Word{Parts: []syntax.WordPart{literal}})
			simple.Parts[i] = &syntax.SglQuoted{Value: strings.Join(plain, " ")}
		}
	}
	return sh.known(expand.Literal(sh.expansion(), simple))
}

func (sh *shell) document(heredoc *syntax.Redirect) string {
	if heredoc.Hdoc == nil {
		return ""
	}
	if delimiter := heredoc.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return heredoc.Hdoc.Lit() // a quoted delimiter turns expansion off
	}
	return sh.known(expand.Document(sh.expansion(), sh.simplified(heredoc.Hdoc)))
}

func (sh *shell) known(text string, err error) string {
	if err != nil || !sh.spend(len(text)) {
		return unknown
	}
	return text
}

func (sh *shell) expansion() *expand.Config {
	return &expand.Config{
		Env: variables{sh},
		CmdSubst: func(w io.Writer, substitution *syntax.CmdSubst) error {
			_, err := io.WriteString(w, sh.subshell().statements(substitution.Stmts, ""))
			return err
		},
		ProcSubst: func(substitution *syntax.ProcSubst) (string, error) {
			content := sh.subshell().statements(substitution.Stmts, "")
			path := "/dev/fd/" + strconv.Itoa(len(sh.files))
			sh.files[resolve(sh.dir, path)] = content
			return path, nil
		},
	}
}

// simplified copies a word without the computations whose cost has no bound: arithmetic,
// patterns and replacements become unknown, once the commands inside them have been followed.
func (sh *shell) simplified(word *syntax.Word) *syntax.Word {
	return &syntax.Word{Parts: sh.simpleParts(word.Parts)}
}

func (sh *shell) simpleParts(parts []syntax.WordPart) []syntax.WordPart {
	simple := make([]syntax.WordPart, 0, len(parts))
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted, *syntax.CmdSubst, *syntax.ProcSubst:
			simple = append(simple, p)
		case *syntax.DblQuoted:
			simple = append(simple, &syntax.DblQuoted{Parts: sh.simpleParts(p.Parts)})
		case *syntax.ParamExp:
			simple = append(simple, sh.simpleParameter(p)...)
		default:
			simple = append(simple, sh.opaque(p))
		}
	}
	return simple
}

func (sh *shell) simpleParameter(p *syntax.ParamExp) []syntax.WordPart {
	index, _ := p.Index.(*syntax.Word)
	wholeList := index != nil && (index.Lit() == "@" || index.Lit() == "*")
	if p.Param == nil || p.Excl || p.Length || p.Slice != nil || p.Repl != nil || p.Index != nil && !wholeList {
		return []syntax.WordPart{sh.opaque(p)}
	}
	plain := []syntax.WordPart{&syntax.ParamExp{Param: p.Param, Index: p.Index}}
	if p.Exp == nil || p.Exp.Word == nil {
		return plain
	}
	values, _ := sh.lookup(p.Param.Value)
	switch p.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if len(values) > 0 && values[0] != "" {
			return plain
		}
		return sh.simpleParts(p.Exp.Word.Parts)
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return sh.simpleParts(p.Exp.Word.Parts)
	default:
		return []syntax.WordPart{sh.opaque(p)}
	}
}

func (sh *shell) opaque(part syntax.WordPart) syntax.WordPart {
	sh.within(part, "")
	return &syntax.Lit{Value: unknown}
}

// variables shows a shell's variables to package expand. One that the line did not set is
// unknown followed by its name, so that $GIT can still be told from $EDITOR.
type variables struct{ sh *shell }

func (variables) Each(func(string, expand.Variable) bool) {}

func (v variables) Get(name string) expand.Variable {
	values, ok := v.sh.lookup(name)
	position, notNumber := strconv.Atoi(name)
	switch {
	case name == "IFS":
		return expand.Variable{}
	case name == "@" || name == "*":
		values = v.sh.params
	case notNumber == nil && position >= 1 && position <= len(v.sh.params):
		values = v.sh.params[position-1 : position]
	case name == "PWD":
		values = []string{v.sh.dir}
	case !ok:
		values = []string{unknown + name}
	}
	for _, value := range values {
		if !v.sh.spend(len(value) + 1) {
			return expand.Variable{Set: true, Kind: expand.String, Str: unknown}
		}
	}
	if len(values) == 1 && name != "@" && name != "*" {
		return expand.Variable{Set: true, Kind: expand.String, Str: values[0]}
	}
	return expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, values...)}
}
