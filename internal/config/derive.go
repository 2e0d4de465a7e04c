package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// Origin says where a key, such as "serve.listen", got its value: a file and line, a variable, or the command line.
func (s Settings) Origin(key string) string { return cmp.Or(s.origins[key], "default") }

func (s Settings) fault(key string, err error) error {
	if s.Origin(key) == commandLine {
		return flagError(key, err)
	}
	return fmt.Errorf("%s: %s: %w", s.Origin(key), key, err)
}

const commandLine = "command line"

// FlagError is a bad value that came from the command line.
type FlagError struct{ error }

func flagError(key string, err error) error {
	return FlagError{fmt.Errorf("--%s: %w", strings.ReplaceAll(key, "_", "-"), err)}
}

// finish fills in and checks what depends on more than one value.
func (s *Settings) finish() error {
	s.Classifier, s.Fixer = cmp.Or(s.Classifier, s.Agent), cmp.Or(s.Fixer, s.Agent)
	s.QuietHours.Zone = s.Timezone.Location
	for i, name := range s.Reviewers {
		s.Reviewers[i] = lowered(name)
	}
	usual := Defaults().Models
	s.Models = Models{cmp.Or(s.Models.Low, usual.Low), cmp.Or(s.Models.Medium, usual.Medium), cmp.Or(s.Models.High, usual.High)}
	for _, model := range []*string{&s.Models.Low, &s.Models.Medium, &s.Models.High} {
		if s.Plan == PlanPro && strings.Contains(lowered(*model), "opus") {
			*model = "sonnet"
		}
	}
	if slices.ContainsFunc(s.LocalReviewers, func(l LocalReviewer) bool { return l.Agent == "" }) {
		return s.fault("local_reviewers", errors.New("each one needs an agent"))
	}
	if key := s.keyNamingCommand(); key != "" && len(s.AgentCommand) == 0 {
		return s.fault(key, errors.New("command needs agent_command, the program to run"))
	}
	if _, err := notify.New(s.Notify); err != nil {
		return fmt.Errorf("%s: %w", s.Origin("notify"), err)
	}
	for _, name := range slices.Sorted(maps.Keys(s.ReviewerRules)) {
		if _, err := bots.Load(map[string]bots.Spec{name: s.ReviewerRules[name]}); err != nil {
			return fmt.Errorf("%s: %w", s.Origin("reviewer_rules."+name), err)
		}
	}
	return s.checkServe()
}

func (s Settings) keyNamingCommand() string {
	switch {
	case s.Agent == agent.Command:
		return "agent"
	case s.Classifier == agent.Command:
		return "classifier"
	case s.Fixer == agent.Command:
		return "fixer"
	case slices.ContainsFunc(s.LocalReviewers, func(l LocalReviewer) bool { return l.Agent == agent.Command }):
		return "local_reviewers"
	}
	return ""
}

// takeSite moves the server out of a pattern that is a URL.
func (s *Serve) takeSite(pattern string) (string, error) {
	parts := strings.Split(strings.TrimSuffix(strings.TrimRight(pattern, "/"), ".git"), "/")
	owner := len(parts) - 2
	if !strings.Contains(pattern, "://") || strings.HasPrefix(pattern, "ssh://") || owner < 3 {
		return repoPattern(pattern), nil
	}
	site, err := forge.ParseSite(strings.Join(parts[:owner], "/"))
	if err == nil && s.Site.Host != "" && s.Site != site {
		err = fmt.Errorf("%s and %s are two servers: run one `buddhi serve` for each", s.Site.URL(), site.URL())
	}
	s.Site = site
	return lowered(strings.Join(parts[owner:], "/")), err
}

func (s *Settings) checkServe() (err error) {
	for i, pattern := range s.Serve.Repos {
		if s.Serve.Repos[i], err = s.Serve.takeSite(pattern); err == nil {
			err = checkRepoPattern(s.Serve.Repos[i])
		}
		if err != nil {
			return s.fault("serve.repos", err)
		}
	}
	var authors Names // a login holds no space, and is often typed as a mention
	for _, typed := range s.Serve.Authors {
		authors = append(authors, strings.Fields(strings.ReplaceAll(" "+typed, " @", " "))...)
	}
	s.Serve.Authors, s.Serve.Owner = authors, strings.TrimPrefix(s.Serve.Owner, "@")
	if _, _, err := net.SplitHostPort(s.Serve.Listen); err != nil {
		return s.fault("serve.listen", fmt.Errorf("%s is not HOST:PORT, such as %s", quoted(s.Serve.Listen), Defaults().Serve.Listen))
	}
	if public := s.Serve.PublicURL; public != "" {
		if u, err := url.Parse(public); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return s.fault("serve.public_url", fmt.Errorf("%s is not an address that begins with https:// or http://", quoted(public)))
		}
	}
	return nil
}

// Allows reports whether a repository is on the allow-list.
func (s Serve) Allows(repo review.Repo) bool {
	return slices.ContainsFunc(s.Repos, func(pattern string) bool { return matchesRepo(pattern, repo) })
}

// Levels gives the kernel's efforts, lowest first, with their models.
func (m Models) Levels() []buddhi.Level {
	return []buddhi.Level{{Effort: buddhi.Low, Model: m.Low}, {Effort: buddhi.Medium, Model: m.Medium}, {Effort: buddhi.High, Model: m.High}}
}

// AgentConfig says how to run one kind of agent, such as Classifier, Fixer or a local reviewer's.
// AgentCommand belongs to the kind "command" if anything uses that, and otherwise says where Agent's program is.
func (s Settings) AgentConfig(kind agent.Kind) agent.Config {
	config := agent.Config{Kind: kind, Sandbox: s.Sandbox}
	if kind == agent.Command || kind == s.Agent && s.keyNamingCommand() == "" {
		config.Command = s.AgentCommand
	}
	return config
}

// Panel gives the named hosted reviewers, which are Reviewers or those detected, and then the local ones.
// The catalog is bots.Load(s.ReviewerRules).
func (s Settings) Panel(catalog *bots.Catalog, names []string) ([]review.Reviewer, error) {
	unknown := func(key, name string) error {
		return s.fault(key, fmt.Errorf("there is no reviewer %s; the nearest is %s, and reviewer_rules can add one", quoted(name), nearest(name, catalog.Names())))
	}
	for _, name := range slices.Sorted(maps.Keys(s.AutoOnOpen)) {
		if _, ok := catalog.Reviewer(name); !ok {
			return nil, unknown("auto_on_open."+name, name)
		}
	}
	var panel []review.Reviewer
	seat := func(r review.Reviewer) {
		if !slices.ContainsFunc(panel, func(seated review.Reviewer) bool { return seated.Name == r.Name }) {
			panel = append(panel, r)
		}
	}
	for _, name := range names {
		r, ok := catalog.Reviewer(name)
		if !ok {
			return nil, unknown("reviewers", name)
		}
		if onOpen, set := s.AutoOnOpen[r.Name]; set {
			r.OnOpen = onOpen
		}
		own := s.ReviewerRules[r.Name]
		r.Timeout, r.Quiet = cmp.Or(own.Timeout, s.ReviewerTimeout, r.Timeout), cmp.Or(own.Quiet, s.ReviewerQuiet, r.Quiet)
		seat(r)
	}
	for _, local := range s.LocalReviewers {
		seat(review.Reviewer{
			Name: "local-" + string(local.Agent), Agent: string(local.Agent), Fallback: local.When == Fallback,
		})
	}
	return panel, nil
}

// Policy gives the settings that the planner reads.
func (s Settings) Policy(panel []review.Reviewer) review.Policy {
	return review.Policy{
		Panel: panel, AutoMerge: s.AutoMerge, MergeOnLocalReview: s.MergeOnLocalReview,
		Method: s.MergeMethod, KeepBranch: s.KeepBranch, HoldLabels: s.HoldLabels,
		NoCI: s.CI == CINone, TestUntrusted: s.TestUntrusted,
		MaxRounds: s.MaxRounds, MaxUSD: s.MaxCost, MaxTime: s.MaxTime,
	}
}
