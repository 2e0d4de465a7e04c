package serve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/web"
)

// Link signs one person in to a server that is running with the same settings.
func Link(ctx context.Context, a *app.App, o Options) (string, error) {
	f, err := NewFleet(ctx, a, o)
	if err != nil {
		return "", err
	}
	if o.OAuthID != "" {
		return "", fmt.Errorf("this server's people sign in with %s, so it takes no link", f.forge.Name())
	}
	pages, err := f.pages(ctx, o, pagesURL(f.settings.Serve, f.settings.Serve.Listen), f.db.Wake)
	if err != nil {
		return "", err
	}
	return pages.Link(ctx)
}

func pagesURL(settings config.Serve, address string) string {
	if settings.PublicURL != "" {
		return strings.TrimRight(settings.PublicURL, "/")
	}
	if host, port, _ := net.SplitHostPort(address); host == "" || net.ParseIP(host).IsUnspecified() {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + address
}

func (f *Fleet) pages(ctx context.Context, o Options, url string, wake func(context.Context, review.Ref) error) (*web.Handler, error) {
	signIn, err := f.signIn(ctx, o)
	if err != nil {
		return nil, err
	}
	return web.New(web.Options{
		URL: url, Store: f.db, Wake: wake, SignIn: signIn, Clock: f.app.Clock, Log: f.log,
		Issues: func(context.Context, review.Repo) (forge.Issues, error) { return f.forge, nil },
		Pings:  web.Pings{Notifier: len(f.courier.Notifiers) > 0, Quiet: f.courier.Quiet},
		Decider: func(ctx context.Context, person string) (triage.Decider, error) {
			return f.app.Decider(ctx, person, f.settings)
		},
	})
}

// signIn also proves that the forge takes the server's own credentials.
func (f *Fleet) signIn(ctx context.Context, o Options) (web.SignIn, error) {
	viewer, err := f.forge.Viewer(ctx)
	if err != nil && (errors.As(err, new(*review.RefusedError)) || o.OAuthID == "" && f.settings.Serve.Owner == "") {
		return nil, err // anything else may pass, and a rate limit must not keep a server from starting
	}
	switch owner := f.settings.Serve.Owner; {
	case o.OAuthID != "":
		return web.Team{ClientID: o.OAuthID, ClientSecret: o.OAuthSecret, Forge: f.forge, OAuth: f.app.OAuth(f.forge)}, nil
	case owner != "":
		return web.OnePerson{Person: personOf(owner)}, nil
	case viewer.Bot:
		return nil, errors.New("nobody could sign in to answer: set BUDDHI_OAUTH_CLIENT_ID and BUDDHI_OAUTH_CLIENT_SECRET, or name one person with --owner")
	}
	return web.OnePerson{Person: personOf(viewer.Login)}, nil
}
