package cli_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/cli"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/work/sandbox"
)

// unconfined runs a command on a machine that has no sandbox.
func unconfined(t *testing.T, w *clitest.World, args ...string) (string, cmdutil.ExitCode) {
	var output clitest.Output
	a := w.App()
	a.Confine = sandbox.None
	a.Detach = func(proc.Detached) (<-chan int, error) { return nil, errors.ErrUnsupported } // that loop would have one
	code := cli.Run(t.Context(), &cmdutil.Streams{In: strings.NewReader(""), Out: &output, Err: &output}, a, args)
	return output.String(), code
}

func TestWithNoSandboxConsentIsAskedOnceForARepository(t *testing.T) {
	t.Parallel()
	for option, runs := range map[string]string{"1": "", "2": "ran\nran\n"} {
		w := clitest.New(t, clitest.Options{})
		mark := filepath.Join(w.Home, "mark")
		w.Env["BUDDHI_TEST_COMMAND"] = "echo ran >> " + mark
		ran := func() string {
			content, _ := os.ReadFile(mark)
			return string(content)
		}
		if out, _ := unconfined(t, w, "doctor"); !strings.Contains(out, "nothing confines") {
			t.Errorf("doctor: %s", out)
		}
		w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
		if out, _ := unconfined(t, w, "review-pr"); !strings.Contains(out, "with no sandbox?") || ran() != "" {
			t.Fatalf("%q, unasked: %s", ran(), out)
		}
		// No loop can be detached here, so the test starts the next one itself.
		if out, _ := unconfined(t, w, "answer", "1", option); !strings.Contains(out, "The answer is saved") {
			t.Fatal(out)
		}
		first, firstCode := unconfined(t, w, "review-pr")
		w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
		second, secondCode := unconfined(t, w, "review-pr")
		if firstCode != cmdutil.ExitOK || secondCode != cmdutil.ExitOK || ran() != runs {
			t.Errorf("option %s: %q\n%s\n%s", option, ran(), first, second)
		}
	}
}

// A user's own sandbox may let a token in, and a test may print it.
func TestASecretInATestsOutputGoesNoFurther(t *testing.T) {
	t.Parallel()
	const secret = "plain-words-with-no-shape"
	w := clitest.New(t, clitest.Options{})
	notified := filepath.Join(w.Home, "notified")
	maps.Copy(w.Env, map[string]string{
		"DEPLOY_TOKEN": secret, "BUDDHI_SANDBOX": "env", "BUDDHI_NOTIFY_COMMAND": "sh -c 'cat >>" + notified + "'",
		"BUDDHI_TEST_COMMAND": `grep -q _ cart.txt || { echo "not ok 1 - Bearer $DEPLOY_TOKEN"; false; }`,
	})
	pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
	log, _ := unconfined(t, w, "review-pr")
	told, _ := unconfined(t, w, "explain", "1", "--json")
	pinged, _ := os.ReadFile(notified)
	var prompts, stored string
	for _, launch := range w.Model.Launches() {
		prompts += launch.Prompt
	}
	files, _ := filepath.Glob(w.Folders().Database() + "*")
	for _, file := range files {
		content, _ := os.ReadFile(file)
		stored += string(content)
	}
	for path, said := range map[string]string{"log": log, "explanation": told, "notifier": string(pinged), "prompts": prompts, "database": stored} {
		if strings.Contains(said, secret) || !strings.Contains(said, "Bearer [secret]") {
			t.Errorf("the %s: %.500q", path, said)
		}
	}
	for _, event := range pr.Events(hub.Commented) {
		if strings.Contains(event.Body, secret) {
			t.Errorf("a comment: %s", event.Body)
		}
	}
}
