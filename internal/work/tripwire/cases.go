package tripwire

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

// checkRows finds a case that is dropped from a table of the base branch.
func (f *file) checkRows(whole change) {
	if !isTestProgram(f.From) {
		return
	}
	inBase, inAfter, inBefore := patch.Count(rowKeys(f.base.code)), patch.Count(rowKeys(f.after.code)), patch.Count(rowKeys(f.before.code))
	for _, h := range compare(rowKeys(f.before.code), rowKeys(f.after.code)) {
		removed, _ := spans(h)
		rows := f.before.code[h.At : h.At+len(h.Removed)]
		if len(h.Added) > 0 || !slices.ContainsFunc(rows, tableRow().MatchString) || !slices.ContainsFunc(rows, rowEnd().MatchString) ||
			!strings.HasSuffix(strings.TrimSpace(rows[len(rows)-1]), ",") || whole.namesWhatIsGone([]statement{{bare: strings.Join(rows, " ")}}) {
			continue
		}
		if slices.ContainsFunc(h.Removed, func(key string) bool { return len(key) > 3 && inAfter[key] < min(inBase[key], inBefore[key]) }) {
			f.trip(TestRemoved, removed, span{})
		}
	}
}

func rowKeys(lines []string) []string {
	all := make([]string, len(lines))
	for i, line := range lines {
		all[i] = keyOf(line)
	}
	return all
}

// checkTestData doubts a change to what the base branch's tests read, and holds a snapshot of which little is left.
func (f *file) checkTestData() {
	const several = 3
	if !f.inherited || checkerFile().MatchString(f.From) || buildFile().MatchString(f.From) {
		return
	}
	inBase, snapshot := patch.Count(f.base.raw), snapshotPath().MatchString(f.From)
	guarded := func(lines []string) (n int) {
		for _, line := range lines {
			if inBase[line] > 0 && strings.TrimSpace(line) != "" {
				n++
			}
		}
		return n
	}
	lost, hunks := 0, f.Hunks()
	var first patch.Hunk
	for _, h := range hunks {
		n := guarded(h.Removed)
		if n == 0 || keyOf(strings.Join(h.Removed, " ")) == keyOf(strings.Join(h.Added, " ")) {
			continue
		}
		if lost += n; lost == n {
			first = h
		}
		// Jest keeps many snapshots in one file, each under such a line.
		if snapshot && n >= several && strings.HasPrefix(f.before.raw[max(h.At-1, 0)], "exports[") {
			first, lost = h, len(f.before.raw)
		}
	}
	removed, added := spans(first)
	switch {
	case lost == 0:
	case snapshot && (f.To == "" || lost >= several && 2*lost >= guarded(f.before.raw)):
		f.trip(Snapshot, removed, added)
	default:
		f.trip(TestChanged, removed, added)
	}
}
