package webui

import (
	"context"
	"fmt"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/demo/showcase"
)

// beat makes a review round last a few seconds: long enough to watch.
const beat = 400 * time.Millisecond

// Demo serves the pages of a day that real loops have played on the stand-ins. It leaves nothing behind.
func (f Flags) Demo(ctx context.Context, streams *cmdutil.Streams) error {
	ctx, stop := ui.Interruptible(ctx)
	defer stop()
	listener, err := f.listen(demoPort)
	if err != nil {
		return err
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "buddhi-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fmt.Fprintln(streams.Out, "Playing a day of pull requests: real loops and git, a stand-in GitHub and a scripted model…")
	day, err := showcase.Play(ctx, dir)
	if err != nil {
		return err
	}
	defer day.Close()
	fmt.Fprint(streams.Out, "The day stands still until you answer a question. Then watch its pull request merge.\n\n")
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return day.Run(ctx, beat) })
	both.Go(func() error { return f.serve(ctx, streams, listener, day.Pages()) })
	return both.Wait()
}
