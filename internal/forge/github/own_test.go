package github_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge/github"
)

func listOwnPRs(w *world) {
	viewer := must(w.client.Viewer(w.Context())).Login
	old := must(w.hub.AddRepo(hub.RepoConfig{Name: viewer + "/old", Archived: true}))
	before := len(must(w.client.OwnPRs(w.Context())))
	w.repo.Open(hub.PRConfig{Author: "colleague", Files: hub.Files{"a": "b"}})
	for range crowded {
		old.Open(hub.PRConfig{Author: viewer, Files: hub.Files{"a": "b"}})
	}
	own := must(w.client.OwnPRs(w.Context()))
	last := own[len(own)-1]
	w.equal("the viewer's", []any{len(own), last.Ref.Name, last.Ref.Number, last.Archived}, []any{before + crowded, "old", crowded, true})
}

func TestAnOrganisationThatKeepsTheTokenOutHidesOnlyItsOwnPullRequests(t *testing.T) {
	t.Parallel()
	for kind, listed := range map[string]int{"FORBIDDEN": 1, "INTERNAL": 0} {
		api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"data": {"viewer": {"pullRequests": {"pageInfo": {},
				"nodes": [null, {"number": 7, "repository": {"name": "shop", "owner": {"login": "acme"}}}]}}},
				"errors": [{"type": "`+kind+`", "message": "No.", "path": ["viewer", "pullRequests", "nodes", 0]}]}`)
		}))
		defer api.Close()
		own, err := must(github.New(github.Options{APIURL: api.URL, Token: "token"})).OwnPRs(t.Context())
		if len(own) != listed || (err == nil) != (listed > 0) {
			t.Errorf("after an error of type %s: %+v, %v", kind, own, err)
		}
	}
}
