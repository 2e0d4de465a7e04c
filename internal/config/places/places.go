// Package places says where Buddhi keeps things. It is apart from config so that the guardrail can use it before the rest is initialised.
package places

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
)

// Env looks up an environment variable, as os.Getenv does.
type Env func(name string) string

// Home gives the user's home folder, or "" if the environment names none.
func (env Env) Home() string { return cmp.Or(env("HOME"), env("USERPROFILE")) }

// Folders says where Buddhi keeps things. None of them need exist yet.
type Folders struct {
	// ConfigFile is the user's settings, and OriginalConfigFile those of the Python tool, read while the first is missing.
	ConfigFile, OriginalConfigFile string
	// State holds the database and, unless BUDDHI_REVIEW_TMP moves them, Logs and Answers.
	State, Logs, Answers string
	// Cache holds clones, which can be made again.
	Cache string
}

// Database is the path of the SQLite file.
func (f Folders) Database() string { return filepath.Join(f.State, "buddhi.db") }

// Find follows the XDG base directory rules on every system.
func Find(env Env) (Folders, error) {
	home := env.Home()
	var err error
	xdg := func(variable string, fallback ...string) string {
		if dir := env(variable); filepath.IsAbs(dir) {
			return filepath.Join(dir, "buddhi")
		}
		if home == "" {
			err = errors.New("cannot tell where to keep files: set HOME, or XDG_CONFIG_HOME, XDG_STATE_HOME and XDG_CACHE_HOME")
		}
		return filepath.Join(home, filepath.Join(fallback...), "buddhi")
	}
	f := Folders{State: xdg("XDG_STATE_HOME", ".local", "state"), Cache: xdg("XDG_CACHE_HOME", ".cache")}
	if f.ConfigFile = typedPath(env("BUDDHI_CONFIG"), home); f.ConfigFile == "" {
		f.ConfigFile = filepath.Join(xdg("XDG_CONFIG_HOME", ".config"), "config.yaml")
		if home != "" {
			f.OriginalConfigFile = filepath.Join(home, ".config", "review-loop", "config.yaml")
		}
	}
	scratch := cmp.Or(typedPath(env("BUDDHI_REVIEW_TMP"), home), f.State)
	f.Logs, f.Answers = filepath.Join(scratch, "logs"), filepath.Join(scratch, "answers")
	return f, err
}

// typedPath makes a path from a variable absolute, so that it means the same in a detached loop.
func typedPath(path, home string) string {
	if path = strings.TrimSpace(path); path == "" {
		return ""
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok && home != "" {
		return filepath.Join(home, rest)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}
