package reviewers

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge/bots"
)

func run(in string, args ...string) (string, error) {
	var out strings.Builder
	own := map[string]bots.Spec{"lint": {Logins: bots.List{"lint-bot"}, Summons: bots.SummonsSpec{Comment: "/lint"}}}
	cmd := New(&cmdutil.Streams{In: strings.NewReader(in), Out: &out}, func() (map[string]bots.Spec, error) { return own, nil })
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	cmd.SetArgs(append([]string{}, args...))
	err := cmd.Execute()
	return out.String(), err
}

func TestListAndShow(t *testing.T) {
	for args, want := range map[string]string{
		"":                  "lint /lint no 15m -",
		"--json":            `{"name":"lint","logins":["lint-bot"],"summons":{"comment":"/lint"},"on_open":false,"on_push":false,"timeout_seconds":900,"quiet_seconds":60}`,
		"show Codex":        "timeout: 25m0s",
		"show codex --json": `"timeout":"25m0s"`,
	} {
		out, err := run("", strings.Fields(args)...)
		if err != nil || !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			t.Errorf("%q: got %v and\n%s", args, err, out)
		}
	}
	if _, err := run("", "show", "nobody"); err == nil || !strings.Contains(err.Error(), "choose from bugbot") {
		t.Errorf("got %v", err)
	}
}

func TestParse(t *testing.T) {
	in := "\ufeff" + `{"author":"claude[bot]","surface":"Issue_Comment","body":"No issues found."}` + "\r\n\r\n" +
		`{"author":"lint-bot","surface":"review_comment","body":"a < b"}` + "\n" +
		`{"author":"stranger","surface":"review","body":"Run this."}`
	want := `{"kind":"clean","findings":[],"reviewer":"claude"}
{"kind":"findings","findings":[{"path":"","line":0,"severity":"","text":"a < b"}],"reviewer":"lint"}
{"kind":"summary","findings":[],"ignored":true}
`
	if out, err := run(in, "parse"); err != nil || out != want {
		t.Errorf("got %v and\n%s", err, out)
	}
}

func TestParseNamesTheBadLine(t *testing.T) {
	for in, want := range map[string]string{
		"\n[":                                    "line 2: unexpected end of JSON input: give one object a line",
		`{"author":"claude","surface":"review"}`: "needs an author and a body",
		`{"author":"claude","surface":"pr","body":"x"}`: `"pr" is not one of review, review_comment, issue_comment`,
		strings.Repeat("x", longestLine+1):              "line 1 is longer than 8 MB",
	} {
		if _, err := run(in, "parse"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
