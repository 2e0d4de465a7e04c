package skills

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
)

// Action is what Install did with a skill.
type Action string

// The actions.
const (
	Installed Action = "installed"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
	// Kept: the user's edited copy stays in force.
	Kept Action = "kept"
	// Replaced: the copy that was there is now at Backup.
	Replaced Action = "replaced"
)

// Result is what became of one skill.
type Result struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Action Action `json:"action"`
	Backup string `json:"backup,omitempty"`
}

// String gives the result as a line for the user.
func (r Result) String() string {
	switch r.Action {
	case Kept:
		return fmt.Sprintf("/%s: kept your edited copy; `buddhi install-skills --force` backs it up and replaces it", r.Name)
	case Replaced:
		return fmt.Sprintf("/%s: replaced; the old copy is %s", r.Name, r.Backup)
	case Unchanged:
		return fmt.Sprintf("/%s: up to date", r.Name)
	default:
		return fmt.Sprintf("/%s: %s", r.Name, r.Action)
	}
}

// Install brings the skills in dir up to date. It leaves an edited copy alone, unless force is set.
// Whatever it replaces and did not write itself is backed up first. With an error come the results so far.
func Install(dir string, force bool) ([]Result, error) {
	all, err := Status(dir)
	if err != nil {
		return nil, err
	}
	var results []Result
	for _, skill := range all {
		result, err := install(skill, actionFor(skill.State, force))
		if err != nil {
			return results, fmt.Errorf("installing the skill %s: %w", skill.Name, err)
		}
		results = append(results, result)
	}
	return results, nil
}

func actionFor(state State, force bool) Action {
	switch {
	case state == Missing:
		return Installed
	case state == Current:
		return Unchanged
	case state == Outdated:
		return Updated
	case state == Python || force:
		return Replaced
	}
	return Kept
}

func install(skill Skill, action Action) (result Result, err error) {
	result = Result{Name: skill.Name, Path: skill.Path, Action: action}
	if action == Kept {
		return result, nil
	}
	if action == Replaced {
		if result.Backup, err = backUp(skill.Path); err != nil {
			return result, err
		}
	}
	content := source(skill.Name)
	if action != Unchanged {
		if err := atomicfile.Replace(skill.Path, content); err != nil {
			return result, err
		}
	}
	// A current copy is stamped too: it may have been copied by hand, or by a run that was cut short.
	stamp := digest(content) + "\n"
	if old, _ := os.ReadFile(skill.stampPath()); string(old) == stamp {
		return result, nil
	}
	return result, atomicfile.Replace(skill.stampPath(), []byte(stamp))
}

// backUp never overwrites an earlier backup.
func backUp(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		backup := fmt.Sprintf("%s.%d.bak", path, n)
		if err := atomicfile.Create(backup, content); !errors.Is(err, fs.ErrExist) {
			return backup, err
		}
	}
}
