package proc

import (
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

// Audience is who an environment is made for.
type Audience int

// The audiences. The zero value is the one that is told least.
const (
	// ForTests is a pull request's own code, which gets no model keys either.
	ForTests Audience = iota
	// ForAgent is an agent program, which needs its model's keys.
	ForAgent
)

var (
	forgeAndStore = []string{
		"BUDDHI_*", "GH_*", "*GITHUB*TOKEN*", "*GITHUB*SECRET*", "*GITHUB*KEY*", "GITHUB_PAT*", "*_GH_TOKEN", "ACTIONS_*TOKEN*",
		"*GITEA*TOKEN*", "*GITEA*SECRET*", "*GITEA*PASSWORD*", "*FORGEJO*TOKEN*", "*FORGEJO*SECRET*", "*CODEBERG*TOKEN*", "GITEA_INSTANCE_URL",
		// A later step of a workflow trusts what is written to these files.
		"GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE",
		"GIT_*", "GCM_*", "VSCODE_GIT_*", "SSH_AUTH_SOCK", "SSH_AGENT_PID", "SSH_ASKPASS*", "NETRC",
		"*DATABASE_URL", "*_DSN", "PGPASSWORD", "PGPASSFILE", "PGSERVICEFILE", "MYSQL_PWD",
	}
	modelKeys = []string{
		"ANTHROPIC_*", "CLAUDE*", "OPENAI_*", "CODEX_*", "GEMINI_*", "AZURE_OPENAI_*", "*_API_KEY",
		"GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_ACCESS_TOKEN",
		"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK",
	}
	// These give a secret away whatever its variable is called, even inside an address or a tool's settings.
	secretValue = text.Pattern(`^\s*(gh[pousr]|github_pat)_|(gh[pousr]_[A-Za-z0-9]{30}|ghs_\d+_|github_pat_\w{30})|(postgres(ql)?|mysql)(\+\w+)?://`)
	// An empty helper makes git forget those of the user's own configuration.
	noGitCredentials = []string{
		"GIT_TERMINAL_PROMPT=0", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=credential.helper", "GIT_CONFIG_VALUE_0=",
	}
)

// Environ gives base, usually os.Environ(), without forges' tokens, git's credentials, the ssh agent,
// database URLs and Buddhi's own variables. Secrets in files stay readable: hiding those is a sandbox's job.
func Environ(base []string, audience Audience) []string {
	env := Without(base, forgeAndStore...)
	if audience != ForAgent {
		env = Without(env, modelKeys...)
	}
	env = slices.DeleteFunc(env, func(entry string) bool {
		_, value, _ := strings.Cut(entry, "=")
		return secretValue().MatchString(value)
	})
	return append(env, noGitCredentials...)
}

// Without gives a copy of env without the variables whose names, in any letter case, match a pattern such as "GH_*".
func Without(env []string, patterns ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return named(entry, patterns) })
}

// Only gives the variables that Without would take out.
func Only(env []string, patterns ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return !named(entry, patterns) })
}

func named(entry string, patterns []string) bool {
	name, _, _ := strings.Cut(entry, "=")
	name = strings.ToUpper(name)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(strings.ToUpper(pattern), name)
		return matched
	})
}

// Lookup gives a variable's last value in env, which is the one that a command gets.
func Lookup(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
