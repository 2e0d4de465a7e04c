package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
)

var (
	systemFolders = strings.Fields(`
		/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /etc/resolv.conf /opt /sys /snap /nix/store /nix/var/nix/profiles /gnu/store
		/run/current-system /home/linuxbrew/.linuxbrew /var/lib/gems /var/lib/ca-certificates /var/cache/fontconfig
		/System/Library /System/Cryptexes /Library /Applications /var/db/timezone /var/select`)
	// Most of these are closed to all but root, which Buddhi may be.
	systemSecrets = strings.Fields(`
		/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private /etc/pki/tls/private /etc/letsencrypt /etc/krb5.keytab
		/etc/environment /etc/credstore /etc/apt/auth.conf /etc/apt/auth.conf.d /etc/kubernetes /etc/buddhi /Library/Keychains`)
	// homeToolchains hold programs and libraries, and no login. Of a folder that holds both, only a part is named.
	homeToolchains = append(strings.Fields(`
		.pyenv .local/lib .local/pipx .local/share/pipx .local/share/uv/python .local/share/uv/tools .local/share/pypoetry/venv .rye
		miniconda3 anaconda3 miniforge3 mambaforge micromamba .conda/envs .local/share/mamba .pixi/envs
		.nvm .fnm .local/share/fnm .volta .nodenv .bun/bin .deno/bin .local/share/pnpm/.tools .cache/ms-playwright
		.asdf .local/share/mise .rustup .cargo/bin .goenv .rbenv .rvm .rubies .gem/ruby .local/share/gem/ruby .sdkman .jenv .jdks
		.dotnet/sdk .dotnet/shared .dotnet/host .dotnet/packs .ghcup .opam .swiftly .mix/archives .nix-profile .linuxbrew
		Library/Python Library/Java Library/Caches/ms-playwright`), "Library/Application Support/fnm")
)

const maxSettingsFile = 1 << 20

// user is whose toolchains and mirrors a command gets.
type user struct {
	home string
	env  []string
}

// newUser counts what `go env -w` has saved as part of the environment.
func newUser(environ []string) user {
	u := user{home: filepath.Clean(proc.Lookup(environ, "HOME")), env: environ}
	for _, path := range []string{u.path("Library/Application Support/go/env"), u.path(".config/go/env"), proc.Lookup(environ, "GOENV")} {
		saved, _ := text.ReadFile(path, maxSettingsFile) // most users have none
		for line := range strings.Lines(string(saved)) {
			if name, _, ok := strings.Cut(line, "="); ok && proc.Lookup(environ, name) == "" {
				u.env = append(slices.Clip(u.env), strings.TrimSpace(line))
			}
		}
	}
	return u
}

// path gives where the user keeps what is usually at a place in the home folder, or "" if there is no home.
func (u user) path(usual string) string {
	first, rest, _ := strings.Cut(usual, "/")
	movedBy := map[string]string{".config": "XDG_CONFIG_HOME", ".cargo": "CARGO_HOME", ".gradle": "GRADLE_USER_HOME"}
	if moved := proc.Lookup(u.env, movedBy[first]); movedBy[first] != "" && filepath.IsAbs(moved) {
		return filepath.Join(moved, rest)
	}
	if !filepath.IsAbs(u.home) {
		return ""
	}
	return filepath.Join(u.home, usual)
}

func (u user) expand(typed []string) []string {
	paths := make([]string, len(typed))
	for i, path := range typed {
		if paths[i] = filepath.Clean(path); within(path, "~") {
			paths[i] = filepath.Join(u.home, path[1:])
		}
	}
	return paths
}

// toolchains gives what exists of the usual places, the folders on PATH and those that the variables name.
func (u user) toolchains(env []string) []string {
	var paths []string
	for _, usual := range homeToolchains {
		paths = append(paths, u.path(usual))
	}
	for _, entry := range proc.Only(env, pathVariables...) {
		_, value, _ := strings.Cut(entry, "=")
		paths = append(paths, filepath.SplitList(value)...)
	}
	for _, bin := range filepath.SplitList(proc.Lookup(env, "PATH")) {
		paths = append(paths, bin)
		if target, err := filepath.EvalSymlinks(bin); err == nil && isInstallation(filepath.Dir(target)) {
			paths = append(paths, filepath.Dir(target))
		}
	}
	// Logins lie in these, and in any folder around them.
	var private []string
	for _, usual := range []string{".", ".local/share", ".config/gh", ".cargo/credentials.toml"} {
		private = append(private, resolved(u.path(usual)))
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		target, err := filepath.EvalSymlinks(path)
		return err != nil || !filepath.IsAbs(path) || target == "/" || slices.ContainsFunc(private, func(p string) bool { return within(p, target) })
	})
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil && path != filepath.Dir(path) {
		return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
	}
	return target
}

// isInstallation tells the folder around a toolchain's programs from a checkout that has scripts on PATH.
func isInstallation(dir string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	// A version manager is often installed as a git clone.
	return filepath.Base(dir) == "node_modules" || has("shims") || (has("lib") || has("libexec")) && !has(".git") && !has(".env")
}

// packageCaches lends the user's downloads, read-only, to the tools that can look in a second cache.
func (u user) packageCaches(env []string) (variables, paths []string) {
	lend := func(path, variable string) {
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			variables, paths = append(variables, variable), append(paths, path)
		}
	}
	goPath, _, _ := strings.Cut(cmp.Or(proc.Lookup(u.env, "GOPATH"), u.path("go")), ":")
	modules := filepath.Join(cmp.Or(proc.Lookup(u.env, "GOMODCACHE"), filepath.Join(goPath, "pkg", "mod")), "cache", "download")
	lend(modules, "GOPROXY=file://"+modules+","+cmp.Or(proc.Lookup(env, "GOPROXY"), "https://proxy.golang.org,direct"))
	if maven := u.path(".m2/repository"); !strings.Contains(maven, " ") {
		lend(maven, "MAVEN_OPTS="+strings.TrimSpace(proc.Lookup(env, "MAVEN_OPTS")+" -Dmaven.repo.local.tail="+maven))
	}
	gradle := u.path(".gradle/caches/modules-2")
	lend(gradle, "GRADLE_RO_DEP_CACHE="+filepath.Dir(gradle))
	return variables, paths
}
