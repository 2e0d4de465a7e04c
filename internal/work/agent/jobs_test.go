package agent_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

var twoTasks = []review.Task{{Point: "first"}, {Point: "second"}}

func TestFixMapsClaimsAndPaths(t *testing.T) {
	dir := t.TempDir()
	reply := fmt.Sprintf(`{"claims":[{"task":"t2","result":"Already fixed","files":[%q,"../x"],"summary":"a\nb"},
		{"task":"t1","result":"done"},{"task":"t3","result":"fixed"}],"deletes":["./old.go"],"renames":[{"from":"a","to":"b/c"}]}`,
		filepath.Join(dir, "sub", "x.go"))
	got, _, err := agent.New(says(reply)).Fix(t.Context(), agent.FixCall{Dir: dir, Tasks: twoTasks})
	want := agent.FixReply{
		Claims:  []agent.Claim{{Point: "second", Result: agent.AlreadyFixed, Files: []string{"sub/x.go"}, Summary: "a b"}},
		Deletes: []string{"old.go"}, Renames: []agent.Rename{{From: "a", To: "b/c"}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestFixRefusesPathsOutsideTheRepositoryAndIsNotRepeated(t *testing.T) {
	for _, path := range []string{"../x", "a/../../x", t.TempDir(), ".git", "sub/.GIT/config", ".", ""} {
		for _, form := range []string{`"deletes":[%q]`, `"renames":[{"from":"a","to":%q}]`, `"renames":[{"from":%q,"to":"a"}]`} {
			reply := `{"claims":[{"task":"t1","result":"fixed"}],` + fmt.Sprintf(form, path) + "}"
			_, usage, err := agent.New(says(reply)).Fix(t.Context(), agent.FixCall{Dir: t.TempDir(), Tasks: twoTasks})
			if !errors.Is(err, agent.ErrUnusable) || usage.Launches != 1 {
				t.Errorf("%s: %+v, %v", reply, usage, err)
			}
		}
	}
}

func TestNoVerdictIsNotAPass(t *testing.T) {
	const pass = `{"task":"t1","ok":true}`
	for reply, want := range map[string][2]bool{
		`{"checks":[` + pass + `,{"task":"t2","ok":true}]}`:  {true, true},
		`{"checks":[` + pass + `]}`:                          {true, false},
		`{"checks":[` + pass + `,{"task":"t2"}]}`:            {true, false},
		`{"checks":[` + pass + `,{"task":"t1","ok":false}]}`: {},
		`{"checks":[{"task":"t1","ok":false},` + pass + `]}`: {},
		"All ok.": {},
	} {
		checks, _, err := agent.New(says(reply)).Verify(t.Context(), agent.VerifyCall{Tasks: twoTasks})
		if got := [2]bool{checks["first"].OK, checks["second"].OK}; err != nil || len(checks) != 2 || got != want {
			t.Errorf("%s: %v, %v", reply, checks, err)
		}
	}
}

func TestOnlyAFinishedReviewIsEmpty(t *testing.T) {
	for reply, finished := range map[string]bool{
		`{"findings":[],"finished":true}`:             true,
		`{"findings":[],"finished":false}`:            false,
		`{"finished":true}`:                           false,
		`{"findings":[{"path":"a"}],"finished":true}`: false,
		"Looks good to me.":                           false,
	} {
		remarks, _, err := agent.New(says(reply)).Review(t.Context(), agent.ReviewCall{})
		if len(remarks) > 0 || finished && err != nil || !finished && !errors.Is(err, agent.ErrUnusable) {
			t.Errorf("%s: %v, %v", reply, remarks, err)
		}
	}
}

func TestADiffTooLargeToReadIsNeitherReviewedNorVerified(t *testing.T) {
	a := agent.New(says(`{"findings":[],"finished":true,"checks":[{"task":"t1","ok":true}]}`))
	diff := strings.Repeat("+line\n", 1<<17)
	if _, usage, err := a.Review(t.Context(), agent.ReviewCall{Diff: diff}); !refused(err) || usage.Launches > 0 {
		t.Errorf("%+v, %v", usage, err)
	}
	if checks, usage, err := a.Verify(t.Context(), agent.VerifyCall{Tasks: twoTasks, Diff: diff}); err != nil || checks["first"].OK || usage.Launches > 0 {
		t.Errorf("%v, %+v, %v", checks, usage, err)
	}
}
