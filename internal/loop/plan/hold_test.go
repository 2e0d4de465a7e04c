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
			"PR: no-merge", "merge-hold", "work in progress", "blocked-upstream", "Blocked - design", "hold merge", "not ready for merge", "no-auto-merge", "DO NOT LAND",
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
			"[Blocked by #12] A cart", "A cart (not ready for review)", "[Don't merge testing CI] A cart", "[Hold for 2.0] A cart", "DRAFT add a cart",
		},
		false: {
			"Do not merge adjacent spans", "fix(draft): keep the cursor", "Draft release notes", "Hold the lock while saving", "Show the WIP limit on boards",
			"Wipe the cache", "Fix blocked threads", "Add hold/resume", "[draft-js] Keep the cursor", "Add a mode (hold to record)", "Add the ON HOLD status", "",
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
		true: {"develop", "Dev", "master", "staging", "production", "release/2.x", "release-1.4", "releases/v3", "v2", "1.x", "3.12", "7-1-stable", "gh-pages", "env/prod", "next",
			"develop-2.0", "v3-dev", "staging-eu", "next-major", "REL_16_STABLE", "2.1_branch"},
		false: {"fix/develop", "dev/ada/cart", "release-notes", "release-please--branches--main", "123", "123-fix-cart", "v2-cart", "mainline-docs", "DEV-123", "test-cart"},
	} {
		for _, name := range names {
			if got := longLivedName().MatchString(name); got != want {
				t.Errorf("%q: long-lived is %t", name, got)
			}
		}
	}
}
