package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/config/yamltext"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	instanceVariable  = "GITEA_INSTANCE_URL"
	githubAPIVariable = "BUDDHI_GITHUB_API_URL"
)

// login is a Gitea server, and perhaps a token for it.
type login struct {
	site    forge.Site
	sshHost string
	token   string
	// variable is the one that held the token, if one did.
	variable string
}

// serves reports whether an address names this server. One that says https is never served by plain http.
func (l login) serves(s forge.Site) bool {
	if s.Host != l.site.Host {
		return false
	}
	return !s.Web() && s.Path == "" || s.Path == l.site.Path && (s.Scheme != "https" || l.site.Scheme == "https")
}

// takesSSH reports whether a remote's SSH host may be this server, whose pages can be on any port.
func (l login) takesSSH(host string) bool {
	return slices.ContainsFunc([]string{l.site.Host, l.sshHost}, func(own string) bool {
		return strings.EqualFold((&url.URL{Host: own}).Hostname(), host)
	})
}

func sameServer(a, b forge.Site) bool { return a.Host == b.Host && a.Path == b.Path }

// instance gives the zero Site if the variable is not set.
func (a *App) instance() (forge.Site, error) {
	address := strings.TrimSpace(a.Env(instanceVariable))
	if address == "" {
		return forge.Site{}, nil
	}
	site, err := giteaAt(address)
	if err != nil {
		return site, fmt.Errorf("%s: %w", instanceVariable, err)
	}
	return site, nil
}

// variableLogins gives the tokens in the environment. One has no site until a server has accepted it, or the user names one.
func (a *App) variableLogins() ([]login, error) {
	named, err := a.instance()
	var logins []login
	for _, variable := range []string{"GITEA_TOKEN", "FORGEJO_TOKEN"} {
		token := strings.TrimSpace(a.Env(variable))
		if token == "" || len(logins) > 0 && logins[0].token == token {
			continue
		}
		bound, _ := a.recall(tokensFolder, review.Digest(token))
		logins = append(logins, login{site: bound, token: token, variable: variable})
	}
	if named.Host != "" && len(logins) > 0 && !slices.ContainsFunc(logins, func(l login) bool { return sameServer(l.site, named) }) {
		logins[max(0, slices.IndexFunc(logins, func(l login) bool { return l.site.Host == "" }))].site = named
	}
	if named.Host != "" {
		logins = slices.DeleteFunc(logins, func(l login) bool { return l.site.Host == "" })
	}
	return logins, err
}

// giteaLogin finds the token for a server. If the login has no site, the token is new, and this server is the first to see it.
func (a *App) giteaLogin(site forge.Site) (login, error) {
	variables, err := a.variableLogins()
	if err != nil {
		return login{}, err
	}
	teas, teaErr := a.teaLogins()
	for _, l := range slices.Concat(variables, teas) {
		if l.token != "" && sameServer(l.site, site) {
			return l, nil
		}
	}
	if teaErr != nil {
		return login{}, teaErr
	}
	for i, l := range variables {
		if j := slices.IndexFunc(teas, func(tea login) bool { return tea.token == l.token }); j >= 0 {
			variables[i].site = cmp.Or(l.site, teas[j].site)
		}
	}
	name := "set " + instanceVariable + " to " + site.URL()
	switch unbound := slices.DeleteFunc(slices.Clone(variables), func(l login) bool { return l.site.Host != "" }); {
	case len(unbound) == 1:
		return unbound[0], nil
	case len(unbound) > 1:
		return login{}, &review.RefusedError{
			Problem: "GITEA_TOKEN and FORGEJO_TOKEN differ, and either may be another server's",
			Cure:    "run this once with only the token for " + site.URL() + " set",
		}
	case len(variables) > 0:
		return login{}, &review.RefusedError{
			Problem: fmt.Sprintf("no token for %s: %s is for %s", site.URL(), variables[0].variable, variables[0].site.URL()),
			Cure:    "run `tea login add --url " + site.URL() + "`, or " + name + " and GITEA_TOKEN to a token for it",
		}
	}
	return login{}, &review.RefusedError{
		Problem: "no token for " + site.URL(),
		Cure:    "make one at " + site.URL() + "/user/settings/applications with write:repository, write:issue and read:user, and set GITEA_TOKEN to it",
	}
}

// teaLogins reads the first of tea's files that exists. The default login comes first.
func (a *App) teaLogins() ([]login, error) {
	home := a.Env.Home()
	for _, place := range [][]string{
		{a.Env("XDG_CONFIG_HOME"), "tea", "config.yml"},
		{home, ".config", "tea", "config.yml"},
		{home, "Library", "Application Support", "tea", "config.yml"},
		{a.Env("LOCALAPPDATA"), "tea", "config.yml"},
		{home, ".tea", "tea.yml"},
	} {
		if !filepath.IsAbs(place[0]) {
			continue
		}
		path := filepath.Join(place...)
		logins, err := readTea(path)
		if err == nil {
			return logins, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, &review.RefusedError{Problem: "cannot read tea's logins in " + path + " (" + err.Error() + ")", Cure: "correct or remove that file"}
		}
	}
	return nil, nil
}

func readTea(path string) ([]login, error) {
	data, err := text.ReadFile(path, config.MaxFileSize)
	if err != nil {
		return nil, err
	}
	typed := yamltext.Tidy(data)
	var saved struct {
		Logins []struct {
			URL, Token string
			SSHHost    string `yaml:"ssh_host"`
			Default    bool
		}
	}
	if err := yaml.Unmarshal([]byte(typed), &saved); err != nil {
		return nil, errors.New("it is not YAML as tea writes it: " + yamltext.Cure(typed)) // the decoder's own words may quote a token
	}
	var logins []login
	for _, s := range saved.Logins {
		site, err := giteaAt(s.URL)
		if err != nil {
			continue
		}
		at := len(logins)
		if s.Default {
			at = 0
		}
		logins = slices.Insert(logins, at, login{site: site, sshHost: strings.TrimSpace(s.SSHHost), token: strings.TrimSpace(s.Token)})
	}
	return logins, nil
}
