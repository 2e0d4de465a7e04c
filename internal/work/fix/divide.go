package fix

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// A change is the part of a draft that becomes one commit: one task's fix, or those of several that cannot be told apart.
type change struct {
	draft
	// splices holds, by path, its part of each file that can be changed in parts. Any other file is its own alone.
	splices map[string][]patch.Splice
	// tainted is true if it may hold half of a fix that the agent gave up.
	tainted bool
}

// divide gives each fix its own part of what one launch did to a commit. A file that one task names is that task's.
// One that several name is divided only if every hunk has a known owner, and every one of them a hunk.
// Tasks that share a hunk, or a file that cannot be divided, stay together.
func (dr draft) divide(batch []review.Task, base review.SHA) []change {
	group := make([]int, len(dr.fixed)) // for each task, the first that it stays with
	for i := range group {
		group[i] = i
	}
	join := func(tasks []int) {
		for _, task := range tasks {
			keep, drop := min(group[task], group[tasks[0]]), max(group[task], group[tasks[0]])
			for i := range group {
				if group[i] == drop {
					group[i] = keep
				}
			}
		}
	}
	files := make([]sharedFile, len(dr.kept))
	for i, f := range dr.kept {
		files[i] = dr.attribute(f, batch, base)
		for _, owners := range files[i].owners {
			join(owners)
		}
	}
	var changes []change
	for first := range group {
		c := change{draft: draft{claims: dr.claims, stray: dr.stray}, splices: map[string][]patch.Splice{}}
		for i, task := range dr.fixed {
			if group[i] == first {
				c.fixed = append(c.fixed, task)
			}
		}
		for _, f := range files {
			c.take(f, func(task int) bool { return group[task] == first })
		}
		if c.fixed != nil {
			changes = append(changes, c)
		}
	}
	return changes
}

// A sharedFile is a file's change, with the tasks that each splice belongs to. A file with no splices has one list of owners.
type sharedFile struct {
	patch.File
	splices []patch.Splice
	owners  [][]int
	tainted bool
}

func (c *change) take(f sharedFile, ours func(task int) bool) {
	if !slices.ContainsFunc(f.owners, func(owners []int) bool { return ours(owners[0]) }) {
		return
	}
	for i, s := range f.splices {
		if ours(f.owners[i][0]) {
			c.splices[f.To] = append(c.splices[f.To], s)
		}
	}
	if f.splices != nil {
		f.After, _ = patch.Spliced(f.Before, c.splices[f.To])
	}
	c.kept, c.tainted = append(c.kept, f.File), c.tainted || f.tainted
}

// attribute goes by the lines that the agent quotes and, for a hunk with none, by where the findings point.
func (dr draft) attribute(f patch.File, batch []review.Task, base review.SHA) sharedFile {
	shared := sharedFile{File: f}
	if !slices.Contains(dr.made, f.To) {
		shared.splices = f.Splices()
	}
	shared.owners = make([][]int, max(len(shared.splices), 1))
	var claimants []int
	for i, task := range dr.fixed {
		if slices.ContainsFunc(dr.files(task), f.Is) {
			claimants = append(claimants, i)
		}
	}
	home := homes(shared.splices)
	for _, i := range claimants {
		for _, line := range patch.Lines(strings.Join(dr.claims[dr.fixed[i].Point].Lines, "\n")) {
			if at := home[squeezed(line)]; len(at) == 1 {
				shared.owners[at[0]] = append(shared.owners[at[0]], i)
			}
		}
	}
	quoted := slices.Clone(shared.owners)
	unowned := func(owners []int) bool { return owners == nil }
	shared.tainted = slices.ContainsFunc(quoted, unowned) && slices.ContainsFunc(batch, func(task review.Task) bool {
		return dr.unfinished(task) && slices.ContainsFunc(dr.files(task), f.Is)
	})
	for _, i := range claimants {
		// A finding's line means nothing in a later commit.
		if task := dr.fixed[i]; f.Is(task.Path) && task.Line > 0 && task.Since == base {
			for _, at := range nearest(shared.splices, task.Line) {
				if quoted[at] == nil {
					shared.owners[at] = append(shared.owners[at], i)
				}
			}
		}
	}
	all := slices.Concat(shared.owners...)
	if slices.ContainsFunc(shared.owners, unowned) || slices.ContainsFunc(claimants, func(i int) bool { return !slices.Contains(all, i) }) {
		for at := range shared.owners {
			shared.owners[at] = claimants
		}
	}
	return shared
}

// homes gives the splices in which each changed line occurs.
func homes(splices []patch.Splice) map[string][]int {
	home := map[string][]int{}
	for at, s := range splices {
		for _, line := range slices.Concat(s.Removed, s.Added) {
			if line = squeezed(line); line != "" && !slices.Contains(home[line], at) {
				home[line] = append(home[line], at)
			}
		}
	}
	return home
}

// squeezed drops the spaces of a line, which a formatter may have changed since the agent wrote it.
func squeezed(line string) string { return strings.Join(strings.Fields(line), "") }

// nearest gives the splices that are closest to a line, if they are within the context that a diff would show.
func nearest(splices []patch.Splice, line int) (closest []int) {
	least := 3
	for at, s := range splices {
		if d := s.Distance(line); d < least {
			least, closest = d, []int{at}
		} else if d == least {
			closest = append(closest, at)
		}
	}
	return closest
}
