package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// claudeLogin is the part of the user's own settings that signing in needs. Isolation hides that file from claude.
type claudeLogin struct {
	env      []string
	settings []byte
	model    string
}

var claudeLoginKeys = []string{
	"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "proxyAuthHelper", "forceLoginMethod", "forceLoginOrgUUID", "modelOverrides",
}

func (c claude) userLogin() (claudeLogin, error) {
	path := filepath.Join(cmp.Or(c.getenv("CLAUDE_CONFIG_DIR"), filepath.Join(c.home(), ".claude")), "settings.json")
	if !filepath.IsAbs(path) {
		return claudeLogin{}, nil // there is no home, and the current folder's settings are not the user's
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return claudeLogin{}, nil
	} else if err != nil {
		return claudeLogin{}, &review.RefusedError{Problem: err.Error(), Cure: "make claude's settings readable"}
	}
	defer file.Close()
	login, err := parseClaudeLogin(text.Reader(file))
	if err != nil {
		return login, &review.RefusedError{Problem: fmt.Sprintf("%s is not valid settings (%v)", path, err), Cure: "correct it"}
	}
	return login, nil
}

func parseClaudeLogin(r io.Reader) (claudeLogin, error) {
	var login claudeLogin
	var settings map[string]json.RawMessage
	if err := json.NewDecoder(r).Decode(&settings); err != nil && !errors.Is(err, io.EOF) {
		return login, err
	}
	var env map[string]json.RawMessage
	if raw, ok := settings["env"]; ok {
		if err := json.Unmarshal(raw, &env); err != nil {
			return login, err
		}
	}
	for name, raw := range env {
		var value string
		if json.Unmarshal(raw, &value) != nil {
			value = string(raw) // a number or a boolean
		}
		login.env = append(login.env, name+"="+value)
	}
	_ = json.Unmarshal(settings["model"], &login.model) // most settings name none
	maps.DeleteFunc(settings, func(key string, _ json.RawMessage) bool { return !slices.Contains(claudeLoginKeys, key) })
	if len(settings) > 0 {
		login.settings = compact(settings)
	}
	return login, nil
}

var claudeAlias = text.Pattern(`(?i)^(|default|best|haiku|sonnet|opus|opusplan|fable)(\[1m\])?$`)

// modelFor gives the user's own model in place of an alias, since a gateway or a cloud account may serve no other.
// An alias that the user has mapped stays, and so does a full name from Buddhi's settings.
func (c claude) modelFor(spend review.Spend, login claudeLogin) string {
	env := slices.Concat(c.env, login.env)
	asked, own := cmp.Or(spend.Model, "sonnet"), proc.Lookup(env, "ANTHROPIC_MODEL")
	providers := []string{"ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"}
	if slices.ContainsFunc(providers, func(name string) bool { return proc.Lookup(env, name) != "" }) {
		own = cmp.Or(own, login.model)
	}
	mapped := proc.Lookup(env, "ANTHROPIC_DEFAULT_"+strings.ToUpper(asked)+"_MODEL") != ""
	if mapped || !claudeAlias().MatchString(asked) || claudeAlias().MatchString(own) {
		return asked
	}
	return own
}

// Subscription gives the plan that a program's login says it is on, such as "pro" or "max", or "api" for a key.
// It is empty where the program does not tell. It calls no model.
func Subscription(ctx context.Context, program Program) string {
	c, ok := program.(claude)
	if !ok {
		return ""
	}
	result, err := c.authStatus(ctx)
	var status struct{ AuthMethod, SubscriptionType string }
	if err != nil || result.Code != 0 || json.Unmarshal([]byte(result.Stdout), &status) != nil {
		return ""
	}
	if status.AuthMethod == "api_key" {
		return "api"
	}
	return strings.ToLower(status.SubscriptionType)
}
