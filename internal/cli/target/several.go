package target

import (
	"context"
	"slices"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Finder finds several pull requests from one place, with one client for each host. It is not safe for concurrent use.
type Finder struct {
	here    place
	sites   map[string]forge.Site
	clients map[string]forge.Forge
}

// Finder reads the flags and the checkout. It sends no request.
func (f Flags) Finder(ctx context.Context, a *app.App) (*Finder, error) {
	here, err := f.look(ctx, a)
	return &Finder{here: here, sites: map[string]forge.Site{here.repo.Host: here.site}, clients: map[string]forge.Forge{}}, err
}

// Here gives --repo, or else the checkout's repository. Where there is none, it has only its Host.
func (f *Finder) Here() review.Repo { return f.here.repo }

// Parse reads PR arguments, and drops repeats.
func (f *Finder) Parse(ctx context.Context, args []string) (refs []review.Ref, err error) {
	for _, arg := range args {
		ref, site, err := f.here.parse(ctx, arg)
		if err != nil {
			return nil, err
		}
		if f.sites[ref.Host] = site; !slices.ContainsFunc(refs, func(other review.Ref) bool { return other.Key() == ref.Key() }) {
			refs = append(refs, ref)
		}
	}
	return refs, nil
}

// Client signs in to this place's host, or to one that Parse has met.
func (f *Finder) Client(ctx context.Context, host string) (forge.Forge, error) {
	if f.clients[host] == nil {
		client, err := f.here.app.Forge(ctx, app.ForgeOptions{Site: f.sites[host]})
		if err != nil {
			return nil, err
		}
		f.clients[host] = client
	}
	return f.clients[host], nil
}

// PR completes a pull request's name.
func (f *Finder) PR(ctx context.Context, ref review.Ref) (pr PR, err error) {
	if pr.Ref = ref; f.here.checkout.has(ref.Repo) {
		pr.Checkout = f.here.checkout.dir
	}
	pr.Client, err = f.Client(ctx, ref.Host)
	return pr, err
}
