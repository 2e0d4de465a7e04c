package fix

import (
	"cmp"
	"slices"

	"github.com/buddhi/buddhi/internal/review"
)

const batchSize = 10

// batches groups tasks into launches. An approved change goes alone, and first, while it still applies.
// One file's tasks stay together, and cheaper ones fill the room that dearer ones leave.
func batches(tasks []review.Task) [][]review.Task {
	var approved, files, packed [][]review.Task
	open := map[string]int{}
	for _, task := range tasks {
		switch i, seen := open[task.Path]; {
		case task.Approved != nil:
			approved = append(approved, []review.Task{task})
		case seen && task.Path != "" && len(files[i]) < batchSize:
			files[i] = append(files[i], task)
		default:
			open[task.Path] = len(files)
			files = append(files, []review.Task{task})
		}
	}
	slices.SortStableFunc(files, func(a, b []review.Task) int { return cmp.Compare(rank(spendOf(b)), rank(spendOf(a))) })
	const lookBack = 8 // keeps packing linear
	for _, file := range files {
		recent := packed[max(len(packed)-lookBack, 0):]
		if i := slices.IndexFunc(recent, func(batch []review.Task) bool { return takes(batch, file) }); i >= 0 {
			recent[i] = append(recent[i], file...)
		} else {
			packed = append(packed, file)
		}
	}
	return append(approved, packed...)
}

func takes(batch, more []review.Task) bool {
	has, needs := spendOf(batch), spendOf(more)
	return len(batch)+len(more) <= batchSize && (has == needs || rank(has) > rank(needs))
}

// spendOf gives the dearest spend among tasks.
func spendOf(tasks []review.Task) review.Spend {
	return slices.MaxFunc(tasks, func(a, b review.Task) int { return cmp.Compare(rank(a.Spend), rank(b.Spend)) }).Spend
}

func rank(s review.Spend) int {
	return slices.Index([]review.Effort{review.EffortLow, review.EffortMedium, review.EffortHigh}, s.Effort)
}

// split parts a failed batch: the suspects from the rest if that tells anything, and otherwise in halves.
func split(batch []review.Task, suspects []review.PointID) [][]review.Task {
	var cleared, suspected []review.Task
	for _, task := range batch {
		if slices.Contains(suspects, task.Point) {
			suspected = append(suspected, task)
		} else {
			cleared = append(cleared, task)
		}
	}
	if len(cleared) == 0 || len(suspected) == 0 {
		return [][]review.Task{batch[:len(batch)/2], batch[len(batch)/2:]}
	}
	return [][]review.Task{cleared, suspected}
}
