package tripwire

import (
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

// Letter case is ignored, as it is by the file systems of macOS and Windows.
var settingPath = anyOf(
	`(?i)(^|/)\.(github|gitlab|gitea|forgejo|circleci|buildkite|woodpecker|teamcity|azure-pipelines|ci|husky|githooks|devcontainer|vscode)(/|$)`,
	`(?i)(^|/)\.(claude|codex|gemini|cursor|windsurf|greptile|agents)(/|$)`,
	`(?i)(^|/)(\.(buddhi|gitlab-ci|travis|drone|woodpecker|cirrus|coderabbit|pre-commit-config|mergify|aider\.conf)|\.?(appveyor|lefthook)|azure-pipelines|bitbucket-pipelines|cloudbuild|action)\.ya?ml$`,
	`(?i)(^|/)((claude|agents|gemini)(\.\w+)?\.md|\.mcp\.json|greptile\.json|\.(cursor|windsurf|cline)rules)$`,
	`(?i)(^|/)(jenkinsfile|codeowners|\.gitmodules|\.gitattributes|\.envrc)$`,
)

// Nothing runs or obeys these, though they lie among the settings.
var forPeople = anyOf(`(?i)^\.(github|gitea|forgejo|gitlab)/((readme|contributing|security|support|code_of_conduct|pull_request_template)\.md|(issue|pull_request)_template/[^/]+)$`)

// checkSettings holds a change to what runs with the repository's secrets, or instructs its agents, whoever added the file.
func (f *file) checkSettings() {
	guarded := func(name string) bool { return settingPath().MatchString(name) && !forPeople().MatchString(name) }
	if !guarded(f.From) && !guarded(f.To) {
		return
	}
	// Only in YAML is a comment surely no more than that: an agent reads all of its instructions.
	hunks := f.Hunks()
	if f.From == f.To && f.Mode == "" && yamlFile().MatchString(f.To) {
		if hunks = f.codeHunks(); len(hunks) == 0 && !strings.Contains(addedText(f.File), "${{") {
			return
		}
	}
	var removed, added span
	if len(hunks) > 0 {
		removed, added = spans(hunks[0])
	}
	f.trip(Setting, removed, added)
}

var yamlFile = anyOf(`(?i)\.ya?ml$`)

func addedText(f patch.File) string {
	var added []string
	for _, h := range f.Hunks() {
		added = append(added, h.Added...)
	}
	return strings.Join(added, "\n")
}
