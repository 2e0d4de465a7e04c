package inflight

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Project gives what all worktrees of dir's repository have in common, or else the folder's real path.
func Project(dir string) string { return cmp.Or(commonGitDir(dir), realPath(dir)) }

// commonGitDir gives the git folder that all worktrees of dir's repository share, or "" outside one.
func commonGitDir(dir string) string {
	for dir = realPath(dir); ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if target, ok := strings.CutPrefix(readText(gitDir), "gitdir:"); ok {
			gitDir = relativeTo(dir, target)
		}
		for _, candidate := range []string{gitDir, dir} { // the second is a bare repository
			common := relativeTo(candidate, readText(filepath.Join(candidate, "commondir")))
			if exists(filepath.Join(candidate, "HEAD")) && exists(filepath.Join(common, "objects")) {
				return realPath(common)
			}
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func remoteURLs(gitDir string) []string {
	var urls []string
	inRemote := false
	for line := range strings.Lines(strings.ToLower(readText(filepath.Join(gitDir, "config")))) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			inRemote = strings.HasPrefix(line, "[remote")
			_, line, _ = strings.Cut(line, "]")
		}
		key, value, _ := strings.Cut(line, "=")
		if key = strings.TrimSpace(key); inRemote && (key == "url" || key == "pushurl") {
			if comment := strings.IndexAny(value, "#;"); comment >= 0 {
				value = value[:comment]
			}
			urls = append(urls, strings.Trim(value, "\" \t"))
		}
	}
	return urls
}

// names leaves the host out, since SSH aliases and git's insteadOf let a remote call it anything.
func names(url string, repo review.Repo) bool {
	url = strings.TrimSuffix(strings.TrimRight(url, "/"), ".git")
	before, ok := strings.CutSuffix(url, strings.ToLower(repo.String()))
	return ok && (strings.HasSuffix(before, "/") || strings.HasSuffix(before, ":"))
}

func relativeTo(dir, path string) string {
	if path = strings.TrimSpace(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// readText gives "" for anything that is not a readable file.
func readText(path string) string {
	data, _ := text.ReadFile(path, 16<<20)
	return string(data)
}
