package hub

import (
	"crypto/rsa"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// App is a GitHub App. It acts as the account Slug+"[bot]".
type App struct {
	ID   int64
	Slug string
	Key  *rsa.PublicKey
}

type installation struct {
	identity
	app         App
	user, owner *account
	created     time.Time
}

// Install gives an App write access to all of an owner's repositories, and returns the installation's id.
func (h *Hub) Install(app App, owner string) int64 {
	defer h.enter()()
	in := &installation{app: app, user: h.account(app.Slug + "[bot]"), owner: h.account(owner), created: h.now}
	in.identity = h.register("I", in)
	h.apps = append(h.apps, in)
	return in.id
}

func (r *Repo) installation() *installation {
	return find(r.hub.apps, func(in *installation) bool { return in.owner == r.owner })
}

// asApp hands over the installations of the App that signed the request.
func asApp(handle func(*call, []*installation) reply) handler {
	return func(c *call) reply {
		now := c.hub.now
		own := filter(c.hub.apps, func(in *installation) bool {
			claims := jwt.MapClaims{}
			_, err := jwt.ParseWithClaims(c.token, claims, func(*jwt.Token) (any, error) { return in.app.Key, nil },
				jwt.WithValidMethods([]string{"RS256"}), jwt.WithTimeFunc(func() time.Time { return now }),
				jwt.WithExpirationRequired(), jwt.WithIssuedAt(), jwt.WithJSONNumber())
			expires, _ := claims.GetExpirationTime()
			return err == nil && fmt.Sprint(claims["iss"]) == strconv.FormatInt(in.app.ID, 10) && expires.Sub(now) <= 10*time.Minute
		})
		if len(own) == 0 {
			return c.refuse(http.StatusUnauthorized, "A JSON web token could not be decoded")
		}
		return handle(c, own)
	}
}

func (c *call) installationJSON(in *installation) object {
	// The description demands of the account the fields of both a user and an enterprise.
	owner := fill(fill(c.hub.userJSON(in.owner), in.owner.login, "name slug"), stamp(in.created), "created_at updated_at")
	o := object{
		"id": in.id, "app_id": in.app.ID, "app_slug": in.app.Slug, "account": owner, "target_id": in.owner.id,
		"target_type": "User", "repository_selection": "all", "events": []string{}, "permissions": object{"contents": "write", "pull_requests": "write"},
	}
	fill(o, stamp(in.created), "created_at updated_at")
	fill(o, nil, "single_file_name suspended_by suspended_at")
	return fill(o, c.origin(), "access_tokens_url html_url repositories_url")
}

func (c *call) getApp(own []*installation) reply {
	in := own[0]
	o := object{
		"id": in.app.ID, "node_id": "A_" + in.app.Slug, "slug": in.app.Slug, "name": in.app.Slug, "description": nil,
		"owner": c.hub.userJSON(in.owner), "events": []string{}, "permissions": object{"contents": "write", "pull_requests": "write"},
	}
	fill(o, stamp(in.created), "created_at updated_at")
	return c.json(http.StatusOK, fill(o, c.origin(), "external_url html_url"))
}

func (c *call) listInstallations(own []*installation) reply {
	return c.json(http.StatusOK, paged(c, own, c.installationJSON))
}

func (c *call) getInstallation(own []*installation) reply {
	owner, repo := c.params["owner"], c.params["repo"]
	in := find(own, func(in *installation) bool { return strings.EqualFold(in.owner.login, owner) })
	if in == nil || repo != "" && c.hub.repo(owner+"/"+repo) == nil {
		return c.fail(notFound())
	}
	return c.json(http.StatusOK, c.installationJSON(in))
}

func (c *call) createAccessToken(own []*installation) reply {
	in := find(own, func(in *installation) bool { return in.id == c.number("id") })
	if in == nil {
		return c.fail(notFound())
	}
	expires := c.hub.now.Add(time.Hour)
	return c.json(http.StatusCreated, object{"token": c.hub.issueToken("ghs", &credential{in.user, in, expires}), "expires_at": stamp(expires)})
}

func (c *call) listInstalled() reply {
	in := c.credential.installation
	if in == nil {
		return c.fail(forbidden())
	}
	repos := filter(c.hub.repos, func(r *Repo) bool { return r.owner == in.owner })
	return c.json(http.StatusOK, object{"total_count": len(repos), "repositories": paged(c, repos, c.repoJSON)})
}
