package graph

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// Field is one field that a document asks of an object.
type Field struct {
	Name       string
	Alias      string // Name, if the document gives none
	args       ast.ArgumentList
	selections ast.SelectionSet
	op         *Operation
}

// Arg gives an argument, or nil.
func (f Field) Arg(name string) any {
	if arg := f.args.ForName(name); arg != nil {
		return f.op.value(arg.Value)
	}
	return nil
}

// String gives a string or enum argument, or "".
func (f Field) String(name string) string {
	s, _ := f.Arg(name).(string)
	return s
}

// Int gives a number argument, or 0.
func (f Field) Int(name string) int {
	switch n := f.Arg(name).(type) {
	case int64:
		return int(n)
	case float64:
		return int(n)
	}
	return 0
}

// Admits reports whether a filter argument, one value or a list, is absent or holds value.
func (f Field) Admits(name, value string) bool {
	arg := f.Arg(name)
	if list, ok := arg.([]any); ok {
		return slices.Contains(list, any(value))
	}
	return arg == nil || arg == value
}

// collect flattens fragments, and joins the fields that share a name in the reply.
func (op *Operation) collect(fields []Field, set ast.SelectionSet, typename string) []Field {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if !op.included(s.Directives) {
				continue
			}
			if i := slices.IndexFunc(fields, func(f Field) bool { return f.Alias == s.Alias }); i >= 0 {
				fields[i].selections = slices.Concat(fields[i].selections, s.SelectionSet)
			} else {
				fields = append(fields, Field{s.Name, s.Alias, s.Arguments, s.SelectionSet, op})
			}
		case *ast.InlineFragment:
			if op.included(s.Directives) && satisfies(typename, s.TypeCondition) {
				fields = op.collect(fields, s.SelectionSet, typename)
			}
		case *ast.FragmentSpread:
			if fragment := op.doc.Fragments.ForName(s.Name); op.included(s.Directives) && satisfies(typename, fragment.TypeCondition) {
				fields = op.collect(fields, fragment.SelectionSet, typename)
			}
		}
	}
	return fields
}

// satisfies knows the interfaces and unions of GitHub's schema that the stand-in's types belong to.
func satisfies(typename, condition string) bool {
	switch condition {
	case "", typename, "Node", "UniformResourceLocatable":
		return true
	case "Actor", "RequestedReviewer":
		return typename == "User" || typename == "Bot"
	case "Comment", "Reactable", "UpdatableComment":
		return strings.HasSuffix(typename, "Comment") || typename == "PullRequest" || typename == "PullRequestReview"
	case "GitObject":
		return typename == "Commit" || typename == "Blob" || typename == "Tree"
	case "RequirableByPullRequest", "StatusCheckRollupContext":
		return typename == "CheckRun" || typename == "StatusContext"
	}
	return false
}

// List resolves a list field.
func List[T any](items []T, node func(T) any) []any {
	nodes := make([]any, len(items))
	for i, item := range items {
		nodes[i] = node(item)
	}
	return nodes
}

// Connection resolves a paged field. The type's name is typename followed by "Connection".
func Connection[T any](f Field, typename string, items []T, node func(T) any) any {
	from, to := 0, len(items)
	for _, side := range []string{"after", "before"} {
		if f.String(side) == "" {
			continue
		}
		at, err := strconv.ParseUint(strings.TrimPrefix(f.String(side), "cursor-"), 10, 31)
		if err != nil {
			return Errorf("INVALID_CURSOR_ARGUMENTS", "`%s` does not appear to be a valid cursor.", f.String(side))
		}
		if side == "after" {
			from = min(int(at)+1, to)
		} else {
			to = max(from, min(int(at), to))
		}
	}
	first, last := f.Arg("first") != nil, f.Arg("last") != nil
	if first {
		to = min(to, from+f.Int("first"))
	} else if last {
		from = max(from, to-f.Int("last"))
	}
	cursor := func(i int) any {
		if from == to {
			return nil
		}
		return "cursor-" + strconv.Itoa(i)
	}
	return Object{typename + "Connection", func(part Field) any {
		if part.Name == "totalCount" {
			return len(items)
		}
		if first == last {
			return Errorf("MISSING_PAGINATION_BOUNDARIES", "You must provide a `first` or `last` value to properly paginate the `%s` connection.", f.Name)
		}
		switch part.Name {
		case "nodes":
			return List(items[from:to], node)
		case "pageInfo":
			return Record("PageInfo", Map{"hasNextPage": to < len(items), "hasPreviousPage": from > 0, "startCursor": cursor(from), "endCursor": cursor(to - 1)})
		}
		return Unknown
	}}
}
