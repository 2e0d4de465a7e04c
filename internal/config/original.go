package config

import (
	"errors"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v3"
)

const originalReviewersKey = "active_reviewers"

// The Python tool's wizard writes these, and its loop never reads them.
func isIdleKey(e entry) bool { return e.is("notifications") || e.is("repo") || e.is("cwd") }

func isOriginal(root *yaml.Node) bool {
	listsReviewers := func(e entry) bool { return e.is(originalReviewersKey) }
	return slices.ContainsFunc(entriesOf(root), func(e entry) bool {
		return listsReviewers(e) || isIdleKey(e) || e.is(reposKey) && slices.ContainsFunc(entriesOf(e.value), func(repo entry) bool {
			return slices.ContainsFunc(entriesOf(repo.value), listsReviewers)
		})
	})
}

// adoptOriginal never fails: the file is another program's, which also goes on without it.
func (s *Source) adoptOriginal() {
	doc, err := readDocument(s.Folders.OriginalConfigFile)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err == nil {
		s.File = doc.name
		s.root = s.translate(doc.root(), fromUser)
		s.repos, err = s.repoSections()
	}
	if err != nil {
		s.File, s.root, s.repos = "", mapping(), nil
		s.passOver(err)
	}
}

func (s *Source) passOver(err error) { s.notices = append(s.notices, "passed over "+err.Error()) }

// translate keeps what has a meaning here from a section of the Python tool's file.
func (s *Source) translate(section *yaml.Node, from source) *yaml.Node {
	kept := mapping()
	entries := entriesOf(section)
	seen := map[string]bool{originalReviewersKey: slices.ContainsFunc(entries, func(e entry) bool { return e.is("reviewers") })}
	// That tool takes the last of two equal keys.
	for _, e := range slices.Backward(entries) {
		if isIdleKey(e) || seen[canonical(e.key.Value)] {
			continue
		}
		seen[canonical(e.key.Value)] = true
		key, value := *e.key, followed(e.value)
		switch {
		case e.is(originalReviewersKey):
			key.Value = "reviewers"
		case e.is(reposKey) && from == fromUser:
			value = s.translateRepos(value)
		}
		if err := s.try(mapping(&key, value), from); err != nil {
			s.passOver(err)
			continue
		}
		kept.Content = slices.Insert(kept.Content, 0, &key, value)
	}
	return kept
}

func (s *Source) translateRepos(repos *yaml.Node) *yaml.Node {
	kept := mapping()
	for _, e := range entriesOf(repos) {
		if err := checkRepoPattern(repoPattern(e.key.Value)); err != nil {
			s.passOver(s.decoder(fromUser, nil).fail(e.key, reposKey, err))
			continue
		}
		kept.Content = append(kept.Content, e.key, s.translate(e.value, fromUserForRepo))
	}
	return kept
}
