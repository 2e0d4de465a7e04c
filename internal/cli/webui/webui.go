// Package webui is the --web flag of inbox and demo: the web pages for one person, on loopback.
package webui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cli/go-gh/v2/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/web"
)

// The usual ports keep a bookmark, and its session, good from one run to the next.
const (
	inboxPort = 7468
	demoPort  = 7469
)

// Flags says whether and where to serve the pages.
type Flags struct {
	On        bool
	port      uint16
	noBrowser bool
}

// Add registers the flags.
func (f *Flags) Add(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVar(&f.On, "web", false, usage)
	cmd.Flags().Uint16Var(&f.port, "port", 0, "with --web, listen on this `port` of 127.0.0.1")
	cmd.Flags().BoolVar(&f.noBrowser, "no-browser", false, "with --web, only print the link")
}

// Check refuses the other flags without --web.
func (f Flags) Check() error {
	if !f.On && f != (Flags{}) {
		return cmdutil.Usagef("--port and --no-browser need --web")
	}
	return nil
}

func (f Flags) listen(usual int) (net.Listener, error) {
	at := func(port int) (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)) }
	if f.port != 0 {
		listener, err := at(int(f.port))
		if err != nil {
			return nil, fmt.Errorf("%w: choose another --port, or leave it out", err)
		}
		return listener, nil
	}
	if listener, err := at(usual); err == nil {
		return listener, nil
	}
	return at(0)
}

// serve prints a sign-in link, and serves until ctx ends.
func (f Flags) serve(ctx context.Context, streams *cmdutil.Streams, listener net.Listener, o web.Options) error {
	o.URL = "http://" + listener.Addr().String()
	o.Log = slog.New(slog.NewTextHandler(streams.Err, &slog.HandlerOptions{Level: slog.LevelWarn}))
	pages, err := web.New(o)
	if err != nil {
		return err
	}
	link, err := pages.Link(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(streams.Out, "Open this link within %s. It signs in one browser, once.\n\n  %s\n\nCtrl-C stops the pages.\n", text.Span(web.LinkLife), link)
	if streams.CanPrompt() && !f.noBrowser {
		// Some launchers return only when the browser is closed. If there is none, the link is on the screen.
		go func() { _ = browser.New("", io.Discard, io.Discard).Browse(link) }()
	}
	const patience = 2 * time.Second
	server := &http.Server{Handler: pages, ReadTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// An answer that is on its way is let through.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
