// Package github reads and writes pull requests through GitHub's GraphQL and REST APIs.
package github

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const publicHost = "github.com"

// Options configures a Client. It needs Token or App.
type Options struct {
	// Host is github.com by default.
	Host string
	// APIURL replaces the host's REST base URL. GraphQL is at /graphql below it, or beside a final /v3.
	APIURL string
	// Token is a user's token; see FindToken.
	Token string
	// App signs in as a GitHub App, in place of Token.
	App *App
	// SummonsToken is a user's token for summons, which some reviewers ignore from an App.
	SummonsToken string
	// Transport is http.DefaultTransport by default.
	Transport http.RoundTripper
	// Clock is the system's by default.
	Clock clock.Clock
	// Limits shares rate limits with other processes. By default they are this client's alone.
	Limits Limits
	// Unpaced turns off write spacing and content limits. It is for stand-ins only.
	Unpaced bool
}

// Client talks to one GitHub host. It is safe for concurrent use.
type Client struct {
	host       string
	overridden bool // the API is not at the host's own address
	restURL    string
	graphURL   string
	following  *http.Client // follows a renamed repository's redirects
	direct     *http.Client // follows none
	clock      clock.Clock
	pacer      *pacer
	account    tokenSource
	summoner   tokenSource
	app        *appSource // nil for a user

	rulesets    *cache.Cache[[]branchRule]
	permissions *cache.Cache[forge.Permission]
	pasts       *cache.Cache[review.PastChecks]
	etags       *cache.Cache[string]
	branches    *cache.Cache[string] // each pull request's head branch
}

// New makes a client. It sends no request.
func New(o Options) (*Client, error) {
	if o.Clock == nil {
		o.Clock = clock.System{}
	}
	if o.Limits == nil {
		o.Limits = newMemoryLimits()
	}
	c := &Client{
		host:        auth.NormalizeHostname(cmp.Or(o.Host, publicHost)),
		overridden:  o.APIURL != "",
		following:   forge.NewHTTPClient(o.Transport),
		direct:      forge.NewHTTPClient(o.Transport),
		clock:       o.Clock,
		pacer:       &pacer{limits: o.Limits, clock: o.Clock, unpaced: o.Unpaced},
		rulesets:    cache.New[[]branchRule](o.Clock, forge.SettingsLife),
		permissions: cache.New[forge.Permission](o.Clock, forge.SettingsLife),
		pasts:       cache.New[review.PastChecks](o.Clock, forge.HintLife),
		etags:       cache.New[string](o.Clock, forge.HintLife),
		branches:    cache.New[string](o.Clock, forge.HintLife),
	}
	c.direct.CheckRedirect = never
	var err error
	if c.restURL, c.graphURL, err = endpoints(c.host, o.APIURL); err != nil {
		return nil, err
	}
	if o.App != nil {
		c.app, err = newAppSource(c, *o.App)
		c.account = c.app
	} else {
		c.account, err = userToken(c.host, o.Token)
	}
	c.summoner = c.account
	if err == nil && o.SummonsToken != "" {
		c.summoner, err = userToken(c.host, o.SummonsToken)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

var _ forge.Forge = (*Client)(nil)

// abilities is the same on every GitHub host.
var abilities = review.Forge{Name: "GitHub", ResolvesThreads: true, QueuesMerges: true, GivesLogs: true, RerunsChecks: true}

// Name implements forge.Account.
func (c *Client) Name() string { return abilities.Name }

// Host is the host that the client talks to.
func (c *Client) Host() string { return c.host }

func endpoints(host, override string) (rest, graph string, err error) {
	switch {
	case override != "":
		u, ok := forge.PlainURL(override)
		if !ok {
			return "", "", &review.RefusedError{Problem: "GitHub's API address is not a plain URL", Cure: "write it as https://HOST/api/v3"}
		}
		rest = u.String()
	case !forge.ValidHost(host):
		return "", "", &review.RefusedError{Problem: fmt.Sprintf("%q is not a host name", host), Cure: "write it as github.com, with no scheme or path"}
	case auth.IsEnterprise(host):
		rest = "https://" + host + "/api/v3"
	default:
		rest = "https://api." + host
	}
	return rest, strings.TrimSuffix(rest, "/v3") + "/graphql", nil
}

func never(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
