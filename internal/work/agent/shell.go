package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	_ "embed"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
)

// Shell runs a line of shell in a folder, confined as the tests are.
type Shell func(ctx context.Context, script, dir string) (proc.Result, error)

//go:embed prompts/shell.md
var shellRules string

const (
	shellServer = "buddhi"
	// shellKeyVariable gives a program the key, which an argument would show to every process.
	shellKeyVariable = "BUDDHI_SHELL_KEY"
)

// shellTool lends a Shell to one launch, as an MCP tool on loopback. The commands are then Buddhi's children and not
// the agent's, so they inherit nothing of its login, and every agent's are confined alike.
type shellTool struct {
	url string
	// env lets the program reach it.
	env  []string
	stop func()
}

type shellInput struct {
	Command string `json:"command" jsonschema:"A line of shell. It starts in the working folder."`
}

// lendShell serves the call's Shell, and tells its model so. A call that has none gets a tool with no url.
func (l *launcher) lendShell(ctx context.Context, call *Call, dir string) (shellTool, error) {
	if call.Shell == nil {
		return shellTool{stop: func() {}}, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return shellTool{}, err
	}
	call.Rules += "\n\n" + strings.TrimSpace(shellRules)
	launch, end := context.WithCancel(ctx)
	var running sync.RWMutex
	tools := mcp.NewServer(&mcp.Implementation{Name: shellServer}, nil)
	mcp.AddTool(tools, &mcp.Tool{Name: "run", Description: "Run a shell command in the sandbox, and get its exit status and the end of its output."},
		func(_ context.Context, _ *mcp.CallToolRequest, in shellInput) (*mcp.CallToolResult, any, error) {
			running.RLock()
			defer running.RUnlock()
			res, err := call.Shell(launch, in.Command, dir)
			ending := fmt.Sprint("exit status ", res.Code)
			if err != nil {
				ending = oneLine(err.Error())
			}
			said := ending + "\n" + text.Tail(text.Clean(res.Stdout), maxLog)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: said}}}, nil, nil
		})
	key := rand.Text()
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true})
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+key)) != 1 {
			http.NotFound(w, r)
			return
		}
		handler.ServeHTTP(w, r)
	})}
	go func() { _ = server.Serve(listener) }() // it ends with stop

	direct := strings.Trim(cmp.Or(l.getenv("no_proxy"), l.getenv("NO_PROXY"))+",127.0.0.1", ",")
	if strings.HasPrefix(direct, "*,") {
		direct = "*" // which means every host only when it stands alone
	}
	return shellTool{
		url: "http://" + listener.Addr().String() + "/mcp",
		env: []string{shellKeyVariable + "=" + key, "NO_PROXY=" + direct, "no_proxy=" + direct,
			// A command may leave a .git here, whose settings the agent's own git would run unconfined.
			"GIT_DIR=" + os.DevNull},
		stop: func() {
			end()
			_ = server.Close()
			running.Lock() // no command may still be writing when the diff is read
			defer running.Unlock()
		},
	}, nil
}
