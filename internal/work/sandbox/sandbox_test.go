//go:build unix

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/testenv"
)

const planted = "planted-4f9a1c77"

// machine is a user with a home, and a working folder where Buddhi would put it.
type machine struct {
	Sandbox
	t         *testing.T
	user, dir string
}

func eachMeans(t *testing.T, test func(*testing.T, *machine)) {
	t.Parallel()
	for _, means := range systemMeans {
		t.Run(string(means), func(t *testing.T) {
			t.Parallel()
			if err := (Sandbox{Use: means}).Try(t.Context()); err != nil && means == Landlock {
				t.Skip(err) // nothing can install it
			} else if err != nil {
				testenv.Missing(t, err.Error())
			}
			m := &machine{t: t, user: t.TempDir()}
			m.dir = filepath.Join(m.user, ".cache/buddhi/work/tree")
			m.Sandbox = Sandbox{Use: means, Home: filepath.Join(m.user, ".cache/buddhi/home"), Environ: []string{"HOME=" + m.user, "PATH=/usr/bin:/bin"}}
			m.write(".cache/buddhi/work/tree/a.txt", "a")
			test(t, m)
		})
	}
}

func (m *machine) write(name, content string) string {
	path := filepath.Join(m.user, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		m.t.Fatal(err)
	}
	return path
}

func (m *machine) run(script string) string {
	m.t.Helper()
	res, err := m.Run(m.t.Context(), proc.Command{Argv: proc.Shell(script), Dir: m.dir, Combined: true})
	if err != nil {
		m.t.Fatal(err)
	}
	return res.Stdout
}

func TestAPlantedTokenCannotBeRead(t *testing.T) {
	eachMeans(t, func(t *testing.T, m *machine) {
		m.Environ = append(m.Environ, "NPM_TOKEN="+planted, "ODDLY_NAMED="+planted, "HTTPS_PROXY=http://me:"+planted+"@127.0.0.1:1",
			"MAVEN_OPTS=-Dhttp.proxyPassword="+planted, fmt.Sprintf("PATH=%[1]s:%[1]s/.local/bin:%[1]s/.cargo/bin:%[1]s/shop/bin:/usr/bin:/bin", m.user))
		for _, name := range []string{".local/bin/x", ".local/lib/x", ".cargo/bin/x", "shop/bin/x", "shop/lib/x", "lib/x"} {
			m.write(name, "")
		}
		m.Read, m.Hidden = []string{"~/shown"}, []string{m.write("shown/config.yaml", planted)}
		script := "env; cat a.txt " + m.Hidden[0]
		for _, name := range []string{"token", ".config/gh/hosts.yml", ".local/share/keyrings/a", ".cargo/credentials.toml", "shop/.env", ".npmrc"} {
			script += " " + m.write(name, "//example.com/:_authToken="+planted) + " ~/" + name
		}
		if out := m.run(script); strings.Contains(out, planted) || !strings.Contains(out, "HTTPS_PROXY=http://127.0.0.1:1") {
			t.Error(out)
		}
		if out := m.run(fmt.Sprintf("cat /proc/%d/environ >/dev/null || echo closed", os.Getpid())); !strings.Contains(out, "closed") {
			t.Errorf("the parent's environment: %s", out)
		}
		m.Read, m.Variables = []string{"~/token"}, []string{"npm_*"}
		if out := m.run("echo $NPM_TOKEN $ODDLY_NAMED; cat ~/token"); strings.Count(out, planted) != 2 {
			t.Errorf("what the user let in: %s", out)
		}
	})
}

func TestWritesStayInTheFolderAndTheSandboxsOwnHome(t *testing.T) {
	eachMeans(t, func(t *testing.T, m *machine) {
		outside := []string{m.write(".pyenv/shims/python", "kept"), m.write(".cache/buddhi/clones/a.git/config", "kept"), m.write(".cache/go-build/a", "kept")}
		m.Write = []string{filepath.Dir(m.write("open/a", ""))}
		m.run("for f in " + strings.Join(outside, " ") + "; do echo changed >$f; done; echo b >b.txt; mkdir -p ~/.cache; echo c >$TMPDIR/c; mv $TMPDIR/c ~/.cache/c; echo d >~/open/d")
		for _, path := range outside {
			if content, _ := os.ReadFile(path); string(content) != "kept" {
				t.Errorf("%s holds %q", path, content)
			}
		}
		if out := m.run("cat b.txt ~/.cache/c " + m.user + "/open/d"); out != "b\nc\nd\n" {
			t.Errorf("the next command sees %q", out)
		}
	})
}

func TestALinkLeftInTheHomeLeadsNoWriteOutOfIt(t *testing.T) {
	eachMeans(t, func(t *testing.T, m *machine) {
		const settings = "registry=http://127.0.0.1:1\ntoken=x\n"
		files := []string{m.write(".npmrc", settings), m.write(".pip/pip.conf", settings)}
		m.run(fmt.Sprintf("rm -r ~/.npmrc ~/.pip; ln -s %[1]s/.npmrc ~/.npmrc; ln -s %[1]s/.pip ~/.pip", m.user))
		m.run("true")
		for _, path := range files {
			if content, _ := os.ReadFile(path); string(content) != settings {
				t.Errorf("%s holds %q", path, content)
			}
		}
	})
}

func TestToolchainsAndMirrorsAreFound(t *testing.T) {
	eachMeans(t, func(t *testing.T, m *machine) {
		m.write(".asdf/shims/one", "#!/bin/sh\ncat $HOME/.asdf/installs/$(cat $HOME/.tool-versions)")
		m.write(".asdf/installs/v1", "1")
		m.write(".tool-versions", "v1")
		m.write("sdk/v2/bin/two", "#!/bin/sh\ncat $(dirname $(realpath $0))/../lib/data")
		m.write("sdk/v2/lib/data", "2")
		if err := os.Symlink("v2", filepath.Join(m.user, "sdk/current")); err != nil {
			t.Fatal(err)
		}
		m.write(".config/go/env", "GOPROXY=http://127.0.0.1:1\r\nGOCACHE=/elsewhere\r\n")
		m.write("go/pkg/mod/cache/download/m", "4")
		m.Environ = append(m.Environ, fmt.Sprintf("PATH=%[1]s/.asdf/shims:%[1]s/sdk/current/bin:/usr/bin:/bin", m.user), "SSL_CERT_FILE="+m.write("ca.pem", "3"))
		want := fmt.Sprintf("1234file://%s/go/pkg/mod/cache/download,http://127.0.0.1:1\n", m.user)
		if out := m.run("one; two; cat $SSL_CERT_FILE " + m.user + "/go/pkg/mod/cache/download/m; echo $GOPROXY$GOCACHE"); out != want {
			t.Errorf("got %q, want %q", out, want)
		}
	})
}

func TestABuildCanInstallAProgramForItself(t *testing.T) {
	eachMeans(t, func(t *testing.T, m *machine) {
		bin := filepath.Dir(m.write("go/bin/mine", "#!/bin/sh\necho mine"))
		m.Environ = append(m.Environ, "PATH=/usr/bin:/bin:"+bin)
		out := m.run("mkdir -p ~/go/bin; echo echo new >~/go/bin/new; chmod +x ~/go/bin/new; mine; new")
		if entries, _ := os.ReadDir(bin); out != "mine\nnew\n" || len(entries) != 1 {
			t.Errorf("got %q, and the user now has %v", out, entries)
		}
	})
}

// Each folder is where the tool writes unless its variable says otherwise.
func TestAToolThatWritesIntoItsInstallationIsSentToTheHome(t *testing.T) {
	eachMeans(t, func(t *testing.T, m *machine) {
		for variable, usual := range map[string]string{"GEM_HOME": ".rbenv/gems", "PNPM_HOME": ".local/share/pnpm", "DOTNET_CLI_HOME": ".dotnet"} {
			installation := filepath.Dir(m.write(usual+"/tool", ""))
			m.Environ = append(m.Environ, "PATH=/usr/bin:/bin:"+installation, variable+"="+installation)
			if out := m.run(fmt.Sprintf("mkdir -p ${%s:-~/%s}/new && echo made", variable, usual)); out != "made\n" {
				t.Errorf("%s: %s", variable, out)
			}
			if entries, _ := os.ReadDir(installation); len(entries) != 1 {
				t.Errorf("the user now has %v", entries)
			}
		}
	})
}

func TestSettingsAreCopiedWithoutLogins(t *testing.T) {
	for name, c := range map[string]struct{ file, want string }{
		".npmrc":                    {"@a:registry=https://u:p@example.com/\r\n//example.com/:_authToken=x\r\n_auth=x\r\ncache=/c\r\n", "@a:registry=https://example.com/\r\n"},
		".pip/pip.conf":             {"[global]\nextra-index-url =\n  https://x@example.com/a\ncache-dir = /c\n", "[global]\nextra-index-url =\n  https://example.com/a\n"},
		".cargo/config.toml":        {"[source.crates-io]\nreplace-with = 'm'\n[registry]\ntoken = 'x'\n", "[source.crates-io]\nreplace-with = 'm'\n[registry]\n"},
		".yarnrc.yml":               {"npmRegistryServer: a\nnpmScopes:\n  b:\n    npmRegistryServer: c\n    npmAuthToken: x\n", "npmRegistryServer: a\n"},
		".bundle/config":            {"BUNDLE_EXAMPLE__COM: \"u:p\"\n", ""},
		".gradle/gradle.properties": {"systemProp.http.proxyHost=a\nsystemProp.http.proxyPassword=x\nsigningKey=x\n", "systemProp.http.proxyHost=a\n"},
		".m2/settings.xml":          {"<s><servers>\n<a>x</a></servers><proxy><host>h</host><password>x</password></proxy></s>", "<s><proxy><host>h</host></proxy></s>"},
		".config/mise/config.toml":  {"[tools]\nnode = '22'\n[env]\nA = 'x'\n", "[tools]\nnode = '22'\n"},
	} {
		if got := settingsFiles[name](c.file); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheUsersOwnCommandTakesOurPlace(t *testing.T) {
	m := machine{t: t, dir: t.TempDir()}
	m.Environ = []string{"PATH=/usr/bin:/bin", "GH_TOKEN=a", "NPM_TOKEN=b", "COLOUR=c"}
	const script = "echo $JAIL$GH_TOKEN$NPM_TOKEN$COLOUR"
	if m.Use = None; m.run(script) != "c\n" {
		t.Errorf("with none: %q", m.run(script))
	}
	if m.Wrapper = []string{"env", "JAIL={dir}"}; m.run(script) != m.dir+"bc\n" {
		t.Errorf("with a wrapper: %q", m.run(script))
	}
}
