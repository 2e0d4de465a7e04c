package webui

import (
	"context"
	"errors"
	"fmt"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/web"
)

// Inbox serves the pages of the user's own loops and agents. An answer restarts a loop that has exited.
func (f Flags) Inbox(ctx context.Context, streams *cmdutil.Streams, a *app.App) error {
	ctx, stop := ui.Interruptible(ctx)
	defer stop()
	listener, err := f.listen(inboxPort)
	if err != nil {
		return err
	}
	defer listener.Close()
	db, err := a.Store(ctx)
	if err != nil {
		return err
	}
	box, err := inbox.Open(ctx, a)
	if err != nil {
		return err
	}
	// Neither an answer file that cannot be read nor broken settings may hide a question.
	_, unread := box.Files().CatchUp(ctx)
	settings, broken := a.Settings(config.Layer{})
	if err := errors.Join(unread, broken); err != nil {
		fmt.Fprintln(streams.Err, "buddhi:", text.Clean(err.Error()))
	}
	notifiers, _ := notify.New(settings.Notify) // A fault in them is in broken.
	return f.serve(ctx, streams, listener, web.Options{
		Store: db, Clock: a.Clock, Issues: a.Issues, SignIn: web.OnePerson{Person: app.Me},
		Pings: web.Pings{Notifier: len(notifiers) > 0, Quiet: settings.QuietHours.Contains},
		Decider: func(ctx context.Context, person string) (triage.Decider, error) {
			if broken != nil {
				return triage.Decider{}, broken
			}
			return a.Decider(ctx, person, settings)
		},
		Wake: func(ctx context.Context, ref review.Ref) error {
			if problem := box.Move(ctx, ref).Problem; problem != "" {
				return errors.New(problem)
			}
			return nil
		},
	})
}
