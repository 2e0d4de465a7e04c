// Package gitea reads and writes pull requests on Gitea, and on Forgejo as far as its API is the same.
package gitea

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	apiPath    = "/api/v1"
	forgejo    = "Forgejo"
	cureSignIn = "set GITEA_TOKEN to a token with the scopes write:repository, write:issue and read:user"
)

// Options configures a Client. It needs URL and Token.
type Options struct {
	// URL is the server's address: scheme://host[:port][/subpath].
	URL   string
	Token string
	// SummonsToken is another user's token for summons.
	SummonsToken string
	// Transport is http.DefaultTransport by default.
	Transport http.RoundTripper
	// Clock is the system's by default.
	Clock clock.Clock
	// Conflicts asks git whether pr.Head conflicts with pr.Base, since Gitea says the same of a conflict,
	// a draft and a check that is under way. Without it, a conflict shows as review.MergeUnknown.
	Conflicts func(ctx context.Context, pr review.PullRequest) (bool, error)
}

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	url          *url.URL
	token        string
	summonsToken string
	http         *http.Client
	clock        clock.Clock
	askGit       func(context.Context, review.PullRequest) (bool, error)

	viewers   *cache.Cache[user] // by token
	versions  *cache.Cache[string]
	rosters   *cache.Cache[roster]
	access    *cache.Cache[forge.Permission]
	conflicts *cache.Cache[bool]
	pasts     *cache.Cache[review.PastChecks]
	seen      *cache.Cache[string] // what Changed last saw of each pull request
	summoned  *cache.Cache[bool]   // the reviews that this client has requested
}

var _ forge.Forge = (*Client)(nil)

// New makes a client. It sends no request.
func New(o Options) (*Client, error) {
	if o.Clock == nil {
		o.Clock = clock.System{}
	}
	c := &Client{
		http: forge.NewHTTPClient(o.Transport), clock: o.Clock, askGit: o.Conflicts,
		viewers:   cache.New[user](o.Clock, forge.SettingsLife),
		versions:  cache.New[string](o.Clock, forge.SettingsLife),
		rosters:   cache.New[roster](o.Clock, forge.SettingsLife),
		access:    cache.New[forge.Permission](o.Clock, forge.SettingsLife),
		conflicts: cache.New[bool](o.Clock, forge.HintLife),
		pasts:     cache.New[review.PastChecks](o.Clock, forge.HintLife),
		seen:      cache.New[string](o.Clock, forge.HintLife),
		summoned:  cache.New[bool](o.Clock, forge.HintLife),
	}
	var err error
	if c.url, err = parseURL(o.URL); err != nil {
		return nil, err
	}
	if c.token, err = forge.TrimToken(c.Host(), o.Token, cureSignIn); err != nil {
		return nil, err
	}
	if c.summonsToken, err = forge.TrimToken(c.Host(), cmp.Or(o.SummonsToken, c.token), "correct the token for summons"); err != nil {
		return nil, err
	}
	return c, nil
}

func parseURL(address string) (*url.URL, error) {
	u, ok := forge.PlainURL(address)
	if !ok {
		return nil, &review.RefusedError{Problem: "the server's address is not a plain URL", Cure: "write it as https://HOST, or https://HOST/FOLDER"}
	}
	u.Host = strings.ToLower(u.Host)
	if u.Scheme == "https" {
		u.Host = strings.TrimSuffix(u.Host, ":443") // as in a repository's name
	}
	return u, nil
}

// Probe reports whether a Gitea or a Forgejo is at an address. It sends no token.
func Probe(ctx context.Context, transport http.RoundTripper, address string) (bool, error) {
	u, err := parseURL(address)
	if err != nil {
		return false, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String()+apiPath+"/version", nil)
	if err != nil {
		return false, err
	}
	res, err := forge.Exchange(forge.NewHTTPClient(transport), req, "")
	switch {
	case err != nil:
		return false, fmt.Errorf("could not reach %s: %w", u.Host, err)
	case res.InTrouble(), res.Status == http.StatusTooManyRequests:
		return false, fmt.Errorf("could not tell what %s is: it says %d %s", u.Host, res.Status, res.Message())
	case res.Status == http.StatusForbidden:
		return strings.HasPrefix(res.Message(), "Only signed in user is allowed to call APIs"), nil
	}
	var reply map[string]string
	return res.Status == http.StatusOK && json.Unmarshal(res.Body, &reply) == nil && len(reply) == 1 && reply["version"] != "", nil
}

// Name implements forge.Account. Only a snapshot tells Forgejo apart.
func (c *Client) Name() string { return "Gitea" }

// Host is the server's host and port, in lower case.
func (c *Client) Host() string { return c.url.Host }

// Viewer implements forge.Account.
func (c *Client) Viewer(ctx context.Context) (review.Actor, error) {
	viewer, err := c.userOf(ctx, c.token)
	return viewer.actor(), err
}

func (c *Client) userOf(ctx context.Context, token string) (user, error) {
	return c.viewers.Load(ctx, token, func() (user, error) {
		r := request{what: "sign in to " + c.Host(), path: "/user", token: token}
		viewer, err := call[user](ctx, c, r)
		if err == nil && viewer.Login == "" {
			err = r.unanswered()
		}
		return viewer, err
	})
}

// Token implements forge.Account.
func (c *Client) Token(_ context.Context, repo review.Repo) (string, error) {
	if err := c.serves(repo); err != nil {
		return "", err
	}
	return c.token, nil
}

// serves keeps one host's token and answers from being used for another host's repository.
func (c *Client) serves(repo review.Repo) error {
	if repo.Host == "" || strings.EqualFold(repo.Host, c.Host()) {
		return nil
	}
	return &review.RefusedError{
		Problem: fmt.Sprintf("%s is on %s, but Buddhi is signed in to %s", repo, repo.Host, c.Host()), Cure: "name the repository by its URL",
	}
}

// page gives a repository's page. It is built here and never read from a reply, since git is given the token for it.
func (c *Client) page(repo review.Repo) string {
	return c.url.String() + strings.TrimPrefix(forge.RepoPath(repo), "/repos")
}

func (c *Client) abilities(ctx context.Context) (review.Forge, error) {
	version, err := c.versions.Load(ctx, "", func() (string, error) {
		reply, err := call[struct{ Version string }](ctx, c, request{what: "read the version of " + c.Host(), path: "/version"})
		return reply.Version, err
	})
	return abilitiesOf(version), err
}

// abilitiesOf leaves out logs and re-runs: a status names its run by a number, and only an owner can find the run's id.
func abilitiesOf(version string) review.Forge {
	if strings.Contains(version, "+gitea-") {
		return review.Forge{Name: forgejo, RepeatsMerges: true}
	}
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // an unknown version can do nothing more
	return review.Forge{Name: "Gitea", RepeatsMerges: true, ResolvesThreads: major > 1 || major == 1 && minor >= 26}
}
