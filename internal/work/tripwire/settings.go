package tripwire

import "github.com/buddhi/buddhi/internal/work/patch"

// Letter case is ignored, as it is by the file systems of macOS and Windows.
var settingPath = anyOf(
	`(?i)(^|/)\.(github|gitlab|gitea|forgejo|circleci|buildkite|woodpecker|teamcity|azure-pipelines|ci|husky|githooks|devcontainer|vscode)(/|$)`,
	`(?i)(^|/)\.(claude|codex|gemini|cursor|windsurf|greptile|agents)(/|$)`,
	`(?i)(^|/)(\.(buddhi|gitlab-ci|travis|drone|woodpecker|cirrus|coderabbit|pre-commit-config|mergify|aider\.conf)|\.?(appveyor|lefthook)|azure-pipelines|bitbucket-pipelines|cloudbuild|action)\.ya?ml$`,
	`(?i)(^|/)((claude|agents|gemini)(\.\w+)?\.md|\.mcp\.json|greptile\.json|\.(cursor|windsurf|cline)rules)$`,
	`(?i)(^|/)(jenkinsfile|codeowners|\.gitmodules|\.gitattributes|\.envrc)$`,
	`(?i)(^|/)(pytest\.ini|\.mocharc\.\w+|(jest|vitest|playwright)\.config\.\w+|\.cargo/config(\.toml)?|\.mvn/maven\.config)$`,
)

func changedSetting(f patch.File, _ []patch.Hunk) (int, bool) {
	return 0, settingPath().MatchString(f.From) || settingPath().MatchString(f.To)
}
