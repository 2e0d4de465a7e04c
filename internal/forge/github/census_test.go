package github_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"net/http"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// senders are the package's functions through which a request goes out.
var senders = []string{"Do", "Exchange", "send", "rest", "restPages", "call", "partial", "graph", "mutate", "query", "listNodes", "listPulls", "head", "drain", "drainNested"}

var (
	operationName   = regexp.MustCompile("^`?(?:query|mutation) (\\w+)")
	pagedConnection = regexp.MustCompile(`(\w+)\([^)]*after: \$after`)
)

// census compares the requests that the package's source can make with those that went out.
type census struct {
	next         http.RoundTripper
	wanted, seen map[string]bool
}

func newCensus(next http.RoundTripper) *census {
	c := &census{next, map[string]bool{}, map[string]bool{}}
	files := token.NewFileSet()
	for _, name := range must(filepath.Glob("*.go")) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		for node := range ast.Preorder(must(parser.ParseFile(files, name, nil, 0))) {
			switch n := node.(type) {
			case *ast.BasicLit:
				if m := operationName.FindStringSubmatch(n.Value); m != nil {
					c.wanted["the document "+m[1]] = true
				}
			case *ast.CallExpr:
				// The one call of that name with no arguments is request.graph, a predicate.
				if len(n.Args) > 0 && slices.Contains(senders, callee(n.Fun)) {
					c.wanted[callSite(name, files.Position(n.Lparen).Line)] = true
				}
			}
		}
	}
	return c
}

func callee(fun ast.Expr) string {
	switch f := fun.(type) {
	case *ast.Ident:
		return f.Name
	case *ast.SelectorExpr:
		return f.Sel.Name
	case *ast.IndexExpr:
		return callee(f.X)
	}
	return ""
}

func callSite(file string, line int) string {
	return fmt.Sprintf("the call at %s:%d", filepath.Base(file), line)
}

func (c *census) RoundTrip(r *http.Request) (*http.Response, error) {
	stack := make([]uintptr, 64)
	frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if strings.Contains(frame.Function, "internal/forge/github.") {
			c.seen[callSite(frame.File, frame.Line)] = true
		}
	}
	if strings.HasSuffix(r.URL.Path, "/graphql") {
		var body struct {
			Query     string
			Variables struct{ After string }
		}
		if err := json.NewDecoder(must(r.GetBody())).Decode(&body); err != nil {
			return nil, err
		}
		name := operationName.FindStringSubmatch(body.Query)[1]
		c.seen["the document "+name] = true
		for _, m := range pagedConnection.FindAllStringSubmatch(body.Query, -1) {
			page := fmt.Sprintf("a second page of %s in %s", m[1], strings.TrimSuffix(name, "Page"))
			c.wanted[page], c.seen[page] = true, c.seen[page] || body.Variables.After != ""
		}
	}
	return c.next.RoundTrip(r)
}

func (c *census) check(t *testing.T) {
	t.Helper()
	for what := range c.wanted {
		if !c.seen[what] {
			t.Errorf("%s was never checked against the contract", what)
		}
	}
	t.Logf("%d documents, pages and calls", len(c.wanted))
}
