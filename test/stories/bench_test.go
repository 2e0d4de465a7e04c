package stories

import (
	"fmt"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
)

// crowded is a pull request with no CI, on which four reviewers at once find some defects each, one to a file.
func crowded(findings int) scene {
	s := scene{
		Files: hub.Files{}, CI: &[]job{}, Reviewers: map[string]reviewer{}, Settings: "ci: none\nmax_cost: 0\nauto_on_open: {gemini: off}\n",
		Story: "buddhi review-pr --auto-merge\nexit 0\nmerged\n" + fmt.Sprintf("times replied %d\ntimes resolved %[1]d\n", findings),
	}
	names := []string{"copilot", "claude", "codex", "gemini"}
	for _, name := range names {
		line, says := "write() // seen by "+name, "You should check this error, says "+name+"."
		s.Reviewers[name] = reviewer{Repeats: true, Finds: []sighting{{Line: line, Says: says}}}
		s.Model.Fixes = append(s.Model.Fixes, model.Fix{When: says, Edits: []model.Edit{{Old: line, New: "check(write())"}}})
	}
	for i := range findings {
		s.Files[fileName(i)] = "open()\nwrite() // seen by " + names[i%len(names)] + "\nclose()\n"
	}
	return s
}

func fileName(i int) string { return fmt.Sprintf("pkg%d/file%d.txt", i/50, i) }

type cost struct {
	launches, requests int
	idle               time.Duration
}

func playAndCount(tb testing.TB, s scene) cost {
	st := s.set(tb)
	st.play(s.Story)
	return cost{st.launches("any"), st.Hub.Usage().Requests, st.idle}
}

// These are counts on a virtual clock, and the same on any machine.
func TestTwentyCommentsStayCheap(t *testing.T) {
	if got := playAndCount(t, crowded(20)); got.launches > 3 || got.requests > 24 || got.idle > 15*time.Second {
		t.Errorf("twenty comments cost %+v", got)
	}
}

func TestRepliesThatOutlastTheRateLimitCostNoFreshLooks(t *testing.T) {
	// The first hundred replies go at once, and the rest twenty at a time.
	few, many := playAndCount(t, crowded(120)), playAndCount(t, crowded(200))
	if extra := many.requests - few.requests; extra > 20 {
		t.Errorf("eighty more findings cost %d more requests", extra)
	}
}

func BenchmarkTwentyComments(b *testing.B) {
	var got cost
	for b.Loop() {
		got = playAndCount(b, crowded(20))
	}
	b.ReportMetric(float64(got.launches), "launches/op")
	b.ReportMetric(float64(got.requests), "requests/op")
	b.ReportMetric(got.idle.Seconds(), "idle-s/op")
}

// BenchmarkLargePR measures the whole command, with real git, and with the stand-ins in the same process.
// The repository has 2,000 files at both sizes, since each commit costs git a look at all of them.
func BenchmarkLargePR(b *testing.B) {
	for _, findings := range []int{200, 2000} {
		b.Run(fmt.Sprint(findings), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				s := crowded(findings)
				s.Base = hub.Files{}
				for i := range 2000 {
					s.Base[fileName(i)] = "open()\nclose()\n"
				}
				st := s.set(b)
				b.StartTimer()
				st.play(s.Story)
			}
		})
	}
}
