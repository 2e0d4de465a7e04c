package evaluate_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

func TestTheDeskKeepsTheBudgetBetweenRuns(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	evaluate := func(fields string, args ...string) clitest.Result {
		in := strings.NewReader(`{"id":"a","payload":"p",` + fields + `}`)
		return w.RunWith(t.Context(), cmdutil.Streams{In: in}, append([]string{"evaluate"}, args...)...)
	}
	evaluate(`"key":"k"`, "--desk").Want(cmdutil.ExitOK, `"bar":0.5,`)
	evaluate(`"key":"k"`, "--desk").Want(cmdutil.ExitOK, `"repeat":true`)
	evaluate(`"key":"k"`).Want(cmdutil.ExitOK, `"bar":0.5,`)
	w.Run("inbox").Want(cmdutil.ExitOK, "1 of 25")
	evaluate(`"source":"bot","stakes":1`, "--desk", "--exclude", "bot").Want(cmdutil.ExitUsage, "--exclude")
	evaluate(`"at":"2999-01-01T00:00:00Z"`, "--desk").Want(cmdutil.ExitError, "ahead of the clock")

	w.Write(w.Home+"/policy.yaml", "budget: 9\npack: Standard\n")
	evaluate(`"stakes":0.89,"model_confidence":0.6`, "--policy", w.Home+"/policy.yaml").Want(cmdutil.ExitOK, "ESCALATED")
	evaluate(`"stakes":0.89,"model_confidence":0.6`).Want(cmdutil.ExitOK, "MODEL_HANDLED")
}
