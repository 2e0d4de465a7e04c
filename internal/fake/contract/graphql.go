package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

var published struct {
	sync.Mutex
	schema    *ast.Schema
	documents map[string]*ast.QueryDocument
}

func validDocument(schemaFile, query string) (*ast.Schema, *ast.QueryDocument, error) {
	published.Lock()
	defer published.Unlock()
	if published.schema == nil {
		source, err := os.ReadFile(schemaFile)
		if err != nil {
			return nil, nil, err
		}
		if published.schema, err = gqlparser.LoadSchema(&ast.Source{Name: schemaFile, Input: string(source)}); err != nil {
			return nil, nil, err
		}
		published.documents = map[string]*ast.QueryDocument{}
	}
	if published.documents[query] == nil {
		doc, problems := gqlparser.LoadQueryWithRules(published.schema, query, nil)
		if len(problems) > 0 {
			return nil, nil, problems
		}
		published.documents[query] = doc
	}
	return published.schema, published.documents[query], nil
}

func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func checkGraphQL(schemaFile string, e *exchange) error {
	var request struct {
		Query, OperationName string
		Variables            map[string]any
	}
	if err := decode(e.sent, &request); err != nil {
		return err
	}
	schema, doc, err := validDocument(schemaFile, request.Query)
	if err != nil {
		return err
	}
	op := doc.Operations.ForName(request.OperationName)
	if op == nil {
		return fmt.Errorf("no operation named %q", request.OperationName)
	}
	if _, err := validator.VariableValues(schema, op, request.Variables); err != nil {
		return err
	}
	if e.status != http.StatusOK {
		return nil
	}
	var reply struct {
		Data   map[string]any
		Errors []struct{ Path []any }
	}
	if err := decode(e.reply, &reply); err != nil {
		return err
	}
	if reply.Data == nil && len(reply.Errors) == 0 {
		return errors.New("the reply has neither data nor errors")
	}
	w := walk{schema, map[string]bool{}}
	for _, failure := range reply.Errors {
		path := ""
		for _, step := range failure.Path {
			path += fmt.Sprint("/", step)
		}
		w.failed[path] = true
	}
	return w.object("", op.SelectionSet, reply.Data, reply.Data != nil)
}

// walk compares a reply with the types of the fields that were asked for.
type walk struct {
	schema *ast.Schema
	failed map[string]bool // paths that an error accounts for
}

// object checks the fields that are there. If certain, none may be missing.
func (w walk) object(path string, set ast.SelectionSet, data map[string]any, certain bool) error {
	var problems []error
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if value, present := data[s.Alias]; present {
				problems = append(problems, w.value(path+"/"+s.Alias, s, s.Definition.Type, value))
			} else if certain && len(s.Directives) == 0 {
				problems = append(problems, fmt.Errorf("%s/%s is missing", path, s.Alias))
			}
		case *ast.InlineFragment:
			if w.mayApply(s.TypeCondition, data) {
				problems = append(problems, w.object(path, s.SelectionSet, data, false))
			}
		case *ast.FragmentSpread:
			if w.mayApply(s.Definition.TypeCondition, data) {
				problems = append(problems, w.object(path, s.Definition.SelectionSet, data, false))
			}
		}
	}
	return errors.Join(problems...)
}

func (w walk) mayApply(condition string, data map[string]any) bool {
	typename, named := data["__typename"].(string)
	return !named || condition == "" || slices.ContainsFunc(w.schema.PossibleTypes[condition], func(d *ast.Definition) bool { return d.Name == typename })
}

func (w walk) value(path string, field *ast.Field, t *ast.Type, value any) error {
	def := w.schema.Types[t.Name()]
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	switch {
	case value == nil:
		if !t.NonNull || w.failed[path] {
			return nil
		}
	case t.Elem != nil && isList:
		var problems []error
		for i, item := range list {
			problems = append(problems, w.value(fmt.Sprint(path, "/", i), field, t.Elem, item))
		}
		return errors.Join(problems...)
	case t.Elem == nil && def.IsCompositeType() && isObject && w.mayApply(def.Name, object):
		return w.object(path, field.SelectionSet, object, true)
	case t.Elem == nil && def.IsLeafType() && validLeaf(def, value):
		return nil
	}
	return fmt.Errorf("%s: %v is not a %s", path, value, t)
}

func validLeaf(def *ast.Definition, value any) bool {
	text, isText := value.(string)
	switch def.Name {
	case "Int", "Float": // GitHub's own ids overflow 32 bits
		_, ok := value.(json.Number)
		return ok
	case "Boolean":
		return value == true || value == false
	case "DateTime":
		_, err := time.Parse(time.RFC3339, text)
		return err == nil
	}
	return isText && (def.Kind != ast.Enum || def.EnumValues.ForName(text) != nil)
}
