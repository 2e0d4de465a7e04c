package gitea

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// roster is what the viewer can learn of who may write to a repository.
type roster struct {
	viewer forge.Permission
	// assignable holds, by login in lower case, those who can be assigned an issue: every writer, and every member of a team
	// that may so much as read pull requests. The value is true for those who are known to write.
	assignable map[string]bool
	// teamsHidden is true when the viewer cannot see who is in a team that does not write.
	teamsHidden bool
}

type team struct {
	row
	Permission string
	Units      map[string]string `json:"units_map"`
}

func (t team) writes() bool {
	writing := []string{"write", "admin", "owner"}
	return t.Permission == "owner" || t.Permission == "admin" || slices.Contains(writing, t.Units["repo.code"])
}

// Permission implements forge.Repos. Gitea has no call that tells a writer who else may write, so the answer is pieced
// together. Someone who cannot be shown to write has PermissionRead or PermissionNone.
func (c *Client) Permission(ctx context.Context, repo review.Repo, login string) (forge.Permission, error) {
	if !forge.ValidName(login, "-_.") || strings.Trim(login, ".") == "" {
		return forge.PermissionNone, nil
	}
	viewer, err := c.userOf(ctx, c.token)
	if err != nil {
		return forge.PermissionNone, err
	}
	known, err := c.roster(ctx, repo)
	if err != nil {
		return forge.PermissionNone, err
	}
	if strings.EqualFold(login, viewer.Login) {
		return known.viewer, nil
	}
	stated := forge.PermissionNone
	if known.viewer == forge.PermissionAdmin {
		stated, err = c.statedPermission(ctx, repo, login)
	}
	switch writes, listed := known.assignable[strings.ToLower(login)]; {
	case err != nil || stated.Writes():
		return stated, err
	case writes && strings.EqualFold(login, repo.Owner):
		return forge.PermissionAdmin, nil
	case writes:
		return forge.PermissionWrite, nil
	case listed:
		return forge.PermissionRead, nil
	}
	return stated, nil
}

// statedPermission is for admins only. It overlooks what a team grants unit by unit, so only its yes is final.
func (c *Client) statedPermission(ctx context.Context, repo review.Repo, login string) (forge.Permission, error) {
	return c.access.Load(ctx, repo.Key()+"@"+strings.ToLower(login), func() (forge.Permission, error) {
		r := about(repo, fmt.Sprintf("read what %s may do in %s", login, repo), "collaborators", login, "permission")
		switch reply, err := call[struct{ Permission string }](ctx, c, r); {
		case missing(err):
			return forge.PermissionNone, nil
		case err != nil:
			return forge.PermissionNone, err
		case reply.Permission == "":
			return forge.PermissionNone, r.unanswered()
		case reply.Permission == "owner":
			return forge.PermissionAdmin, nil
		default:
			return forge.Permission(strings.ToUpper(reply.Permission)), nil
		}
	})
}

func (c *Client) roster(ctx context.Context, repo review.Repo) (roster, error) {
	if err := c.serves(repo); err != nil {
		return roster{}, err
	}
	return c.rosters.Load(ctx, repo.Key(), func() (roster, error) {
		settings, err := c.repository(ctx, repo)
		if err != nil {
			return roster{}, err
		}
		known, what := roster{viewer: settings.permission(), assignable: map[string]bool{}}, "read who may write to "+repo.String()
		assignees, err := list[user](ctx, c, about(repo, what, "assignees"))
		if err != nil {
			return roster{}, err
		}
		writes, hidden, err := c.teamWriters(ctx, about(repo, what, "teams"))
		known.teamsHidden = hidden
		for _, u := range assignees {
			known.assignable[strings.ToLower(u.Login)] = err == nil && writes(u)
		}
		return known, err
	})
}

// teamWriters tells which assignees write: those in a team that does, and those in none that does not.
// A team shows its members only to them, and only to a token with the scope read:organization.
func (c *Client) teamWriters(ctx context.Context, r request) (writes func(user) bool, unread bool, err error) {
	teams, err := list[team](ctx, c, r)
	if err != nil && forge.StatusOf(err) != http.StatusMethodNotAllowed { // which says that the owner is a person
		return nil, false, err
	}
	inWriting, inLesser := map[int64]bool{}, map[int64]bool{}
	if !slices.ContainsFunc(teams, func(t team) bool { return !t.writes() }) {
		teams = nil
	}
	for _, t := range teams {
		r.path = "/teams/" + t.key() + "/members"
		members, err := list[user](ctx, c, r)
		if err != nil && !hidden(err) {
			return nil, false, err
		}
		unread = unread || err != nil && !t.writes()
		for _, u := range members {
			inWriting[u.ID], inLesser[u.ID] = inWriting[u.ID] || t.writes(), inLesser[u.ID] || !t.writes()
		}
	}
	return func(u user) bool { return inWriting[u.ID] || !unread && !inLesser[u.ID] }, unread, nil
}

// identifier asks about everyone who takes part in a pull request. Where the teams leave it open whether an assignee writes,
// Gitea may have shown it on the pull request: by calling their review official, or by taking their push.
func (c *Client) identifier(ctx context.Context, repo review.Repo, p pull, t talk) (func(user) review.Actor, error) {
	people, shown := []user{p.User}, map[int64]bool{}
	for _, e := range t.events {
		if e.Type == eventComment {
			people = append(people, e.User)
		}
	}
	// The first push is the opening, which any reader can do from a branch that exists.
	pushes := slices.DeleteFunc(slices.Clone(t.events), func(e event) bool { return e.Type != eventPush || p.fork() || p.Head.Branch == "" })
	for _, e := range pushes[min(1, len(pushes)):] {
		shown[e.User.ID] = true
	}
	for _, r := range t.reviews {
		people, shown[r.User.ID] = append(people, r.User), shown[r.User.ID] || r.Official
		for _, comment := range r.inline {
			if people = append(people, comment.User); comment.Resolver != nil {
				people = append(people, *comment.Resolver)
			}
		}
	}
	known, err := c.roster(ctx, repo)
	writers := map[int64]bool{}
	for _, u := range people {
		if _, asked := writers[u.ID]; !asked && u.ID > 0 && err == nil {
			var permission forge.Permission
			permission, err = c.Permission(ctx, repo, u.Login)
			_, assignable := known.assignable[strings.ToLower(u.Login)]
			writers[u.ID] = permission.Writes() || assignable && shown[u.ID]
		}
	}
	return func(u user) review.Actor {
		actor := u.actor()
		_, assignable := known.assignable[strings.ToLower(u.Login)]
		actor.Writer, actor.MayWrite = writers[u.ID], !writers[u.ID] && assignable && known.teamsHidden
		return actor
	}, err
}
