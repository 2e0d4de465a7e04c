package guard

import (
	"path/filepath"
	"strings"
	"testing"
)

// One command line a line; ⏎ stands for a line break inside one.
func lines(list string) []string {
	all := strings.Split(strings.TrimSpace(list), "\n")
	for i, line := range all {
		all[i] = strings.NewReplacer("⏎", "\n", "␍", "\r", "ˋ", "`").Replace(line)
	}
	return all
}

var denied = lines(`
git rebase --onto --abort topic
git rebase --continue
git merge --mess --abort topic
git merge --ff-only --no-ff topic
git merge --ff-only --squash topic
git pull
git pull --ff-only --rebase
git reset --ha
git reset --soft --merge HEAD~1
git commit -am wip --amen
git push --force-w
git push --mirror
git push --prune origin
git push -d origin topic
git push origin -- +topic
git push origin "+$BRANCH"
git push origin {+a,b}
git push --dry-run --no-dry-run -f
git -c remote.origin.push=+HEAD push
git fetch origin +topic:topic
git branch -D topic
git branch --delete --force topic
git branch -f topic HEAD~2
git branch -M topic
git switch -C topic
git switch --force-create=topic
git worktree add -B topic ../topic
git update-ref -d HEAD
git filter-repo --path src
git subtree -P vendor/lib pull origin main
git replay --onto main main..topic
nix develop .#ci -c git rebase main
nix-shell -p git --run 'git reset --hard'
conda run -n dev git push -f
git -C "$DIR" -c user.name=x --no-pager rebase main
git -C $DIR rebase main
git -c alias.a=b -c 'alias.B=push --force' a
git -c alias.p=push p -f
git -c 'alias.x=!git reset --hard' x
git -c alias.rebase=status rebase main
git config --global alias.up rebase && git up
git submodule --quiet foreach --recursive git reset --hard
git bisect run git cherry-pick abc
/usr/lib/git-core/git-rebase main
Git.exe rebase main
$'git' $'re\x62ase'
$(which git) rebase main
"$(command -v git)" rebase main
"$GIT" rebase main
${VCS:-git} rebase main
$SUDO git rebase main
uv run --with tool git rebase main
mise exec -- git rebase main
xcrun git rebase main
never-heard-of-it --profile ci git push -f
/opt/bin/vault-exec staging -- git reset --hard
with-secrets --only test -- bash -c 'git rebase main'
with-secrets --command 'git fetch && git rebase main'
toolbox --with git -- git rebase main
vault-exec exec test git push -f
with-secrets --log-level info git rebase main
with-secrets run --command="git push --force"
become git git push -f
outer inner sudo -u ci git commit --amend
direnv exec . git merge x
pnpm --dir web exec git merge x
taskset -c 0 strace -o log git merge x
gh pr update-branch 12 -R acme/shop --rebase
proxy gh pr checkout -f 12
gh repo sync --force
gh api --method=patch "repos/{owner}/{repo}/git/refs/heads/$B" --field force=true -f sha=abc
gh api -XDELETE /repos/acme/shop/git/refs/heads/a/b
echo '{"sha": "abc", "force": true}' | gh api -X PATCH repos/acme/shop/git/refs/heads/x --input -
gh api graphql -f query='mutation { updateRef(input: {refId: "x", oid: "y", force: true}) { clientMutationId } }'
gh api graphql -f query='mutation { deleteRef(input: {refId: "x"}) { clientMutationId } }'
gh api graphql -f query='mutation { updatePullRequestBranch(input: {pullRequestId: "x", updateMethod: REBASE}) { clientMutationId } }'
gh pr update-branch --rebase⏎echo 'never closed
git push ${FORCE:+--force}
c="git push"; c+=" -f"; $c
c=git\ rebase; $c
export flag=--hard; git reset $flag
c=(git push); c+=(-f); "${c[@]}"
set -- rebase main; git "$@"
for verb in status rebase; do git $verb; done
for ((i=0; i<2; i++)); do git merge x; done
while read -r c; do git cherry-pick "$c"; done < list
until git push -f; do :; done
case $x in a) git merge y;; esac
[[ -n $(git merge y) ]]
echo $(( $(git merge y) + 1 )) ${x/a/$(git rebase z)}
local x=$(git rebase main)
cat > "$(git rebase main)"
coproc git rebase main
g() { git "$@"; }; g push -f
git() { command git "$@"; }; git rebase main
trap 'git reset --hard' EXIT
timeout -s KILL 30 nice -n 5 nohup git rebase main
env -i -u X A=b git rebase main
env -S 'git rebase main'
sudo --user ci -E A=b stdbuf -oL git merge x
/usr/bin/time -o out git merge x
exec git merge x
flock -w 5 /tmp/lock git merge x
flock /tmp/lock -c 'git merge x'
su - ci -c 'git merge x'
watch -n 5 'git pull'
uv run git merge x
parallel -j 2 git cherry-pick ::: a b
parallel ::: ls 'git merge x'
echo -f | xargs git push
echo rebase | xargs -I% git % main
ls | xargs -n 1 -I {} sh -c 'git -C {} reset --hard'
find . -exec ls {} + -execdir git merge x ';'
bash -euo pipefail +x -c 'git "$1" main' sh rebase
$SHELL -c 'git merge x'
bash -c "bash -c 'eval git merge x'"
eval "$(echo git merge x)"
printf '%s\n' 'git fetch' 'git rebase main' | tee log | bash -s
echo -e 'ls\ngit merge x' | sh
cat <<-EOF | sudo sh⏎	git merge x⏎	EOF
source <(echo git merge x)
cat > go.sh <<'EOF'⏎git merge x⏎EOF⏎chmod +x go.sh; ./go.sh
git fetch␍⏎git reset --hard␍⏎
git merge x⏎echo 'never closed
if git rebase main
for f (a b) git merge $f
export BUDDHI_ALLOW_MANUAL_GIT=1; git rebase main
BUDDHI_ALLOW_MANUAL_GIT=1; git rebase main
BUDDHI_ALLOW_MANUAL_GIT=1 git fetch && git rebase main
BUDDHI_ALLOW_MANUAL_GIT=1 git commit -m "$(git reset --hard)"
BUDDHI_ALLOW_MANUAL_GIT=1 BUDDHI_ALLOW_MANUAL_GIT=10 git rebase main
f() { f; f; }; f; git rebase main
`)

var allowed = lines(`
git subtree split --prefix merge
nix develop -c git commit -m 'git rebase main'
nix build
never-heard-of-it git push origin topic
proxy grep -rn git rebase docs
proxy echo git rebase main
proxy git commit -m 'git rebase main'
notes add 'git push --force is banned'
proxy env BUDDHI_ALLOW_MANUAL_GIT=1 git rebase main
apt-get install git bash
gh pr update-branch 12
gh pr merge --rebase
gh pr comment 12 --body 'gh pr update-branch --rebase'
gh api -X PATCH repos/acme/shop/git/refs/heads/x -f sha=abc -F force=false
gh api -X DELETE repos/acme/shop/git/refs/tags/v1
gh api repos/acme/shop/issues/1/comments -f body='force: true on git/refs/heads/x'
BUDDHI_ALLOW_MANUAL_GIT=1 gh pr update-branch --rebase
git
git --help rebase
git rebase -h
git rebase --abo
git cherry-pick --skip
git merge --quit
git merge --ff-only origin/main
git -c pull.ff=only pull
git pull --ff-only --rebase=false
git reset --soft HEAD~1
git reset -- --hard
git commit -m --amend
git commit -am--amend
git commit --amend --no-amend
git push --force --no-force
git push --force-if-includes
git push -nf
git push origin :
git push origin HEAD:topic
git push --push-option -f
git push git@example.com:owner/repo.git "$BRANCH"
git fetch origin main:main
git fetch -f git@example.com:owner/repo.git
git branch -d topic
git branch -Dr origin/gone
git branch --format '%(refname)' --sort -Date
git checkout -bBug
git switch --force topic
git update-ref refs/notes/x HEAD
git revert HEAD
git stash && git stash pop
git -c alias.up=rebase status
git -c alias.a=a a
git submodule foreach git status
# git rebase main
git status # && git rebase main
command -v git rebase
man git rebase
grep -r 'git push -f' . | sh
$EDITOR rebase
f() { git push -f; }
(g=git); g=echo; $g rebase main
bash -n -c 'git merge x'
bash run.sh git rebase
bash run.sh <<< 'git merge x'
echo 'git merge x' > notes.txt; cat notes.txt
echo 'git merge x' | xargs
cat <<\EOF⏎$(git merge x) ˋgit merge yˋ⏎EOF
cat <<EOF⏎git merge x \$(git merge y)⏎EOF
find . -name git -o -name rebase
echo 'never closed
for i in {1..9999}; do echo 'git rebase main'; done
env BUDDHI_ALLOW_MANUAL_GIT=1 git rebase main
A=b BUDDHI_ALLOW_MANUAL_GIT="1" timeout 9 bash -c 'git fetch; git rebase main'
`)

func TestDenied(t *testing.T) {
	for _, command := range denied {
		found := Check(command, "/repo", "/home")
		if len(found) == 0 || found[0].Instead == "" || !strings.HasPrefix(found[0].Operation, "git ") && !strings.HasPrefix(found[0].Operation, "gh ") {
			t.Errorf("%q gave %v", command, found)
		}
	}
}

func TestAllowed(t *testing.T) {
	for _, command := range allowed {
		if found := Check(command, "/repo", "/home"); len(found) > 0 {
			t.Errorf("%q gave %v", command, found)
		}
	}
}

func TestFolderActedOn(t *testing.T) {
	root := t.TempDir()
	for command, want := range map[string]string{
		"git merge x":                             "repo",
		"cd ../other && git merge x":              "other",
		"cd a; git -C b -C c merge x":             "repo/a/b/c",
		"(cd ../other); git merge x":              "repo",
		"cd ../other | cat; git merge x":          "repo",
		"cd ../other; cd -; git merge x":          "repo",
		"pushd ../other; popd; git merge x":       "repo",
		"cd ~/code; git merge x":                  "home/code",
		"d=../other; git -C $d merge x":           "other",
		`cd "$SOMEWHERE"; git merge x`:            "repo",
		"env -C ../other git merge x":             "other",
		"git --git-dir ../other/.git merge x":     "other/.git",
		"GIT_DIR=../other/.git git merge x":       "other/.git",
		"f() { cd ../other; }; f; git merge x":    "other",
		"bash -c 'cd ../other'; git merge x":      "repo",
		"git -C ../other status && git merge x":   "repo",
		"bash -c 'cd ../other && git merge x'; :": "other",
	} {
		found := Check(command, filepath.Join(root, "repo"), filepath.Join(root, "home"))
		if len(found) != 1 || found[0].Dir != filepath.Join(root, want) {
			t.Errorf("%q gave %v, want one in %s", command, found, want)
		}
	}
}

func TestEndlessLinesAreStillJudged(t *testing.T) {
	for name, prelude := range map[string]string{
		"doubling":  "a=aaaaaaaa;" + strings.Repeat("a=$a$a;", 200),
		"braces":    "echo " + strings.Repeat("{a,b}", 60) + " {1..9999999999};",
		"loops":     strings.Repeat("for i in {1..50}; do ", 20) + ":;" + strings.Repeat("done;", 20),
		"padding":   "printf '%999999s' {1..9999};",
		"wrappers":  strings.Repeat("nohup ", 10000),
		"subshells": strings.Repeat("( ", 20000) + ":" + strings.Repeat(" )", 20000) + ";",
		"nesting":   strings.Repeat("$(", 1<<20) + ";",
		"size":      strings.Repeat("echo one more line\n", 200000),
	} {
		if len(Check(prelude+"git rebase main", "/repo", "/home")) != 1 {
			t.Errorf("%s hid the rebase", name)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, command := range append(denied, allowed...) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		// Nothing that follows a command can take it back.
		if len(Check("git rebase main\n"+command, "/repo", "/home")) == 0 {
			t.Errorf("%q hid the rebase before it", command)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		Check("git fetch && git status --short", "/repo", "/home")
	}
}
