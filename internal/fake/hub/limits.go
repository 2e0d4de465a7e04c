package hub

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub/graph"
)

// Limits are rate limits for each account. A zero turns that limit off.
type Limits struct {
	// PerHour is the primary limit: GraphQL points and, counted apart, REST requests.
	PerHour int
	// WritesPerMinute and WritesPerHour are the secondary limits on content-creating requests.
	WritesPerMinute, WritesPerHour int
}

// GitHubLimits gives the documented limits for a user's token.
func GitHubLimits() Limits { return Limits{PerHour: 5000, WritesPerMinute: 80, WritesPerHour: 500} }

// SetLimits changes the limits. What has been spent stays spent.
func (h *Hub) SetLimits(limits Limits) {
	defer h.enter()()
	h.opts.Limits = limits
}

// Usage counts what all clients have asked.
type Usage struct {
	Requests    int // of any kind, refused ones too
	Points      int // charged for GraphQL
	REST        int // charged REST requests
	NotModified int
	Writes      int // requests that were let through to write
	Limited     int // refused by a rate limit
}

// Usage gives the counters.
func (h *Hub) Usage() Usage {
	defer h.enter()()
	return h.usage
}

type allowance struct {
	used      int
	reset     time.Time
	exhausted bool
	writes    []time.Time
}

func (c *call) allowanceFor(resource string) *allowance {
	key := c.Login + " " + resource
	if c.hub.allowances[key] == nil {
		c.hub.allowances[key] = &allowance{}
	}
	return c.hub.allowances[key]
}

func (c *call) resource() string {
	if c.Path == "/graphql" {
		return "graphql"
	}
	return "core"
}

func (c *call) hourly() int { return cmp.Or(c.hub.opts.Limits.PerHour, GitHubLimits().PerHour) }

func (c *call) remaining() int {
	if c.allowance.exhausted {
		return 0
	}
	return max(0, c.hourly()-c.allowance.used)
}

func (c *call) spend(points int) {
	if c.hub.opts.Limits.PerHour > 0 {
		c.allowance.used += points
	}
	c.header.Set("X-Ratelimit-Limit", strconv.Itoa(c.hourly()))
	c.header.Set("X-Ratelimit-Remaining", strconv.Itoa(c.remaining()))
	c.header.Set("X-Ratelimit-Used", strconv.Itoa(c.hourly()-c.remaining()))
	c.header.Set("X-Ratelimit-Reset", strconv.FormatInt(c.allowance.reset.Unix(), 10))
	c.header.Set("X-Ratelimit-Resource", c.resource())
}

func (c *call) limit() (refusal reply, limited bool) {
	now := c.hub.now
	c.allowance = c.allowanceFor(c.resource())
	if !now.Before(c.allowance.reset) {
		*c.allowance = allowance{reset: now.Add(time.Hour).Truncate(time.Second)}
	}
	if c.fault.PrimaryLimit > 0 {
		c.allowance.exhausted, c.allowance.reset = true, now.Add(c.fault.PrimaryLimit).Truncate(time.Second)
	}
	c.spend(0)
	if c.remaining() == 0 {
		c.hub.usage.Limited++
		if c.Path == "/graphql" {
			return reply{http.StatusOK, c.header, graph.Errorf("RATE_LIMITED", "API rate limit exceeded for user ID %d.", c.viewer.id).Reply()}, true
		}
		return c.refuse(http.StatusForbidden, "API rate limit exceeded for this user."), true
	}
	wait := c.fault.SecondaryLimit
	if wait == 0 && c.Write {
		wait = c.admitWrite()
	}
	if wait == 0 {
		return reply{}, false
	}
	c.hub.usage.Limited++
	c.header.Set("Retry-After", strconv.Itoa(int((wait+time.Second-1)/time.Second)))
	return c.refuse(http.StatusForbidden, "You have exceeded a secondary rate limit."), true
}

// admitWrite counts a write, or gives how long it must wait.
func (c *call) admitWrite() (wait time.Duration) {
	a, limits, now := c.allowanceFor("writes"), c.hub.opts.Limits, c.hub.now
	for window, most := range map[time.Duration]int{time.Minute: limits.WritesPerMinute, time.Hour: limits.WritesPerHour} {
		if most > 0 && len(a.writes) >= most {
			wait = max(wait, a.writes[len(a.writes)-most].Add(window).Sub(now))
		}
	}
	if wait == 0 {
		c.hub.usage.Writes++
		a.writes = append(a.writes, now)
	}
	return wait
}
