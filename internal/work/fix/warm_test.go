package fix

import (
	"context"
	"slices"
	"testing"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git/gittest"
)

func TestAWarmUpSparesAFixItsInstall(t *testing.T) {
	for name, c := range map[string]struct {
		installs, fixes string
		want            []string
	}{
		"the install stands":           {"node_modules/left/index.js", "cart.js", []string{"npm ci", "npm test", "npm test"}},
		"the fix changes a manifest":   {"node_modules/left/index.js", "package.json", []string{"npm ci", "npm test", "npm ci", "npm test"}},
		"the install also builds":      {"dist/cart.js", "cart.js", []string{"npm ci", "npm ci", "npm test", "npm ci", "npm test"}},
		"a long run yields to the fix": {"node_modules/left/index.js", "cart.js", []string{"npm ci", "npm test", "npm test"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			var ran []string
			begun := make(chan struct{})
			s.config.Tests.Setup, s.config.Tests.Command = "npm ci", "npm test"
			s.config.Tests.Exec = func(ctx context.Context, command proc.Command) (proc.Result, error) {
				script := command.Argv[len(command.Argv)-1]
				first := script == "npm test" && !slices.Contains(ran, script)
				if ran = append(ran, script); script == "npm ci" {
					gittest.Write(t, command.Dir, files{c.installs: "x\n"})
				}
				if first {
					if close(begun); name == "a long run yields to the fix" {
						<-ctx.Done()
						return proc.Result{}, ctx.Err()
					}
				}
				return proc.Result{}, nil
			}
			if err := s.Warm(t.Context(), s.PR()); err != nil {
				t.Fatal(err)
			}
			<-begun
			s.writes(files{c.fixes: "{}\n"})
			pr := s.PR()
			report, err := s.Fix(t.Context(), review.FixRequest{PR: pr, From: pr.Head, Tasks: []review.Task{{Point: "p", Path: c.fixes}}, Tests: review.TestsRun})
			s.Cool(t.Context())
			if s.push(pr, report, err); report.Tip == pr.Head || !slices.Equal(ran, c.want) {
				t.Errorf("ran %q, want %q; the report is %+v", ran, c.want, report)
			}
		})
	}
}
