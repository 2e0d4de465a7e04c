package model

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// Program is a Model as an agent.Program, with no subprocess. It edits the real files of a call's folder.
type Program struct {
	*Model
	// Clock is slept on for Delay at each launch, and for the call's timeout in a Hang. It is the system's by default.
	Clock clock.Clock
	Delay time.Duration
	// USD is what each launch costs.
	USD float64
}

// NewProgram gives a Program that answers at once, for nothing.
func NewProgram(script Script) *Program { return &Program{Model: New(script), Clock: clock.System{}} }

var errLoggedOut = &review.RefusedError{Problem: "the scripted model is not logged in", Cure: "log in"}

// Check fails if the script has the model logged out for every launch.
func (p *Program) Check(context.Context) error {
	for _, fault := range p.script.Faults {
		if fault.Kind == LoggedOut && fault.Role == "" && fault.When == "" && fault.Times == 0 {
			return errLoggedOut
		}
	}
	return nil
}

// Run implements agent.Program.
func (p *Program) Run(ctx context.Context, call agent.Call) (agent.Reply, error) {
	if err := ctx.Err(); err != nil {
		return agent.Reply{}, err
	}
	reply := agent.Reply{Usage: review.Usage{Launches: 1, USD: p.USD, Time: p.Delay}}
	response, err := p.Respond(Launch{
		Role: string(call.Role), Prompt: call.Prompt, Input: call.Input, Dir: call.Dir, Model: call.Spend.Model, Effort: string(call.Spend.Effort),
	})
	if err == nil && call.Access == agent.AccessWrite {
		err = writeFiles(call.Dir, response.Writes)
	}
	if err == nil && p.Delay > 0 {
		err = p.Clock.Sleep(ctx, p.Delay)
	}
	if err != nil {
		return reply, err
	}
	switch response.Fault.Kind {
	case Hang:
		reply.Usage.Time += call.Timeout
		err = cmp.Or(p.Clock.Sleep(ctx, call.Timeout), fmt.Errorf("the scripted model %w", agent.ErrTimeout))
	case Crash:
		err = fmt.Errorf("%w: the scripted model crashed", agent.ErrUnusable)
	case Limit:
		err = &review.LimitError{What: "the scripted model's usage limit", Until: response.Fault.reset(p.Clock.Now())}
	case Outage:
		err = fmt.Errorf("%w: the script says so", agent.ErrUnavailable)
	case LoggedOut:
		err = errLoggedOut
	case Prose:
		reply.Answer = proseAnswer
	default:
		reply.Answer = string(response.Answer)
	}
	return reply, err
}

func (f Fault) reset(now time.Time) time.Time { return cmp.Or(f.Until, now.Add(time.Hour)) }

// writeFiles cannot leave dir, just as the real programs' tools cannot.
func writeFiles(dir string, files []File) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		if err := root.MkdirAll(filepath.Dir(file.Path), 0o755); err != nil {
			return err
		}
		if err := root.WriteFile(file.Path, []byte(file.Content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
