package fix

import (
	"slices"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/tripwire"
)

// draft compares what the agent claims about a batch with what really changed.
type draft struct {
	claims map[review.PointID]agent.Claim
	// fixed holds the tasks whose claim the diff bears out.
	fixed []review.Task
	// kept is what those tasks account for, and stray is the rest.
	kept, stray patch.Diff
	// made holds the files that tools wrote. Those are never taken apart, or merged as text.
	made []string
}

func newDraft(batch []review.Task, claims []agent.Claim, d patch.Diff) draft {
	dr := draft{claims: map[review.PointID]agent.Claim{}}
	for _, claim := range claims {
		dr.claims[claim.Point] = claim
	}
	var claimed []string
	for _, task := range batch {
		if files := dr.files(task); dr.claims[task.Point].Result == agent.Fixed && slices.ContainsFunc(files, d.Touches) {
			dr.fixed, claimed = append(dr.fixed, task), append(claimed, files...)
		}
	}
	dr.kept, dr.stray = partition(d, claimed)
	return dr
}

// files gives what a task's claim is about.
func (dr draft) files(task review.Task) []string {
	if files := dr.claims[task.Point].Files; len(files) > 0 {
		return files
	}
	return []string{task.Path}
}

// nameFiles spells out the file of a fix that names none, before tools or a repair add to its list.
func nameFiles(claims []agent.Claim, tasks []review.Task) {
	for _, task := range tasks {
		i := slices.IndexFunc(claims, func(claim agent.Claim) bool { return claim.Point == task.Point })
		if i >= 0 && claims[i].Result == agent.Fixed && len(claims[i].Files) == 0 {
			claims[i].Files = []string{task.Path}
		}
	}
}

func (dr draft) isFixed(task review.Task) bool {
	return slices.ContainsFunc(dr.fixed, func(t review.Task) bool { return t.Point == task.Point })
}

// unfinished reports whether the agent passed over a task or gave it up, and so may have left half a fix.
func (dr draft) unfinished(task review.Task) bool {
	claim, claimed := dr.claims[task.Point]
	return !claimed || claim.Result == agent.Blocked
}

// share gives a task's part of the change, and how many tasks claim that part.
func (dr draft) share(task review.Task) (part patch.Diff, claimants int) {
	part, _ = partition(dr.kept, dr.files(task))
	for _, other := range dr.fixed {
		if slices.ContainsFunc(dr.files(other), part.Touches) {
			claimants++
		}
	}
	return part, claimants
}

// risky is true of a change that looks dangerous, and of one that may be less than was claimed.
func (dr draft) risky() bool {
	return len(dr.stray) > 0 || tripwire.Risk(dr.kept) != "" || slices.ContainsFunc(dr.fixed, func(task review.Task) bool {
		part, claimants := dr.share(task)
		return part.Size() < claimants
	})
}

func partition(d patch.Diff, paths []string) (in, out patch.Diff) {
	for _, f := range d {
		if slices.ContainsFunc(paths, f.Is) {
			in = append(in, f)
		} else {
			out = append(out, f)
		}
	}
	return in, out
}

// amend adds a repair's claims to the first ones. A task that the repair only leaves alone keeps its claim.
func amend(first, repair []agent.Claim) []agent.Claim {
	claims := slices.Clone(first)
	for _, later := range repair {
		i := slices.IndexFunc(claims, func(c agent.Claim) bool { return c.Point == later.Point })
		switch {
		case i < 0:
			claims = append(claims, later)
		case later.Result == agent.Blocked:
			claims[i] = later
		case later.Result == agent.Fixed && claims[i].Result != agent.Fixed:
			claims[i] = later
		default:
			claims[i].Files, claims[i].Lines = slices.Concat(claims[i].Files, later.Files), slices.Concat(claims[i].Lines, later.Lines)
		}
	}
	return claims
}
