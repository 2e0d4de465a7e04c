package forge

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestWhatADescriptionDependsOn(t *testing.T) {
	issues := map[int]string{
		1: `{"state":"open"}`, 2: `{"state":"open","pull_request":{"merged_at":null}}`, 3: `{"state":"closed"}`,
		4: `{"state":"closed","pull_request":{"merged_at":"2026-01-05T09:00:00Z"}}`, 5: `{"state":"closed","pull_request":{"merged_at":null}}`,
	}
	read := func(ref review.Ref) (issue IssueState, err error) {
		if ref.Owner != "acme" {
			t.Errorf("%s was read", ref)
		}
		if issues[ref.Number] == "" {
			return issue, &review.RefusedError{}
		}
		err = json.Unmarshal([]byte(issues[ref.Number]), &issue)
		return issue, err
	}
	pr := review.PullRequest{Author: review.Actor{Writer: true}, State: review.PROpen, Ref: review.Ref{Repo: review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}, Number: 9}}
	for body, want := range map[string]string{
		"Depends on #2.": "shop#2 OPEN",
		"**Blocked by:** #1, #4 and acme/api#2, but fixes #5":             "shop#1 OPEN, api#2 OPEN",
		"DEPENDS ON:\r\n- [x] #3\r\n- [ ] PR #5\r\n\r\nFixes #1":          "shop#5 CLOSED",
		"Merge after [#2](https://github.com/acme/shop/pull/2)":           "shop#2 OPEN",
		"Blocked on https://github.com/acme/api/issues/1":                 "api#1 OPEN",
		"Depends on #1 (the API) and #2":                                  "shop#1 OPEN, shop#2 OPEN",
		"Depends on:\n\n1. #1 The API\n2. #2 The page\n\n#5 was given up": "shop#1 OPEN, shop#2 OPEN",
		"No longer depends on #1, and is not blocked by #2":               "",
		"Depends on upstream/lib#1 and #77":                               "lib#1 , shop#77 ",
		"It depends on 2 things; see #1. It depends on #9, itself":        "",
		"<!-- Depends on #1 --> ~~Depends on #2~~ `blocked by #1`":        "",
	} {
		pr.Body = body
		awaited, err := Awaited(pr, read)
		var got []string
		for _, on := range awaited {
			got = append(got, fmt.Sprintf("%s#%d %s", on.Ref.Name, on.Ref.Number, on.State))
		}
		if strings.Join(got, ", ") != want || err != nil {
			t.Errorf("%q: got %q (%v), want %q", body, got, err, want)
		}
	}

	pr.Author.Writer, pr.Body = false, "Depends on acme/secret#1"
	if got, _ := Awaited(pr, read); got[0].State != "" {
		t.Errorf("a stranger learns %+v", got)
	}

	down := errors.New("502")
	pr.Body = "Depends on #2"
	if _, err := Awaited(pr, func(review.Ref) (IssueState, error) { return IssueState{}, down }); !errors.Is(err, down) {
		t.Errorf("a failure gave %v", err)
	}
}

func BenchmarkAHostileDescription(b *testing.B) {
	for _, unit := range []string{"<!--`a` ", "~~`a` ", "depends on #1 (", " (a"} {
		pr := review.PullRequest{Body: strings.Repeat(unit, 65536/len(unit))}
		b.Run(unit, func(b *testing.B) {
			for b.Loop() {
				dependencies(pr)
			}
		})
	}
}
