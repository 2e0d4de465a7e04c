package stories

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

// The waits of a realistic pull request.
const (
	launchTime, setUpTime, testTime, ciTime = 90 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute
	slowestReview                           = 6 * time.Minute

	// floorTime is a review, one launch to classify and one to fix, the tests, and the second review beside CI.
	floorTime = slowestReview + 2*launchTime + testTime + max(slowestReview, ciTime)
)

// realistic has 20 findings in 8 files, from four reviewers that take 2 to 6 minutes.
func realistic() scene {
	s := crowded(20)
	s.Settings = "max_cost: 0\nauto_on_open: {gemini: off}\ntest_setup: npm ci\ntest_command: npm test\n"
	s.Launch, s.CI = launchTime, &[]job{{Name: "test", Delay: ciTime}}
	spread := hub.Files{}
	for i := range 20 {
		spread["src/part"+string(rune('a'+i%8))+".js"] += strings.Repeat("// as it was\n", 10) + strings.Replace(s.Files[fileName(i)], "\nclose", " at "+fileName(i)+"\nclose", 1)
	}
	s.Files = spread
	delays := []time.Duration{2 * time.Minute, 3 * time.Minute, 4 * time.Minute, slowestReview}
	for i, name := range s.panel() {
		r := s.Reviewers[name]
		r.Delay = delays[i]
		s.Reviewers[name] = r
	}
	return s
}

// backgroundTime is in the context of work that runs beside the loop, and counts how long that has taken.
type backgroundTime struct{}

// slowCommands gives the project's commands their time on the virtual clock. Background work is done at once,
// and whoever needs it waits until it would have ended.
func (s *stage) slowCommands(a *app.App) {
	a.Exec = func(ctx context.Context, c proc.Command) (proc.Result, error) {
		took := map[string]time.Duration{"npm ci": setUpTime, "npm test": testTime}[c.Argv[len(c.Argv)-1]]
		if total, beside := ctx.Value(backgroundTime{}).(*time.Duration); beside {
			*total += took
			return proc.Result{Took: took}, nil
		}
		return proc.Result{Took: took}, s.Sleep(ctx, took)
	}
	a.Background = func(ctx context.Context, work func(context.Context)) func(context.Context) {
		var total time.Duration
		work(context.WithValue(ctx, backgroundTime{}, &total))
		end := s.Now().Add(total)
		return func(ctx context.Context) { _ = s.Sleep(ctx, end.Sub(s.Now())) }
	}
}

// floorRatio gives the time to the merge over the shortest that the waits allow.
func floorRatio(tb testing.TB) float64 {
	s := realistic()
	st := s.set(tb)
	st.Adapt = st.slowCommands
	began := st.Now()
	st.play(s.Story)
	return st.pr.Events(hub.Merged)[0].At.Sub(began).Seconds() / floorTime.Seconds()
}

func TestARealisticPRMergesCloseToItsFloor(t *testing.T) {
	if ratio := floorRatio(t); ratio < 1 || ratio > 1.1 {
		t.Errorf("it took %.3f times the floor", ratio)
	}
}

func BenchmarkRealisticPR(b *testing.B) {
	var ratio float64
	for b.Loop() {
		ratio = floorRatio(b)
	}
	b.ReportMetric(ratio, "floor-ratio/op")
}
