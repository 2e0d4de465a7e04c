package git

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git/gittest"
	"github.com/buddhi/buddhi/internal/work/patch"
)

type files = map[string]string

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func setUp(t *testing.T) (*gittest.Remote, *Cache) {
	t.Parallel()
	remote := gittest.New(t, files{".gitignore": "*.log\n", "kept.bak": "1\n", "dir/b.txt": "b\n"}, files{"a.txt": "a\n"})
	return remote, NewCache(Config{Dir: t.TempDir(), Environ: remote.Env})
}

func checkOut(t *testing.T, cache *Cache, pr review.PullRequest) (*Clone, *Folder) {
	t.Helper()
	clone, err := cache.Open(t.Context(), pr)
	ok(t, err)
	t.Cleanup(clone.Close)
	ok(t, clone.Need(t.Context(), pr.Head))
	folder, err := clone.NewFolder()
	ok(t, err)
	t.Cleanup(folder.Close)
	ok(t, folder.Reset(t.Context(), pr.Head))
	return clone, folder
}

func commit(t *testing.T, folder *Folder, changes files, leaveOut ...string) review.SHA {
	t.Helper()
	gittest.Write(t, folder.Dir(), changes)
	_, err := folder.Diff(t.Context())
	ok(t, err)
	sha, err := folder.Commit(t.Context(), "Fix\n", leaveOut)
	ok(t, err)
	return sha
}

func contents(t *testing.T, dir string) files {
	t.Helper()
	all := files{}
	ok(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			all[name] = string(content)
		}
		return err
	}))
	return all
}

func wantPush(t *testing.T, clone *Clone, from, to review.SHA, want review.PushResult) {
	t.Helper()
	if got, err := clone.Push(t.Context(), from, to); got != want || err != nil {
		t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

func wantRefusal(t *testing.T, err error) {
	t.Helper()
	if _, refused := errors.AsType[*review.RefusedError](err); !refused {
		t.Fatalf("got %v, want a refusal", err)
	}
}

func TestDiffLeavesOutLitterAndResetIsTotal(t *testing.T) {
	remote, cache := setUp(t)
	pr := remote.PR()
	_, folder := checkOut(t, cache, pr)
	before := contents(t, folder.Dir())
	gittest.Write(t, folder.Dir(), files{
		"a.txt": "A\n", "kept.bak": "2\n", "new/é *.txt": "n\n", "blob": "\x00", ".gitattributes": "* -diff\n", "a.txt~": "x", "out.log": "x", "dir/.git/config": "x",
	})
	ok(t, folder.Move("dir/b.txt", "moved/b.txt"))
	d, err := folder.Diff(t.Context())
	ok(t, err)
	if got := strings.Join(d.Paths(), "|"); got != ".gitattributes|a.txt|blob|kept.bak|moved/b.txt|dir/b.txt|new/é *.txt" || d[1].After != "A\n" || d[2].Opaque == "" {
		t.Errorf("the diff is %+v", d)
	}
	ok(t, folder.Reset(t.Context(), pr.Head))
	after := contents(t, folder.Dir())
	if len(after) != len(before) || after["a.txt"] != "a\n" || after["dir/b.txt"] != "b\n" {
		t.Errorf("after the rollback: %q", after)
	}
}

func TestPromise4AnEditChangesNothingBesideIt(t *testing.T) {
	remote, cache := setUp(t)
	const odd = "-[id] é\t:(x).cs"
	gittest.Write(t, remote.Checkout, files{odd: "\ufeffone\r\ntwo\r\n", "latin.txt": "caf\xe9\nbug\n", "run.sh": "true\n", "tool.sh": "bug\n"})
	ok(t, errors.Join(os.Chmod(filepath.Join(remote.Checkout, "tool.sh"), 0o755), os.Chmod(filepath.Join(remote.Checkout, "run.sh"), 0o644)))
	remote.Git("add", ".")
	remote.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",library")
	remote.Git("commit", "-m", "Add odd files")
	remote.Git("push", remote.Dir, "topic")
	pr := remote.PR()
	clone, folder := checkOut(t, cache, pr)
	ok(t, folder.Move("dir/b.txt", "ignored.log"))
	ok(t, os.Chmod(filepath.Join(folder.Dir(), "run.sh"), 0o755))
	made := commit(t, folder, files{odd: "one\n2\n", "latin.txt": "caf\ufffd\ngood\n", "tool.sh": "good\r\n", "library/stray": "x"})
	d, err := clone.Change(t.Context(), made)
	ok(t, err)
	want := patch.Diff{
		{From: odd, To: odd, Before: "\ufeffone\r\ntwo\r\n", After: "\ufeffone\r\n2\r\n"},
		{From: "dir/b.txt", To: "ignored.log", Before: "b\n", After: "b\n"},
		{From: "latin.txt", To: "latin.txt", Before: "caf\xe9\nbug\n", After: "caf\xe9\ngood\n"},
		{From: "run.sh", To: "run.sh", Before: "true\n", After: "true\n", Mode: "100755"},
		{From: "tool.sh", To: "tool.sh", Before: "bug\n", After: "good\n"},
	}
	if !slices.Equal(d, want) {
		t.Errorf("the commit holds %q", []patch.File(d))
	}

	ok(t, folder.Reset(t.Context(), pr.Head))
	fits, err := folder.Apply(t.Context(), made)
	ok(t, err)
	if again, err := folder.Diff(t.Context()); !fits || err != nil || !slices.Equal(again, want) {
		t.Errorf("applied again: %v, %v\n%s", fits, err, again)
	}
}

func TestNoHookOrFilterRuns(t *testing.T) {
	remote, cache := setUp(t)
	home, mark := filepath.Dir(remote.Dir), filepath.Join(t.TempDir(), "ran")
	remote.Commit(files{".gitattributes": "* filter=mark\n"})
	pr := remote.PR()
	settings := "[filter \"mark\"]\nclean = touch " + mark + "\nsmudge = touch " + mark + "\n[core]\nfsmonitor = touch " + mark + "\n"
	gittest.Write(t, home, files{".gitconfig": settings})
	clone, folder := checkOut(t, cache, pr)
	var err error
	folder.By, err = clone.Signature(t.Context())
	ok(t, err)
	ok(t, folder.Stage(t.Context(), pr.Head))
	gittest.Write(t, folder.Dir(), files{".git/config": settings, ".git/hooks/pre-push": "#!/bin/sh\ntouch " + mark})
	wantPush(t, clone, pr.Head, commit(t, folder, files{"a.txt": "A\n"}), review.PushLanded)
	if _, err := os.Stat(mark); err == nil {
		t.Error("a configured command ran")
	}
	if got := remote.Bare("log", "-1", "--format=%an %ce", "topic"); got != "Buddhi buddhi@localhost" {
		t.Errorf("with no identity set, the commit is by %s", got)
	}
}

func TestMoveStaysInTheTree(t *testing.T) {
	remote, cache := setUp(t)
	_, folder := checkOut(t, cache, remote.PR())
	outside := t.TempDir()
	gittest.Write(t, outside, files{"x": "x"})
	ok(t, os.Symlink(outside, filepath.Join(folder.Dir(), "link")))
	for _, move := range [][2]string{
		{"../index", ""}, {"link/x", ""}, {"a.txt", "link/y"}, {"a.txt", ".GIT/config"}, {"a.txt", filepath.Join(outside, "y")}, {"a.txt", "kept.bak"}, {"dir", ""}, {"absent", "b"},
	} {
		if folder.Move(move[0], move[1]) == nil {
			t.Errorf("moved %q", move)
		}
	}
	if got := contents(t, outside); len(got) != 1 {
		t.Errorf("outside: %q", got)
	}
}

func TestOnlyARelativePathIsLeftUnread(t *testing.T) {
	remote, cache := setUp(t)
	head := remote.Commit(files{"Acme Inc./a_test.go": "check()\n"})
	clone, _ := checkOut(t, cache, remote.PR())
	got, err := clone.Files(t.Context(), head, []string{"Acme Inc./a_test.go", "./a.txt", "../a.txt", "dir/../a.txt"})
	ok(t, err)
	if want := (files{"Acme Inc./a_test.go": "check()\n"}); !maps.Equal(got, want) {
		t.Errorf("read %q, want %q", got, want)
	}
}

func TestPush(t *testing.T) {
	remote, cache := setUp(t)
	pr := remote.PR()
	clone, folder := checkOut(t, cache, pr)
	by, err := clone.Signature(t.Context())
	ok(t, err)
	folder.By = by
	fix := commit(t, folder, files{"a.txt": "A\n", "stray": "x", "dir/b.txt": "stray\n"}, "stray", "dir/b.txt")

	wantPush(t, clone, pr.Head, review.SHA(strings.Repeat("a", 40)), review.PushLost)
	ok(t, folder.Reset(t.Context(), pr.Base))
	_, err = clone.Push(t.Context(), pr.Head, commit(t, folder, files{"c": "c"}))
	wantRefusal(t, err)

	gittest.Write(t, remote.Dir, files{"hooks/pre-receive": "#!/bin/sh\necho protected branch; exit 1\n"})
	_, err = clone.Push(t.Context(), pr.Head, fix)
	wantRefusal(t, err)
	ok(t, os.Remove(filepath.Join(remote.Dir, "hooks", "pre-receive")))

	wantPush(t, clone, pr.Head, fix, review.PushLanded)
	if got := remote.Bare("show", "--name-only", "--format=%an", "topic"); got != "Author\n\na.txt" {
		t.Errorf("pushed %q", got)
	}
	remote.Git("pull", remote.Dir, "topic")
	remote.Commit(files{"later": "x"})
	wantPush(t, clone, pr.Head, fix, review.PushLanded)
}

func TestPromise4AColleaguesPushIsKept(t *testing.T) {
	remote, cache := setUp(t)
	pr := remote.PR()
	clone, folder := checkOut(t, cache, pr)
	fix := commit(t, folder, files{"a.txt": "A\n"})
	for _, tip := range []review.SHA{remote.Commit(files{"theirs": "x"}), pr.Base} {
		remote.Bare("update-ref", "refs/heads/topic", string(tip))
		if wantPush(t, clone, pr.Head, fix, review.PushOvertaken); remote.PR().Head != tip {
			t.Errorf("the branch left %s", tip)
		}
	}
	remote.Bare("branch", "-D", "topic")
	wantPush(t, clone, pr.Head, fix, review.PushOvertaken)

	clone.pr.HeadBranch = "topic:refs/heads/main"
	_, err := clone.Push(t.Context(), pr.Head, fix)
	wantRefusal(t, err)
}

func TestTheTokenGoesOnlyToItsHost(t *testing.T) {
	remote, cache := setUp(t)
	const token = "the-token-itself"
	var requests, elsewhere atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { elsewhere.Add(1) }))
	defer other.Close()
	backend := &cgi.Handler{Path: testenv.Program(t, "git"), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(remote.Dir), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=author"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch _, password, _ := r.BasicAuth(); {
		case strings.HasPrefix(r.URL.Path, "/moved"):
			http.Redirect(w, r, other.URL+r.URL.RequestURI(), http.StatusFound)
		case password != token || r.UserAgent() != "from-the-users-settings":
			http.Error(w, "not with "+password, http.StatusUnauthorized)
		default:
			backend.ServeHTTP(w, r)
		}
	}))
	defer server.Close()
	remote.Git("config", "--global", "http.userAgent", "from-the-users-settings")
	given := token
	cache.config.Token = func(context.Context, review.Repo) (string, error) { return given, nil }
	pr := remote.PR()
	pr.BaseURL, pr.HeadURL = server.URL+"/origin.git", server.URL+"/origin.git"

	clone, folder := checkOut(t, cache, pr)
	sent := requests.Load()
	if ok(t, clone.Need(t.Context(), pr.Head, pr.Base)); requests.Load() != sent {
		t.Error("commits that were there were fetched")
	}
	fix := commit(t, folder, files{"a.txt": "A\n"})
	wantPush(t, clone, pr.Head, fix, review.PushLanded)
	if err := clone.Need(t.Context(), review.SHA(strings.Repeat("a", 40))); !errors.Is(err, ErrGone) {
		t.Errorf("an unknown commit: %v", err)
	}
	for name, content := range contents(t, cache.dir) {
		if strings.Contains(content, token) || strings.Contains(content, "Authorization") {
			t.Errorf("%s holds the token", name)
		}
	}

	given = "an-expired-token"
	_, err := clone.Push(t.Context(), pr.Head, fix)
	if wantRefusal(t, err); strings.Contains(err.Error(), given) {
		t.Errorf("the error holds the token: %v", err)
	}
	clone.pr.BaseURL = server.URL + "/moved.git"
	if _, err := clone.BaseTip(t.Context()); err == nil || elsewhere.Load() > 0 {
		t.Errorf("a redirect gave %v, and %d requests elsewhere", err, elsewhere.Load())
	}
	// This prepares a call, and makes none.
	k, err := cache.remote(t.Context(), pr.Ref.Repo, "https://other.invalid/repo.git")
	if err != nil || slices.ContainsFunc(k.settings, func(s setting) bool { return strings.Contains(s.value, "Authorization") }) {
		t.Errorf("another host would get the token (%v)", err)
	}
}

func TestWithASiteTheTokenGoesOnlyBelowIt(t *testing.T) {
	cache := NewCache(Config{Site: "http://git.example:3000/git"})
	for address, want := range map[string]bool{
		"http://git.example:3000/git/acme/shop.git": true, "http://Git.Example:3000/git/ana/shop.git": true,
		"http://git.example/git/acme/shop.git": false, "http://git.example:3000/gitlab/acme/shop.git": false,
		"http://git.example:3000/git/../acme/shop.git": false, "http://localhost:3000/git/acme/shop.git": false,
	} {
		u, err := url.Parse(address)
		if ok(t, err); cache.takesToken(review.Repo{Host: "git.example:3000"}, u) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestConflicts(t *testing.T) {
	for file, want := range map[string]bool{"a.txt": true, "b.txt": false} {
		remote := gittest.New(t, files{"a.txt": "base\n"}, files{"a.txt": "topic\n"})
		pr := remote.PR()
		remote.Git("switch", "-q", pr.BaseBranch)
		pr.Base = remote.Commit(files{file: "moved\n"})
		got, err := NewCache(Config{Dir: t.TempDir()}).Conflicts(t.Context(), pr)
		if ok(t, err); got != want {
			t.Errorf("after the base changed %s: %v", file, got)
		}
	}
}

func TestManyUsersShareOneClone(t *testing.T) {
	remote, cache := setUp(t)
	pr := remote.PR()
	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() {
			clone, err := NewCache(cache.config).Open(t.Context(), pr)
			if err == nil {
				defer clone.Close()
				err = errors.Join(clone.Need(t.Context(), pr.Head), cache.Clean(t.Context(), time.Now().Add(time.Hour)))
			}
			if err == nil {
				_, err = clone.BaseTip(t.Context())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
}

func TestCleaning(t *testing.T) {
	remote, cache := setUp(t)
	pr := remote.PR()
	clone, live := checkOut(t, cache, pr)
	killed, err := clone.NewFolder()
	ok(t, err)
	ok(t, killed.inUse.Close())
	gittest.Write(t, clone.dir, files{clone.ref("fetched.lock"): ""})
	_, err = clone.BaseTip(t.Context())
	ok(t, err)

	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	future := time.Now().Add(time.Hour)
	if ok(t, cache.Clean(t.Context(), future)); exists(killed.home) || !exists(live.Dir()) || !exists(clone.dir) {
		t.Error("Clean must remove the dead folder, and nothing in use")
	}
	ok(t, cache.Forget(t.Context(), pr.Ref))
	if refs, err := clone.git(t.Context(), "for-each-ref", "refs/pr"); refs != "" || err != nil {
		t.Errorf("after Forget: %q, %v", refs, err)
	}
	clone.Close()
	if ok(t, cache.Clean(t.Context(), time.Time{})); !exists(clone.dir) {
		t.Error("a recent clone is gone")
	}
	if ok(t, cache.Clean(t.Context(), future)); exists(clone.dir) {
		t.Error("an old clone is left")
	}
}

func TestASecondPullRequestFetchesOnlyWhatIsNew(t *testing.T) {
	remote, cache := setUp(t)
	noise := rand.NewChaCha8([32]byte{})
	change := func() {
		content := make([]byte, 16<<10)
		_, _ = noise.Read(content) // never fails
		remote.Commit(files{"data.bin": string(content)})
	}
	// Too few objects would be unpacked, which hides any that came twice.
	for range 60 {
		change()
	}
	var stored int64
	fetched := func(number int) (bytes int64) {
		pr := remote.PR()
		pr.Ref.Number = number
		clone, _ := checkOut(t, cache, pr)
		ok(t, cache.Forget(t.Context(), pr.Ref))
		for _, content := range contents(t, filepath.Join(clone.dir, "objects")) {
			bytes += int64(len(content))
		}
		bytes, stored = bytes-stored, bytes
		return bytes
	}
	first := fetched(1)
	for _, number := range []int{2, 1 + keptPRs, 3} {
		change()
		next := fetched(number)
		if t.Logf("#%d fetched %d bytes, and the first %d", number, next, first); next*20 > first {
			t.Error("that is over 5%")
		}
	}
}

func FuzzParseRaw(f *testing.F) {
	f.Add(":100644 100644 a b R90\x00old\x00new\x00:000000 100644 0 c A\x00added\x00")
	f.Fuzz(func(t *testing.T, out string) {
		entries, _ := parseRaw(out)
		if slices.ContainsFunc(entries, func(e entry) bool { return e.from.path == "" && e.to.path == "" }) {
			t.Error("an entry has no path")
		}
	})
}
