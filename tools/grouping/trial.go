package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// offline is a Program that launches nothing.
type offline func(agent.Call) (agent.Reply, error)

func (f offline) Run(_ context.Context, call agent.Call) (agent.Reply, error) { return f(call) }
func (offline) Check(context.Context) error                                   { return nil }

var errNoReply = errors.New("there is no reply")

func writePrompts(ctx context.Context, pulls []pull, dir string, out io.Writer) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, p := range pulls {
		path := filepath.Join(dir, p.name+".txt")
		save := offline(func(call agent.Call) (agent.Reply, error) {
			return agent.Reply{}, cmp.Or(os.WriteFile(path, []byte(call.Whole()+"\n"), 0o644), errNoReply)
		})
		if _, _, err := agent.New(save).Classify(ctx, p.request(), review.Spend{}); !errors.Is(err, errNoReply) {
			return err
		}
		fmt.Fprintf(out, "%s\t%d findings\n", path, len(p.Findings))
	}
	return nil
}

func savedReply(path string) agent.Program {
	return offline(func(agent.Call) (agent.Reply, error) {
		answer, err := text.ReadFile(path, 16<<20)
		if errors.Is(err, fs.ErrNotExist) {
			err = errNoReply
		}
		return agent.Reply{Answer: string(answer)}, err
	})
}

type trial struct {
	out     io.Writer
	spend   review.Spend
	verbose bool
}

func (t trial) score(ctx context.Context, pulls []pull, programFor func(pull) agent.Program) error {
	var total tally
	scored := 0
	for _, p := range pulls {
		result, _, err := agent.New(programFor(p)).Classify(ctx, p.request(), t.spend)
		if errors.Is(err, errNoReply) {
			continue
		} else if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		one, mistakes := compare(p, result)
		fmt.Fprintf(t.out, "%s: %s\n", p.name, one)
		if t.verbose {
			fmt.Fprint(t.out, mistakes)
		}
		total = tally{total.right + one.right, total.wrong + one.wrong, total.missed + one.missed, total.failed + one.failed}
		scored++
	}
	if scored == 0 {
		return errors.New("nothing to score: name each reply like its prompt, with .json for .txt")
	}
	fmt.Fprintf(t.out, "%d of %d pull requests: %s\n", scored, len(pulls), total)
	return nil
}

// tally counts pairs of findings within a pull request, and the findings that got no verdict.
type tally struct{ right, wrong, missed, failed int }

func (t tally) String() string {
	return fmt.Sprintf("precision %s, recall %s, %d unclassified", share(t.right, t.right+t.wrong), share(t.right, t.right+t.missed), t.failed)
}

func share(part, whole int) string {
	if whole == 0 {
		return "n/a"
	}
	return fmt.Sprintf("%.3f (%d/%d)", float64(part)/float64(whole), part, whole)
}

func compare(p pull, result review.Classification) (tally, string) {
	var t tally
	verdictOf := map[string]int{}
	for n, verdict := range result.Verdicts {
		for _, id := range verdict.Findings {
			verdictOf[string(id)] = n
		}
		if verdict.Label == review.ClassificationFailed {
			t.failed++
		}
	}
	var mistakes strings.Builder
	for i, a := range p.Findings {
		for _, b := range p.Findings[:i] {
			switch same, grouped := a.Group == b.Group, verdictOf[a.ID] == verdictOf[b.ID]; {
			case same && grouped:
				t.right++
			case grouped:
				t.wrong++
				fmt.Fprintf(&mistakes, "  merged %s and %s\n", a.ID, b.ID)
			case same:
				t.missed++
				fmt.Fprintf(&mistakes, "  split %s and %s\n", a.ID, b.ID)
			}
		}
	}
	return t, mistakes.String()
}
