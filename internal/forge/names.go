package forge

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// ParseRepo reads OWNER/REPO, HOST/OWNER/REPO or a git remote's URL. The first form is on defaultHost.
func ParseRepo(s, defaultHost string) (review.Repo, error) {
	repo, _, err := LocateRepo(s, defaultHost)
	return repo, err
}

// LocateRepo is ParseRepo, and also gives what the text says of the server.
func LocateRepo(s, defaultHost string) (review.Repo, Site, error) {
	site, parts := splitAddress(strings.TrimSpace(s))
	switch {
	case site.Host == "" && len(parts) == 2:
		site.Host = defaultHost
	case site.Host == "" && len(parts) == 3:
		site.Host, parts = parts[0], parts[1:]
	}
	if n := len(parts); n == 2 || n > 2 && site.Web() {
		parts[n-1] = strings.TrimSuffix(parts[n-1], ".git")
		if repo, site, ok := newRepo(site, parts); ok {
			return repo, site, nil
		}
	}
	return review.Repo{}, Site{}, fmt.Errorf("%q is not a repository: write OWNER/REPO, HOST/OWNER/REPO or its URL", shown(s))
}

// ParseRef reads 12, #12, OWNER/REPO#12 or a pull request's URL.
// What the text leaves out is taken from within, which needs at least its Host.
func ParseRef(s string, within review.Repo) (review.Ref, error) {
	ref, _, err := LocateRef(s, within)
	return ref, err
}

// Renamed gives the repository's new name, from the pull request's URL, since a forge answers to the old name too.
func Renamed(pr review.PullRequest) (review.Repo, bool) {
	now, err := ParseRef(pr.URL, pr.Ref.Repo)
	now.Host = pr.Ref.Host
	return now.Repo, err == nil && now.Repo.Key() != pr.Ref.Repo.Key()
}

// LocateRef is ParseRef, and also gives what the text says of the server.
func LocateRef(s string, within review.Repo) (review.Ref, Site, error) {
	s = strings.TrimSpace(s)
	repo, site, number, ok := splitRef(s, within)
	n, err := strconv.ParseUint(number, 10, 31)
	switch {
	case !ok || err != nil || n == 0:
		return review.Ref{}, Site{}, fmt.Errorf("%q is not a pull request: write 12, OWNER/REPO#12 or its URL", shown(s))
	case repo.Name == "":
		return review.Ref{}, Site{}, fmt.Errorf("pull request %d of which repository? Write OWNER/REPO#%[1]d, or pass --repo", n)
	}
	return review.Ref{Repo: repo, Number: int(n)}, site, nil
}

func splitRef(s string, within review.Repo) (repo review.Repo, site Site, number string, ok bool) {
	before, after, marked := strings.Cut(s, "#")
	address, _, _ := strings.Cut(before, "?")
	site, parts := splitAddress(address)
	if site.Host == "" && len(parts) > 0 {
		site.Host, parts = parts[0], parts[1:] // a URL that was pasted without its scheme
	}
	for i := 2; i+1 < len(parts); i++ {
		if strings.EqualFold(parts[i], "pulls") && strings.Trim(parts[i+1], "0123456789") == "" {
			site.Gitea = true
			repo, site, ok = newRepo(site, parts[:i])
			return repo, site, parts[i+1], ok
		}
	}
	switch {
	case len(parts) >= 4 && strings.EqualFold(parts[2], "pull"):
		repo, site, ok = newRepo(site, parts[:2])
		return repo, site, parts[3], ok
	case !marked:
		return within, Site{Host: within.Host}, s, true
	case before == "":
		return within, Site{Host: within.Host}, after, true
	}
	repo, site, err := LocateRepo(before, within.Host)
	// With a sub-path, an issue's URL would pass for a repository's.
	return repo, site, after, err == nil && site.Path == ""
}

// splitAddress gives the scheme and host of a URL or of git's USER@HOST:PATH, if s is either, and the path's segments.
func splitAddress(s string) (site Site, parts []string) {
	if strings.Contains(s, "://") {
		u, err := url.Parse(s)
		if err != nil || u.Host == "" {
			return Site{}, nil
		}
		if site = (Site{Scheme: u.Scheme, Host: strings.TrimSuffix(u.Host, ":443")}); !site.Web() {
			site = Site{Scheme: SSH, Host: u.Hostname()} // an SSH port says nothing about the API's
		} else if u.Scheme == "http" {
			site.Host = strings.TrimSuffix(site.Host, ":80")
		}
		s = strings.TrimPrefix(u.Path, "/")
	} else if login, path, found := strings.Cut(s, ":"); found && !strings.Contains(login, "/") && (strings.Contains(login, "@") || !startsWithPort(path)) {
		site, s = Site{Scheme: SSH, Host: login[strings.LastIndexByte(login, '@')+1:]}, strings.TrimPrefix(path, "/")
	}
	return site, strings.Split(strings.TrimSuffix(s, "/"), "/")
}

func startsWithPort(path string) bool {
	port, rest, _ := strings.Cut(path, "/")
	return validPort(port) && strings.Contains(strings.TrimSuffix(rest, "/"), "/")
}

// newRepo takes the last two parts for the owner and the name, and any before them for the site's sub-path.
func newRepo(site Site, parts []string) (review.Repo, Site, bool) {
	n := len(parts)
	site, ok := site.below(parts[:n-2])
	owner, name := parts[n-2], parts[n-1]
	inOwner := "-_."
	if site.OnGitHubCloud() {
		inOwner = "-_"
	}
	return review.Repo{Host: site.Host, Owner: owner, Name: name}, site, ok && ValidName(owner, inOwner) && owner[0] != '-' && owner[0] != '.' &&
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
