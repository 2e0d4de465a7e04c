package publish

import (
	"errors"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestSync(t *testing.T) {
	const (
		topic = "cloned; git switch -c topic; commit a; "
		fixed = "colleague topic fix; "
		fork  = "git remote rename origin fork; git init -q --bare -b main ../up.git; git remote add origin ../up.git; git push origin main; "
	)
	for name, c := range map[string]struct{ story, refusal string }{
		"with an upstream":      {story: topic + "git push -u origin topic; " + fixed},
		"with none":             {story: topic + "git push origin topic; " + fixed},
		"tracking main":         {story: topic + "git push origin topic; git branch -u origin/main; colleague main other; " + fixed},
		"under another name":    {story: topic + "git push -u origin topic; git branch -m mine; " + fixed},
		"pushed to a fork":      {story: topic + "git push origin topic; " + fixed + fork + "git branch -u origin/main"},
		"a pull request's ref":  {story: topic + "git push -u origin topic; " + fixed + "git -C ../origin.git update-ref refs/pull/1/head topic; git push -f origin topic; git config branch.topic.merge refs/pull/1/head"},
		"main, after the merge": {story: "cloned; colleague main fix"},

		"merged and deleted":   {topic + "git push -u origin topic; git push origin :topic; colleague main fix", "git switch main"},
		"with a namesake":      {topic + "git push -u origin topic; git push origin :topic; " + fork + "commit b; git push origin topic; git reset --hard HEAD~", "deleted there"},
		"never pushed":         {"cloned; git switch -c topic -t origin/main; colleague main fix", "buddhi create-pr"},
		"detached":             {topic + "git push -u origin topic; git switch -d; " + fixed, "detached"},
		"detached by a rebase": {topic + "git push -u origin topic; GIT_SEQUENCE_EDITOR='echo break >' git rebase -i main; " + fixed, "git rebase --abort"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, strings.TrimSuffix(c.story, "; "))
			before := w.everything()
			synced, err := w.Sync(t.Context(), "")
			if c.refusal != "" {
				if !errors.As(err, new(*review.RefusedError)) || !strings.Contains(err.Error(), c.refusal) || w.everything() != before {
					t.Errorf("got %v", err)
				}
			} else if err != nil || synced.Gained != 1 || w.sh("cat fix; git rev-parse HEAD") != "fix "+string(synced.Commit) {
				t.Errorf("got %+v, %v", synced, err)
			}
		})
	}
}

func TestBranchOf(t *testing.T) {
	w := newWorld(t, `cloned; git branch topic; git push origin topic topic:other; git branch -t above origin/topic; git branch -t mine origin/other
git branch theirs; git config branch.theirs.merge refs/pull/7/head`)
	for _, c := range []struct {
		pr   review.PullRequest
		want string
	}{
		{review.PullRequest{HeadBranch: "topic"}, "topic"},
		{review.PullRequest{HeadBranch: "other"}, "mine"},
		{review.PullRequest{HeadBranch: "absent"}, ""},
		{review.PullRequest{HeadBranch: "main", Fork: true, HeadURL: "https://example.com/fork.git"}, ""},
		{review.PullRequest{HeadBranch: "topic", Fork: true, Ref: review.Ref{Number: 7}}, "theirs"},
	} {
		c.pr.BaseBranch = "main"
		if got, err := w.BranchOf(t.Context(), c.pr); err != nil || got.Name != c.want {
			t.Errorf("%+v: got %+v, %v", c.pr, got, err)
		}
	}
}
