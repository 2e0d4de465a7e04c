// Package workflow holds the GitHub Actions workflow that puts Claude on a repository's panel.
package workflow

import (
	_ "embed" // for the workflow's text
	"errors"
	"os"
	"path"
	"path/filepath"
)

// Path is where the workflow goes in a repository.
const Path = ".github/workflows/claude-code-review.yml"

//go:embed claude-code-review.yml
var claudeReview string

// ClaudeReview gives the workflow's text.
func ClaudeReview() string { return claudeReview }

// Exists reports whether a checkout has a file at Path, whoever wrote it.
func Exists(checkout string) bool {
	_, err := os.Lstat(filepath.Join(checkout, Path))
	return err == nil
}

// Add writes the workflow into a checkout. If another file is in its place, that stays, and the error is fs.ErrExist.
func Add(checkout string) error {
	// The repository's own links must not lead the file elsewhere.
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return err
	}
	defer root.Close()
	if there, err := root.ReadFile(Path); err == nil && string(there) == claudeReview {
		return nil
	}
	if err := root.MkdirAll(path.Dir(Path), 0o755); err != nil {
		return err
	}
	file, err := root.OpenFile(Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(claudeReview)
	return errors.Join(err, file.Close())
}
