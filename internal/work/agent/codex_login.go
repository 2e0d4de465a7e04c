package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// codexLogin is the part of the user's config.toml that signing in needs. Isolation hides that file from codex.
type codexLogin struct {
	args, env []string
	// ownProvider says that the provider needs no OpenAI login, and keyVariable where it takes a key from, if anywhere.
	ownProvider bool
	keyVariable string
}

// table is a part of codex's settings, which is passed on without being understood.
type table = map[string]any

var (
	codexLoginKeys = []string{
		"model_provider", "oss_provider", "openai_base_url", "chatgpt_base_url", "cli_auth_credentials_store", "forced_login_method", "forced_chatgpt_workspace_id",
	}
	// Another provider may serve no model but the user's.
	codexModelKeys = []string{"model", "model_catalog_json", "model_context_window"}
)

func (c codex) ownFolder() string {
	return cmp.Or(c.getenv("CODEX_HOME"), filepath.Join(c.home(), ".codex"))
}

func (c codex) userLogin() (codexLogin, error) {
	path := filepath.Join(c.ownFolder(), "config.toml")
	if !filepath.IsAbs(path) {
		return codexLogin{}, nil // there is no home, and the current folder's settings are not the user's
	}
	var config table
	data, err := text.ReadFile(path, maxOutput)
	if err == nil {
		err = toml.Unmarshal(data, &config)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return codexLogin{}, &review.RefusedError{Problem: fmt.Sprintf("cannot read %s (%v)", path, err), Cure: "correct it"}
	}
	return codexLoginIn(config), nil
}

func codexLoginIn(config table) codexLogin {
	var login codexLogin
	if name, ok := config["profile"].(string); ok {
		maps.Copy(config, within(within(config, "profiles"), name))
	}
	chosen, _ := config["model_provider"].(string)
	elsewhere := chosen != "" && chosen != "openai"
	keys := codexLoginKeys
	if elsewhere || config["openai_base_url"] != nil {
		keys = slices.Concat(keys, codexModelKeys)
	}
	for _, key := range keys {
		login.set(key, config[key])
	}
	login.set("features.secret_auth_storage", within(config, "features")["secret_auth_storage"])

	providers := within(config, "model_providers")
	login.ownProvider = elsewhere && within(providers, chosen)["requires_openai_auth"] != true
	login.keyVariable, _ = within(providers, chosen)["env_key"].(string)
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		provider, id := within(providers, name), strings.ReplaceAll(name, ".", "_") // -c splits a key at each dot
		if name == chosen && id != name {
			login.set("model_provider", id)
		}
		login.moveSecrets(provider)
		for _, key := range slices.Sorted(maps.Keys(provider)) {
			login.set("model_providers."+id+"."+key, provider[key])
		}
	}
	return login
}

func within(t table, key string) table {
	inner, _ := t[key].(table)
	return inner
}

func (l *codexLogin) set(key string, value any) {
	var line strings.Builder
	if value != nil && toml.NewEncoder(&line).SetTablesInline(true).Encode(table{"v": value}) == nil {
		l.args = append(l.args, "-c", key+"="+strings.TrimSpace(strings.TrimPrefix(line.String(), "v = ")))
	}
}

// moveSecrets puts a provider's token and headers in the environment, since every user of a machine can read arguments.
func (l *codexLogin) moveSecrets(provider table) {
	variable := func(secret any) string {
		name := fmt.Sprintf("CODEX_PROVIDER_SECRET_%d", len(l.env))
		l.env = append(l.env, fmt.Sprintf("%s=%v", name, secret))
		return name
	}
	if token := provider["experimental_bearer_token"]; token != nil && provider["env_key"] == nil {
		provider["env_key"] = variable(token)
	}
	headers := table{}
	for name, value := range within(provider, "http_headers") {
		headers[name] = variable(value)
	}
	if len(headers) > 0 {
		maps.Copy(headers, within(provider, "env_http_headers"))
		provider["env_http_headers"] = headers
	}
	delete(provider, "experimental_bearer_token")
	delete(provider, "http_headers")
}

// hasKey reports whether a launch would see a variable, in its environment or in the .env that codex reads itself.
func (c codex) hasKey(name string) bool {
	own := !strings.HasPrefix(name, "CODEX_") && dotenv(filepath.Join(c.ownFolder(), ".env"))[name] != "" // it passes over these there
	return own || proc.Lookup(proc.Environ(c.env, proc.ForAgent), name) != ""
}
