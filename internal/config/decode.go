package config

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/config/yamltext"
)

// source is the kind of place that a value comes from, which decides what it may say.
type source int

const (
	fromFlags source = iota
	fromVariable
	fromUser
	fromUserForRepo
	fromRepo
)

// A few lines of YAML aliases can stand for billions of values, or for themselves. A long value counts as several.
const valueLimit, depthLimit = 200_000, 32

// decoder lays YAML over Settings: what the YAML leaves out keeps its value. It stands in for the
// library's, which knows one spelling of each key and cannot say which key was meant.
type decoder struct {
	source source
	name   string // of the file or the variable
	env    Env
	into   *Settings

	values, depth int
}

func (d *decoder) apply(node *yaml.Node) error {
	return d.decode(node, reflect.ValueOf(d.into).Elem(), "", "")
}

func (d *decoder) place(node *yaml.Node) string {
	if d.source == fromFlags || d.source == fromVariable {
		return d.name
	}
	return d.name + ":" + strconv.Itoa(node.Line)
}

func (d *decoder) fail(node *yaml.Node, path string, err error) error {
	if path == "" {
		return fmt.Errorf("%s: %w", d.place(node), err)
	}
	if d.source == fromFlags {
		return flagError(path, err)
	}
	return fmt.Errorf("%s: %s: %w", d.place(node), path, err)
}

func (d *decoder) decode(node *yaml.Node, v reflect.Value, path string, tag reflect.StructTag) error {
	node = followed(node)
	d.depth++
	defer func() { d.depth-- }()
	if d.values += 1 + len(node.Value)/16 + len(node.Content)/4; d.values > valueLimit || d.depth > depthLimit {
		return d.fail(node, "", errors.New("too many values: use fewer YAML aliases"))
	}
	if err := eaten(node); err != nil {
		return d.fail(node, path, err)
	}
	if isNull(node) {
		return nil
	}
	switch {
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(node, v.Elem(), path, tag)
	case IsSection(v.Type()):
		return d.section(node, v, path)
	case v.Kind() == reflect.Map:
		return d.table(node, v, path)
	case v.Kind() == reflect.Slice:
		return d.list(node, v, path)
	case node.Kind != yaml.ScalarNode:
		return d.fail(node, path, errors.New(`expected a single value, in quotes if it begins with [ or { or holds ": "`))
	}
	if err := d.mistyped(node, path, tag.Get("shell") != ""); err != nil {
		return d.fail(node, path, err)
	}
	if err := d.single(node.Value, v, tag); err != nil {
		return d.fail(node, path, err)
	}
	if tag.Get("positive") != "" && v.IsZero() {
		return d.fail(node, path, errors.New("must be more than zero"))
	}
	return nil
}

// IsSection reports whether a setting of this type is a group of keys, and not one value.
func IsSection(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// keysOf gives a section's keys, and their fields in the same order.
func keysOf(t reflect.Type) (keys []string, fields []reflect.StructField) {
	for field := range t.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
			keys, fields = append(keys, key), append(fields, field)
		}
	}
	return keys, fields
}

func (d *decoder) section(node *yaml.Node, v reflect.Value, path string) error {
	keys, fields := keysOf(v.Type())
	if node.Kind == yaml.ScalarNode && fields[0].Tag.Get("bare") != "" {
		return d.decode(node, v.FieldByIndex(fields[0].Index), path, fields[0].Tag)
	}
	if node.Kind != yaml.MappingNode {
		return d.fail(node, path, fmt.Errorf("expected lines such as \"%s: ...\", with a space after the colon", keys[0]))
	}
	return d.eachEntry(node, v, path, canonical, func(key string, e entry) error {
		at := slices.Index(keys, key)
		if path == "" && key == reposKey && d.source == fromUser {
			return nil // see Source.repoSections
		}
		if at < 0 {
			if path == "" && d.source == fromUser {
				keys = append(keys, reposKey)
			}
			return d.fail(e.key, path, fmt.Errorf("unknown key %s; did you mean %s?", quoted(e.key.Value), nearest(key, keys)))
		}
		if path == "" {
			if err := d.inScope(fields[at].Tag.Get("scope")); err != nil {
				return d.fail(e.key, key, err)
			}
		}
		full := strings.TrimPrefix(path+"."+key, ".")
		if !isNull(followed(e.value)) {
			d.into.origins[full] = d.place(e.key)
		} else if err := cutAtHash(e.key, full); err != nil {
			return d.fail(e.key, full, err)
		}
		return d.decode(e.value, v.FieldByIndex(fields[at].Index), full, fields[at].Tag)
	})
}

func (d *decoder) inScope(scope string) error {
	switch {
	case d.source == fromRepo && scope != "repo":
		return errors.New("a repository's file cannot set this; it belongs in each user's own config.yaml")
	case d.source == fromUserForRepo && scope == "person":
		return errors.New("this cannot differ by repository; move it to the top level")
	}
	return nil
}

func (d *decoder) table(node *yaml.Node, v reflect.Value, path string) error {
	if node.Kind != yaml.MappingNode {
		return d.fail(node, path, errors.New("expected lines such as \"NAME: ...\""))
	}
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	return d.eachEntry(node, v, path, lowered, func(name string, e entry) error {
		if isNull(followed(e.value)) {
			return nil
		}
		key, value := reflect.ValueOf(name).Convert(v.Type().Key()), reflect.New(v.Type().Elem()).Elem()
		if below := v.MapIndex(key); below.IsValid() {
			value.Set(below)
		}
		d.into.origins[path+"."+name] = d.place(e.key)
		err := d.decode(e.value, value, path+"."+name, "")
		v.SetMapIndex(key, value)
		return err
	})
}

func lowered(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// eachEntry visits a mapping's own entries, after laying what it takes in with "<<" over v.
func (d *decoder) eachEntry(node *yaml.Node, v reflect.Value, path string, spell func(string) string, visit func(string, entry) error) error {
	var own []entry
	for _, e := range entriesOf(node) {
		if e.key.ShortTag() != "!!merge" {
			own = append(own, e)
			continue
		}
		merged := []*yaml.Node{e.value}
		if e.value.Kind == yaml.SequenceNode {
			merged = e.value.Content
		}
		for _, other := range slices.Backward(merged) {
			if err := d.decode(other, v, path, ""); err != nil {
				return err
			}
		}
	}
	lines := map[string]int{}
	for _, e := range own {
		key := spell(e.key.Value)
		if first, twice := lines[key]; twice {
			return d.fail(e.key, path, fmt.Errorf("%s is already set on line %d: keep one", quoted(e.key.Value), first))
		}
		lines[key] = e.key.Line
		if err := visit(key, e); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) list(node *yaml.Node, v reflect.Value, path string) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	v.Set(reflect.MakeSlice(v.Type(), 0, len(items)))
	for _, item := range items {
		parts, err := d.split(followed(item), item == node, v.Type(), path)
		if err != nil {
			return d.fail(item, path, err)
		}
		for _, part := range parts {
			element := reflect.New(v.Type().Elem()).Elem()
			if err := d.decode(part, element, path, ""); err != nil {
				return err
			}
			v.Set(reflect.Append(v, element))
		}
	}
	return nil
}

// split gives the values that one item of a list stands for. If alone, it was typed in place of the list. A plain []string is a command's words.
func (d *decoder) split(item *yaml.Node, alone bool, list reflect.Type, path string) (parts []*yaml.Node, err error) {
	isCommand := list == reflect.TypeFor[[]string]()
	var words []string
	switch {
	case item.Kind != yaml.ScalarNode || eaten(item) != nil:
		return []*yaml.Node{item}, nil
	case isNull(item) && isCommand && item.Value != "":
		return nil, fmt.Errorf("YAML reads %s as nothing: put quotes around it", item.Value)
	case isNull(item):
		return nil, cutAtHash(item, path)
	case isCommand && alone:
		if err = d.mistyped(item, path, true); err == nil {
			words, err = parseCommand(yamltext.Tidy([]byte(item.Value)), d.env)
		}
	case !holdsNames(list, path):
		return []*yaml.Node{item}, nil
	case alone && lowered(item.Value) == "none":
	case !alone && item.Style != 0: // in a list, quotes keep a name whole
		words = []string{strings.TrimSpace(item.Value)}
	default:
		words, err = splitNames(item.Value), cutAtHash(item, path)
	}
	for _, word := range words {
		parts = append(parts, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.SingleQuotedStyle, Value: word, Line: item.Line})
	}
	return parts, err
}

func holdsNames(list reflect.Type, path string) bool {
	logins := slices.Contains([]string{"logins", "users", "writers", "shared"}, path[strings.LastIndex(path, ".")+1:])
	return logins || list == reflect.TypeFor[Names]() || list == reflect.TypeFor[Paths]() || list == reflect.TypeFor[[]LocalReviewer]()
}

func (d *decoder) single(raw string, v reflect.Value, tag reflect.StructTag) (err error) {
	typed := strings.TrimSpace(yamltext.Tidy([]byte(raw)))
	if choices := tag.Get("oneof"); choices != "" {
		if typed, err = parseChoice(typed, strings.Fields(choices)); err != nil {
			return err
		}
	}
	switch target := v.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(typed))
	case *bool:
		*target, err = parseSwitch(typed)
	case *int:
		*target, err = parseCount(typed)
	case *float64:
		*target, err = parseDollars(typed)
	case *time.Duration:
		if d.source == fromVariable && strings.Trim(typed, "0123456789.") == "" {
			typed += "s" // as the Python tool's variables were
		}
		*target, err = parseDuration(typed)
	case *string:
		if *target = typed; tag == "" {
			*target = raw // in a pattern or an argument, a space counts
		}
	default: // a named string is one of a set of lower-case words
		if tag.Get("oneof") == "" {
			typed = canonical(typed)
		}
		v.SetString(typed)
	}
	return err
}
