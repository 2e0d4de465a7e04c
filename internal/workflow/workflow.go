// Package workflow holds the GitHub Actions workflow that puts Claude on a repository's panel.
package workflow

import _ "embed" // for the workflow's text

// Path is where the workflow goes in a repository.
const Path = ".github/workflows/claude-code-review.yml"

//go:embed claude-code-review.yml
var claudeReview string

// ClaudeReview gives the workflow's text.
func ClaudeReview() string { return claudeReview }
