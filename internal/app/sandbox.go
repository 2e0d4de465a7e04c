package app

import (
	"path/filepath"
	"strings"

	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/work/sandbox"
)

// Sandbox says how a pull request's code is confined. Buddhi's own files stay hidden wherever they are kept.
func (a *App) Sandbox(s config.Settings) sandbox.Sandbox {
	f, _ := a.Folders() // without a home, whatever needs those folders says so
	hidden := []string{f.ConfigFile, f.OriginalConfigFile, f.State, f.Logs, f.Answers, f.Cache}
	if key := strings.TrimSpace(a.Env("BUDDHI_APP_KEY_FILE")); key != "" {
		key, _ = filepath.Abs(key) // fails only without a working folder
		hidden = append(hidden, key)
	}
	return sandbox.Sandbox{
		Wrapper: s.Sandbox, Read: s.SandboxRead.Strings(), Write: s.SandboxWrite.Strings(), Variables: s.SandboxEnv,
		Hidden: hidden, Environ: a.Environ(), Use: a.Confine,
	}
}
