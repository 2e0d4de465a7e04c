package app_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// network answers in process. A host whose name begins with "gitea" is one, at the root or below /sub, and any other knows no path.
type network struct {
	// sent holds each server that was asked, with the token that it got.
	sent []string
}

func (n *network) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	below, route, _ := strings.Cut(r.URL.Path, "/api/")
	if line := strings.TrimSpace(r.URL.Scheme + "://" + r.URL.Host + below + " " + token); !slices.Contains(n.sent, line) {
		n.sent = append(n.sent, line)
	}
	w.Header().Set("Content-Type", "application/json")
	switch {
	case !strings.HasPrefix(r.URL.Host, "gitea") || below != "" && below != "/sub":
		w.WriteHeader(http.StatusNotFound)
	case route == "v1/version":
		_, _ = w.WriteString(`{"version":"1.25.5"}`)
	case route == "v1/user" && token != "refused":
		_, _ = w.WriteString(`{"id":1,"login":"ana"}`)
	case route == "v1/user":
		w.WriteHeader(http.StatusUnauthorized)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	reply := w.Result()
	reply.Request = r
	return reply, nil
}

type variables = map[string]string

// visit is one command. want is every server that it asks, each with its token, and then the forge's name or a part of the error.
type visit struct {
	repo string
	env  variables
	want string
}

func TestATokenGoesOnlyToItsOwnServer(t *testing.T) {
	const tea = "\ufefflogins:\r\n- name: a\r\n  url: https://Gitea.example/sub/\r\n  token: ' teas '\r\n  ssh_host: ssh.example\r\n- url: http://gitea2.example:3000\r\n  token: other\r\n"
	one := variables{"GITEA_TOKEN": "one"}
	for name, c := range map[string]struct {
		tea    string
		visits []visit
	}{
		"hosts that are known to be GitHub are not asked": {visits: []visit{
			{"github.com/a/b", one, "GitHub"},
			{"ghe.example/a/b", variables{"GH_HOST": "ghe.example"}, "GitHub"},
			{"ghe.example/a/b", variables{"BUDDHI_GITHUB_API_URL": "https://ghe.example/api/v3"}, "GitHub"},
		}},
		"an unknown host gets no token until it is known": {visits: []visit{
			{"ghe.example/a/b", one, "https://ghe.example; GitHub"},
			{"https://ghe.example/group/a/b", one, "https://ghe.example/group; does not answer as Gitea"},
			{"gitea.example/a/b", nil, "https://gitea.example; no token for https://gitea.example"},
		}},
		"a variable belongs to the first server that accepts it": {visits: []visit{
			{"git@gitea.example:a/b", one, "https://gitea.example; https://gitea.example one; Gitea"},
			{"https://gitea2.example/a/b", one, "https://gitea2.example; GITEA_TOKEN is for https://gitea.example"},
			{"https://gitea.example/sub/a/b", one, "https://gitea.example/sub; GITEA_TOKEN is for https://gitea.example"},
			{"http://gitea.example/a/b", one, "https://gitea.example one; Gitea"},
			{"gitea2.example/a/b", variables{"GITEA_TOKEN": "one", "FORGEJO_TOKEN": "two"}, "https://gitea2.example; https://gitea2.example two; Gitea"},
		}},
		"a refused token stays free": {visits: []visit{
			{"gitea.example/a/b", variables{"GITEA_TOKEN": "refused"}, "https://gitea.example; https://gitea.example refused; token"},
			{"gitea2.example/a/b", variables{"GITEA_TOKEN": "refused"}, "https://gitea2.example; https://gitea2.example refused; token"},
		}},
		"two new variables are not guessed at": {visits: []visit{
			{"gitea.example/a/b", variables{"GITEA_TOKEN": "one", "FORGEJO_TOKEN": "two"}, "https://gitea.example; either may be another server's"},
		}},
		"the instance's variable names the server": {visits: []visit{
			{"gitea2.example/a/b", variables{"GITEA_TOKEN": "one", "GITEA_INSTANCE_URL": "gitea.example"}, "https://gitea2.example; GITEA_TOKEN is for https://gitea.example"},
			{"git@gitea.example:a/b", variables{"FORGEJO_TOKEN": "one", "GITEA_INSTANCE_URL": "http://gitea.example:3000/sub/"}, "http://gitea.example:3000/sub one; Gitea"},
			{"gitea.example/a/b", variables{"GITEA_TOKEN": "one", "GITEA_INSTANCE_URL": "a b"}, "https://gitea.example; GITEA_INSTANCE_URL"},
		}},
		"the host alone finds the scheme and the sub-path again": {visits: []visit{
			{"http://gitea.example:3000/sub/a/b", one, "http://gitea.example:3000/sub; http://gitea.example:3000/sub one; Gitea"},
			{"gitea.example:3000/a/b", one, "http://gitea.example:3000/sub one; Gitea"},
			{"ssh://git@gitea.example:2222/a/b", one, "http://gitea.example:3000/sub one; Gitea"},
			{"https://gitea.example:3000/sub/a/b", one, "https://gitea.example:3000/sub; https://gitea.example:3000/sub one; Gitea"},
		}},
		"tea's logins go by their URLs": {tea: tea, visits: []visit{
			{"git@ssh.example:a/b", one, "https://gitea.example/sub teas; Gitea"},
			{"gitea2.example:3000/a/b", nil, "http://gitea2.example:3000 other; Gitea"},
			{"gitea3.example/a/b", nil, "https://gitea3.example; no token"},
			{"gitea3.example/a/b", variables{"GITEA_TOKEN": "teas"}, "https://gitea3.example; GITEA_TOKEN is for https://gitea.example/sub"},
		}},
		"a broken file of tea's is named, and does not stop GitHub": {tea: "logins: [", visits: []visit{
			{"gitea.example/a/b", nil, "https://gitea.example; config.yml"},
			{"github.com/a/b", nil, "GitHub"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			if file := filepath.Join(home, ".config", "tea", "config.yml"); c.tea != "" {
				check(t, os.MkdirAll(filepath.Dir(file), 0o700))
				check(t, os.WriteFile(file, []byte(c.tea), 0o600))
			}
			for _, v := range c.visits {
				sent, ending := v.pay(t, home)
				wanted := strings.Split(v.want, "; ")
				if last := len(wanted) - 1; !slices.Equal(sent, wanted[:last]) || !strings.Contains(ending, wanted[last]) {
					t.Errorf("%s with %v: got %q and %q, want %s", v.repo, v.env, sent, ending, v.want)
				}
			}
		})
	}
}

func machine(t *testing.T, home string, set variables) (*app.App, *network) {
	env, net := variables{"HOME": home}, &network{}
	maps.Copy(env, set)
	a := app.New(func(name string) string { return env[name] })
	t.Cleanup(func() { _ = a.Close() })
	a.Transport, a.FindToken = net, func(string) (string, error) { return "githubs", nil }
	return a, net
}

func (v visit) pay(t *testing.T, home string) (sent []string, ending string) {
	a, net := machine(t, home, v.env)
	_, site, err := forge.LocateRepo(v.repo, "")
	check(t, err)
	client, err := a.Forge(t.Context(), app.ForgeOptions{Site: site})
	if err == nil && client.Name() != "GitHub" {
		_, err = client.Viewer(t.Context())
	}
	if err != nil {
		return net.sent, err.Error()
	}
	return net.sent, client.Name()
}

func TestAGiteaIsTheDefaultOnlyWithoutAGitHubLogin(t *testing.T) {
	a, _ := machine(t, t.TempDir(), variables{"GITEA_INSTANCE_URL": "https://gitea.example"})
	if site := a.DefaultSite(); site.Gitea {
		t.Errorf("with a GitHub token: %+v", site)
	}
	a.FindToken = func(string) (string, error) { return "", &review.RefusedError{Problem: "no token"} }
	if site := a.DefaultSite(); site.URL() != "https://gitea.example" {
		t.Errorf("with none: %+v", site)
	}
}
