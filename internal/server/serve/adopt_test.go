package serve

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
)

func TestJudge(t *testing.T) {
	var (
		ana      = review.Actor{Login: "Ana", Writer: true}
		bo       = review.Actor{Login: "bo", Writer: true}
		stranger = review.Actor{Login: "stranger"}
		renovate = review.Actor{Login: "renovate", Bot: true}
		byLabel  = config.Serve{Labels: config.Names{"buddhi"}}
		says     = func(who review.Actor, body string) []review.Comment {
			return []review.Comment{{Author: who, Body: body}}
		}
	)
	for name, c := range map[string]struct {
		rules config.Serve
		pr    candidate
		want  string
	}{
		"with no rules, all":             {config.Serve{}, candidate{Author: ana}, "ana"},
		"but no draft":                   {config.Serve{}, candidate{Author: ana, Draft: true}, ""},
		"another repository":             {config.Serve{Repos: config.Names{"acme/web-*"}}, candidate{Author: ana, Comments: says(bo, "/buddhi")}, ""},
		"a label in any case":            {byLabel, candidate{Author: ana, Labels: []string{"bug", "Buddhi"}}, "ana"},
		"another label":                  {byLabel, candidate{Author: ana, Labels: []string{"bug"}}, ""},
		"an author":                      {config.Serve{Authors: config.Names{"@ANA"}}, candidate{Author: ana}, "ana"},
		"another author":                 {config.Serve{Authors: config.Names{"bo"}}, candidate{Author: ana}, ""},
		"a bot by its full name":         {config.Serve{Authors: config.Names{"renovate[bot]"}, Owner: "Lead"}, candidate{Author: renovate}, "lead"},
		"a person with a bot's name":     {config.Serve{Authors: config.Names{"ana[bot]"}}, candidate{Author: ana}, ""},
		"a bot, with nobody to ask":      {config.Serve{}, candidate{Author: renovate}, ""},
		"a command asks only the author": {byLabel, candidate{Author: ana, Draft: true, Comments: says(bo, " /Buddhi\r\n")}, "ana"},
		"a stranger's command":           {byLabel, candidate{Author: ana, Comments: says(stranger, "/buddhi")}, ""},
		"a mention of the command":       {byLabel, candidate{Author: ana, Comments: says(bo, "/buddhi stop")}, ""},
		"a fork, even on command":        {config.Serve{}, candidate{Author: ana, Fork: true, Comments: says(bo, "/buddhi")}, ""},
		"an allowed fork":                {config.Serve{Forks: true}, candidate{Author: ana, Fork: true}, "ana"},
		"a stranger is never asked":      {config.Serve{Forks: true}, candidate{Author: stranger, Fork: true, Comments: says(bo, "/buddhi")}, ""},
		"the owner is asked instead":     {config.Serve{Forks: true, Owner: "lead"}, candidate{Author: stranger, Fork: true}, "lead"},
	} {
		if c.rules.Repos == nil {
			c.rules.Repos = config.Names{"ACME/*"}
		}
		c.pr.Repo = review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}
		if got := judge(c.rules, c.pr); got.Person != c.want || got.Why == "" {
			t.Errorf("%s: %+v, want %q", name, got, c.want)
		}
		if c.want != "" && !judge(c.rules, c.pr.hopeful()).adopted() {
			t.Errorf("%s: the look that reads nobody's access would have dropped it", name)
		}
	}
}

func TestNextLook(t *testing.T) {
	now := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		phase               review.Phase
		age, deadline, want time.Duration
		stale               bool
	}{
		"reviewers send webhooks":  {phase: review.PhaseReviewing, want: time.Minute},
		"a deadline stands":        {phase: review.PhaseReviewing, deadline: 20 * time.Second, want: 20 * time.Second},
		"a merge is followed":      {phase: review.PhaseMerging, want: 5 * time.Second},
		"newly idle":               {phase: review.PhaseReady, want: 30 * time.Minute},
		"idle for a while":         {phase: review.PhaseWaiting, age: 2 * time.Hour, want: 2 * time.Hour},
		"idle for long":            {phase: review.PhaseBlocked, age: 100 * time.Hour, want: 6 * time.Hour},
		"idle, with a deadline":    {phase: review.PhaseBlocked, age: 100 * time.Hour, deadline: time.Hour, want: time.Hour},
		"GitHub could not be read": {phase: review.PhaseReady, stale: true, want: 5 * time.Second},
	} {
		rest := plan.Plan{WakeAt: now.Add(5 * time.Second), Status: review.Status{Phase: c.phase, Since: now.Add(-c.age), Stale: c.stale}}
		if c.deadline != 0 {
			rest.Deadline = now.Add(c.deadline)
		}
		if got := RhythmFor(true).nextLook(rest, now, 0.5).Sub(now); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
	if wait := RhythmFor(false).nextPoll(2000); wait != 2*time.Hour {
		t.Errorf("a poll of 2,000 pages comes again after %s", wait)
	}
}
