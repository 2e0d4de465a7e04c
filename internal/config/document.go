package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/config/yamltext"
)

// MaxFileSize is the most that a settings file may hold.
const MaxFileSize = 1 << 20

// document is a settings file as it was written.
type document struct {
	name string
	text string // with LF line ends
	crlf bool
	node *yaml.Node // nil if there is nothing but comments
}

func parseDocument(name string, r io.Reader) (document, error) {
	data, err := text.ReadAll(r, MaxFileSize)
	if errors.Is(err, text.ErrTooLarge) {
		return document{}, fmt.Errorf("%s is over %d MiB, too large to be settings", name, MaxFileSize>>20)
	} else if err != nil {
		return document{}, fmt.Errorf("reading %s: %w", name, err)
	}
	doc := document{name: name, text: yamltext.Tidy(data), crlf: bytes.Contains(data, []byte("\r\n"))}
	for decoder := yaml.NewDecoder(strings.NewReader(doc.text)); ; {
		var node yaml.Node
		switch err := decoder.Decode(&node); {
		case errors.Is(err, io.EOF):
			return doc, nil
		case err != nil:
			return doc, fmt.Errorf("%s is %w", name, yamltext.Explain(doc.text, err))
		case isNull(node.Content[0]):
		case doc.node != nil:
			return doc, fmt.Errorf("%s:%d: a second document begins here: remove the ---", name, node.Line)
		default:
			doc.node = &node
			markEaten(&node, doc.text)
		}
	}
}

func (d document) root() *yaml.Node {
	if d.node == nil {
		return mapping()
	}
	return d.node.Content[0]
}

func isNull(node *yaml.Node) bool { return node.Tag != bareTag && node.ShortTag() == "!!null" }

func scalar(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

func mapping(keysAndValues ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: keysAndValues}
}

// nest puts a value under a dotted path of keys.
func nest(value *yaml.Node, path ...string) *yaml.Node {
	for _, key := range slices.Backward(path) {
		value = mapping(scalar(key), value)
	}
	return value
}

func followed(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

type entry struct{ key, value *yaml.Node }

// entriesOf gives nothing for a node that is no mapping.
func entriesOf(node *yaml.Node) []entry {
	var entries []entry
	if node = followed(node); node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			entries = append(entries, entry{pair[0], pair[1]})
		}
	}
	return entries
}

func (e entry) is(key string) bool { return canonical(e.key.Value) == key }

func (l Layer) node() (*yaml.Node, error) {
	var node yaml.Node
	err := node.Encode(l)
	return &node, err
}
