package cli_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// Each variable sets a key, so this follows both from the user's shell to what a review does.
func TestSettingsHaveTheirEffect(t *testing.T) {
	bug, doubt, clean := hub.Files{"cart.txt": clitest.Bug}, hub.Files{"keep.txt": clitest.Doubt}, hub.Files{"cart.txt": clitest.Fixed}
	var controls sync.Map // most rows share theirs
	for name, test := range map[string]struct {
		// env is NAME=VALUE, without BUDDHI_. The last entry is the one under test: without it, the trace must lack want.
		env   []string
		files hub.Files
		want  string
	}{
		"reviewers":             {[]string{"REVIEWERS=codex"}, clean, "commented @codex review"},
		"a summons":             {[]string{"REVIEWERS=codex", "TRIGGER_CODEX=@codex look"}, clean, "commented @codex look"},
		"reviewer_timeout":      {[]string{"REVIEWERS=codex", "MAX_WAIT_TOTAL=120"}, clean, "took 2m"},
		"local_reviewers":       {[]string{"LOCAL_REVIEWERS=codex"}, clean, "codex review on"},
		"merge_on_local_review": {[]string{"AUTO_MERGE=on", "REVIEWERS=none", "LOCAL_REVIEWERS=claude", "MERGE_ON_LOCAL_REVIEW=on"}, clean, "merged squash"},
		"auto_merge":            {[]string{"AUTO_MERGE=on"}, clean, "merged squash"},
		"merge_method":          {[]string{"AUTO_MERGE=on", "MERGE_METHOD=rebase"}, clean, "merged rebase"},
		"keep_branch":           {[]string{"AUTO_MERGE=on", "KEEP_BRANCH=on"}, clean, "branch exists: true"},
		"hold_labels":           {[]string{"AUTO_MERGE=on", "HOLD_LABELS=later"}, clean, "branch exists: true"},
		"max_rounds":            {[]string{"MAX_ROUNDS=1"}, bug, "fix on haiku"}, // the kernel spends less on the last round
		"max_cost":              {[]string{"MAX_COST=0.5"}, bug, "the limit is $0.50 (max_cost)"},
		"max_time":              {[]string{"MAX_TIME=1"}, bug, "the limit is 1s (max_time)"},
		"answer_timeout":        {[]string{"BIZQ_ANSWER_TIMEOUT=180"}, doubt, "took 3m"},
		"verify_fixes":          {[]string{"VERIFY_FIXES=on"}, bug, "claude verify on"},
		"test_command":          {[]string{"SANDBOX_WRITE=$OPEN", "TEST_COMMAND=true && echo tested >> $TRACE"}, bug, "tested\n"},
		"test_setup":            {[]string{"SANDBOX_WRITE=$OPEN", "TEST_COMMAND=true", "TEST_SETUP=echo prepared >> $TRACE"}, bug, "prepared\n"},
		"tests":                 {[]string{"TEST_COMMAND=grep -q _ cart.txt", "TEST_FAILURE_MODE=off"}, bug, "exit 0"},
		"sandbox_write":         {[]string{"TEST_COMMAND=echo tested >> $TRACE", "SANDBOX_WRITE=$OPEN"}, bug, "tested\n"},
		"sandbox_env":           {[]string{"SANDBOX_WRITE=$OPEN", "TEST_COMMAND=echo in $GH_HOST >> $TRACE", "SANDBOX_ENV=gh_host"}, bug, "in " + clitest.Host},
		"sandbox":               {[]string{"TEST_COMMAND=echo \"in $JAIL\" >> $TRACE", "SANDBOX=env JAIL=jail"}, bug, "in jail\n"},
		"agent":                 {[]string{"AGENT=gemini"}, bug, "gemini fix on"},
		"classifier":            {[]string{"CLASSIFIER=codex"}, bug, "codex classify on"},
		"fixer":                 {[]string{"FIXER=codex"}, bug, "codex fix on"},
		"agent_command":         {[]string{"AGENT_COMMAND=/opt/claude"}, bug, "[/opt/claude]"},
		"classify_timeout":      {[]string{"CLASSIFY_TIMEOUT=77"}, bug, "within 1m17s"},
		"models":                {[]string{"MODELS_MEDIUM=mine"}, bug, "fix on mine"},
		"plan":                  {[]string{"MODELS_MEDIUM=opus", "LOOP_PLAN=pro"}, bug, "fix on sonnet"},
		"notify.command":        {[]string{"NOTIFY_COMMAND=sh -c 'echo pinged >> $TRACE'"}, doubt, "pinged\n"},
		"quiet_hours":           {[]string{"NOTIFY_COMMAND=sh -c 'echo pinged >> $TRACE'", "QUIET_HOURS=08:00-10:00"}, doubt, "nothing else ran"},
		"timezone":              {[]string{"NOTIFY_COMMAND=sh -c 'echo pinged >> $TRACE'", "QUIET_HOURS=17:00-19:00", "TIMEZONE=Asia/Tokyo"}, doubt, "nothing else ran"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if with := trace(t, test.files, test.env); !strings.Contains(with, test.want) {
				t.Errorf("want %q in:\n%s", test.want, with)
			}
			rest := test.env[:len(test.env)-1]
			control, _ := controls.LoadOrStore(fmt.Sprint(test.files, rest), sync.OnceValue(func() string { return trace(t, test.files, rest) }))
			if without := control.(func() string)(); strings.Contains(without, test.want) {
				t.Errorf("%q needs no setting:\n%s", test.want, without)
			}
		})
	}
}

// trace reviews a pull request, and tells what could be seen from outside.
func trace(t *testing.T, files hub.Files, variables []string) string {
	t.Helper()
	w := clitest.New(t, clitest.Options{})
	w.Model.USD, w.Model.Delay = 1, time.Second
	pr := w.OpenPR(files)
	pr.SetLabel(clitest.User, "later", true)
	file := filepath.Join(t.TempDir(), "trace")
	w.Env["BUDDHI_TIMEZONE"] = "UTC"
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if w.Env["BUDDHI_"+name] = strings.NewReplacer("$TRACE", file, "$OPEN", filepath.Dir(file)).Replace(value); name == "BIZQ_ANSWER_TIMEOUT" {
			delete(w.Env, "BUDDHI_ANSWER_TIMEOUT")
		}
	}
	var seen, output clitest.Output
	a, start := w.App(), w.Clock.Now()
	a.NewProgram = func(c agent.Config) (agent.Program, error) { return witness{w.Model, c, &seen}, nil }
	code := cli.Run(t.Context(), &cmdutil.Streams{In: strings.NewReader(""), Out: &output, Err: &output}, a, []string{"review-pr"})
	t.Log(&output)
	fmt.Fprintf(&seen, "exit %d, took %s, branch exists: %t\n", int(code), w.Clock.Now().Sub(start), w.Repo.Tip(pr.Branch()) != "")
	for _, event := range pr.Events(hub.Commented, hub.Edited, hub.Merged) {
		fmt.Fprintln(&seen, event.Kind, event.Body)
	}
	ran, err := os.ReadFile(file)
	if err != nil {
		ran = []byte("nothing else ran")
	}
	return seen.String() + string(ran)
}

type witness struct {
	*model.Program
	config agent.Config
	seen   *clitest.Output
}

func (w witness) Run(ctx context.Context, call agent.Call) (agent.Reply, error) {
	fmt.Fprintln(w.seen, w.config.Kind, call.Role, "on", call.Spend.Model, "within", call.Timeout, w.config.Command)
	return w.Program.Run(ctx, call)
}
