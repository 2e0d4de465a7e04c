package workflow

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/base/testenv"
)

func TestPassesActionlint(t *testing.T) {
	lint := exec.Command(testenv.Program(t, "actionlint"), "-")
	lint.Stdin = strings.NewReader(ClaudeReview())
	if out, err := lint.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// This gh lists $COMMENTS through the step's own filter, and saves what the step posts.
const scriptedGH = `#!/bin/sh
case "$2" in
--paginate) printf %s "$COMMENTS" | jq -r "$5" ;;
--silent) printf %s "$5" > posted ;;
*/statuses/abc1234) printf %s "$5 $7" > status ;;
esac
`

func TestLastStepReportsAnUnfinishedReview(t *testing.T) {
	testenv.Program(t, "jq")
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ If, Run string } }
	}
	if err := yaml.Unmarshal([]byte(ClaudeReview()), &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs["review"].Steps
	last := steps[len(steps)-1]
	if last.If != "always()" {
		t.Errorf("the last step runs if %q", last.If)
	}
	comment := func(login, body string) string { return fmt.Sprintf(`[{"user":{"login":%q},"body":%q}]`, login, body) }
	for comments, finished := range map[string]bool{
		comment("claude[bot]", "Two.\r\n\r\nbuddhi-review: sha=abc1234 findings=2\r\n"): true,
		comment("claude[bot]", "buddhi-review: sha=0000000 findings=0"):                 false,
		comment("claude[bot]", "buddhi-review: sha=abc1234 findings=COUNT"):             false,
		comment("claude[bot]", "buddhi-review: sha=abc1234 findings=0\nOr not."):        false,
		comment("stranger", "buddhi-review: sha=abc1234 findings=0"):                    false,
		"[]": false, "the listing fails": false,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "gh"), []byte(scriptedGH), 0o700); err != nil {
			t.Fatal(err)
		}
		step := exec.Command(testenv.Program(t, "bash"), "-ec", last.Run)
		step.Dir, step.Env = dir, []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "SHA=abc1234", "COMMENTS=" + comments}
		out, err := step.CombinedOutput()
		posted, _ := os.ReadFile(filepath.Join(dir, "posted"))
		status, _ := os.ReadFile(filepath.Join(dir, "status"))
		if want := map[bool]string{true: "success", false: "error"}[finished]; string(status) != "context=claude-review state="+want {
			t.Errorf("%s: the status is %q", comments, status)
		}
		reported := strings.HasSuffix(string(posted), "\nbuddhi-review: sha=abc1234 error")
		if (err == nil) != finished || reported == finished {
			t.Errorf("%s: %v, posted %q\n%s", comments, err, posted, out)
		}
	}
}

func TestTheCommentersPermissionIsAskedFor(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct {
			Needs, If string
			Steps     []struct{ Run string }
		}
	}
	if err := yaml.Unmarshal([]byte(ClaudeReview()), &workflow); err != nil {
		t.Fatal(err)
	}
	if job := workflow.Jobs["review"]; job.Needs != "permission" || !strings.Contains(job.If, "level == 'write'") || strings.Contains(ClaudeReview(), "author_association") {
		t.Errorf("the review needs %q, and runs if %q", job.Needs, job.If)
	}
	const gh = `gh() { [ "$2" = repos/acme/shop/collaborators/member/permission ] && echo write; }; `
	for login, want := range map[string]string{"member": "level=write\n", "the-request-fails": ""} {
		output := filepath.Join(t.TempDir(), "output")
		step := exec.Command(testenv.Program(t, "bash"), "-ec", gh+workflow.Jobs["permission"].Steps[0].Run)
		step.Env = []string{"GITHUB_REPOSITORY=acme/shop", "LOGIN=" + login, "GITHUB_OUTPUT=" + output}
		err := step.Run()
		if got, _ := os.ReadFile(output); string(got) != want || (err == nil) != (want != "") {
			t.Errorf("%s: %q, %v", login, got, err)
		}
	}
}
