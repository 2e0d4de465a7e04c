package forge

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// ParseRepo reads OWNER/REPO, HOST/OWNER/REPO or a git remote's URL. The first form is on defaultHost.
func ParseRepo(s, defaultHost string) (review.Repo, error) {
	host, parts := splitAddress(strings.TrimSpace(s))
	switch {
	case host == "" && len(parts) == 2:
		host = defaultHost
	case host == "" && len(parts) == 3:
		host, parts = parts[0], parts[1:]
	}
	if len(parts) == 2 {
		if repo, ok := newRepo(host, parts[0], strings.TrimSuffix(parts[1], ".git")); ok {
			return repo, nil
		}
	}
	return review.Repo{}, fmt.Errorf("%q is not a repository: write OWNER/REPO, HOST/OWNER/REPO or its URL", shown(s))
}

// ParseRef reads 12, #12, OWNER/REPO#12 or a pull request's URL.
// What the text leaves out is taken from within, which needs at least its Host.
func ParseRef(s string, within review.Repo) (review.Ref, error) {
	s = strings.TrimSpace(s)
	repo, number, ok := splitRef(s, within)
	n, err := strconv.ParseUint(number, 10, 31)
	switch {
	case !ok || err != nil || n == 0:
		return review.Ref{}, fmt.Errorf("%q is not a pull request: write 12, OWNER/REPO#12 or its URL", shown(s))
	case repo.Name == "":
		return review.Ref{}, fmt.Errorf("pull request %d of which repository? Write OWNER/REPO#%[1]d, or pass --repo", n)
	}
	return review.Ref{Repo: repo, Number: int(n)}, nil
}

func splitRef(s string, within review.Repo) (repo review.Repo, number string, ok bool) {
	before, after, marked := strings.Cut(s, "#")
	address, _, _ := strings.Cut(before, "?")
	host, parts := splitAddress(address)
	if host == "" && len(parts) > 0 {
		host, parts = parts[0], parts[1:] // a URL that was pasted without its scheme
	}
	switch {
	case len(parts) >= 4 && strings.EqualFold(parts[2], "pull"):
		repo, ok = newRepo(host, parts[0], parts[1])
		return repo, parts[3], ok
	case !marked:
		return within, s, true
	case before == "":
		return within, after, true
	}
	repo, err := ParseRepo(before, within.Host)
	return repo, after, err == nil
}

// splitAddress gives the host of a URL or of git's USER@HOST:PATH, if s is either, and the path's segments.
func splitAddress(s string) (host string, parts []string) {
	if strings.Contains(s, "://") {
		u, err := url.Parse(s)
		if err != nil || u.Host == "" {
			return "", nil
		}
		host, s = u.Hostname(), u.Path
		if u.Scheme == "http" || u.Scheme == "https" {
			host = strings.TrimSuffix(u.Host, ":443") // an SSH port says nothing about the API's
		}
		s = strings.TrimPrefix(s, "/")
	} else if login, path, found := strings.Cut(s, ":"); found && !strings.Contains(login, "/") && (strings.Contains(login, "@") || !startsWithPort(path)) {
		host, s = login[strings.LastIndexByte(login, '@')+1:], strings.TrimPrefix(path, "/")
	}
	return host, strings.Split(strings.TrimSuffix(s, "/"), "/")
}

func startsWithPort(path string) bool {
	port, rest, _ := strings.Cut(path, "/")
	return validPort(port) && strings.Contains(strings.TrimSuffix(rest, "/"), "/")
}

func newRepo(host, owner, name string) (review.Repo, bool) {
	repo := review.Repo{Host: auth.NormalizeHostname(host), Owner: owner, Name: name}
	return repo, ValidHost(host) && ValidHost(repo.Host) && ValidName(owner, "-_") && owner[0] != '-' &&
		ValidName(name, "-_.") && strings.Trim(name, ".") != "" && !strings.HasSuffix(strings.ToLower(name), ".git")
}

// ValidHost reports whether host is a plain name, perhaps with a port.
func ValidHost(host string) bool {
	name, port, hasPort := strings.Cut(host, ":")
	return ValidName(name, "-.") && name[0] != '-' && name[0] != '.' && !strings.Contains(name, "..") && (!hasPort || validPort(port))
}

func validPort(port string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return err == nil
}

const maxNameBytes = 100

// ValidName reports whether s is short, and has only ASCII letters, digits and the given punctuation.
func ValidName(s, punctuation string) bool {
	return s != "" && len(s) <= maxNameBytes && !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(punctuation, r)
	})
}

// shown gives an address without the credentials that a remote's URL can hold.
func shown(s string) string {
	return text.Line(text.Redact(s[strings.LastIndexByte(s, '@')+1:]), 2*maxNameBytes)
}
