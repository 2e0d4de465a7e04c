package git

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git/gittest"
)

const largeFile = "a large file\n"

// serveWithLFS serves every repository on this machine to those who have the token, and sends LFS downloads to another server.
func serveWithLFS(t *testing.T, downloads string) string {
	backend := &cgi.Handler{Path: testenv.Program(t, "git"), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=/", "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "the-token" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if !strings.HasSuffix(r.URL.Path, "/objects/batch") {
			backend.ServeHTTP(w, r)
			return
		}
		var batch struct {
			Objects []map[string]any `json:"objects"`
		}
		_ = json.NewDecoder(r.Body).Decode(&batch)
		for _, object := range batch.Objects {
			object["authenticated"], object["actions"] = true, map[string]any{"download": map[string]string{"href": downloads + "/object"}}
		}
		w.Header().Set("Content-Type", "application/vnd.git-lfs+json")
		_ = json.NewEncoder(w).Encode(batch)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestSubmodulesAndLargeFilesAreStaged(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git-lfs")
	var downloads atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("another server got the token at %s", r.URL)
		}
		downloads.Add(1)
		fmt.Fprint(w, largeFile)
	}))
	defer other.Close()
	site := serveWithLFS(t, other.URL)
	link := func(r *gittest.Remote, dir, address string, to *gittest.Remote) {
		r.Git("config", "-f", ".gitmodules", "submodule."+dir+".path", dir)
		r.Git("config", "-f", ".gitmodules", "submodule."+dir+".url", address)
		if err := os.MkdirAll(filepath.Join(r.Checkout, dir), 0o755); err != nil {
			t.Fatal(err)
		}
		r.Git("update-index", "--add", "--cacheinfo", "160000,"+string(to.PR().Head)+","+dir)
		r.Commit(nil)
	}
	inner, private := gittest.New(t, map[string]string{"inner.txt": "inner\n"}, nil), gittest.New(t, map[string]string{"secret.txt": "x\n"}, nil)
	lib := gittest.New(t, map[string]string{"lib.txt": "lib\n"}, nil)
	link(lib, "inner", site+inner.Dir, inner)
	remote := gittest.New(t, map[string]string{
		".gitattributes": "*.bin filter=lfs\n",
		"data.bin":       fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(largeFile)), len(largeFile)),
	}, nil)
	relative, _ := filepath.Rel(remote.Dir, lib.Dir)
	link(remote, "deps/lib", relative, lib)
	remote.Git("push", "--force", remote.Dir, "topic:main")
	link(remote, "added", site+private.Dir, private)
	remote.Commit(map[string]string{".lfsconfig": "[lfs]\nurl = " + other.URL + "/lfs\n"})

	pr := remote.PR()
	pr.BaseURL, pr.HeadURL = site+remote.Dir, site+remote.Dir
	cache := NewCache(Config{Dir: t.TempDir(), Environ: remote.Env, Token: func(context.Context, review.Repo) (string, error) { return "the-token", nil }})
	clone, err := cache.Open(t.Context(), pr)
	if err != nil {
		t.Fatal(err)
	}
	defer clone.Close()
	folder, err := clone.NewFolder()
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	for range 2 {
		if err := errors.Join(clone.Need(t.Context(), pr.Head, pr.Base), folder.Stage(t.Context(), pr.Head)); err != nil {
			t.Fatal(err)
		}
		lacking, err := folder.Complete(t.Context())
		if err != nil || len(lacking) != 1 || !strings.Contains(lacking[0], "the submodule added") {
			t.Errorf("lacking %q, %v", lacking, err)
		}
		for name, want := range map[string]string{"data.bin": largeFile, "deps/lib/lib.txt": "lib\n", "deps/lib/inner/inner.txt": "inner\n", "added/secret.txt": ""} {
			if got, _ := os.ReadFile(filepath.Join(folder.Dir(), name)); string(got) != want {
				t.Errorf("%s is %q", name, got)
			}
		}
		gittest.Write(t, folder.Dir(), map[string]string{"deps/lib/lib.txt": "spoilt by a test\n", "data.bin": "too\n"})
	}
	if downloads.Load() != 1 {
		t.Errorf("%d requests to the other server", downloads.Load())
	}
	if k, err := clone.elsewhere(t.Context(), other.URL+"/a.git", true); err != nil || strings.Contains(fmt.Sprint(k.settings), "Authorization") {
		t.Errorf("a submodule on another server: %v, %v", k.settings, err)
	}
}

func TestResolve(t *testing.T) {
	for address, want := range map[string]string{
		"../lib.git":                    "https://forge.test:3000/o/lib.git",
		"git@forge.test:o/lib.git":      "https://forge.test:3000/o/lib.git",
		"ssh://git@other.test:22/o/lib": "https://other.test/o/lib",
		"http://other.test/lib":         "https://other.test/lib",
		"/home/user/private":            "",
		"file:///home/user/private":     "",
		"ext::sh -c x":                  "",
		"--upload-pack=x":               "",
	} {
		if got, err := resolve("https://forge.test:3000/o/r.git", address); got != want || (err != nil) != (want == "") {
			t.Errorf("%s gives %q, %v", address, got, err)
		}
	}
}
