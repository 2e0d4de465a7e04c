package graph

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// Object is a value with fields. Resolve gives nil, a scalar, a time (zero is null), an Object,
// a []any of these, an *Error, or Unknown.
type Object struct {
	Type    string
	Resolve func(Field) any
}

// Map holds the fields of a Record.
type Map = map[string]any

// Record is an object whose fields take no arguments.
func Record(typename string, fields Map) Object {
	return Object{typename, func(f Field) any {
		if value, ok := fields[f.Name]; ok {
			return value
		}
		return Unknown
	}}
}

type unknown struct{}

// Unknown is a resolver's answer for a field that it lacks. It fails the whole operation.
var Unknown any = unknown{}

// Error is an entry in a reply's errors. Its field becomes null, and the others go on.
type Error struct {
	Type    string `json:"type,omitempty"`
	Path    []any  `json:"path,omitempty"`
	Message string `json:"message"`
}

// Errorf makes an Error.
func Errorf(kind, format string, args ...any) *Error {
	return &Error{Type: kind, Message: fmt.Sprintf(format, args...)}
}

// Reply gives the body of a reply that has no data.
func (e *Error) Reply() []byte {
	return append(appendJSON([]byte(`{"errors":[`), e), "]}"...)
}

type execution struct {
	op     *Operation
	veto   func(Field) *Error
	out    []byte
	path   []step
	errors []Error
	fatal  *Error
}

type step struct {
	key   string
	index int
}

// Execute gives the reply's body. If veto is set, it is asked before each field and may fail it.
func (op *Operation) Execute(root Object, veto func(Field) *Error) []byte {
	e := execution{op: op, veto: veto, out: append(make([]byte, 0, 4096), `{"data":`...)}
	e.object(root, op.Fields())
	if e.fatal != nil {
		return e.fatal.Reply()
	}
	if len(e.errors) > 0 {
		e.out = appendJSON(append(e.out, `,"errors":`...), e.errors)
	}
	return append(e.out, '}')
}

func (e *execution) object(o Object, fields []Field) {
	e.out = append(e.out, '{')
	for i, f := range fields {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		e.out = append(append(append(e.out, '"'), f.Alias...), '"', ':')
		value := e.resolve(o, f)
		if _, missing := value.(unknown); missing {
			e.fatal = &Error{Message: fmt.Sprintf("Field '%s' doesn't exist on type '%s'", f.Name, o.Type)}
		}
		if e.fatal != nil {
			return
		}
		e.value(step{key: f.Alias}, f, value)
	}
	e.out = append(e.out, '}')
}

func (e *execution) resolve(o Object, f Field) any {
	if f.Name == "__typename" {
		return o.Type
	}
	if e.veto != nil {
		if err := e.veto(f); err != nil {
			return err
		}
	}
	return o.Resolve(f)
}

func (e *execution) value(at step, f Field, value any) {
	e.path = append(e.path, at)
	switch v := value.(type) {
	case nil:
		e.out = append(e.out, "null"...)
	case bool:
		e.out = strconv.AppendBool(e.out, v)
	case time.Time:
		if v.IsZero() {
			e.out = append(e.out, "null"...)
		} else {
			e.out = append(v.UTC().AppendFormat(append(e.out, '"'), time.RFC3339), '"')
		}
	case Object:
		e.object(v, e.op.collect(make([]Field, 0, len(f.selections)), f.selections, v.Type))
	case []any:
		e.out = append(e.out, '[')
		for i, item := range v {
			if i > 0 {
				e.out = append(e.out, ',')
			}
			e.value(step{index: i}, f, item)
		}
		e.out = append(e.out, ']')
	case *Error:
		e.errors = append(e.errors, Error{v.Type, e.here(), v.Message})
		e.out = append(e.out, "null"...)
	default:
		e.out = appendJSON(e.out, v)
	}
	e.path = e.path[:len(e.path)-1]
}

func (e *execution) here() []any {
	return List(e.path, func(s step) any {
		if s.key == "" {
			return s.index
		}
		return s.key
	})
}

func appendJSON(out []byte, value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("a resolver returned %T: %v", value, err))
	}
	return append(out, data...)
}
