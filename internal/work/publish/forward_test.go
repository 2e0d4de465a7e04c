package publish

import (
	"errors"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

// The branch topic has a and b. The remote's has two commits more, which change a and add new and dir/new.
const behind = `cloned; git switch -c topic; commit a; commit b; mkdir dir; echo >dir/new; echo theirs >a; git add .; git commit -qm Fix; commit new
git push -q origin topic; git reset -q --hard HEAD~2; `

func TestFastForwards(t *testing.T) {
	for name, c := range map[string]struct{ story, status, a string }{
		"clean":                {a: "theirs"},
		"unrelated work":       {story: "echo staged >b; git add b; echo more >>b; echo >mine; rm base", status: "MM b D base ?? mine", a: "theirs"},
		"settings that squash": {story: "git config branch.topic.mergeOptions '--squash --no-ff'; git config merge.ff false", a: "theirs"},
		"not checked out":      {story: "git switch -c other; echo mine >a", status: "M a", a: "mine"},
		"detached":             {story: "git switch -d", a: "a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, behind+c.story)
			to := review.SHA(w.sh("git rev-parse origin/topic"))
			for _, want := range []int{2, 0} {
				if gained, err := w.FastForward(t.Context(), "topic", to); err != nil || gained != want {
					t.Fatalf("gained %d, want %d: %v", gained, want, err)
				}
			}
			got := w.sh("git rev-parse topic; cat a; git status --porcelain")
			if want := strings.TrimSpace(string(to) + " " + c.a + " " + c.status); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestFastForwardRefusesAndLosesNothing(t *testing.T) {
	const stopRebase = "GIT_SEQUENCE_EDITOR='echo break >' git rebase -i main"
	for name, c := range map[string]struct{ story, want string }{
		"diverged":            {"commit mine", "has 1 commit of its own, and lacks 2 commits"},
		"edited":              {"git config merge.autoStash true; echo mine >a", "uncommitted work (a)"},
		"staged":              {"echo mine >a; git add a", "uncommitted work (a)"},
		"deleted":             {"rm a", "uncommitted work (a)"},
		"assumed unchanged":   {"git update-index --assume-unchanged a; echo mine >a", "would be overwritten"},
		"untracked":           {"echo mine >new", "uncommitted work (new)"},
		"ignored":             {"echo new >.git/info/exclude; echo mine >new", "does not track (new)"},
		"ignored folder":      {"echo new >.git/info/exclude; mkdir new; echo mine >new/x", "does not track (new)"},
		"ignored, for folder": {"echo dir >.git/info/exclude; echo mine >dir", "does not track (dir)"},
		"merging":             {"git switch -c side main; commit s; git switch topic; git merge --no-commit side", "git merge --abort"},
		"rebasing":            {stopRebase, "git rebase --abort"},
		"another worktree":    {"git switch main; git worktree add ../tree topic", "checked out in"},
		"rebasing elsewhere":  {"git switch main; git worktree add ../tree topic; cd ../tree; " + stopRebase, "finish what is in progress"},
		"no such branch":      {"git switch main; git branch -D topic", "git switch topic"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, behind+c.story)
			before := w.everything()
			_, err := w.FastForward(t.Context(), "topic", review.SHA(w.sh("git rev-parse origin/topic")))
			if _, refused := errors.AsType[*review.RefusedError](err); !refused || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
			if after := w.everything(); after != before {
				t.Errorf("the checkout changed:\n%s\n%s", before, after)
			}
		})
	}
}
