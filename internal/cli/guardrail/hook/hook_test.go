package hook

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/claudecode/inflight"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/review"
)

func hook(t *testing.T, home, input string, always bool) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	env := func(name string) string { return map[string]string{"HOME": home}[name] }
	if err := Run(&cmdutil.Streams{In: strings.NewReader(input), Out: &out, Err: &errs}, env, always); err != nil {
		t.Fatal(err)
	}
	return out.String(), errs.String()
}

func bash(dir, command string) string {
	return fmt.Sprintf(`{"cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, dir, command)
}

func TestDeniesOnlyInTheRepositoryUnderReview(t *testing.T) {
	home := t.TempDir()
	shop, other := filepath.Join(home, "shop"), filepath.Join(home, "other")
	for _, dir := range []string{shop, other} {
		if err := exec.Command(testenv.Program(t, "git"), "init", dir).Run(); err != nil {
			t.Fatal(err)
		}
	}
	if out, _ := hook(t, home, bash(shop, "git push -f"), false); out != "" {
		t.Errorf("with no review in flight: %s", out)
	}
	ref := review.Ref{Repo: review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}, Number: 7}
	release, err := inflight.Mark(filepath.Join(home, ".local", "state", "buddhi"), ref, shop)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	for _, c := range []struct {
		dir, command string
		denied       bool
	}{
		{shop, "git push -f", true},
		{shop, "git push", false},
		{other, "git push -f", false},
		{other, "git push -f; git -C ~/shop push -f", true},
		{shop, "cd ../other && git push -f", false},
		{shop, "cd ../missing; git push -f", true},
	} {
		out, _ := hook(t, home, bash(c.dir, c.command), false)
		if (out != "") != c.denied {
			t.Errorf("%q in %s printed %q", c.command, c.dir, out)
		}
		var r reply
		if out != "" && (json.Unmarshal([]byte(out), &r) != nil || r.Output.Decision != "deny" ||
			!strings.Contains(r.Output.Reason, "acme/shop#7") || !strings.Contains(r.Output.Reason, "Push without force")) {
			t.Errorf("%q printed %s", c.command, out)
		}
	}
}

func TestAlwaysNeedsNoReview(t *testing.T) {
	if out, _ := hook(t, "", "\uFEFF"+bash("", "git rebase main")+"\r\n", true); !strings.Contains(out, `"permissionDecision":"deny"`) {
		t.Errorf("printed %q", out)
	}
}

func TestBadInputAllowsAndSaysSo(t *testing.T) {
	for _, input := range []string{"", "git push -f", "[1]", bash("", strings.Repeat("x", eventLimit))} {
		if out, errs := hook(t, "", input, true); out != "" || !strings.Contains(errs, "nothing was checked") {
			t.Errorf("%.20q printed %q and %q", input, out, errs)
		}
	}
	if out, errs := hook(t, "", `{"tool_name":"Write","tool_input":{"command":"git push -f"}}`, true); out+errs != "" {
		t.Errorf("another tool's event printed %q", out+errs)
	}
}
