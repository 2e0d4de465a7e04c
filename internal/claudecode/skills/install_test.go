package skills

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := atomicfile.Replace(path, []byte(content)); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func installFirst(t *testing.T, dir string, force bool) Result {
	t.Helper()
	results, err := Install(dir, force)
	if err != nil || len(results) != len(Names()) {
		t.Fatalf("Install gave %v, %v", results, err)
	}
	return results[0]
}

func TestInstallLosesNothingOfTheUsers(t *testing.T) {
	ours := string(source("review-pr"))
	windows := "\ufeff" + strings.ReplaceAll(ours, "\n", "\r\n")
	const old, python = "an older text\n", "python3 -m buddhi_review review-pr\n"
	for name, tc := range map[string]struct {
		there, stamped string
		force          bool
		state          State
		action         Action
		after          string
	}{
		"first run":          {state: Missing, action: Installed, after: ours},
		"deleted":            {stamped: old, state: Missing, action: Installed, after: ours},
		"copied by hand":     {there: ours, state: Current, action: Unchanged, after: ours},
		"saved on Windows":   {there: windows, stamped: ours, state: Current, action: Unchanged, after: windows},
		"an older build's":   {there: old, stamped: old, state: Outdated, action: Updated, after: ours},
		"edited":             {there: old + "mine", stamped: old, state: Edited, action: Kept, after: old + "mine"},
		"somebody else's":    {there: old, state: Edited, action: Kept, after: old},
		"edited, and forced": {there: old + "mine", stamped: old, force: true, state: Edited, action: Replaced, after: ours},
		"the Python tool's":  {there: python, state: Python, action: Replaced, after: ours},
		"edited to name it":  {there: python, stamped: old, state: Edited, action: Kept, after: python},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			skill := Skill{Path: filepath.Join(dir, "review-pr", skillFile)}
			if tc.there != "" {
				write(t, skill.Path, tc.there)
			}
			if tc.stamped != "" {
				write(t, skill.stampPath(), digest([]byte(tc.stamped)))
			}
			if status, err := Status(dir); err != nil || status[0].State != tc.state {
				t.Fatalf("Status gave %v, %v; want %s", status, err, tc.state)
			}
			result := installFirst(t, dir, tc.force)
			if result.Action != tc.action || read(t, skill.Path) != tc.after {
				t.Errorf("got %v and %.40q; want %s and %.40q", result, read(t, skill.Path), tc.action, tc.after)
			}
			if tc.action == Replaced && read(t, result.Backup) != tc.there {
				t.Errorf("the backup holds %q", read(t, result.Backup))
			}
			if tc.action != Kept && compare([]byte(ours), []byte("a later build's"), strings.TrimSpace(read(t, skill.stampPath()))) != Outdated {
				t.Error("a later build would not update this copy")
			}
		})
	}
}

func TestEachBackupIsKept(t *testing.T) {
	dir := t.TempDir()
	backups := map[string]string{}
	for _, edit := range []string{"first edit", "second edit"} {
		write(t, filepath.Join(dir, "review-pr", skillFile), edit)
		backups[edit] = installFirst(t, dir, true).Backup
	}
	for edit, path := range backups {
		if got := read(t, path); got != edit {
			t.Errorf("%s holds %q, want %q", path, got, edit)
		}
	}
}

func TestALinkedSkillStaysLinked(t *testing.T) {
	dir, target := t.TempDir(), filepath.Join(t.TempDir(), "review.md")
	path := installFirst(t, dir, false).Path
	write(t, target, "mine")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, path); err != nil {
		t.Skip(err)
	}
	installFirst(t, dir, true)
	if read(t, target) != string(source("review-pr")) {
		t.Error("the link's target was not updated")
	}
}

func TestDirFollowsClaudeCode(t *testing.T) {
	for want, env := range map[string]map[string]string{
		filepath.Join("home", ".claude", "skills"): {"HOME": "home"},
		filepath.Join("elsewhere", "skills"):       {"HOME": "home", "CLAUDE_CONFIG_DIR": "elsewhere"},
		"":                                         {},
	} {
		if got, err := Dir(func(name string) string { return env[name] }); got != want || (err != nil) != (want == "") {
			t.Errorf("with %v: %q, %v; want %q", env, got, err, want)
		}
	}
}

func TestOpenPRIsCreatePR(t *testing.T) {
	_, create, _ := strings.Cut(string(source("create-pr")), "\ndescription:")
	_, open, _ := strings.Cut(string(source("open-pr")), "\ndescription:")
	if create == "" || open != create {
		t.Error("open-pr differs from create-pr: run go generate ./internal/claudecode/skills")
	}
}
