package plan

import (
	"slices"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestHoldLabels(t *testing.T) {
	for want, labels := range map[bool][]string{
		true: {
			"hold", "HOLD", "do-not-merge/hold", "do-not-merge/work-in-progress", "Do Not Merge", "DoNotMerge", "do_not_merge", "⛔ don’t merge",
			"please do not merge yet", "DNM", "status: on hold", "on-hold", "🚧 WIP", "[wip]", "S-blocked", "blocked by upstream", "status/blocked",
			"PR: no-merge", "merge-hold", "work in progress",
		},
		false: {"threshold", "area/legal-hold", "hold-to-record", "unblocked", "not blocked", "wipe", "ready to merge", "merge", "blocker", "🎉", ""},
	} {
		for _, label := range labels {
			if got := slices.ContainsFunc(review.UsualHolds(), func(hold string) bool { return labelSays(label, hold) }); got != want {
				t.Errorf("%q: a hold is %t", label, got)
			}
		}
	}
	if !labelSays("🧊 frozen", "🧊") || !labelSays("QA / Pending", "qa/pending") || labelSays("review-done", "review") || labelSays("any", " ") {
		t.Error("a label of the user's own is misread")
	}
}

func TestHoldTitles(t *testing.T) {
	for want, titles := range map[bool][]string{
		true: {
			"[DO NOT MERGE] Add a cart", "WIP: add a cart", "wip add a cart", "Add a cart (WIP)", "Add a cart WIP", "Draft: add a cart", "[Hold] Add a cart",
			"feat: add a cart [don't merge]", "Add a cart - do not merge yet", "DO NOT MERGE add a cart", "Add a cart DNM", "🚧 Add a cart",
			"Add a cart. Please do not merge until Friday", "**do-not-merge** cart", "feat(cart): WIP", "[WIP/RFC] A cart", "【WIP】A cart",
		},
		false: {
			"Do not merge adjacent spans", "fix(draft): keep the cursor", "Draft release notes", "Hold the lock while saving", "Show the WIP limit on boards",
			"Wipe the cache", "Fix blocked threads", "Add hold/resume", "",
		},
	} {
		for _, title := range titles {
			if got := titleHold(title); (got != "") != want {
				t.Errorf("%q: the hold is %q", title, got)
			}
		}
	}
}

func TestLongLivedNames(t *testing.T) {
	for want, names := range map[bool][]string{
		true:  {"develop", "Dev", "master", "staging", "production", "release/2.x", "release-1.4", "releases/v3", "v2", "1.x", "3.12", "7-1-stable", "gh-pages", "env/prod", "next"},
		false: {"fix/develop", "dev/ada/cart", "release-notes", "release-please--branches--main", "123", "123-fix-cart", "v2-cart", "mainline-docs"},
	} {
		for _, name := range names {
			if got := longLivedName().MatchString(name); got != want {
				t.Errorf("%q: long-lived is %t", name, got)
			}
		}
	}
}
