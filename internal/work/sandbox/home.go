package sandbox

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

// settingsFiles name mirrors, proxies and versions, often beside a login. Each is copied through its filter.
var settingsFiles = map[string]func(string) string{
	".npmrc": mirrors, ".yarnrc": mirrors, ".yarnrc.yml": topLevelMirrors, ".bundle/config": topLevelMirrors,
	".config/pip/pip.conf": mirrors, ".pip/pip.conf": mirrors, "Library/Application Support/pip/pip.conf": mirrors, ".config/uv/uv.toml": mirrors,
	".cargo/config.toml": mirrors, ".gradle/gradle.properties": mirrors, ".m2/settings.xml": mavenMirrors,
	".tool-versions": withoutLogins, ".config/mise/config.toml": miseTools,
}

var (
	mirrorLine = text.Pattern(`(?i)^\s*(?:\[.*\]|https?://\S+|(?:[\w@./:-]*(?:registry|registryserver|proxy|proxyhost|proxyport|proxyhosts|mirror__\S+)|` +
		`(?:extra-)?index(?:[-_]url)?|url|name|default|replace-with|trusted-host|find-links|cafile|cainfo|cert|strict-ssl|native-tls|timeout|nodedir)` +
		`(?:\s*[=:].*|\s+".*))\s*$`)
	mavenPrivate = text.Pattern(`(?s)<!--.*?-->|<servers\b.*?</servers>|<properties\b.*?</properties>|<username>.*?</username>|` +
		`<password>.*?</password>|<localRepository>.*?</localRepository>`)
	miseSection = text.Pattern(`(?m)^\[tools\].*\n(?:[^\[\n].*\n?|\n)*`)
)

// mirrors keeps the headings of a file of keys and values, and the keys that say where packages come from.
func mirrors(content string) string {
	var kept strings.Builder
	for line := range strings.Lines(content) {
		// The rest of a list that is left open would be dropped.
		if line = withoutLogins(line); mirrorLine().MatchString(line) && strings.Count(line, "[") == strings.Count(line, "]") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func topLevelMirrors(content string) string {
	nested := func(line string) bool { return line[0] == ' ' || line[0] == '\t' }
	return mirrors(strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(content)), nested), ""))
}

func mavenMirrors(content string) string {
	return withoutLogins(mavenPrivate().ReplaceAllString(content, ""))
}

func miseTools(content string) string { return withoutLogins(miseSection().FindString(content)) }

// furnish makes a sandbox's home look like the user's: it links to what is shown of that, and copies the settings.
// It gives the settings files that may be read in place too, as cargo does with those above its folder.
func (u user) furnish(home string, shown []string) (harmless []string, err error) {
	// Earlier commands have written here, so no link may be followed out of it.
	root, err := os.OpenRoot(home)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for usual, filter := range settingsFiles {
		content, err := text.ReadFile(u.path(usual), maxSettingsFile)
		if err != nil || slices.ContainsFunc(shown, func(path string) bool { return within(u.path(usual), path) }) {
			continue
		}
		original := string(content)
		place(root, usual, func(name string) error { return root.WriteFile(name, []byte(text.Redact(filter(original))), 0o600) })
		if usual == ".cargo/config.toml" && !cargoLogin().MatchString(original) && text.Redact(withoutLogins(original)) == original {
			harmless = append(harmless, u.path(usual))
		}
	}
	for _, path := range slices.Sorted(slices.Values(shown)) {
		if name, err := filepath.Rel(u.home, path); err == nil && name != "." && filepath.IsLocal(name) {
			place(root, name, func(name string) error { return root.Symlink(path, name) })
		}
	}
	return harmless, nil
}

var cargoLogin = text.Pattern(`(?im)token|secret|password|^\s*\[?env\b`)

// place puts a file there at once, for commands that run side by side. It leaves alone a folder that a command has made,
// and whatever lies behind a link.
func place(root *os.Root, name string, create func(name string) error) {
	draft := name + "." + rand.Text()
	if errors.Join(root.MkdirAll(filepath.Dir(name), 0o700), create(draft)) != nil || root.Rename(draft, name) != nil {
		_ = root.Remove(draft)
	}
}

// installFolders are where go, pip and cargo put the programs that they install.
func installFolders(home string) []string {
	return []string{filepath.Join(home, "go/bin"), filepath.Join(home, ".local/bin"), filepath.Join(home, ".cargo/bin")}
}

// installVariables turn away the tools that would write into their own installation, which is read-only here.
// Ruby still finds the gems that are installed there.
func installVariables(home string) []string {
	own := filepath.Join(home, ".installed")
	return []string{"GEM_HOME=" + own + "/gems", "PNPM_HOME=" + own + "/pnpm", "DOTNET_CLI_HOME=" + own + "/dotnet"}
}
