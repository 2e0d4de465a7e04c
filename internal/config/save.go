package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/review"
)

// Save writes the layer's keys into the user's file, under the repository or, with the zero Repo, at the top level.
// Comments and other keys stay. A first save carries over the Python tool's settings, and leaves its file alone.
func Save(env Env, repo review.Repo, layer Layer) error {
	before, err := Load(env)
	if err != nil {
		return err
	}
	path := before.Folders.ConfigFile
	doc, err := readDocument(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var out bytes.Buffer
	if doc.node == nil {
		doc.node = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{unaliased(before.root)}}
		if comments := strings.TrimSpace(doc.text); comments != "" {
			out.WriteString(comments + "\n")
		}
	}
	changes, err := layer.node()
	if err != nil {
		return err
	}
	if repo.Name != "" {
		changes = nest(changes, reposKey, repo.String())
	}
	merge(doc.root(), changes, canonical)
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(doc.node), encoder.Close()); err != nil {
		return err
	}
	content := out.Bytes()
	if err := before.wouldLoad(content, repo); err != nil {
		return fmt.Errorf("nothing was saved, since the result would not load: %w", err)
	}
	if doc.crlf {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	if err := atomicfile.Replace(path, content); err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
}

func (s *Source) wouldLoad(content []byte, repo review.Repo) error {
	doc, err := parseDocument(s.Folders.ConfigFile, bytes.NewReader(content))
	if err != nil {
		return err
	}
	after := Source{env: s.env}
	if err := after.adopt(doc); err != nil {
		return err
	}
	if len(after.notices) > len(s.notices) {
		return errors.New(strings.Join(after.notices, "; "))
	}
	_, err = after.Resolve(repo, nil, Layer{})
	return err
}

// merge puts the entries of changes into a mapping, under the keys as the user spelled them.
func merge(into, changes *yaml.Node, spell func(string) string) {
	if len(into.Content) == 0 {
		into.Style = 0 // {} grows into lines
	}
	for _, change := range entriesOf(changes) {
		at := slices.IndexFunc(entriesOf(into), func(e entry) bool { return spell(e.key.Value) == spell(change.key.Value) })
		if at < 0 {
			into.Content = append(into.Content, change.key, change.value)
			continue
		}
		key, old := into.Content[2*at], into.Content[2*at+1]
		value := change.value
		if value.Kind == yaml.MappingNode && followed(old).Kind == yaml.MappingNode {
			if value = old; old.Kind == yaml.AliasNode {
				value = unaliased(old) // the others who share it keep what they had
			}
			if change.is(reposKey) {
				merge(value, change.value, repoPattern)
			} else {
				merge(value, change.value, canonical)
			}
		} else if value.Kind == yaml.ScalarNode {
			value.LineComment = old.LineComment
		} else {
			key.LineComment = cmp.Or(key.LineComment, old.LineComment)
		}
		into.Content[2*at+1] = value
	}
}

// unaliased copies a node with every alias written out. The decoder has bounded its size.
func unaliased(node *yaml.Node) *yaml.Node {
	copied := *followed(node)
	copied.Anchor, copied.Content = "", nil
	for _, child := range followed(node).Content {
		copied.Content = append(copied.Content, unaliased(child))
	}
	return &copied
}
