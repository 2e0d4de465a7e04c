package contract

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

type rawTable = map[string]map[string]json.RawMessage

// described holds the description unparsed. An operation is parsed when it is first used.
var described struct {
	sync.Mutex
	raw    struct{ Paths, Components rawTable }
	routes map[string]*routers.Route
}

func checkREST(file, path string, e *exchange) error {
	route, params, err := findRoute(file, e.request.Method, path)
	if err != nil {
		return err
	}
	ctx := context.Background()
	request := e.request.Clone(ctx)
	request.Body = io.NopCloser(bytes.NewReader(e.sent))
	options := &openapi3filter.Options{SkipSettingDefaults: true, IncludeResponseStatus: e.status < http.StatusMultipleChoices}
	options.WithCustomSchemaErrorFunc(func(err *openapi3.SchemaError) string {
		if err.Origin != nil {
			return err.Origin.Error()
		}
		return "/" + strings.Join(err.JSONPointer(), "/") + ": " + err.Reason
	})
	input := &openapi3filter.RequestValidationInput{Request: request, PathParams: params, Route: route, Options: options}
	if err := openapi3filter.ValidateRequest(ctx, input); err != nil {
		return err
	}
	if e.status == 0 || strings.Contains(e.header.Get("Content-Type"), "vnd.github.raw") {
		return nil
	}
	return openapi3filter.ValidateResponse(ctx, &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: e.status, Header: e.header, Body: io.NopCloser(bytes.NewReader(e.reply)), Options: options,
	})
}

func findRoute(file, method, path string) (*routers.Route, map[string]string, error) {
	described.Lock()
	defer described.Unlock()
	if described.routes == nil {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, nil, err
		}
		if err := json.Unmarshal(data, &described.raw); err != nil {
			return nil, nil, err
		}
		described.routes = map[string]*routers.Route{}
	}
	var template string
	var params map[string]string
	for candidate, operations := range described.raw.Paths {
		if operations[strings.ToLower(method)] == nil {
			continue
		}
		if bound := bind(candidate, path); bound != nil && (params == nil || len(bound) < len(params)) {
			template, params = candidate, bound
		}
	}
	if params == nil {
		return nil, nil, errors.New("GitHub has no such call")
	}
	var err error
	key := method + " " + template
	if described.routes[key] == nil {
		described.routes[key], err = loadRoute(method, template)
	}
	return described.routes[key], params, err
}

// bind matches a path to a template. A file's path and a rule's branch may hold slashes.
func bind(template, path string) map[string]string {
	wanted, got := strings.Split(template, "/"), strings.Split(path, "/")
	if strings.HasSuffix(template, "/{path}") || strings.HasSuffix(template, "/rules/branches/{branch}") {
		got = strings.SplitN(path, "/", len(wanted))
	}
	if len(got) != len(wanted) {
		return nil
	}
	params := map[string]string{}
	for i, want := range wanted {
		if strings.HasPrefix(want, "{") {
			params[strings.Trim(want, "{}")] = got[i]
		} else if want != got[i] {
			return nil
		}
	}
	return params
}

// loadRoute parses one operation with only the components that it refers to.
func loadRoute(method, template string) (*routers.Route, error) {
	verb := strings.ToLower(method)
	operation, components := described.raw.Paths[template][verb], rawTable{}
	reference := regexp.MustCompile(`"#/components/(\w+)/([^"/]+)`)
	for pending := []json.RawMessage{operation}; len(pending) > 0; pending = pending[1:] {
		for _, match := range reference.FindAllSubmatch(pending[0], -1) {
			kind, name := string(match[1]), string(match[2])
			if components[kind] == nil {
				components[kind] = map[string]json.RawMessage{}
			}
			if components[kind][name] == nil {
				components[kind][name] = described.raw.Components[kind][name]
				pending = append(pending, components[kind][name])
			}
		}
	}
	pruned, err := json.Marshal(map[string]any{"openapi": "3.0.3", "paths": rawTable{template: {verb: operation}}, "components": components})
	if err != nil {
		return nil, err
	}
	doc, err := openapi3.NewLoader().LoadFromData(pruned)
	if err != nil {
		return nil, err
	}
	item := doc.Paths.Value(template)
	return &routers.Route{Spec: doc, Path: template, PathItem: item, Method: method, Operation: item.GetOperation(method)}, nil
}
