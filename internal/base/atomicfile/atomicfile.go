// Package atomicfile writes files that must never be seen half written. It also tests and removes folders.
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
	if err := fill(file, content); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Create writes a new file, readable by the user alone. If there is one already, that stays, and the error is fs.ErrExist.
func Create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	if err := fill(file, content); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func fill(file *os.File, content []byte) error {
	_, err := file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}
