package evaluate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/text"
)

// Each row of output repeats its ancestors' IDs, so these two bound a row's length.
const (
	maxDepth   = 100
	maxIDBytes = 1024
)

var itemKeys = []string{
	"id", "payload", "source", "stakes", "model_confidence", "changes", "meta", "at",
	"key", "question", "options", "recommended", "children",
}

// fieldError is a mistake at a place such as children[2].stakes.
type fieldError struct {
	field string
	err   error
}

func (e *fieldError) Error() string { return text.Tail(e.field, 200) + ": " + e.err.Error() }

func inField(name string, err error) error {
	if err == nil {
		return nil
	}
	inner, ok := errors.AsType[*fieldError](err)
	if !ok {
		return &fieldError{name, err}
	}
	if !strings.HasPrefix(inner.field, "[") {
		name += "."
	}
	return &fieldError{name + inner.field, inner.err}
}

// knownKey forgives a key's letter case and the spaces around it.
func knownKey(key string, known []string) (string, error) {
	folded := strings.ToLower(strings.TrimSpace(key))
	if slices.Contains(known, folded) {
		return folded, nil
	}
	folded = text.Cut(folded, 60)
	distance := func(candidate string) int {
		if len(folded) > 3 && strings.Contains(candidate, folded) {
			return 1
		}
		return levenshtein.ComputeDistance(folded, candidate)
	}
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= 2 {
		return "", fmt.Errorf("unknown key %q; did you mean %q?", text.Cut(key, 60), nearest)
	}
	return "", fmt.Errorf("unknown key %q; the keys are %s", text.Cut(key, 60), strings.Join(known, ", "))
}

// parser walks one line's tokens, so that even a syntax error can name its field.
type parser struct {
	*json.Decoder
	at *time.Time
}

func parseLine(line []byte) (buddhi.Item, *time.Time, error) {
	if !utf8.Valid(line) {
		return buddhi.Item{}, nil, errors.New("not UTF-8; save the file as UTF-8")
	}
	p := parser{Decoder: json.NewDecoder(bytes.NewReader(line))}
	item, err := p.item(1)
	if err == nil && p.InputOffset() < int64(len(line)) {
		err = errors.New("there is more after the item; give one JSON object a line")
	}
	return item, p.at, err
}

func (p *parser) token() (json.Token, error) {
	token, err := p.Token()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errors.New("the line ends inside the item; give one whole JSON object a line")
	}
	return token, err
}

func (p *parser) item(depth int) (buddhi.Item, error) {
	var item buddhi.Item
	if depth > maxDepth {
		return item, fmt.Errorf("nested more than %d deep", maxDepth)
	}
	if token, err := p.Token(); err != nil || token != json.Delim('{') {
		return item, errors.New(`want a JSON object, such as {"id": "a", "payload": "text"}`)
	}
	seen := make([]string, 0, 16)
	for p.More() {
		token, err := p.token()
		if err != nil {
			return item, err
		}
		name, _ := token.(string)
		key, err := knownKey(name, itemKeys)
		if err != nil {
			return item, err
		}
		if slices.Contains(seen, key) {
			return item, inField(key, errors.New("given twice"))
		}
		seen = append(seen, key)
		if err := p.field(&item, key, depth); err != nil {
			return item, inField(key, err)
		}
	}
	if _, err := p.token(); err != nil {
		return item, err
	}
	err := complete(&item, seen)
	return item, err
}

// complete checks the fields against each other and fills in the default source.
func complete(item *buddhi.Item, seen []string) error {
	switch {
	case !slices.Contains(seen, "id"):
		return inField("id", errors.New("missing"))
	case len(item.ID) > maxIDBytes:
		return inField("id", fmt.Errorf("longer than %d bytes", maxIDBytes))
	case !slices.Contains(seen, "payload") && item.Children == nil:
		return inField("payload", errors.New("missing; only an item with children may leave it out"))
	case item.Recommended < 0 || item.Recommended >= max(1, len(item.Options)):
		return inField("recommended", errors.New("want an index into the item's options, counted from 0"))
	case slices.Contains(seen, "source"):
	case item.Children == nil:
		item.Source = "unknown"
	default:
		item.Source = "stream"
	}
	return nil
}

func (p *parser) field(item *buddhi.Item, key string, depth int) error {
	switch key {
	case "id":
		return p.required(&item.ID)
	case "payload":
		return p.required(&item.Payload)
	case "source":
		return p.required(&item.Source)
	case "stakes":
		return p.unit(&item.Stakes)
	case "model_confidence":
		return p.unit(&item.Confidence)
	case "changes":
		return decode(p, &item.Changes, "a list of strings")
	case "meta":
		return decode(p, &item.Meta, "an object")
	case "key":
		return decode(p, &item.Key, "a string")
	case "question":
		return decode(p, &item.Question, "a string")
	case "options":
		return decode(p, &item.Options, "a list of strings")
	case "recommended":
		return decode(p, &item.Recommended, "a whole number")
	case "at":
		if depth > 1 {
			return errors.New("a stream is decided at one moment; put it on the outermost item")
		}
		return p.clock()
	default:
		return p.children(item, depth)
	}
}

// clock also takes the forms that Python and SQL print: a space for the T, and an offset with no colon.
func (p *parser) clock() error {
	const want = `an RFC 3339 time with its zone, such as "2027-01-04T09:30:00Z"`
	var typed *string
	if err := decode(p, &typed, want); err != nil || typed == nil {
		return err
	}
	spelled := strings.Replace(strings.ToUpper(strings.TrimSpace(*typed)), " ", "T", 1)
	for _, zone := range []string{"Z07:00", "Z0700", "Z07"} {
		if at, err := time.Parse("2006-01-02T15:04:05"+zone, spelled); err == nil {
			p.at = &at
			return nil
		}
	}
	return errors.New("want " + want)
}

func decode[T any](p *parser, into *T, want string) error {
	err := p.Decode(into)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("want %s, in valid JSON (%w)", want, err)
	} else if err != nil {
		return errors.New("want " + want)
	}
	return nil
}

func (p *parser) required(into *string) error {
	var value *string
	if err := decode(p, &value, "a string"); err != nil {
		return err
	} else if value == nil {
		return errors.New("want a string, not null")
	}
	*into = *value
	return nil
}

// unit refuses null too, which is how many encoders write NaN.
func (p *parser) unit(into *float64) error {
	const want = "a number from 0 to 1"
	var value *float64
	switch err := decode(p, &value, want); {
	case err != nil:
		return err
	case value == nil:
		return errors.New("want " + want + ", not null")
	case *value < 0 || *value > 1:
		return fmt.Errorf("want %s, not %v", want, *value)
	}
	*into = *value
	return nil
}

func (p *parser) children(item *buddhi.Item, depth int) error {
	token, err := p.token()
	if err != nil || token == nil {
		return err
	}
	if token != json.Delim('[') {
		return errors.New("want a list of items")
	}
	item.Children = []buddhi.Item{}
	for p.More() {
		child, err := p.item(depth + 1)
		if err != nil {
			return inField(fmt.Sprintf("[%d]", len(item.Children)), err)
		}
		item.Children = append(item.Children, child)
	}
	_, err = p.token()
	return err
}
