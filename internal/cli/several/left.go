package several

import (
	"errors"
	"fmt"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
)

// Left is what --json prints for a pull request that got no loop, or whose loop failed.
type Left struct {
	PR string `json:"pr"`
	// Skipped is why it is left alone for now: "draft", "stopped", "stale" or "archived".
	Skipped string `json:"skipped,omitempty"`
	Error   string `json:"error,omitempty"`
}

// A skip is a reason to leave a pull request alone that is nobody's failure.
type skip string

const (
	// ErrDraft is what Options.Job gives for a draft, where those are left alone.
	ErrDraft    skip = "draft"
	errStopped  skip = "stopped"
	errStale    skip = "stale"
	errArchived skip = "archived"
)

func (s skip) Error() string { return string(s) }

func leftBy(ref review.Ref, err error) Left {
	if why, ok := errors.AsType[skip](err); ok {
		return Left{PR: ref.String(), Skipped: string(why)}
	}
	if errors.Is(err, cmdutil.ExitError) {
		return Left{PR: ref.String(), Error: fmt.Sprintf("its loop has failed, and `buddhi logs %s` says why", ref)}
	}
	return Left{PR: ref.String(), Error: text.Clean(looprun.ExplainLease(err).Error())}
}

func (l Left) words() string {
	switch skip(l.Skipped) {
	case ErrDraft:
		return "is a draft, and is left until it is ready for review"
	case errStopped:
		return fmt.Sprintf("is stopped at your word; `buddhi review-pr %s` goes on", l.PR)
	case errStale:
		return fmt.Sprintf("has not been touched for over %d days, and is left until it is; `buddhi review-pr %s` takes it", staleDays, l.PR)
	case errArchived:
		return "is in an archived repository, and is left alone"
	}
	return "is left out: " + l.Error
}

func (g *group) printLeft(left Left) {
	fmt.Fprint(g.Streams.Err, ui.Screen{Width: 80}.Hang(left.PR+" ", ui.Plain, left.words()))
}
