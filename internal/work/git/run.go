package git

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	commandTimeout = 30 * time.Minute
	outputLimit    = 64 << 20
)

// ErrTooLarge says that a change or a listing is past what is read into memory.
var ErrTooLarge = errors.New("the change is too large to read")

// The user's and the system's configuration is never loaded, so no filter, diff or merge program is defined
// for a .gitattributes to name. These settings cover what git does without being configured.
var baseSettings = []setting{
	{"core.hooksPath", os.DevNull}, {"core.fsmonitor", "false"}, {"core.attributesFile", os.DevNull}, {"core.excludesFile", os.DevNull},
	{"core.quotePath", "false"}, {"core.protectHFS", "true"}, {"core.protectNTFS", "true"}, {"core.longpaths", "true"},
	{"gc.auto", "0"}, {"maintenance.auto", "false"},
	// A pack arrives whole or not at all, so a killed fetch leaves no commit without its files.
	{"fetch.unpackLimit", "1"},
	{"protocol.allow", "never"}, {"protocol.https.allow", "always"}, {"protocol.http.allow", "always"}, {"protocol.file.allow", "always"},
}

type setting struct{ key, value string }

// call is one run of git.
type call struct {
	args     []string
	dir      string
	stdin    string
	env      []string
	settings []setting
	// allow is an exit status that is an answer and no failure.
	allow int
	// token is the one that the settings send, if any.
	token string
}

func (c *Cache) run(ctx context.Context, gitDir string, k call) (proc.Result, error) {
	env := slices.Concat(c.env, k.env, []string{
		"GIT_DIR=" + gitDir, "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_REPLACE_OBJECTS=1", "LC_ALL=C",
	})
	settings := slices.Concat(k.settings, baseSettings)
	env = append(env, fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)))
	for i, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	if k.dir == "" {
		k.dir = c.dir
	}
	res, err := proc.Run(ctx, proc.Command{
		Argv: append([]string{"git"}, k.args...), Dir: k.dir, Env: env, Stdin: k.stdin, Timeout: commandTimeout, Limit: outputLimit,
	})
	if filepath.Dir(gitDir) == filepath.Join(c.dir, "clones") && soundsDamaged(res.Stderr) {
		_ = suspect(gitDir) // the command's own error says more than this one would
	}
	switch {
	case err != nil:
		return res, err
	case res.Cut:
		return res, ErrTooLarge
	case res.Code != 0 && res.Code != k.allow:
		return res, fmt.Errorf("git %s: %s", k.args[0], said(res.Stderr))
	}
	return res, nil
}

func said(output string) string { return text.Line(text.Redact(output), 600) }

// inherited drops every GIT_ variable but those for TLS and proxies, and all credentials.
func inherited(environ []string) []string {
	env := proc.Without(proc.Environ(environ, proc.ForTests), "GIT_*")
	for _, entry := range environ {
		if strings.HasPrefix(entry, "GIT_SSL_") || strings.HasPrefix(entry, "GIT_PROXY_SSL_") || strings.HasPrefix(entry, "GIT_HTTP_") {
			env = append(env, entry)
		}
	}
	return env
}

// userSettings reads the part of the user's git configuration that matches a pattern.
func (c *Cache) userSettings(ctx context.Context, pattern string) ([]setting, error) {
	res, err := proc.Run(ctx, proc.Command{
		Argv: []string{"git", "config", "--null", "--get-regexp", pattern},
		// Naming a git dir that is none keeps out the configuration of any repository around the cache.
		Dir: c.dir, Env: append(slices.Clone(c.config.Environ), "GIT_DIR="+os.DevNull), Timeout: time.Minute,
	})
	if err != nil {
		return nil, err
	}
	if res.Code != 0 && res.Code != 1 {
		return nil, fmt.Errorf("reading your git configuration: %s", said(res.Stderr))
	}
	return parseSettings(res.Stdout), nil
}

func parseSettings(out string) (settings []setting) {
	for _, entry := range fields(out) {
		key, value, valued := strings.Cut(entry, "\n")
		if !valued {
			value = "true"
		}
		settings = append(settings, setting{key, value})
	}
	return settings
}

// remote prepares a call that talks to address: the user's proxy and CA settings, and the token for that host alone.
func (c *Cache) remote(ctx context.Context, repo review.Repo, address string, args ...string) (call, error) {
	k := call{args: args}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return k, nil // a local path needs neither; git refuses any other protocol
	}
	if k.settings, err = c.userSettings(ctx, `^http\.`); err != nil {
		return k, err
	}
	k.settings = slices.DeleteFunc(k.settings, func(s setting) bool {
		return strings.HasSuffix(s.key, ".followredirects") || strings.HasPrefix(strings.ToLower(s.value), "authorization:")
	})
	// After a redirect, git would send the header to the new host.
	k.settings = append(k.settings, setting{"http.followRedirects", "false"}, setting{"http.lowSpeedLimit", "1"}, setting{"http.lowSpeedTime", "300"})
	if c.config.Token == nil || !c.takesToken(repo, u) {
		return k, nil
	}
	token, err := c.config.Token(ctx, repo)
	if err != nil || token == "" {
		return k, err
	}
	basic := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
	k.settings = append(k.settings, setting{"http." + u.Scheme + "://" + u.Host + "/.extraHeader", "Authorization: Basic " + basic})
	text.Hide(token)
	k.token = token
	return k, nil
}

func (c *Cache) takesToken(repo review.Repo, u *url.URL) bool {
	if site := c.config.Site; site != "" {
		return strings.HasPrefix(u.Scheme+"://"+strings.ToLower(u.Host)+path.Clean(u.Path), site+"/")
	}
	loopback := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	return loopback || u.Scheme == "https" && strings.EqualFold(u.Host, repo.Host)
}

// fields splits NUL-terminated output.
func fields(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// valid keeps anything but a commit's name, whole or abbreviated, out of git's arguments.
func valid(commits ...review.SHA) error {
	for _, sha := range commits {
		if len(sha) < 7 || len(sha) > 40 || strings.Trim(string(sha), "0123456789abcdef") != "" {
			return fmt.Errorf("%q is not the name of a commit", text.Line(string(sha), 80))
		}
	}
	return nil
}
