package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/config"
)

const module = "github.com/buddhi/buddhi/"

// where names the places in which a key may stand, by its scope tag.
var where = map[string]string{"repo": "any", "": "user", "person": "top"}

// settings gives a table for each heading of config.Settings.
func settings() (string, error) {
	var page strings.Builder
	variables, elsewhere := map[string][]string{}, ""
	for _, v := range config.Variables() {
		if strings.HasPrefix(v.Key, "reviewer_rules.") { // a key within a table has no row of its own
			elsewhere += row(code(v.Name), code(v.Key))
		} else {
			variables[v.Key] = append([]string{code(v.Name)}, variables[v.Key]...)
		}
	}
	err := eachKey(reflect.ValueOf(config.Defaults()), "", "", func(k key) error {
		meaning, err := meaningOf(k)
		page.WriteString(row(code(k.name), code(typed(k.value)), where[k.scope], meaning, strings.Join(variables[k.name], ", ")))
		return err
	}, func(title string) {
		page.WriteString("\n## " + title + "\n" + header("Key", "Default", "Where", "Meaning", "Variables"))
	})
	return page.String() + "\n## Summons by variable\n" + header("Variable", "Sets") + elsewhere, err
}

// A key is one setting, with its default value.
type key struct {
	name, scope string
	owner       reflect.Type
	field       reflect.StructField
	value       reflect.Value
}

func eachKey(section reflect.Value, prefix, scope string, visit func(key) error, heading func(string)) error {
	for field, value := range section.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name == "" || name == "-" {
			continue
		}
		if title := field.Tag.Get("heading"); title != "" {
			heading(title)
		}
		if prefix == "" {
			scope = field.Tag.Get("scope")
		}
		var err error
		if config.IsSection(field.Type) {
			err = eachKey(value, prefix+name+".", scope, visit, heading)
		} else {
			err = visit(key{prefix + name, scope, section.Type(), field, value})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// meaningOf gives a field's doc comment without its subject, and the values that the key takes.
func meaningOf(k key) (string, error) {
	comment, err := commentOf(k.owner, k.field.Name)
	if err != nil {
		return "", err
	}
	subject := regexp.MustCompile("^" + k.field.Name + " (is |are )?").FindString(comment)
	if subject == "" {
		return "", fmt.Errorf("%s.%s needs a doc comment that starts with its name, to describe %s", k.owner, k.field.Name, k.name)
	}
	meaning := comment[len(subject):]
	meaning = strings.ToUpper(meaning[:1]) + meaning[1:]
	if choices := k.field.Tag.Get("oneof"); choices != "" {
		meaning += " One of " + code(strings.ReplaceAll(choices, " ", "`, `")) + "."
	}
	return meaning, nil
}

func commentOf(owner reflect.Type, name string) (string, error) {
	paths, err := filepath.Glob(filepath.Join(root, strings.TrimPrefix(owner.PkgPath(), module), "*.go"))
	if err != nil {
		return "", err
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return "", err
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if !ok || spec.Name.Name != owner.Name() {
				continue
			}
			for node := range ast.Preorder(spec) {
				if field, ok := node.(*ast.Field); ok && len(field.Names) > 0 && field.Names[0].Name == name {
					return strings.Join(strings.Fields(field.Doc.Text()), " "), nil
				}
			}
		}
	}
	return "", nil
}

// typed gives a default as a user would type it, or "" where the comment has to say it.
func typed(value reflect.Value) string {
	if value.Kind() == reflect.Bool {
		return map[bool]string{true: "on", false: "off"}[value.Bool()]
	}
	if value.IsZero() || value.Kind() == reflect.Struct {
		return ""
	}
	switch v := value.Interface().(type) {
	case time.Duration:
		return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(v.String())
	case config.Names:
		return strings.Join(v, ", ")
	default:
		return fmt.Sprint(v)
	}
}
