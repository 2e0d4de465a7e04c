package bots

import (
	"slices"
	"sort"
	"strconv"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// seat gathers what one member of the panel has said, since a report can be judged only beside the rest.
type seat struct {
	reviewer review.Reviewer
	reports  []report
	calls    []time.Time
	// folded counts the bodies that hold findings.
	inline, folded tally
	checkPending   bool
}

// tally counts findings by time and by short commit.
type tally struct {
	times    []time.Time
	byCommit map[string]int
}

func (t *tally) add(commit review.SHA, at time.Time) {
	if t.byCommit == nil {
		t.byCommit = map[string]int{}
	}
	t.byCommit[commit.Short()]++
	t.times = append(t.times, at)
}

// report is a signal as its message states it, before it is checked against the findings in view.
type report struct {
	verdict
	source string
	at     time.Time
	call   string
	retry  retry
	terse  bool
	prose  review.FindingID
	// meaning is what else tells this report from an earlier one by the same source.
	meaning []string
	// within is the review that an inline comment belongs to.
	within string
	// review is true for a review, and visible is then the number of its own inline findings.
	review  bool
	visible int
	// tracking is true for a top-level comment of a piecemeal reviewer, which is edited or followed up when the review ends.
	tracking bool
	// found is true where the message itself holds findings.
	found bool
	// ifShort adds the message's words as prose, for when fewer findings are in view than it announces.
	ifShort func()
}

// conclude turns a seat's reports into signals.
func (o *observer) conclude(s *seat) {
	slices.SortFunc(s.calls, time.Time.Compare)
	slices.SortFunc(s.inline.times, time.Time.Compare)
	slices.SortFunc(s.folded.times, time.Time.Compare)
	reviews, held := map[string]bool{}, s.held()
	for _, rep := range s.reports {
		if rep.review {
			reviews[rep.source] = true
		}
	}
	if s.checkPending || s.tracked() {
		o.out.Running = append(o.out.Running, s.reviewer.Name)
	}
	for _, rep := range s.reports {
		if reviews[rep.within] {
			continue
		}
		inline := max(s.behind(rep, s.inline), rep.visible)
		if inline < rep.inline && rep.ifShort != nil {
			rep.ifShort()
		}
		kind, final := rep.settle(inline, s.behind(rep, s.folded) > 0)
		running := held[""] || held[rep.commit.Short()] || rep.commit == "" && len(held) > 0
		if kind == review.KindWorking || kind.Refusal() || kind != "" && !running {
			o.out.Signals = append(o.out.Signals, s.signal(rep, kind, final))
		}
	}
}

// tracked reports whether a comment still says that a review is under way, with no ending or new summons since.
func (s *seat) tracked() bool {
	var began time.Time
	for _, rep := range s.reports {
		if rep.tracking && rep.kind == review.KindWorking && rep.at.After(began) {
			began = rep.at
		}
	}
	return !began.IsZero() && countUpTo(s.calls, began) == len(s.calls) && !slices.ContainsFunc(s.reports, func(rep report) bool {
		return !rep.at.Before(began) && (rep.review || rep.kind == KindFinished || rep.kind == review.KindClean || rep.kind.Refusal())
	})
}

// held gives the short commits on which a pass still runs. A pass that was refused may never be marked as over.
func (s *seat) held() map[string]bool {
	var refused time.Time
	for _, rep := range s.reports {
		if rep.kind.Refusal() && rep.at.After(refused) {
			refused = rep.at
		}
	}
	held := map[string]bool{}
	for _, rep := range s.reports {
		if rep.holds && !refused.After(rep.at) {
			held[rep.commit.Short()] = true
		}
	}
	return held
}

// behind counts the findings that a report can be speaking of.
func (s *seat) behind(rep report, findings tally) int {
	next := countUpTo(s.calls, rep.at)
	from := 0
	if next > 0 {
		from, _ = slices.BinarySearchFunc(findings.times, s.calls[next-1], time.Time.Compare)
	}
	if rep.commit == "" && rep.inline == 0 {
		return countUpTo(findings.times, rep.at) - from
	}
	to := len(findings.times)
	if next < len(s.calls) {
		to, _ = slices.BinarySearchFunc(findings.times, s.calls[next], time.Time.Compare)
	}
	switch {
	case rep.commit == "":
		return to - from
	case rep.inline > 0 && !rep.review && next > 0:
		// A workflow's inline comments land on the newest commit, which need not be the one that it read.
		return max(to-from, findings.byCommit[rep.commit.Short()])
	}
	return findings.byCommit[rep.commit.Short()]
}

func countUpTo(sorted []time.Time, at time.Time) int {
	return sort.Search(len(sorted), func(i int) bool { return sorted[i].After(at) })
}

// settle gives what a report amounts to beside the findings in view. No kind means no signal.
func (rep report) settle(inline int, folded bool) (kind review.Kind, final bool) {
	found := rep.found || inline > 0 || folded
	switch {
	case rep.kind == review.KindClean && !found:
		return review.KindClean, true
	case rep.kind != review.KindClean && rep.kind != KindFinished:
		return rep.kind, false
	case found:
		return review.KindFindings, inline >= rep.inline
	case rep.inline > 0:
		// A quiet window must not run out on a review of which nothing is in view yet.
		return review.KindWorking, false
	}
	return "", false
}

func (s *seat) signal(rep report, kind review.Kind, final bool) review.Signal {
	signal := review.Signal{Reviewer: s.reviewer.Name, Kind: kind, At: rep.at, Commit: rep.commit, Call: rep.call, Final: final}
	if kind == review.KindQuota {
		signal.RetryAt, signal.Terse = rep.retry.from(rep.at), rep.terse
	}
	if kind == review.KindProse {
		signal.Prose = rep.prose
	}
	// The wait stands for RetryAt, which moves with every edit.
	meaning := append([]string{
		signal.Reviewer, string(kind), string(rep.commit), strconv.FormatBool(final), string(rep.prose),
		rep.retry.wait.String(), rep.retry.at.String(),
	}, rep.meaning...)
	signal.Key = rep.source + ":" + review.Digest(meaning...)
	return signal
}

// progress orders the signals of one second.
func progress(s review.Signal) int {
	switch {
	case s.Kind == review.KindWorking:
		return 0
	case !s.Final:
		return 1
	}
	return 2
}
