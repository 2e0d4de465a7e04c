// Package tidy has a project's own tools finish a change: its formatter, its generators, and whatever writes its lock files.
package tidy

import "time"

// Result is what the tools made of a change.
type Result struct {
	// Files holds the new text of each file that they changed.
	Files map[string]string
	// Sources gives, for each file that was made again, the changed files that called for it.
	Sources map[string][]string
	// Problem says why the change cannot be committed.
	Problem string
	Notes   []string
	Took    time.Duration
}
