package stories

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

// doings are the steps of the user, of time and of GitHub itself.
func (s *stage) doings() map[string]func(args []string) {
	return map[string]func([]string){
		"buddhi":        s.buddhi,
		"as":            s.as,
		"lose-database": s.loseDatabase,
		"serve":         s.server.runFor,
		"git":           func(args []string) { s.Git(args...) },
		"write":         func(args []string) { s.Write(args[0], args[1]+"\n") },
		"set":           func(args []string) { s.Env[args[0]] = args[1] },
		"remember":      func([]string) { s.checkout = s.readCheckout() },
		"interrupt":     func([]string) { s.interrupt() },
		"pass":          func(args []string) { s.pass(s.duration(args[0])) },
		// "turn-to N" makes the steps that follow about another pull request.
		"turn-to": func(args []string) { s.pr = s.Repo.PR(s.number(args[0])) },
		// "after 6m STEP"
		"after": func(args []string) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.agenda = append(s.agenda, appointment{s.Now().Add(s.duration(args[0])), args[1:]})
			slices.SortStableFunc(s.agenda, func(a, b appointment) int { return a.at.Compare(b.at) })
		},
		// "before REQUEST STEP"
		"before": func(args []string) { s.traps = append(s.traps, trap{word: args[0], times: 1, step: args[1:]}) },
		// "github FAULT REQUEST TIMES"
		"github": func(args []string) {
			fault, known := faults[args[0]]
			if !known {
				s.failf("there is no such fault")
			}
			s.traps = append(s.traps, trap{word: args[1], times: s.number(args[2]), fault: fault})
		},
		"lock-branches": func([]string) {
			s.Write(s.pushHook(), "#!/bin/sh\necho 'This branch is locked.'\nexit 1\n")
			s.must(os.Chmod(s.pushHook(), 0o755))
		},
		"unlock-branches": func([]string) { s.must(os.Remove(s.pushHook())) },
		// "for N STEP" does a step N times, with {} as the count.
		"for": func(args []string) {
			for n := range s.number(args[0]) {
				step := slices.Clone(args[1:])
				for i := range step {
					step[i] = strings.ReplaceAll(step[i], "{}", strconv.Itoa(n+1))
				}
				s.step(step)
			}
		},
	}
}

func (s *stage) pushHook() string {
	return filepath.Join(strings.TrimPrefix(s.Repo.CloneURL(), "file://"), "hooks", "pre-receive")
}

var faults = map[string]hub.Fault{
	"fails":    {Status: http.StatusBadGateway},
	"forbids":  {Status: http.StatusForbidden},
	"loses":    {LoseReply: true},
	"pretends": {PretendMerge: true},
	"botches":  {FailMutation: 2},
	"limits":   {PrimaryLimit: limitLasts},
}

func (s *stage) buddhi(args []string) {
	ctx, cancel := context.WithCancel(s.tb.Context())
	defer cancel()
	s.interrupt = cancel
	if s.server != nil {
		s.last = s.server.run(ctx, args)
	} else {
		s.last = s.RunWith(ctx, cmdutil.Streams{}, args...)
	}
	s.told = append(s.told, s.last.String())
}

func login(name string) string {
	if voice, isBot := voices[name]; isBot {
		return string(voice)
	}
	return name
}

// deeds are what anyone can do on GitHub. A step names who does it, then the deed.
func (s *stage) deeds() map[string]func(who string, args []string) {
	file := func(args []string) hub.Files { return hub.Files{args[0]: args[1] + "\n"} }
	return map[string]func(string, []string){
		"comments": func(who string, args []string) { s.comment = s.pr.Comment(who, args[0]) },
		"edits-it": func(who string, args []string) { s.pr.Edit(who, s.comment, args[0]) },
		"reacts":   func(who string, args []string) { s.pr.React(who, s.pr.ID(), args[0]) },
		"remarks": func(who string, args []string) {
			s.pr.Review(who, hub.Comment, "", "", hub.Finding{Path: args[0], Line: 1, Body: args[1]})
		},
		"replies":          func(who string, args []string) { s.pr.Reply(who, s.thread(args[0]).ID, args[1]) },
		"resolves":         func(who string, args []string) { s.pr.Resolve(who, s.thread(args[0]).ID, true) },
		"reopens":          func(who string, args []string) { s.pr.Resolve(who, s.thread(args[0]).ID, false) },
		"retargets":        func(who string, args []string) { s.pr.Retarget(who, args[0]) },
		"approves":         func(who string, args []string) { s.pr.Review(who, hub.Approve, "", strings.Join(args, " ")) },
		"requests-changes": func(who string, _ []string) { s.pr.Review(who, hub.RequestChanges, "", "") },
		"labels":           func(who string, args []string) { s.pr.SetLabel(who, args[0], true) },
		"unlabels":         func(who string, args []string) { s.pr.SetLabel(who, args[0], false) },
		"marks-ready":      func(who string, _ []string) { s.pr.SetDraft(who, false) },
		"arms-auto-merge":  func(who string, _ []string) { s.pr.ArmAutoMerge(who, hub.Squash) },
		"closes":           func(who string, _ []string) { s.pr.Close(who) },
		"merges":           func(who string, _ []string) { s.must(s.pr.Merge(who, hub.Squash)) },
		"pushes":           func(who string, args []string) { s.pr.Commit(who, "More work", file(args)) },
		"moves-main":       func(who string, args []string) { s.Repo.Commit(who, "main", "Other work", file(args)) },
		"force-pushes": func(who string, args []string) {
			s.must(s.Repo.ForcePush(who, s.pr.Branch(), s.Repo.NewCommit(who, "Start again", file(args), s.firstHead)))
		},
		"rewinds": func(who string, _ []string) { s.must(s.Repo.ForcePush(who, s.pr.Branch(), s.firstHead)) },
		"squashes": func(who string, _ []string) {
			s.must(s.Repo.ForcePush(who, s.pr.Branch(), s.Repo.NewCommit(who, "All in one", s.Repo.Files(s.pr.Head()), s.Repo.Tip("main"))))
		},
		"sets-status": func(who string, args []string) {
			s.pr.SetCheck("", hub.Check{Name: args[0], App: strings.TrimSuffix(who, "[bot]"), Status: true, Result: hub.Success, Summary: args[1]})
		},
		// "APP reports-check NAME RESULT TITLE", and likewise a status with its description.
		"reports-check": func(who string, args []string) {
			s.pr.SetCheck("", hub.Check{Name: args[0], App: strings.TrimSuffix(who, "[bot]"), Result: hub.Result(args[1]), Title: args[2]})
		},
		"reports-status": func(who string, args []string) {
			s.pr.SetCheck("", hub.Check{Name: args[0], App: strings.TrimSuffix(who, "[bot]"), Status: true, Result: hub.Result(args[1]), Summary: args[2]})
		},
		// "actions ends-job NAME RESULT LOG [ANNOTATION]"
		"ends-job": func(_ string, args []string) {
			job := hub.Check{Name: args[0], Result: hub.Result(args[1]), Log: args[2]}
			for _, message := range args[3:] {
				job.Annotations = append(job.Annotations, hub.Annotation{Message: message})
			}
			s.pr.SetCheck("", job)
		},
		// "actions ends-run EVENT NAME RESULT" is a job that something other than the pull request set off.
		"ends-run": func(_ string, args []string) {
			s.pr.SetCheck("", hub.Check{Event: args[0], Name: args[1], Result: hub.Result(args[2])})
		},
		"starts-status": func(who string, args []string) {
			s.pr.SetCheck("", hub.Check{Name: args[0], App: strings.TrimSuffix(who, "[bot]"), Status: true})
		},
		// "BOT recovers" drops what is left of every reviewer's script.
		"recovers": func(string, []string) {
			s.Repo.Configure(func(c *hub.RepoConfig) {
				for i := range c.Bots {
					c.Bots[i].Script = nil
				}
			})
		},
	}
}

// thread finds the last thread whose opening holds some text.
func (s *stage) thread(text string) hub.ThreadView {
	for _, thread := range slices.Backward(s.pr.View().Threads) {
		if strings.Contains(thread.Comments[0].Body, text) {
			return thread
		}
	}
	s.failf("no thread says %q", text)
	return hub.ThreadView{}
}
