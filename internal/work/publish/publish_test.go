package publish

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
)

// The stories are shell, run in a new repository on an unborn main, whose origin is empty.
const verbs = `
commit() { echo "$1" > "$1"; git add "$1"; git commit -qm "Add $1"; }
cloned() { commit base; git push -qu origin main; }
colleague() ( git clone -q ../origin.git ../theirs; cd ../theirs; git checkout -q "$1" || git checkout -qb "$1"; commit "$2"; git push -q origin "$1"; rm -rf ../theirs )
`

type world struct {
	*testing.T
	Checkout
}

func newWorld(t *testing.T, story string) world {
	root := t.TempDir()
	w := world{t, Checkout{Dir: root, Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=author", "GIT_AUTHOR_EMAIL=author@example.com", "GIT_COMMITTER_NAME=author", "GIT_COMMITTER_EMAIL=author@example.com",
	}}}
	w.sh("git init -q --bare -b main origin.git; git init -q -b main work; cd work; git remote add origin ../origin.git; " + story)
	w.Dir = filepath.Join(root, "work")
	return w
}

func (w world) sh(script string) string {
	w.Helper()
	cmd := exec.Command(testenv.Program(w.T, "sh"), "-ec", verbs+script)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = w.Dir, w.Env, &stderr
	out, err := cmd.Output()
	if err != nil {
		w.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	return strings.Join(strings.Fields(string(out)), " ")
}

func (w world) everything() string {
	return w.sh("git for-each-ref; git ls-remote ../origin.git; git ls-files -s; cat .git/HEAD; " + listFiles)
}

const listFiles = "find . -name .git -prune -o -type f -exec cksum {} + | sort"

func (w world) plan(req Request) (Plan, error) {
	w.Helper()
	req.Title = cmp.Or(req.Title, "Add it!")
	before := w.everything()
	defer func() {
		if after := w.everything(); after != before {
			w.Errorf("planning changed the checkout:\n%s\n%s", before, after)
		}
	}()
	state, err := w.Inspect(w.Context(), req)
	if err != nil {
		return Plan{}, err
	}
	return Decide(state, req)
}

func (w world) publish(req Request) (Plan, error) {
	w.Helper()
	plan, err := w.plan(req)
	if err != nil {
		return plan, err
	}
	return plan, w.Apply(w.Context(), plan)
}

func TestPublishes(t *testing.T) {
	for name, c := range map[string]struct {
		story  string
		req    Request
		branch string
		diff   string // the files that the pull request changes
		shown  string
	}{
		"branch, clean, ahead":   {story: "cloned; git switch -c topic; commit a", branch: "topic", diff: "a"},
		"branch, dirty":          {story: "cloned; git switch -c topic; rm base; echo >'b c'", branch: "topic", diff: "b c base", shown: "deleted   base"},
		"branch tracking main":   {story: "cloned; git switch -c topic -t origin/main; git config push.default upstream; commit a", branch: "topic", diff: "a"},
		"branch already pushed":  {story: "cloned; git switch -c topic; commit a; git push origin topic; colleague topic b", branch: "topic", diff: "a b", shown: "already on origin"},
		"branch, another named":  {story: "cloned; git switch -c topic; commit a", req: Request{Branch: "other"}, branch: "other", diff: "a"},
		"base, dirty":            {story: "cloned; echo >>base", diff: "base", shown: "modified  base"},
		"base, clean, ahead":     {story: "cloned; commit a", diff: "a", shown: "keeps its 1 commit"},
		"base, dirty, behind":    {story: "cloned; colleague main theirs; echo >a", diff: "a", shown: "1 commit behind"},
		"base that is not main":  {story: "cloned; git switch -c next; commit n; git push origin next; echo >a", req: Request{Base: "next"}, diff: "a"},
		"detached, dirty":        {story: "cloned; git switch -d; echo >a", diff: "a"},
		"detached, ahead":        {story: "cloned; git switch -d; commit a", diff: "a"},
		"name taken here":        {story: "cloned; git branch feat/add-it; echo >a", branch: "feat/add-it-2", diff: "a"},
		"name taken there":       {story: "cloned; git push origin main:Feat/Add-It; echo >a", branch: "feat/add-it-2", diff: "a"},
		"prefix is a branch":     {story: "cloned; git branch feat; echo >a", branch: "feat-add-it", diff: "a"},
		"title with no letters":  {story: "cloned; git config commit.cleanup strip; echo >a", req: Request{Title: "# ?", Prefix: "fix/"}, branch: "fix/change", diff: "a"},
		"remote by another name": {story: "cloned; git remote rename origin hub; echo >a", diff: "a", shown: "to hub"},
		"no base, dirty":         {story: "commit base; echo >a", diff: "a", shown: "Create main on origin"},
		"no base, branch":        {story: "commit base; commit more; git switch -c topic; commit a", branch: "topic", diff: "a"},
		"no base, clean":         {story: "commit base; commit a", diff: "a"},
		"no base, one commit":    {story: "commit a", diff: "a", shown: "an empty first commit"},
		"no base, no commits":    {story: "echo >a", diff: "a"},
		"unrelated":              {story: "colleague main readme; git config merge.ff only; commit a; echo >b", diff: "a b", shown: "share no history"},
		"unrelated, no commits":  {story: "colleague main readme; echo >a", diff: "a"},
		"nested repository":      {story: "cloned; git worktree add trees/one; echo >a", diff: "a", shown: "trees/one/"},
		"secret, with consent":   {story: "cloned; echo >.env", req: Request{AllowSecrets: true}, diff: ".env"},
		"secret, ignored":        {story: "cloned; echo .env >.gitignore; echo >.env; echo >.env.example", diff: ".env.example .gitignore"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, c.story)
			files, refs := w.sh(listFiles), w.sh("git for-each-ref refs/heads --format='%(objectname)'")
			bases := w.sh("git ls-remote ../origin.git main next")
			plan, err := w.publish(c.req)
			if err != nil {
				t.Fatal(err)
			}
			branch := cmp.Or(c.branch, "feat/add-it")
			if got := w.sh("git branch --show-current"); got != branch || plan.Branch != branch {
				t.Errorf("on %s, planned %s, want %s", got, plan.Branch, branch)
			}
			if got := w.sh("git -C ../origin.git diff --name-only --no-renames " + plan.Base + "..." + branch); got != c.diff {
				t.Errorf("the pull request changes %q, want %q", got, c.diff)
			}
			if !strings.Contains(plan.String(), c.shown) {
				t.Errorf("the plan does not show %q:\n%s", c.shown, plan)
			}
			if bases != "" && bases != w.sh("git ls-remote ../origin.git main next") {
				t.Error("the remote's base moved")
			}
			if lost := w.sh("git rev-list " + refs + " --not --branches"); lost != "" {
				t.Errorf("commits were lost: %s", lost)
			}
			if after := w.sh(listFiles + " | grep -v readme || :"); after != files {
				t.Errorf("files changed:\n%s\n%s", files, after)
			}
		})
	}
}

func TestRefusesBeforeChangingAnything(t *testing.T) {
	const conflict = "cloned; git switch -c topic; echo 1 >base; git commit -qam one; git switch main; echo 2 >base; git commit -qam two; "
	for name, c := range map[string]struct {
		story string
		req   Request
		want  string
	}{
		"branch, clean, level":   {story: "cloned; git switch -c topic", want: "nothing to publish"},
		"base, clean, behind":    {story: "cloned; colleague main theirs", want: "nothing to publish"},
		"detached, level":        {story: "cloned; git switch -d", want: "nothing to publish"},
		"empty":                  {story: ":", want: "nothing to publish"},
		"no remote":              {story: "git remote remove origin; commit a", want: "has no remote"},
		"two remotes":            {story: "git remote rename origin a; git remote add b ../b; commit a", want: "remote.pushDefault"},
		"remote out of reach":    {story: "git remote set-url origin ../gone; commit a", want: "git ls-remote"},
		"merge in progress":      {story: conflict + "git merge topic || :", want: "git merge --abort"},
		"rebase in progress":     {story: conflict + "git rebase topic || :", want: "git rebase --abort"},
		"conflicts from a stash": {story: "cloned; echo 1 >base; git stash; echo 2 >base; git commit -qam two; git stash pop || :", want: "have conflicts (base)"},
		"work only in the index": {story: "cloned; echo >a; git add a; rm a", want: "staged work"},
		"diverged":               {story: "cloned; colleague topic theirs; git switch -c topic; commit a", want: "git pull origin topic"},
		"given name taken":       {story: "cloned; git branch topic; echo >a", req: Request{Branch: "topic"}, want: "is taken"},
		"branch is the base":     {story: "cloned; echo >a", req: Request{Branch: "main"}, want: "is the base"},
		"name like an option":    {story: "cloned; echo >a", req: Request{Branch: "--force"}, want: "cannot be the name"},
		"mistyped base":          {story: "cloned; echo >a", req: Request{Base: "mian"}, want: "no branch mian"},
		"blank title":            {story: "cloned; echo >a", req: Request{Title: " "}, want: "--title"},
		"secret by name":         {story: "cloned; mkdir app; echo >app/.ENV.local", want: "look like secrets, so nothing was committed: app/.ENV.local"},
		"secret by content":      {story: "cloned; echo -----BEGIN PRIVATE KEY----- >notes; git add notes", want: "look like secrets"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := newWorld(t, c.story).plan(c.req); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestFailedStepKeepsTheWorkAndCanBeResumed(t *testing.T) {
	const refusing = "printf '#!/bin/sh\necho not today; exit 1' >$hook; chmod +x $hook"
	for name, c := range map[string]struct{ story, want, cure string }{
		"commit hook":  {"cloned; hook=.git/hooks/pre-commit; " + refusing, "not today", "rm .git/hooks/pre-commit"},
		"push refused": {"cloned; hook=../origin.git/hooks/pre-receive; " + refusing, "not today", "rm ../origin.git/hooks/pre-receive"},
		"conflict": {
			"colleague main a", "conflict with those on origin/main (a)",
			"git pull --no-rebase --allow-unrelated-histories origin main || :; echo mine >a; git commit -qam Join",
		},
		"ignored file in the way": {"colleague main local; echo local >.gitignore; echo mine >local", "would replace", "rm local"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, c.story+"; echo mine >a")
			files := w.sh(listFiles)
			if _, err := w.publish(Request{}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			if after := w.sh("test ! -e .git/MERGE_HEAD; " + listFiles); after != files {
				t.Errorf("files changed:\n%s\n%s", files, after)
			}
			w.sh(c.cure)
			if _, err := w.publish(Request{}); err != nil {
				t.Fatal(err)
			}
			if got := w.sh("git -C ../origin.git show feat/add-it:a"); got != "mine" {
				t.Errorf("pushed %q", got)
			}
		})
	}
}

func TestCommitsOnlyWhatThePlanShowed(t *testing.T) {
	w := newWorld(t, "cloned; mkdir sub; echo >a")
	inner := Checkout{Dir: filepath.Join(w.Dir, "sub"), Env: w.Env}
	plan, err := w.plan(Request{})
	if err != nil {
		t.Fatal(err)
	}
	w.sh("echo >.env")
	if err := inner.Apply(t.Context(), plan); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Fatalf("got %v", err)
	}
	w.sh("rm .env")
	if err := inner.Apply(t.Context(), plan); err != nil {
		t.Fatal(err)
	}
	if got := w.sh("git -C ../origin.git log -1 --format=%s --name-only feat/add-it"); got != "Add it! a" {
		t.Errorf("pushed %q", got)
	}
}
