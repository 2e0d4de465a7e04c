package testgate

import (
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

const (
	managerInstall = `(corepack )?(npm|yarn|pnpm|bun|bundle|uv|poetry|pdm|pipenv) (ci|install|sync)( --?[\w=-]+( \w+)?)*`
	makeVenv       = `\S*python\S* -m venv( --[\w-]+)* \.venv`
	pipInstall     = `\S*(python\S* -m )?pip3? install( --quiet| -q| -[re] \S+| [a-zA-Z][\w-]*)+`
)

// installer matches a command that only fetches dependencies. Any other may build from the source, as `pip install .` does.
var installer = text.Pattern(`^(cd \S+|mix deps\.get|dart pub get|go mod download|cargo fetch|` + managerInstall + `|` + makeVenv + `|` + pipInstall + `)$`)

var sourceFiles = strings.Fields(`.js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .css .scss .html .py .rb .ex .dart .go .rs .md .rst`)

// StillInstalled reports whether a set-up that has run needs no second run after some files have changed.
func StillInstalled(setup string, changed []string) bool {
	for link := range strings.SplitSeq(setup, "&&") {
		if !installer().MatchString(strings.TrimSpace(link)) {
			return false
		}
	}
	return !slices.ContainsFunc(changed, func(name string) bool {
		base := path.Base(name)
		return !slices.Contains(sourceFiles, path.Ext(base)) || base == "setup.py" || strings.HasPrefix(base, ".")
	})
}
