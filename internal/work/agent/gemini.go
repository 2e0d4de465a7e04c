package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	geminiLogin = "set GEMINI_API_KEY, or use Vertex AI or an organisation's Code Assist licence, and choose it with /auth in `gemini`: " +
		"Google has ended the sign-in for personal accounts"
	geminiLoggedOut = 41 // its exit status
)

type gemini struct{ *launcher }

func newGemini(c Config) gemini {
	return gemini{newLauncher(c, "gemini", "install or update it with `npm install -g @google/gemini-cli`")}
}

// Check starts gemini as a job would, but has it list the sessions of an empty folder: that signs in, and calls no model.
func (g gemini) Check(ctx context.Context) error {
	result, err := g.launch(ctx, emptyCall, "--list-sessions")
	if err != nil {
		return err
	}
	if err := geminiSignIn(result); err != nil || result.Code == 0 {
		return err
	}
	return g.doesNotStart(result)
}

// geminiSignIn reads the log too, since a sign-in that fails does not always decide the exit status.
func geminiSignIn(result proc.Result) error {
	_, cause, failed := strings.Cut(result.Stderr, "Error authenticating:")
	cause, _, _ = strings.Cut(cause, "\n    at ")
	switch {
	case failed && mentions(cause, "fetch failed", "enotfound", "econn", "etimedout", "eai_again", "ratelimitexceeded"):
		return fmt.Errorf("%w: gemini cannot sign in (%s)", ErrUnavailable, oneLine(cause))
	case failed:
		return &review.RefusedError{Problem: "gemini cannot sign in (" + oneLine(cause) + ")", Cure: geminiLogin}
	case result.Code == geminiLoggedOut:
		return &review.RefusedError{Problem: "gemini is not logged in (" + complaint(result) + ")", Cure: geminiLogin}
	}
	return nil
}

// invocation has gemini read its settings as in an untrusted folder, whatever the user has trusted, and run all the same.
// Nobody is there to sign in with a browser.
func (g gemini) invocation(args ...string) invocation {
	return invocation{
		args:    append([]string{"--skip-trust"}, args...),
		env:     []string{"GEMINI_CLI_TRUST_WORKSPACE=false", "GEMINI_CLI_NO_RELAUNCH=true", "NO_BROWSER=true"},
		userEnv: g.userLogin(),
	}
}

// userLogin is the user's ~/.gemini/.env, which gemini passes over in an untrusted folder. Without one, Check names the cure.
func (g gemini) userLogin() []string {
	home := cmp.Or(g.getenv("GEMINI_CLI_HOME"), g.home())
	var env []string
	for name, value := range dotenv(filepath.Join(home, ".gemini", ".env")) {
		if home != "" && g.getenv(name) == "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func dotenv(path string) map[string]string {
	data, _ := text.ReadFile(path, maxOutput)
	variables, _ := godotenv.UnmarshalBytes(data)
	return variables
}

func (g gemini) Run(ctx context.Context, call Call) (Reply, error) {
	result, err := g.launch(ctx, call)
	if err != nil {
		return Reply{Usage: usageOf(result)}, err
	}
	return g.read(result)
}

func (g gemini) launch(ctx context.Context, call Call, more ...string) (proc.Result, error) {
	w, err := g.open(call)
	if err != nil {
		return proc.Result{}, err
	}
	defer w.close()
	policy, err := w.write("policy.toml", geminiPolicy(call.Access))
	if err != nil {
		return proc.Result{}, err
	}
	args := []string{"-o", "json", "--policy", policy, "--extensions", "none", "-p", "Answer now."}
	if call.Access == AccessWrite {
		args = append(args, "--approval-mode", "auto_edit")
	}
	if model := ownModel(call.Spend); model != "" {
		args = append(args, "--model="+model)
	}
	in := g.invocation(slices.Concat(args, more, g.args)...)
	in.stdin, in.timeout = call.Whole(), call.Timeout

	var result proc.Result
	restore, err := hideGeminiFiles(w)
	if err == nil {
		result, err = g.run(ctx, w, in)
	}
	return result, errors.Join(err, restore())
}

// hideGeminiFiles renames the branch's instructions, skills and keys for the length of a launch.
// No flag keeps gemini from loading them. They can still be read and edited under their longer names.
func hideGeminiFiles(w workspace) (restore func() error, err error) {
	suffix := filepath.Base(w.scratch)
	var hidden []string
	restore = func() (err error) {
		for _, path := range hidden {
			err = errors.Join(err, os.Rename(path+suffix, path))
		}
		return err
	}
	root, err := filepath.EvalSymlinks(w.dir)
	if err != nil {
		return restore, err
	}
	return restore, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		name := strings.ToLower(entry.Name())
		hide := name == "gemini.md" || filepath.Dir(path) == root && slices.Contains([]string{".gemini", ".agents", ".env"}, name)
		if hide {
			if err := os.Rename(path, path+suffix); err != nil {
				return err
			}
			hidden = append(hidden, path)
		}
		if entry.IsDir() && (hide || name == ".git") {
			return fs.SkipDir
		}
		return nil
	})
}

// geminiPolicy denies every tool, the web among them, but those that the access needs.
func geminiPolicy(access Access) []byte {
	policy := []byte("[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 900\n")
	if access == AccessNone {
		return policy
	}
	tools := []string{"read_file", "list_directory", "glob", "grep_search"}
	if access == AccessWrite {
		tools = append(tools, "replace", "write_file")
	}
	return fmt.Appendf(policy, "\n[[rule]]\ntoolName = %s\ndecision = \"allow\"\npriority = 950\n", compact(tools))
}

type geminiOutput struct {
	Response string `json:"response"`
	Stats    struct {
		Models map[string]struct {
			Tokens struct {
				Total  uint32 `json:"total"`
				Cached uint32 `json:"cached"`
			} `json:"tokens"`
		} `json:"models"`
	} `json:"stats"`
	Error *struct {
		Type    string          `json:"type"`
		Message string          `json:"message"`
		Code    json.RawMessage `json:"code"`
	} `json:"error"`
}

// lastGeminiObject reads the indented object that ends a stream, after any warnings and stack traces.
func lastGeminiObject(stream string) (geminiOutput, bool) {
	var out geminiOutput
	start := strings.LastIndex("\n"+stream, "\n{")
	return out, start >= 0 && json.NewDecoder(strings.NewReader(stream[start:])).Decode(&out) == nil
}

func (g gemini) read(result proc.Result) (Reply, error) {
	reply := Reply{Usage: usageOf(result)}
	out, ok := lastGeminiObject(result.Stdout)
	if !ok {
		out, ok = lastGeminiObject(result.Stderr)
	}
	for _, model := range out.Stats.Models {
		reply.Usage.Tokens += uncached(model.Tokens.Total, model.Tokens.Cached)
	}
	switch signIn := geminiSignIn(result); {
	case result.Code != 0 && signIn != nil:
		return reply, signIn
	case ok && out.Error != nil:
		return reply, g.failure(out)
	case !ok || result.Code != 0:
		return reply, unusable("gemini gave no result (%s)", complaint(result))
	}
	reply.Answer = out.Response
	return reply, nil
}

func (g gemini) failure(out geminiOutput) error {
	var status int
	_ = json.Unmarshal(out.Error.Code, &status) // a code that is no number says nothing
	message := out.Error.Message
	switch {
	case mentions(out.Error.Type+" "+message, "terminalquota", "exhausted your", "quota will reset", "exceeded your current quota"), isLimit(message):
		return g.limited(statedReset(message, g.clock.Now()))
	case mentions(message, "api key not valid", "api_key_invalid", "api key expired"):
		status = http.StatusUnauthorized
	case mentions(message, "fetch failed"):
		status = 0
	case status < http.StatusBadRequest:
		return unusable("gemini: %s", oneLine(message))
	}
	return g.httpFailure(status, message, geminiLogin)
}
