package clitest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Fingerprint lists a digest of each file of the checkout, its index, refs and settings among them.
// It leaves out git's objects, and the refs that are Buddhi's own.
func (w *World) Fingerprint() string {
	w.tb.Helper()
	skipped := []string{".git/objects", ".git/refs/buddhi", ".git/refs/heads/buddhi", ".git/logs/refs/heads/buddhi"}
	var all strings.Builder
	w.check(fs.WalkDir(os.DirFS(w.Checkout), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains(skipped, path) {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(w.Checkout, path))
		fmt.Fprintln(&all, path, review.Digest(string(content)))
		return err
	}))
	return all.String()
}
