// Package atomicfile writes files that must never be seen half written.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
)

// Replace leaves either the old content or the new, readable by the user alone.
func Replace(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link into a dotfiles folder stays a link
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".buddhi-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := Fill(file, content); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Fill writes a new file through to the disk, and closes it.
func Fill(file *os.File, content []byte) error {
	_, err := file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}
