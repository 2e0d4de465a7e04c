// Package graph runs GraphQL documents over plain Go values, with GitHub's paging and cost rules.
// It has no schema: a field exists if its resolver knows it.
package graph

import (
	"fmt"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

const (
	maxPage   = 100
	maxNodes  = 500_000
	maxCached = 2000
	maxDepth  = 64
)

// Parsed documents never change, so all hubs of a process share them.
var (
	parsed      sync.Map
	parsedCount atomic.Int64
)

// Operation is one query or mutation with its variables.
type Operation struct {
	doc  *ast.QueryDocument
	def  *ast.OperationDefinition
	vars map[string]any
	// Points is the cost by GitHub's documented formula.
	Points int
	// Paged is true if some connection is asked for a page after its first.
	Paged bool

	requests, nodes int
}

// Prepare parses a document, binds its variables and prices it.
func Prepare(document, name string, variables map[string]any) (*Operation, *Error) {
	doc, err := parse(document)
	if err != nil {
		return nil, &Error{Message: err.Error()}
	}
	op := &Operation{doc: doc, def: doc.Operations.ForName(name), vars: map[string]any{}}
	if op.def == nil {
		return nil, &Error{Message: fmt.Sprintf("No operation named %q", name)}
	}
	maps.Copy(op.vars, variables)
	for _, v := range op.def.VariableDefinitions {
		if _, given := op.vars[v.Variable]; !given && v.DefaultValue != nil {
			op.vars[v.Variable] = op.value(v.DefaultValue)
		}
		if v.Type.NonNull && op.vars[v.Variable] == nil {
			return nil, &Error{Message: fmt.Sprintf("Variable $%s of type %s was provided invalid value", v.Variable, v.Type)}
		}
	}
	if err := op.price(op.def.SelectionSet, 1, 0); err != nil {
		return nil, err
	}
	op.Points = max(1, (op.requests+50)/100)
	return op, nil
}

func parse(document string) (*ast.QueryDocument, error) {
	if doc, ok := parsed.Load(document); ok {
		return doc.(*ast.QueryDocument), nil
	}
	doc, err := parser.ParseQuery(&ast.Source{Input: document})
	if err != nil {
		return nil, err
	}
	if parsedCount.Add(1) <= maxCached {
		parsed.Store(document, doc)
	}
	return doc, nil
}

// Name gives the operation's name.
func (op *Operation) Name() string { return op.def.Name }

// Mutation reports whether the operation writes.
func (op *Operation) Mutation() bool { return op.def.Operation == ast.Mutation }

// Fields gives the operation's top-level fields.
func (op *Operation) Fields() []Field {
	root := "Query"
	if op.Mutation() {
		root = "Mutation"
	}
	return op.collect(nil, op.def.SelectionSet, root)
}

func (op *Operation) price(set ast.SelectionSet, parents, depth int) *Error {
	if depth > maxDepth {
		return &Error{Message: "The document is nested too deeply, or a fragment contains itself"}
	}
	for _, selection := range set {
		var err *Error
		switch s := selection.(type) {
		case *ast.Field:
			if len(s.SelectionSet) > 0 && op.included(s.Directives) {
				err = op.priceField(Field{s.Name, s.Alias, s.Arguments, s.SelectionSet, op}, parents, depth)
			}
		case *ast.InlineFragment:
			if op.included(s.Directives) {
				err = op.price(s.SelectionSet, parents, depth+1)
			}
		case *ast.FragmentSpread:
			if fragment := op.doc.Fragments.ForName(s.Name); fragment == nil {
				err = &Error{Message: "Fragment " + s.Name + " was used, but not defined"}
			} else if op.included(s.Directives) {
				err = op.price(fragment.SelectionSet, parents, depth+1)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (op *Operation) priceField(f Field, parents, depth int) *Error {
	if f.Arg("first") != nil || f.Arg("last") != nil {
		size := f.Int("first") + f.Int("last")
		if size < 0 || size > maxPage {
			return Errorf("EXCESSIVE_PAGINATION", "Requesting %d records on the `%s` connection exceeds the limit of %d records.", size, f.Name, maxPage)
		}
		op.Paged = op.Paged || f.String("after") != "" || f.String("before") != ""
		op.requests += parents
		parents *= size
		if op.nodes += parents; op.nodes > maxNodes {
			return Errorf("MAX_NODE_LIMIT_EXCEEDED", "This query requests more than %d possible nodes.", maxNodes)
		}
	}
	return op.price(f.selections, parents, depth+1)
}

func (op *Operation) included(directives ast.DirectiveList) bool {
	for _, d := range directives {
		if condition := d.Arguments.ForName("if"); condition != nil && (op.value(condition.Value) == true) == (d.Name == "skip") {
			return false
		}
	}
	return true
}

func (op *Operation) value(v *ast.Value) any {
	if v.Kind == ast.Variable {
		return op.vars[v.Raw]
	}
	value, _ := v.Value(op.vars) // fails only on a number out of range, which then reads as absent
	return value
}
