package inbox_test

import (
	"os"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
)

func TestADraftedReplyIsShownAndSentWithOneKey(t *testing.T) {
	const draft = "A list keeps the order."
	ways := map[string]func(w world) (shown string){
		"the loop's prompt": func(w world) string {
			w.Env["BUDDHI_ANSWER_TIMEOUT"] = "1h"
			return w.RunWith(w.t.Context(), terminal(strings.NewReader("1\n")), "review-pr").String()
		},
		"the inbox": func(w world) string {
			return w.RunWith(w.t.Context(), terminal(strings.NewReader("1\n")), "inbox").String()
		},
		"the answer file": func(w world) string {
			path := w.fileOf("1")
			shown, err := os.ReadFile(path)
			w.check(err)
			w.typeIn(path, "1\n")
			w.Run("inbox").Want(cmdutil.ExitOK, "from its file: Send this reply")
			return string(shown)
		},
	}
	for name, send := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			asks := model.Label{When: "why a list", Label: review.BusinessQuestion, Asks: true}
			script := &model.Script{Labels: []model.Label{asks}, Looks: []model.Look{{Label: asks, Reply: draft}}}
			shop := clitest.Shop()
			shop.Access["colleague"] = hub.Write
			w := world{clitest.New(t, clitest.Options{Script: script, Repo: shop}), t}
			pr := w.OpenPR(hub.Files{"cart.txt": clitest.Fixed})
			pr.Review("colleague", hub.Comment, "", "", hub.Finding{Path: "cart.txt", Line: 1, Body: "Only curious: why a list?"})
			w.Run("review-pr").Want(cmdutil.ExitWaiting)
			if shown := send(w); !strings.Contains(shown, draft) {
				t.Errorf("the draft is not in:\n%s", shown)
			}
			if replies := pr.Events(hub.Replied); len(replies) != 1 || !strings.HasPrefix(replies[0].Body, draft+"\n\n"+review.Byline) {
				t.Errorf("the replies are %+v", replies)
			}
		})
	}
}
