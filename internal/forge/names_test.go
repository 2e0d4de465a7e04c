package forge_test

import (
	"fmt"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Each spelling has what it names, or "" if it must be refused.
var (
	repoSpellings = map[string]string{
		" acme/shop\r\n": "github.com/acme/shop", "acme/shop.js": "github.com/acme/shop.js", "acme/.github": "github.com/acme/.github",
		"Git.Example/acme/shop": "git.example/acme/shop", "git.example:8443/acme/shop": "git.example:8443/acme/shop",
		"https://www.github.com/acme/shop/": "github.com/acme/shop", "https://me:secret@git.example:443/acme/shop.git": "git.example/acme/shop",
		"git@git.example:acme/shop.git": "git.example/acme/shop", "ssh://git@git.example:2222/acme/shop.git": "git.example/acme/shop",
		"https://git.example/sub/john.doe/shop.git": "git.example/john.doe/shop", "john.doe/shop": "", "https://github.com/acme/shop/tree/main": "",
		"ssh://git@git.example/sub/acme/shop": "", "https://git.example/../acme/shop": "",
		"": "", "shop": "", "acme/": "", "acme/..": "", "../shop": "", "-acme/shop": "", "a/b/c/d": "", "acme/sh op": "", "acme/shop?x": "",
		"file:///acme/shop": "", "https://me:secret@git.example/acme": "", "acme/\x1b[2J": "",
	}
	refSpellings = map[string]string{
		"12": "github.com/acme/shop 12", " #12\n": "github.com/acme/shop 12", "other/lib#3": "github.com/other/lib 3",
		"git.example/other/lib#3": "git.example/other/lib 3", "github.com/other/lib/pull/3": "github.com/other/lib 3",
		"https://git.example/other/lib/pull/3/files?w=1#diff-9":          "git.example/other/lib 3",
		"http://git.example:3000/other/lib/pulls/3/files#issuecomment-4": "git.example:3000/other/lib 3", "git.example/sub/other/pull/pulls/3": "git.example/other/pull 3",
		"https://github.com/other/lib/pulls/3": "", "https://git.example/other/lib/issues/3#12": "", "https://git.example/other/lib/pulls": "",
		"": "", "0": "", "-1": "", "1.5": "", "#": "", "99999999999": "", "other/lib": "", "lib#3": "", "https://github.com/other/lib/issues/3": "",
		"https://github.com/other/lib/issues/3#12": "", "https://me:secret@github.com/other/lib/pull/x": "",
	}
)

func fullName(r review.Repo) string { return r.Host + "/" + r.Owner + "/" + r.Name }

func checkParse(t *testing.T, typed, got, want string, err error) {
	t.Helper()
	if err != nil {
		got = ""
		if message := err.Error(); !strings.Contains(message, "write") || strings.Contains(message, "secret") || strings.Contains(message, "\x1b") {
			t.Errorf("%q is refused with %q", typed, message)
		}
	}
	equal(t, typed, got, want)
}

func TestParseRepo(t *testing.T) {
	for typed, want := range repoSpellings {
		repo, err := forge.ParseRepo(typed, "github.com")
		checkParse(t, typed, fullName(repo), want, err)
	}
}

func TestParseRef(t *testing.T) {
	for typed, want := range refSpellings {
		ref, err := forge.ParseRef(typed, shop)
		checkParse(t, typed, fmt.Sprint(fullName(ref.Repo), " ", ref.Number), want, err)
	}
	if _, err := forge.ParseRef("12", review.Repo{Host: "github.com"}); err == nil || !strings.Contains(err.Error(), "--repo") {
		t.Errorf("a bare number with no repository gives %v", err)
	}
}

func TestANameSaysWhereItsServerIs(t *testing.T) {
	for typed, want := range map[string]forge.Site{
		"other/lib#3":                                 {Host: "github.com"},
		"git.example/other/lib#3":                     {Host: "git.example"},
		"https://git.example/other/lib/pull/3":        {Scheme: "https", Host: "git.example"},
		"http://Git.Example:80/other/lib/pulls/3":     {Scheme: "http", Host: "git.example", Gitea: true},
		"https://git.example:8/A/b/other/lib/pulls/3": {Scheme: "https", Host: "git.example:8", Path: "/A/b", Gitea: true},
		"ssh://git@git.example:2222/other/lib.git#3":  {Scheme: forge.SSH, Host: "git.example"},
	} {
		_, site, err := forge.LocateRef(typed, shop)
		equal(t, typed, fmt.Sprint(site, err), fmt.Sprint(want, nil))
	}
	for typed, want := range map[string]string{
		" git.example/ \r\n": "https://git.example", "HTTP://git.example:3000/git/": "http://git.example:3000/git", "ssh://git.example": "", "": "", "a b": "",
	} {
		site, err := forge.ParseSite(typed)
		checkParse(t, typed, site.URL(), want, err)
	}
}

// checkPlain wants a name that means the same in a URL and in a folder's path.
func checkPlain(t *testing.T, repo review.Repo) {
	t.Helper()
	name := fullName(repo)
	u, err := url.Parse("https://" + name)
	if err != nil || u.Host != repo.Host || u.EscapedPath() != "/"+repo.Owner+"/"+repo.Name || path.Clean(name) != name || strings.Count(name, "/") != 2 {
		t.Errorf("%+v is not plain: %v", repo, err)
	}
}

func FuzzParseRepo(f *testing.F) {
	for typed := range repoSpellings {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		repo, err := forge.ParseRepo(typed, "github.com")
		if err != nil {
			return
		}
		checkPlain(t, repo)
		if again, err := forge.ParseRepo(fullName(repo), "other.example"); again != repo {
			t.Errorf("%+v reads back as %+v, %v", repo, again, err)
		}
	})
}

func FuzzParseRef(f *testing.F) {
	for typed := range refSpellings {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		ref, err := forge.ParseRef(typed, shop)
		if err != nil {
			return
		}
		checkPlain(t, ref.Repo)
		if again, err := forge.ParseRef(fmt.Sprintf("%s#%d", fullName(ref.Repo), ref.Number), review.Repo{}); again != ref || ref.Number < 1 {
			t.Errorf("%+v reads back as %+v, %v", ref, again, err)
		}
	})
}

var shop = review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
