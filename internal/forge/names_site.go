package forge

import (
	"fmt"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
)

// SSH is the scheme of a Site that a remote named without saying where its pages are.
const SSH = "ssh"

// Site is what is known of where a forge is. Only Host is always set.
type Site struct {
	// Scheme is http, https or SSH.
	Scheme string
	// Host is in lower case, and has the port of the pages.
	Host string
	// Path is the sub-path of the installation, such as /git.
	Path string
	// Gitea is true for Gitea and Forgejo. It is false for GitHub, and where the kind is not known yet.
	Gitea bool
}

// ParseSite reads the address of a server's front page. Without a scheme, it is https.
func ParseSite(s string) (Site, error) {
	address := strings.TrimRight(strings.TrimSpace(s), "/")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	site, parts := splitAddress(address)
	if len(parts) == 1 && parts[0] == "" {
		parts = nil
	}
	if site, ok := site.below(parts); ok && site.Web() {
		return site, nil
	}
	return Site{}, fmt.Errorf("%q is not a server's address: write it as https://HOST", shown(s))
}

// Web reports whether the scheme and the sub-path are known.
func (s Site) Web() bool { return s.Scheme == "http" || s.Scheme == "https" }

// URL gives the address of the front page, with no final slash. It is plain http only if Scheme says so.
func (s Site) URL() string {
	if !s.Web() {
		s.Scheme = "https"
	}
	return s.Scheme + "://" + s.Host + s.Path
}

// OnGitHubCloud reports whether the host is one that GitHub itself runs.
func (s Site) OnGitHubCloud() bool { return !auth.IsEnterprise(s.Host) }

// below sets the sub-path, and reports whether the site is then one that can exist.
func (s Site) below(parts []string) (Site, bool) {
	ok := ValidHost(s.Host)
	// This changes only the letter case of a host that is not GitHub's own.
	s.Host = auth.NormalizeHostname(s.Host)
	for _, part := range parts {
		ok = ok && ValidName(part, "-_.~") && strings.Trim(part, ".") != ""
		s.Path += "/" + part
	}
	return s, ok && ValidHost(s.Host) && (!s.OnGitHubCloud() || s.Path == "" && !s.Gitea)
}
