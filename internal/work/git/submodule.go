package git

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// A part is the staged commit, or one of its submodules.
type part struct {
	clone  *Clone
	commit review.SHA
	// dir is from the folder's root.
	dir, address string
	// vouched is a commit whose word on other addresses may be trusted with the token. It may be empty.
	vouched review.SHA
	// trusted says whether its own address may have the token.
	trusted bool
}

// Complete adds the submodules and the Git LFS files to a staged folder. It says what it could not get, which the tests may not need.
func (f *Folder) Complete(ctx context.Context) (lacking []string, err error) {
	return f.complete(ctx, f.whole(), true), ctx.Err()
}

func (f *Folder) whole() part {
	pr := f.clone.pr
	return part{clone: f.clone, commit: f.at, dir: ".", address: pr.BaseURL, vouched: pr.Base, trusted: true}
}

// LendSubmodules lets an agent's commands build. What it cannot get, the tests' folder reports.
// LFS files stay pointers, since Diff would take them for edits.
func (f *Folder) LendSubmodules(ctx context.Context) (takeBack func()) {
	if _, err := os.Lstat(filepath.Join(f.Dir(), ".gitmodules")); err != nil {
		return func() {}
	}
	items, _ := f.clone.list(ctx, f.at)
	f.complete(ctx, f.whole(), false)
	return func() {
		root, err := os.OpenRoot(f.Dir())
		if err != nil {
			return
		}
		defer root.Close()
		for _, link := range items {
			if link.kind == "commit" {
				_ = empty(root, link.path) // git reads nothing that stays there
			}
		}
	}
}

func empty(root *os.Root, dir string) error {
	if err := confined(root, dir); err != nil {
		return err
	}
	if err := root.RemoveAll(dir); err != nil {
		return err
	}
	return root.MkdirAll(dir, 0o755)
}

func (f *Folder) complete(ctx context.Context, p part, largeFiles bool) (lacking []string) {
	const deepest = 40 // elements of a path, which ends a cycle
	lack := func(what string, err error) {
		if err != nil {
			lacking = append(lacking, fmt.Sprintf("The tests ran without %s: %s.", text.Line(what, 200), said(err.Error())))
		}
	}
	items, err := p.clone.list(ctx, p.commit)
	if err != nil {
		lack("any submodules or Git LFS files", err)
		return lacking
	}
	if largeFiles {
		lack("some Git LFS files", f.addLargeFiles(ctx, p, items))
	}
	links := slices.DeleteFunc(items, func(i item) bool { return i.kind != "commit" })
	if len(links) == 0 || strings.Count(p.dir, "/") > deepest {
		return lacking
	}
	declared, vouched := p.clone.modules(ctx, p.commit), p.clone.modules(ctx, p.vouched)
	for _, link := range links {
		m, wanted := declared[link.path]
		if !wanted || m.update == "none" {
			continue
		}
		sub := part{commit: review.SHA(link.object), dir: path.Join(p.dir, link.path)}
		// A pull request must not name a private repository, and have the token fetch it for its tests.
		sub.trusted = p.trusted && vouched[link.path].url == m.url
		if pinned, _ := p.clone.git(ctx, "rev-parse", "--verify", "--quiet", string(p.vouched)+":"+link.path); sub.trusted && strings.TrimSpace(pinned) == link.object {
			sub.vouched = sub.commit
		}
		if sub.address, err = f.clone.moduleAddress(p.address, m.url, sub.dir); err == nil {
			err = f.addSubmodule(ctx, &sub)
		}
		if lack("the submodule "+sub.dir, err); err == nil {
			lacking = append(lacking, f.complete(ctx, sub, largeFiles)...)
		}
		if sub.clone != nil {
			sub.clone.Close()
		}
	}
	return lacking
}

// addSubmodule keeps each submodule in a clone of its own. What the token has fetched is kept apart from what anyone may.
func (f *Folder) addSubmodule(ctx context.Context, sub *part) (err error) {
	repo := f.clone.pr.Ref.Repo
	repo.Name += " " + review.Digest(sub.address, strconv.FormatBool(sub.trusted))
	if sub.clone, err = f.clone.cache.Open(ctx, review.PullRequest{Ref: review.Ref{Repo: repo}}); err != nil {
		return err
	}
	missing, err := sub.clone.Missing(ctx, sub.commit)
	if err == nil && len(missing) > 0 {
		var k call
		k, err = f.clone.elsewhere(ctx, sub.address, sub.trusted,
			"fetch", "--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--", sub.address, "+"+string(sub.commit)+":"+sub.clone.ref("pinned"))
		if err == nil {
			err = sub.clone.locked(ctx, func() error {
				_ = os.Remove(filepath.Join(sub.clone.dir, "shallow.lock")) // left by a killed fetch
				_, err := sub.clone.run(ctx, k)
				return err
			})
		}
	}
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(f.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	if err := empty(root, sub.dir); err != nil {
		return err
	}
	return sub.clone.plant(ctx, filepath.Join(f.Dir(), sub.dir), sub.commit, "--reset", "-u")
}

// elsewhere prepares a call to an address that the repository's files name. The token goes only to the repository's own server.
func (c *Clone) elsewhere(ctx context.Context, address string, trusted bool, args ...string) (call, error) {
	k, err := c.cache.remote(ctx, c.pr.Ref.Repo, address, args...)
	if trusted && origin(address) == origin(c.pr.BaseURL) {
		return k, err
	}
	k.settings = slices.DeleteFunc(k.settings, func(s setting) bool {
		key := strings.ToLower(s.key)
		return strings.HasSuffix(key, ".extraheader") || strings.HasSuffix(key, ".followredirects") || strings.HasSuffix(key, ".cookiefile")
	})
	k.token = ""
	return k, err
}

// origin gives an address's scheme and host, or "" for a local path.
func origin(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return strings.ToLower(u.Scheme + "://" + u.Host)
	}
	return ""
}

var sshAddress = text.Pattern(`^(?:(?:ssh|git\+ssh|git)://(?:[^@/]+@)?([\w.-]+)(?::\d+)?/|(?:[\w.-]+@)?([\w.-]{2,}):/?)([^/].*)$`)

// resolve gives the address from which to fetch a submodule. Buddhi has no SSH key, so that kind is tried over HTTP.
func resolve(parent, address string) (string, error) {
	base, err := url.Parse(parent)
	relative, local := strings.HasPrefix(address, "./") || strings.HasPrefix(address, "../"), origin(parent) == ""
	switch ssh := sshAddress().FindStringSubmatch(address); {
	case relative && local:
		return filepath.Join(parent, address), nil
	case relative && err == nil:
		return base.JoinPath(address).String(), nil
	case strings.HasPrefix(address, "https://"), !local && origin(address) == origin(parent):
		return address, nil
	case strings.HasPrefix(address, "http://"):
		return "https" + strings.TrimPrefix(address, "http"), nil
	case ssh != nil && !local && strings.EqualFold(ssh[1]+ssh[2], base.Hostname()):
		return origin(parent) + "/" + ssh[3], nil
	case ssh != nil && !strings.Contains(address, "::") && !strings.HasPrefix(address, "file:"):
		return "https://" + ssh[1] + ssh[2] + "/" + ssh[3], nil
	}
	return "", fmt.Errorf("%q is not the address of a server", address)
}

type module struct{ url, update string }

// modules gives a commit's submodules by their paths.
func (c *Clone) modules(ctx context.Context, commit review.SHA) map[string]module {
	values := c.configIn(ctx, commit, ".gitmodules")
	modules := map[string]module{}
	for key, value := range values {
		if name, isPath := strings.CutSuffix(key, ".path"); isPath {
			modules[path.Clean(value)] = module{values[name+".url"], values[name+".update"]}
		}
	}
	return modules
}

// configIn reads a commit's file of git settings. One that is absent or malformed has none.
func (c *Clone) configIn(ctx context.Context, commit review.SHA, name string) map[string]string {
	values := map[string]string{}
	if valid(commit) == nil {
		out, _ := c.git(ctx, "config", "--no-includes", "--null", "--list", "--blob", string(commit)+":"+name)
		for _, s := range parseSettings(out) {
			values[s.key] = s.value
		}
	}
	return values
}

// item is a file or a submodule of a commit.
type item struct {
	kind, object, path string
	size               int
}

func (c *Clone) list(ctx context.Context, commit review.SHA) ([]item, error) {
	out, err := c.git(ctx, "ls-tree", "-r", "-z", "--long", string(commit))
	var items []item
	for _, line := range fields(out) {
		head, name, _ := strings.Cut(line, "\t")
		if words := strings.Fields(head); len(words) == 4 && words[0] != "120000" {
			size, _ := strconv.Atoi(words[3])
			items = append(items, item{words[1], words[2], name, size})
		}
	}
	return items, err
}
