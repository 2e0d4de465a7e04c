package agent

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// encode is for this package's own types, which cannot fail to encode. It leaves < and > readable.
func encode(value any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(out.Bytes())
}

func compact(value any) []byte { return encode(value, "") }

// jsonLines gives the lines that decode, and passes over the rest.
func jsonLines[T any](stream string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for line := range strings.Lines(stream) {
			var value T
			if json.Unmarshal([]byte(line), &value) == nil && !yield(value) {
				return
			}
		}
	}
}

// decodeAnswer reads the one JSON object of an answer, which a model may have put in a fence or after a sentence.
// Two objects are ambiguous, and so unusable.
func decodeAnswer(answer string, into any) error {
	object := braced(answer)
	if !json.Valid([]byte(object)) && strings.Count(answer, "```json") == 1 {
		_, fenced, _ := strings.Cut(answer, "```json")
		fenced, _, _ = strings.Cut(fenced, "\n```")
		object = braced(fenced)
	}
	if object == "" {
		return unusable("no JSON object in %q", oneLine(answer))
	}
	if err := json.Unmarshal([]byte(object), into); err != nil {
		return unusable("%s", oneLine(err.Error()))
	}
	return nil
}

func braced(s string) string {
	start, end := strings.IndexByte(s, '{'), strings.LastIndexByte(s, '}')
	if start < 0 || end < start {
		return ""
	}
	return s[start : end+1]
}

// schema is the part of JSON Schema that every program accepts: closed objects, with every property required.
type schema string

const (
	aString  schema = `{"type":"string"}`
	aNumber  schema = `{"type":"number"}`
	anInt    schema = `{"type":"integer"}`
	aBoolean schema = `{"type":"boolean"}`
)

type property struct {
	name string
	is   schema
}

// object keeps its properties in order, which is the order that a model thinks in.
func object(properties ...property) schema {
	var names, members []string
	for _, p := range properties {
		names = append(names, p.name)
		members = append(members, strconv.Quote(p.name)+":"+string(p.is))
	}
	return schema(`{"type":"object","properties":{` + strings.Join(members, ",") +
		`},"required":` + string(compact(names)) + `,"additionalProperties":false}`)
}

func listOf(item schema) schema { return `{"type":"array","items":` + item + `}` }

func oneOf[T ~string](values ...T) schema {
	return schema(`{"type":"string","enum":` + string(compact(values)) + `}`)
}

// localID is short, so that a model copies it right, and tells it nothing.
func localID(prefix string, index int) string { return prefix + strconv.Itoa(index+1) }

// indexOf undoes localID for a list of n things.
func indexOf(id, prefix string, n int) (int, bool) {
	digits, ok := strings.CutPrefix(keyword(id), prefix)
	number, err := strconv.Atoi(digits)
	return number - 1, ok && err == nil && number >= 1 && number <= n
}

// keyword forgives letter case and spacing in a word from a fixed set.
func keyword(s string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(s, "-", " "))), "_")
}

var severities = []review.Severity{review.Critical, review.High, review.Medium, review.Low}

func severityOf(s string) (review.Severity, bool) {
	severity := review.Severity(keyword(s))
	return severity, slices.Contains(severities, severity)
}

// repoPath gives a path inside a repository, in git's spelling.
func repoPath(name string) (string, bool) {
	if name = strings.TrimSpace(name); strings.ContainsAny(name, "\n\t") {
		return "", false
	}
	return exactPath(name)
}

// exactPath is repoPath for a name whose white space is meant.
func exactPath(name string) (string, bool) {
	name = path.Clean(name)
	ok := fs.ValidPath(name) && name != "." && len(name) <= maxPath && !strings.Contains(name, `\`) && name == text.Plain(name) &&
		!slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
	if !ok {
		return "", false
	}
	return name, true
}

func cleanLine(s string, limit int) string { return text.Line(text.Clean(s), limit) }

// cleanPath keeps white space as it is, since it is part of the file's name.
func cleanPath(s string) string { return cleanText(s, maxPath) }

func cleanText(s string, limit int) string { return text.Cut(text.Clean(s), limit) }
