package selfcheck

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

func TestSelfCheckShowsThreeQuestionsAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"HOME", "TMPDIR", "XDG_STATE_HOME"} {
		t.Setenv(name, dir)
	}
	var out strings.Builder
	cmd := New(&cmdutil.Streams{Out: &out})
	cmd.SetArgs([]string{})
	if err := cmd.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err, out.String())
	}
	got := out.String()
	if strings.Count(got, "✓") != 7 || strings.Count(got, "★") != 3 || strings.Count(got, "file://") != 3 ||
		!strings.HasSuffix(got, "\nSELF-CHECK OK — the kernel decided every disposition.\n") {
		t.Error(got)
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestSelfCheckFailsWhenTheKernelDecidesOtherwise(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*buddhi.PolicyPack)
		wrong  string
	}{
		"middling stakes always ask": {func(p *buddhi.PolicyPack) { p.HighStakes = 0.5 }, "2 rows"},
		"the bar is out of reach":    {func(p *buddhi.PolicyPack) { p.BarBase = p.BarCap }, "3 rows"},
		"the model is ever enough":   {func(p *buddhi.PolicyPack) { p.JudgmentCap = 0 }, "3 rows"},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			o := options{streams: &cmdutil.Streams{Out: &out}, pack: defaultPack()}
			test.change(&o.pack)
			err := run(t.Context(), o)
			if got := out.String(); !errors.Is(err, cmdutil.ExitError) || strings.Contains(got, "SELF-CHECK OK") ||
				!strings.Contains(got, "SELF-CHECK FAILED — "+test.wrong) {
				t.Error(err, got)
			}

			out.Reset()
			o.json = true
			var r result
			if err := run(t.Context(), o); !errors.Is(err, cmdutil.ExitError) || json.Unmarshal([]byte(out.String()), &r) != nil || r.OK || len(r.Rows) != 7 {
				t.Error(err, out.String())
			}
		})
	}
}
