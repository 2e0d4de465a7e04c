// Package skills holds Buddhi's skills for Claude Code, and installs them. The folder that it embeds is also the plugin.
package skills

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/buddhi/buddhi/internal/config"
)

//go:generate go run alias.go

//go:embed plugin/skills
var bundled embed.FS

const (
	skillFile = "SKILL.md"
	// stampFile holds the digest of what was installed, which tells an old copy from an edited one.
	stampFile = ".buddhi-installed"
)

// Names lists the skills. open-pr is create-pr again, because the desktop app reserves that name.
func Names() []string { return []string{"review-pr", "create-pr", "open-pr"} }

// State is how an installed copy compares with this build's.
type State string

// The states.
const (
	Missing  State = "missing"
	Current  State = "current"
	Outdated State = "outdated"
	// Python is a skill of the Python tool, which runs that tool and not this one.
	Python State = "python"
	// Edited is any copy that Buddhi did not write as it stands.
	Edited State = "edited"
)

// Skill is one skill's place on disk.
type Skill struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	State State  `json:"state"`
}

// Dir gives the folder in which Claude Code looks for a user's skills.
func Dir(env config.Env) (string, error) {
	if dir := env("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Join(dir, "skills"), nil
	}
	if env.Home() == "" {
		return "", errors.New("cannot tell where Claude Code keeps skills: set HOME or CLAUDE_CONFIG_DIR")
	}
	return filepath.Join(env.Home(), ".claude", "skills"), nil
}

// Status tells how each skill in dir stands. It writes nothing.
func Status(dir string) ([]Skill, error) {
	var all []Skill
	for _, name := range Names() {
		skill := Skill{Name: name, Path: filepath.Join(dir, name, skillFile), State: Missing}
		content, err := os.ReadFile(skill.Path)
		if err == nil {
			stamp, _ := os.ReadFile(skill.stampPath()) // with no stamp, a copy that differs counts as edited
			skill.State = compare(content, source(name), string(bytes.TrimSpace(stamp)))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("reading the skill %s: %w", name, err)
		}
		all = append(all, skill)
	}
	return all, nil
}

func (s Skill) stampPath() string { return filepath.Join(filepath.Dir(s.Path), stampFile) }

func compare(installed, ours []byte, stamp string) State {
	switch sum := digest(installed); {
	case sum == digest(ours):
		return Current
	case sum == stamp:
		return Outdated
	case stamp == "" && (bytes.Contains(installed, []byte("buddhi_review")) || bytes.Contains(installed, []byte("buddhi-review"))):
		return Python
	}
	return Edited
}

// digest ignores what an editor or git changes unasked.
func digest(content []byte) string {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	sum := sha256.Sum256(bytes.TrimSpace(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))))
	return hex.EncodeToString(sum[:])
}

func source(name string) []byte {
	content, err := bundled.ReadFile(path.Join("plugin/skills", name, skillFile))
	if err != nil {
		panic(err) // Names and the embedded folder disagree
	}
	return content
}
