package setup

import (
	"context"
	"io"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

type (
	Outcome  = outcome
	Question = question
)

// Person answers questions in a test.
type Person func(Question) (string, error)

func (p Person) ask(_ context.Context, q question) (string, error) { return p(q) }

// Interview runs the command without flags.
func Interview(ctx context.Context, a *app.App, person Person) error {
	return run(ctx, &cmdutil.Streams{Out: io.Discard}, a, options{}, person)
}
