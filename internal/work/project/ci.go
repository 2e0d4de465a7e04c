package project

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// CIFiles are the patterns of the files that say what CI runs.
const CIFiles = ".github/workflows/*.y*ml .gitea/workflows/*.y*ml .forgejo/workflows/*.y*ml .gitlab-ci.yml .circleci/config.yml .travis.yml " +
	".woodpecker.y*ml .woodpecker/*.y*ml .drone.yml .buildkite/*.y*ml azure-pipelines.yml"

// Step is a command that CI runs, and its folder.
type Step struct{ Dir, Command string }

// CI gives the commands of the repository's CI.
func (t *Tree) CI() (steps []Step) {
	for _, file := range t.Dir(".").Find(CIFiles) {
		var document any
		if yaml.Unmarshal([]byte(t.text(file)), &document) == nil {
			steps = append(steps, stepsOf(document, ".", false)...)
		}
	}
	return steps
}

func stepsOf(node any, dir string, isScript bool) (steps []Step) {
	switch v := node.(type) {
	case string:
		if dir = path.Clean(dir); isScript && fs.ValidPath(dir) {
			for _, link := range Chain(v) {
				steps = append(steps, Step{dir, link})
			}
		}
	case []any:
		for _, item := range v {
			steps = append(steps, stepsOf(item, dir, isScript)...)
		}
	case map[string]any:
		defaults, _ := v["defaults"].(map[string]any)
		run, _ := defaults["run"].(map[string]any)
		for _, named := range []any{run["working-directory"], v["working-directory"], v["workingDirectory"]} {
			if name, ok := named.(string); ok {
				dir = name
			}
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			steps = append(steps, stepsOf(v[key], dir, slices.Contains(strings.Fields("run script command commands bash"), key))...)
		}
	}
	return steps
}
