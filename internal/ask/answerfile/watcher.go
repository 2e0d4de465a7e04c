package answerfile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Saved is what a person saved in a file: an answer, or else a problem to show them.
type Saved struct {
	Question store.Question
	Path     string
	Answer   review.Answer // without By and At
	Problem  error
}

// Watcher reads the answer files in a folder, which other watchers may share.
// It is not safe for concurrent use.
type Watcher struct {
	dir      string
	watched  map[int64]bool
	readings map[string]reading
}

// reading is what the last poll found in a file.
type reading struct {
	typed, problem string
	reported       bool
}

// NewWatcher watches the files that Write makes in dir.
func NewWatcher(dir string) *Watcher { return &Watcher{dir: dir} }

// Poll reports each newly saved answer or problem once. A save counts when two polls in a row
// have read the same, so that a half-written file is never acted on.
//
// The questions may be in any state. Poll removes the files of those that are not open, and of those
// that the last poll was given and this one is not. What it reports is good even beside an error.
func (w *Watcher) Poll(questions []store.Question) ([]Saved, error) {
	paths, err := list(w.dir)
	if err != nil {
		return nil, err
	}

	var saves []Saved
	var errs []error
	watched, readings := map[int64]bool{}, map[string]reading{}
	for _, q := range questions {
		watched[q.Number] = true
		for _, path := range paths[q.Number] {
			var saved *Saved
			if q.State.Open() {
				saved, readings[path] = w.look(q, path)
			} else {
				saved = tooLate(q, path)
				errs = append(errs, remove(path))
			}
			if saved != nil {
				saves = append(saves, *saved)
			}
		}
	}
	for number := range w.watched {
		if !watched[number] {
			errs = append(errs, remove(paths[number]...))
		}
	}
	w.watched, w.readings = watched, readings
	return saves, errors.Join(errs...)
}

// Pending reports whether the last poll read something that the next must confirm.
func (w *Watcher) Pending() bool {
	for _, r := range w.readings {
		if r != (reading{}) && !r.reported {
			return true
		}
	}
	return false
}

// Numbers lists the questions that have a file in dir.
func Numbers(dir string) ([]int64, error) {
	paths, err := list(dir)
	return slices.Sorted(maps.Keys(paths)), err
}

func list(dir string) (map[int64][]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading answer files: %w", err)
	}
	paths := map[int64][]string{}
	for _, entry := range entries {
		if number := numberOf(entry.Name()); number > 0 {
			paths[number] = append(paths[number], filepath.Join(dir, entry.Name()))
		}
	}
	return paths, nil
}

func (w *Watcher) look(q store.Question, path string) (*Saved, reading) {
	typed, err := readTyped(path)
	now := reading{typed: typed}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		now.problem = err.Error()
	}
	before := w.readings[path]
	if now == (reading{}) || now.typed != before.typed || now.problem != before.problem {
		return nil, now
	}
	if now.reported = true; before.reported {
		return nil, now
	}
	saved := &Saved{Question: q, Path: path, Problem: err}
	switch {
	case filepath.Base(path) != fileName(q):
		saved.Problem = w.outdated(q)
	case err == nil:
		saved.Answer, saved.Problem = interpret(q.Question, typed)
	}
	return saved, now
}

func (w *Watcher) outdated(q store.Question) error {
	current, err := Write(w.dir, q)
	if err != nil {
		return err
	}
	return fmt.Errorf("the options have changed since this file was written: answer in %s", URL(current))
}

// tooLate tells a person whose words are about to be removed that they had no effect.
func tooLate(q store.Question, path string) *Saved {
	typed, err := readTyped(path)
	if err != nil || typed == "" {
		return nil
	}
	answer, err := interpret(q.Question, typed)
	if err == nil && answer.Option == q.Answer.Option && text.Clean(answer.Text) == q.Answer.Text {
		return nil
	}
	problem := fmt.Errorf("%w; so this was not used: %q", &store.SettledError{Question: q}, text.Cut(text.Clean(typed), review.MaxAnswer))
	return &Saved{Question: q, Path: path, Problem: problem}
}

func remove(paths ...string) error {
	var errs []error
	for _, path := range paths {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
