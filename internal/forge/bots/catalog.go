// Package bots reads what review bots write. Each reviewer is data: a file under rules/, or the
// same keys in the user's settings. Nothing here reads a clock, a file or the network.
package bots

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/review"
)

const (
	defaultTimeout = 15 * time.Minute
	defaultQuiet   = time.Minute
)

//go:embed rules/*.yaml
var ruleFiles embed.FS

var builtIn = sync.OnceValue(func() map[string]*bot {
	all := map[string]*bot{}
	for _, file := range must(ruleFiles.ReadDir("rules")) {
		decoder := yaml.NewDecoder(bytes.NewReader(must(ruleFiles.ReadFile("rules/" + file.Name()))))
		decoder.KnownFields(true)
		var spec Spec
		if err := decoder.Decode(&spec); err != nil {
			panic(fmt.Errorf("%s: %w", file.Name(), err))
		}
		name := strings.TrimSuffix(file.Name(), ".yaml")
		all[name] = &bot{name, spec, sync.OnceValue(func() *rules { return must(compile(spec)) })}
	}
	return all
})

// must is for the embedded files alone, whose faults are the program's.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type bot struct {
	name  string
	spec  Spec
	rules func() *rules
}

// Catalog holds every known reviewer. It is safe for concurrent use.
type Catalog struct {
	bots []*bot // by name
}

// Load gives the built-in reviewers, with the user's changes and additions.
func Load(overrides map[string]Spec) (*Catalog, error) {
	all := maps.Clone(builtIn())
	spelled := map[string]string{}
	for _, typed := range slices.Sorted(maps.Keys(overrides)) {
		name := tidy(typed)
		if other, twice := spelled[name]; twice {
			return nil, fmt.Errorf("reviewer_rules has both %q and %q: keep one", other, typed)
		}
		spelled[name] = typed
		if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return nil, fmt.Errorf("reviewer_rules: %q cannot name a reviewer: use letters, digits and hyphens", typed)
		}
		var spec Spec
		if base, ok := all[name]; ok {
			spec = base.spec
		}
		spec = spec.overlaid(overrides[typed])
		compiled, err := compile(spec)
		if err != nil {
			return nil, fmt.Errorf("reviewer_rules.%s.%w", typed, err)
		}
		all[name] = &bot{name, spec, func() *rules { return compiled }}
	}
	byName := func(a, b *bot) int { return strings.Compare(a.name, b.name) }
	return &Catalog{slices.SortedFunc(maps.Values(all), byName)}, nil
}

// Names lists the reviewers in alphabetical order.
func (c *Catalog) Names() []string {
	names := make([]string, len(c.bots))
	for i, b := range c.bots {
		names[i] = b.name
	}
	return names
}

// Reviewer gives what the planner needs to know about a reviewer.
func (c *Catalog) Reviewer(name string) (review.Reviewer, bool) {
	b := c.named(name)
	if b == nil {
		return review.Reviewer{}, false
	}
	return review.Reviewer{
		Name:    b.name,
		Summons: review.Summons{Comment: strings.TrimSpace(b.spec.Summons.Comment), Request: strings.TrimSpace(b.spec.Summons.Request)},
		OnOpen:  isSet(b.spec.OnOpen),
		OnPush:  isSet(b.spec.OnPush),
		Timeout: cmp.Or(b.spec.Timeout, defaultTimeout),
		Quiet:   cmp.Or(b.spec.Quiet, defaultQuiet),
	}, true
}

// Spec gives a reviewer's rules, with the user's changes. The caller must not modify them.
func (c *Catalog) Spec(name string) (Spec, bool) {
	if b := c.named(name); b != nil {
		return b.spec, true
	}
	return Spec{}, false
}

func (c *Catalog) named(name string) *bot {
	name = tidy(name)
	if i := slices.IndexFunc(c.bots, func(b *bot) bool { return b.name == name }); i >= 0 {
		return c.bots[i]
	}
	return nil
}

func (c *Catalog) ownersOfLogin(login string) []*bot {
	owners := ownersOf(c.bots, review.Actor{Login: login, Bot: true})
	if len(owners) == 0 && !strings.HasSuffix(login, botSuffix) {
		return ownersOf(c.bots, review.Actor{Login: login, Writer: true})
	}
	return owners
}

func ownersOf(bots []*bot, actor review.Actor) []*bot {
	var owners []*bot
	for _, b := range bots {
		if b.owns(actor) {
			owners = append(owners, b)
		}
	}
	return owners
}

func (b *bot) owns(actor review.Actor) bool {
	if actor.Bot {
		return b.spec.Logins.hasLogin(actor.Login)
	}
	return b.spec.Users.hasLogin(actor.Login) || actor.Writer && b.spec.Writers.hasLogin(actor.Login)
}

// signers gives the reviewers who post from a shared bot's account, and know a comment's wording as their own.
func signers(bots []*bot, login, body string) []*bot {
	return slices.DeleteFunc(slices.Clone(bots), func(b *bot) bool { return !b.spec.Shared.hasLogin(login) || b.read(TopLevel, body).kind == "" })
}

// NeedsAccess reports whether an ordinary account is a reviewer's if it has write access.
func (c *Catalog) NeedsAccess(actor review.Actor) bool {
	return !actor.Bot && slices.ContainsFunc(c.bots, func(b *bot) bool { return b.spec.Writers.hasLogin(actor.Login) })
}

const botSuffix = "[bot]"

func (l List) hasLogin(login string) bool {
	return slices.ContainsFunc(l, func(listed string) bool { return sameLogin(listed, login) })
}

func sameLogin(a, b string) bool {
	bare := func(s string) string { return strings.TrimSuffix(strings.TrimSpace(s), botSuffix) }
	return bare(a) != "" && strings.EqualFold(bare(a), bare(b))
}

func (l List) hasWords(words string) bool {
	words = tidy(words)
	return slices.ContainsFunc(l, func(listed string) bool { return tidy(listed) == words })
}

// tidy is the form in which typed words are compared.
func tidy(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
