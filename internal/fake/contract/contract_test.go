package contract

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestWhatBreaksTheContract(t *testing.T) {
	const (
		state = `{"query":"query($n:Int!){repository(owner:\"a\",name:\"b\"){pullRequest(number:$n){state}}}","variables":{"n":%s}}`
		pull  = `{"data":{"repository":{"pullRequest":{%s}}}}`
		merge = "PUT /repos/a/b/pulls/1/merge"
	)
	asked, open := fmt.Sprintf(state, "1"), fmt.Sprintf(pull, `"state":"OPEN"`)
	for name, c := range map[string]struct{ call, sent, reply, want string }{
		"sound query":     {"POST /graphql", asked, open, ""},
		"unknown field":   {"POST /graphql", `{"query":"{viewer{shoeSize}}"}`, open, "shoeSize"},
		"wrong variable":  {"POST /api/graphql", fmt.Sprintf(state, "true"), open, "variable.n"},
		"wrong enum":      {"POST /graphql", asked, fmt.Sprintf(pull, `"state":"open"`), "PullRequestState"},
		"forbidden null":  {"POST /graphql", asked, fmt.Sprintf(pull, `"state":null`), "PullRequestState!"},
		"missing field":   {"POST /graphql", asked, fmt.Sprintf(pull, ""), "state is missing"},
		"sound call":      {merge, `{"merge_method":"squash"}`, `{"merged":true,"message":"","sha":"a"}`, ""},
		"wrong body":      {merge, `{"merge_method":"SQUASH"}`, `{"merged":true,"message":"","sha":"a"}`, "merge_method"},
		"wrong reply":     {merge, `{}`, `{"merged":true,"message":""}`, "sha"},
		"unknown call":    {"GET /repos/a/b/nonsense", "", `{}`, "no such call"},
		"wrong parameter": {"GET /api/v3/repos/a/b/pulls?state=merged", "", `[]`, "state"},
	} {
		t.Run(name, func(t *testing.T) {
			heard := &complaints{TB: t}
			method, path, _ := strings.Cut(c.call, " ")
			request := httptest.NewRequest(method, path, strings.NewReader(c.sent))
			request.Header.Set("Content-Type", "application/json")
			Handler(heard, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprint(w, c.reply)
			})).ServeHTTP(httptest.NewRecorder(), request)
			if (heard.text == "") != (c.want == "") || !strings.Contains(heard.text, c.want) {
				t.Errorf("complaint %q, want one about %q", heard.text, c.want)
			}
		})
	}
}
