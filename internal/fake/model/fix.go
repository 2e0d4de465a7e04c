package model

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type fixAnswer struct {
	Claims  []claim  `json:"claims"`
	Deletes []string `json:"deletes"`
	Renames []Rename `json:"renames"`
}

type claim struct {
	Task    string   `json:"task"`
	Result  string   `json:"result"`
	Files   []string `json:"files"`
	Lines   []string `json:"lines"`
	Summary string   `json:"summary"`
}

func (m *Model) fix(in input, files *draftFiles) fixAnswer {
	out := fixAnswer{Claims: []claim{}, Deletes: []string{}, Renames: []Rename{}}
	for _, t := range in.Tasks {
		rule := m.fixFor(t, in.Failure)
		changed := rule.apply(t.Path, in.Conflicts, files)
		for _, path := range rule.Deletes {
			if _, exists := files.read(path); exists && !slices.Contains(out.Deletes, path) {
				out.Deletes, changed = append(out.Deletes, path), append(changed, path)
			}
		}
		for _, rename := range rule.Renames {
			if _, exists := files.read(rename.From); exists && !slices.Contains(out.Renames, rename) {
				out.Renames, changed = append(out.Renames, rename), append(changed, rename.From, rename.To)
			}
		}
		truth, summary := "fixed", "Changed "+strings.Join(changed, ", ")+"."
		if len(changed) == 0 {
			truth, summary = "already_fixed", "The code needs no change."
		}
		lines := []string{}
		for _, edit := range rule.Edits {
			if edit.Old != "" {
				lines = append(lines, edit.Old, edit.New)
			}
		}
		out.Claims = append(out.Claims, claim{t.ID, cmp.Or(rule.Result, truth), orEmpty(changed), lines, cmp.Or(rule.Summary, summary)})
	}
	return out
}

func (m *Model) fixFor(t task, failure string) Fix {
	for i, rule := range m.script.Fixes {
		if t.holds(rule.When) && holds(t.Instruction, rule.Instruction) && holds(failure, rule.Failure) && m.use("fix", i, rule.Times) {
			return rule
		}
	}
	return Fix{Result: "blocked", Summary: "The script has no fix for this."}
}

func (rule Fix) apply(taskPath string, conflicts []string, files *draftFiles) (changed []string) {
	edits := slices.Clone(rule.Edits)
	if rule.KeepBoth {
		for _, path := range conflicts {
			content, _ := files.read(path)
			edits = append(edits, Edit{Path: path, New: withoutMarkers(content)})
		}
	}
	for _, edit := range edits {
		if edit.Path = cmp.Or(edit.Path, taskPath); files.edit(edit) && !slices.Contains(changed, edit.Path) {
			changed = append(changed, edit.Path)
		}
	}
	return changed
}

func withoutMarkers(content string) string {
	var kept strings.Builder
	inBase := false
	for line := range strings.Lines(content) {
		switch line[:min(len(line), 7)] {
		case "|||||||":
			inBase = true
		case "<<<<<<<", "=======", ">>>>>>>":
			inBase = false
		default:
			if !inBase {
				kept.WriteString(line)
			}
		}
	}
	return kept.String()
}

// draftFiles is a folder as it will be once the writes are made.
type draftFiles struct {
	dir    string
	writes []File
}

func (d *draftFiles) index(path string) int {
	return slices.IndexFunc(d.writes, func(f File) bool { return f.Path == path })
}

func (d *draftFiles) read(path string) (string, bool) {
	if i := d.index(path); i >= 0 {
		return d.writes[i].Content, true
	}
	if d.dir == "" {
		return "", false
	}
	content, err := os.ReadFile(filepath.Join(d.dir, path))
	return string(content), err == nil
}

// edit reports whether it changed anything.
func (d *draftFiles) edit(e Edit) bool {
	before, exists := d.read(e.Path)
	after := e.New
	if e.Old != "" {
		made := strings.Contains(e.New, e.Old) && strings.Contains(before, e.New)
		if made || !strings.Contains(before, e.Old) {
			return false
		}
		after = strings.Replace(before, e.Old, e.New, 1)
	}
	if exists && after == before {
		return false
	}
	if i := d.index(e.Path); i >= 0 {
		d.writes[i].Content = after
	} else {
		d.writes = append(d.writes, File{e.Path, after})
	}
	return true
}
