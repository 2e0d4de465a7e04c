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
	// Its inline findings, by time and by short commit, and its bodies that hold findings.
	inline   []time.Time
	byCommit map[string]int
	folded   []sighting
}

type sighting struct {
	commit review.SHA
	at     time.Time
}

// report is a signal as its message states it, before it is checked against the findings in view.
type report struct {
	verdict
	source string
	at     time.Time
	call   string
	retry  retry
	prose  review.FindingID
	// meaning is what else tells this report from an earlier one by the same source.
	meaning []string
	// within is the review that an inline comment belongs to.
	within string
	// review is true for a review, and visible is then the number of its own inline findings.
	review  bool
	visible int
	// found is true where the message itself holds findings.
	found bool
}

func (s *seat) signals() []review.Signal {
	slices.SortFunc(s.calls, time.Time.Compare)
	slices.SortFunc(s.inline, time.Time.Compare)
	foldedFor := map[string]bool{}
	var foldedAt []time.Time
	for _, body := range s.folded {
		foldedFor[body.commit.Short()] = true
		foldedAt = append(foldedAt, body.at)
	}
	slices.SortFunc(foldedAt, time.Time.Compare)
	reviews, held := map[string]bool{}, map[string]bool{}
	for _, rep := range s.reports {
		if rep.review {
			reviews[rep.source] = true
		}
		if rep.holds {
			held[rep.commit.Short()] = true
		}
	}

	var signals []review.Signal
	for _, rep := range s.reports {
		if reviews[rep.within] {
			continue
		}
		inline, folded := s.inRound(s.inline, rep.at), s.inRound(foldedAt, rep.at) > 0
		if commit := rep.commit.Short(); commit != "" {
			folded = foldedFor[commit]
			// A workflow's inline comments land on the newest commit, which need not be the one that it read.
			if rep.review || rep.inline == 0 || len(s.calls) == 0 {
				inline = 0
			}
			inline = max(inline, s.byCommit[commit], rep.visible)
		}
		kind, final := rep.settle(max(inline, rep.visible), folded)
		running := held[""] || held[rep.commit.Short()] || rep.commit == "" && len(held) > 0
		if kind == "" || running && kind != review.KindWorking && !kind.Refusal() {
			continue
		}
		signals = append(signals, s.signal(rep, kind, final))
	}
	return signals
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

// inRound counts the sorted times that lie between the summonses before and after at.
func (s *seat) inRound(times []time.Time, at time.Time) int {
	next := sort.Search(len(s.calls), func(i int) bool { return s.calls[i].After(at) })
	from, to := 0, len(times)
	if next > 0 {
		from, _ = slices.BinarySearchFunc(times, s.calls[next-1], time.Time.Compare)
	}
	if next < len(s.calls) {
		to, _ = slices.BinarySearchFunc(times, s.calls[next], time.Time.Compare)
	}
	return to - from
}

func (s *seat) signal(rep report, kind review.Kind, final bool) review.Signal {
	signal := review.Signal{Reviewer: s.reviewer.Name, Kind: kind, At: rep.at, Commit: rep.commit, Call: rep.call, Final: final}
	if kind == review.KindQuota {
		signal.RetryAt = rep.retry.from(rep.at)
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
