package hub

import (
	"cmp"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

type handler func(*call) reply

// route is a method and a path, in which {name} is one segment and {name...} the rest.
type route struct {
	pattern string
	handle  handler
}

const repoPath = " /repos/{owner}/{repo}"

func routes() []route {
	return []route{
		{"GET /user", (*call).getUser},
		{"GET /user/repos", (*call).listRepos},
		{"GET /users/{owner}/repos", (*call).listRepos},
		{"GET /orgs/{owner}/repos", (*call).listRepos},
		{"GET /installation/repositories", (*call).listInstalled},
		{"POST /user/repos", (*call).createRepo},
		{"POST /orgs/{owner}/repos", (*call).createRepo},
		{"GET" + repoPath, inRepo((*call).getRepo)},
		{"GET" + repoPath + "/collaborators/{user}/permission", inRepo((*call).getPermission)},
		{"GET" + repoPath + "/rules/branches/{branch...}", inRepo((*call).getRules)},
		{"GET" + repoPath + "/contents/{path...}", inRepo((*call).getContents)},
		{"GET" + repoPath + "/actions/jobs/{id}/logs", inRepo((*call).getLogLink)},
		{"GET" + repoPath + "/check-runs/{id}/annotations", inRepo((*call).listAnnotations)},
		{"POST" + repoPath + "/actions/runs/{id}/rerun-failed-jobs", inRepo((*call).rerun)},
		{"GET" + repoPath + "/pulls", inRepo((*call).listPulls)},
		{"POST" + repoPath + "/pulls", inRepo((*call).createPull)},
		{"GET" + repoPath + "/pulls/{number}", inPR((*call).getPull)},
		{"PUT" + repoPath + "/pulls/{number}/merge", inPR((*call).mergePull)},
		{"POST" + repoPath + "/pulls/{number}/requested_reviewers", inPR((*call).requestReviewers)},
		{"POST" + repoPath + "/pulls/{number}/reviews", inPR((*call).postReview)},
		{"GET" + repoPath + "/issues", inRepo((*call).listIssues)},
		{"POST" + repoPath + "/issues", inRepo((*call).createIssue)},
		{"GET" + repoPath + "/issues/{number}", inRepo((*call).getIssue)},
		{"GET" + repoPath + "/issues/{number}/comments", inPR((*call).listComments)},
		{"POST" + repoPath + "/issues/{number}/comments", inPR((*call).postComment)},
		{"PATCH" + repoPath + "/issues/comments/{id}", inRepo((*call).patchComment)},
	}
}

// openRoutes take no ordinary token.
func openRoutes() []route {
	return []route{
		{"GET /_logs/{id}/{until}", (*call).getLog},
		{"GET /app", asApp((*call).getApp)},
		{"GET /app/installations", asApp((*call).listInstallations)},
		{"GET" + repoPath + "/installation", asApp((*call).getInstallation)},
		{"GET /orgs/{owner}/installation", asApp((*call).getInstallation)},
		{"GET /users/{owner}/installation", asApp((*call).getInstallation)},
		{"POST /app/installations/{id}/access_tokens", asApp((*call).createAccessToken)},
		{"GET /login/oauth/authorize", (*call).authorize},
		{"POST /login/oauth/access_token", (*call).exchangeCode},
	}
}

func (c *call) match(table []route) (handler, bool) {
	if c.Path == "/graphql" {
		return nil, false
	}
	for _, r := range table {
		if c.params = bind(r.pattern, c.Method+" "+c.Path); c.params != nil {
			return r.handle, true
		}
	}
	return nil, false
}

func bind(pattern, path string) map[string]string {
	params := map[string]string{}
	for want := range strings.SplitSeq(pattern, "/") {
		got, rest, _ := strings.Cut(path, "/")
		switch {
		case strings.HasSuffix(want, "...}"):
			params[strings.Trim(want, "{.}")], rest = path, ""
		case strings.HasPrefix(want, "{") && got != "":
			params[strings.Trim(want, "{}")] = got
		case want != got:
			return nil
		}
		path = rest
	}
	if path != "" {
		return nil
	}
	return params
}

func inRepo(handle func(*call, *Repo) reply) handler {
	return func(c *call) reply {
		if r := c.hub.repo(c.params["owner"] + "/" + c.params["repo"]); c.sees(r) {
			return handle(c, r)
		}
		return c.fail(notFound())
	}
}

func inPR(handle func(*call, *PR) reply) handler {
	return inRepo(func(c *call, r *Repo) reply {
		if p := r.pr(int(c.number("number"))); p != nil {
			return handle(c, p)
		}
		return c.fail(notFound())
	})
}

func (c *call) number(param string) int64 {
	n, _ := strconv.ParseInt(c.params[param], 10, 64) // nothing has the number 0
	return n
}

func (c *call) input() input {
	var in input
	_ = json.Unmarshal(c.body, &in) // a broken body is refused for its missing fields
	return in
}

func (c *call) option(name string) string { return c.http.URL.Query().Get(name) }

func (c *call) page() int {
	page, _ := strconv.ParseUint(c.option("page"), 10, 20)
	return max(1, int(page))
}

// paged gives the page that was asked for, and sets the Link header.
func paged[T any](c *call, items []T, render func(T) object) []object {
	asked, _ := strconv.ParseUint(c.option("per_page"), 10, 20)
	size := min(100, cmp.Or(int(asked), 30))
	from, to := min(len(items), (c.page()-1)*size), min(len(items), c.page()*size)
	if to < len(items) {
		query := c.http.URL.Query()
		query.Set("page", strconv.Itoa(c.page()+1))
		c.header.Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, c.origin(), c.http.URL.EscapedPath(), query.Encode()))
	}
	page := []object{}
	for _, item := range items[from:to] {
		page = append(page, render(item))
	}
	return page
}

func (c *call) conditional(answer reply) reply {
	if c.Write || answer.status != http.StatusOK {
		return answer
	}
	tag := fmt.Sprintf(`W/"%x"`, sha1.Sum(answer.body))
	answer.header.Set("ETag", tag)
	if c.http.Header.Get("If-None-Match") == tag {
		answer.status, answer.body = http.StatusNotModified, nil
	}
	return answer
}
