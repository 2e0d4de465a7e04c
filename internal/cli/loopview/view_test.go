package loopview

import (
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
)

var (
	noon      = time.Date(2026, 1, 5, 12, 0, 0, 0, time.Local)
	reviewing = review.Status{
		Phase: review.PhaseReviewing, Why: "waiting for codex", Round: 2, Since: noon.Add(-65 * time.Second), Open: 1,
		Reviewers: []review.ReviewerStatus{
			{Name: "copilot", Standing: review.Finished},
			{Name: "codex", Standing: review.Asked, Since: noon.Add(-3 * time.Minute)},
			{Name: "gemini", Standing: review.Excluded, Detail: "out of quota"},
		},
	}
)

func TestStandingSaysWhatItWaitsForAndForHowLong(t *testing.T) {
	const want = `* Round 2 · waiting for codex · 1m 05s
  copilot  finished
  codex    asked, 3m 00s
  gemini   excluded: out of quota
  1 open finding, 0 questions for you
`
	if got := Standing(ui.Screen{Width: 80}, "*", reviewing, noon); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestOnlyATerminalIsDrawnOnAndTheLogIsAlwaysPlain(t *testing.T) {
	const want = "12:00:00 ⚙ [auto] summon codex\n12:00:00 · waiting for codex\n"
	for _, terminal := range []bool{false, true} {
		var out, log strings.Builder
		v := Open(&cmdutil.Streams{Out: &out, OutTerminal: terminal, Color: terminal}, &log, clock.NewVirtual(noon))
		v.Say(report.Auto, "summon codex")
		v.Status(reviewing)
		v.Status(reviewing)
		v.Close()
		drawn := strings.Contains(out.String(), "Round 2") && strings.HasSuffix(out.String(), "\x1b[5A\r\r\x1b[J")
		if log.String() != want || terminal && !drawn || !terminal && out.String() != want {
			t.Errorf("with terminal %v: %q, and the log %q", terminal, out.String(), log.String())
		}
	}
}

func TestABlockIsBuriedOnlyOnceTheLoopWaitsAgain(t *testing.T) {
	var out, log strings.Builder
	v := Open(&cmdutil.Streams{Out: &out}, &log, clock.NewVirtual(noon))
	defer v.Close()
	waiting := review.Status{Phase: review.PhaseWaiting}
	v.Status(waiting)
	for range 6 {
		v.Say(report.Info, "news of a push")
	}
	if v.Buried() {
		t.Error("it is buried while the loop is still taking in the news")
	}
	if v.Status(waiting); !v.Buried() {
		t.Error("it is not buried when the loop waits again")
	}
	if v.Block(func(ui.Screen) string { return "card\n" }); v.Buried() {
		t.Error("it is buried though just shown")
	}
}
