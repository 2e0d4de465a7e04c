// Package mcp lets any agent put questions to a person over the Model Context Protocol.
// They go before the same kernel, budget and inbox as the questions about pull requests.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/base/version"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	// MaxName is the longest name of an agent, in bytes.
	MaxName   = 80
	tendEvery = time.Minute
)

const instructions = `Buddhi rations a person's attention among all their agents and pull requests. When you meet a decision ` +
	`that may be theirs, call ask_person, and do what "next" and "advice" say. State stakes and confidence honestly. ` +
	`Never answer your own question, as with "buddhi answer".`

// Server serves one agent. Any number may share a store, in any number of processes.
type Server struct {
	Decider triage.Decider
	Courier notify.Courier
	// Name is what the inbox calls the agent; by default, the client's name and Dir's.
	Name string
	// Dir is where the agent works, and Project is the same for all worktrees of its repository.
	// The same words from another project are another question.
	Dir, Project string
	// Log gets a line for each decision, and for each failure in the background.
	Log io.Writer

	asking, logging sync.Mutex
	nudges          chan struct{}
	// given has the numbers that ask_person gave, each with whether it went ahead and is not known to be overruled. asking guards it.
	given map[int64]bool
	began time.Time
}

// caller is the agent behind one call.
type caller struct {
	// source is its name in the inbox. agent is the same in every folder.
	source, agent, project string
	// progress tells the client that the call is alive, if it has asked for that.
	progress func(ctx context.Context, waited, of time.Duration)
}

// Run serves until the client hangs up or ctx ends. Open questions stay in the inbox.
func (s *Server) Run(ctx context.Context, transport sdk.Transport) error {
	s.nudges, s.given, s.began = make(chan struct{}, 1), map[int64]bool{}, s.Decider.Clock.Now()
	serving, stop := context.WithCancel(ctx)
	defer stop()
	var tending sync.WaitGroup
	tending.Go(func() { s.tend(ctx, serving.Done()) })

	server := sdk.NewServer(&sdk.Implementation{Name: "buddhi", Version: version.String()},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})
	sdk.AddTool(server, &sdk.Tool{
		Name: "ask_person",
		Description: "Put a decision to the person you work for. Returns at once: go ahead with your recommendation, wait for the answer, " +
			"or do other work. Repeating a call is safe, and interrupts nobody twice.",
		Annotations: &sdk.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false)},
		// Claude Code would hide it behind a search, and an agent does not search for a way to ask.
		Meta: sdk.Meta{"anthropic/alwaysLoad": true},
	}, handler(serving, s, s.ask))
	sdk.AddTool(server, &sdk.Tool{
		Name:        "get_answer",
		Description: "Collect the answer to a question of yours, waiting for it if you wish. If none has come, it says again what to do.",
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
	}, handler(serving, s, s.collect))
	sdk.AddTool(server, &sdk.Tool{
		Name:        "withdraw_question",
		Description: "Take a question of yours out of the inbox, because it no longer needs an answer.",
		Annotations: &sdk.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}, handler(serving, s, s.withdraw))

	err := server.Run(ctx, transport)
	stop()
	tending.Wait()
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// handler names the agent, and ends a call when serving does: the SDK would sit out a long wait first.
func handler[In any](serving context.Context, s *Server, tool func(context.Context, caller, In) (reply, error)) sdk.ToolHandlerFor[In, reply] {
	return func(ctx context.Context, req *sdk.CallToolRequest, in In) (*sdk.CallToolResult, reply, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()
		r, err := tool(ctx, s.callerOf(req), in)
		if err == nil {
			err = s.tellOverrulings(ctx, &r)
		}
		return nil, r, err
	}
}

func (s *Server) callerOf(req *sdk.CallToolRequest) caller {
	name := "agent"
	if client := req.ClientInfo(); client != nil {
		name = cmp.Or(text.Line(client.Name, MaxName/2), name)
	}
	return caller{
		source: text.Line(cmp.Or(oneLine(s.Name), oneLine(name+" in "+filepath.Base(s.Dir))), MaxName),
		agent:  cmp.Or(oneLine(s.Name), oneLine(name)), project: review.Digest(s.Project),
		progress: func(ctx context.Context, waited, of time.Duration) {
			if token := req.Params.GetProgressToken(); token != nil {
				// A client that has gone ends the call by itself.
				_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
					ProgressToken: token, Progress: waited.Seconds(), Total: of.Seconds(), Message: "Waiting for the person",
				})
			}
		},
	}
}

// nudge has new questions delivered, without keeping the agent waiting for a slow notifier.
func (s *Server) nudge() {
	select {
	case s.nudges <- struct{}{}:
	default:
	}
}

// tend does for agents' questions what a running loop does for its own: it delivers them, and offers deferred ones again.
// A delivery outlasts the client, who may hang up right after asking.
func (s *Server) tend(ctx context.Context, done <-chan struct{}) {
	ticker := time.NewTicker(tendEvery)
	defer ticker.Stop()
	for {
		var err error
		select {
		case <-s.nudges:
		case <-ticker.C:
			err = s.Decider.Reoffer(ctx)
		case <-done:
			if len(s.nudges) == 0 {
				return
			}
			<-s.nudges
		}
		if err := errors.Join(err, s.Courier.Deliver(ctx, s.Decider.Person)); err != nil && ctx.Err() == nil {
			s.logf("buddhi mcp: %v", err)
		}
	}
}

func (s *Server) logf(format string, args ...any) {
	s.logging.Lock()
	defer s.logging.Unlock()
	fmt.Fprintln(s.Log, text.Clean(fmt.Sprintf(format, args...)))
}
