package sim

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/hub/gitstore"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
)

// A token is a line of code that stands for a defect, such as BUG07. Bots, the model and the oracle all know it by sight.
type token string

// A sort is a token's letters.
type sort string

const (
	bug      sort = "BUG"
	nit      sort = "NIT"
	question sort = "ASK"
	bogus    sort = "BOGUS"    // the bots are wrong about it
	stubborn sort = "STUBBORN" // the fixer fails until it is told how
	breeder  sort = "BREED"    // its fix is a new bug
	disputed sort = "DISPUTE"  // the bots want opposite things
	red      sort = "RED"      // no bot sees it, and CI fails on it
)

const maxTokens = 30

var (
	sorts        = []sort{bug, bug, bug, bug, nit, nit, question, question, bogus, stubborn, breeder, disputed, red}
	tokenPattern = regexp.MustCompile(`(BUG|NIT|ASK|BOGUS|STUBBORN|BREED|DISPUTE|RED)\d\d`)
)

func (t token) sort() sort { return sort(t[:len(t)-2]) }

func tokensIn(text string) []token {
	var tokens []token
	for _, match := range tokenPattern.FindAllString(text, -1) {
		if !slices.Contains(tokens, token(match)) {
			tokens = append(tokens, token(match))
		}
	}
	return tokens
}

func holds(files hub.Files, text string) bool {
	for _, content := range files {
		if strings.Contains(content, text) {
			return true
		}
	}
	return false
}

// dice is one stream of chance.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) within(most time.Duration) time.Duration {
	return time.Duration(d.Int64N(int64(most/time.Second))) * time.Second
}

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

// A cast is all that a seed settles before the run begins.
type cast struct {
	repo     hub.RepoConfig
	files    hub.Files
	settings map[string]string
	script   model.Script
	// noisyThreads pushes the real findings onto a second page.
	noisyThreads int
	// Each rate is the chance of a mishap at one opportunity.
	killRate, faultRate, agentRate float64
	meddlings                      int
	// obliging makes the user take each starred option.
	obliging bool
	// oversleep is how late the loop may wake from a rest, as on a busy machine. It also makes a run cheaper.
	oversleep time.Duration
	apps      apps
	seed      uint64
	tokens    int
}

var reviewerNames = map[hub.Voice]string{
	hub.Copilot: "copilot", hub.Claude: "claude", hub.Codex: "codex", hub.Gemini: "gemini", hub.CodeRabbit: "coderabbit",
}

func newCast(seed uint64) *cast {
	d := newDice(seed, 1)
	c := &cast{
		seed: seed, files: hub.Files{"plain.txt": "nothing wrong\n"},
		killRate: pick(d, 0, 0.004, 0.02, 0.05), faultRate: pick(d, 0, 0.05, 0.2), agentRate: pick(d, 0, 0.15, 0.4),
		meddlings: pick(d, 0, 0, 1, 2, 4), oversleep: pick[time.Duration](d, 0, 1, 3, 3, 3, 6, 6, 6) * time.Minute / 2,
		settings: map[string]string{
			"BUDDHI_AUTO_MERGE": pick(d, "on", "on", "on", "on", "on", "off"), "BUDDHI_BUDGET": pick(d, "1", "2", "25"),
			"BUDDHI_HARD_CAP": "on", "BUDDHI_TIMEZONE": "UTC", "BUDDHI_MAX_ROUNDS": pick(d, "2", "10", "10"),
			"BUDDHI_PACING": pick(d, "linear", "adaptive"),
		},
	}
	for range d.IntN(6) {
		path := fmt.Sprintf("f%d.txt", d.IntN(3))
		c.files[path] += string(c.newToken(pick(d, sorts...))) + "\nplain\n"
	}
	c.castRepo(d)
	c.castPanel(d)
	c.castClassifier(d)
	if d.chance(0.04) {
		c.castRace(d)
	}
	c.castCommitRules()
	c.castApps()
	return c
}

func (c *cast) newToken(s sort) token {
	c.tokens++
	return token(fmt.Sprintf("%s%02d", s, c.tokens))
}

func (c *cast) castRepo(d dice) {
	c.repo = hub.RepoConfig{
		Name: "acme/shop", Files: hub.Files{"shared.txt": "shared\n"},
		Access:     map[string]hub.Permission{user: hub.Write, colleague: hub.Write},
		Rules:      hub.Rules{UpToDate: d.chance(0.3), MergeQueue: d.chance(0.1), QueueDelay: time.Minute, Classic: d.chance(0.2)},
		UnknownFor: pick(d, 0, 0, 20*time.Second),
	}
	c.repo.Rules.Classic = c.repo.Rules.Classic && !c.repo.Rules.MergeQueue
	if d.chance(0.15) {
		c.files["shared.txt"] = "the author's\n"
	}
	if d.chance(0.02) {
		c.noisyThreads = 105
	}
	switch {
	case d.chance(0.8):
		c.repo.CI = []hub.Job{{Name: "test", Queued: d.within(time.Minute), Delay: d.within(3 * time.Minute), FlakyOnce: d.chance(0.1), Run: runCI}}
		if d.chance(0.4) {
			c.repo.Rules.Checks = []string{"test"}
		}
	case d.chance(0.5):
		c.settings["BUDDHI_CI"] = "none"
	}
}

func runCI(files hub.Files) (log string, ok bool) {
	for _, path := range gitstore.Paths(files) {
		for _, t := range tokensIn(files[path]) {
			if t.sort() == red {
				return fmt.Sprintf("%s: %s does not compile", path, t), false
			}
		}
	}
	return "ok", true
}

func (c *cast) castPanel(d dice) {
	voices := []hub.Voice{hub.Copilot, hub.Claude, hub.Codex, hub.Gemini, hub.CodeRabbit}
	d.Shuffle(len(voices), func(i, j int) { voices[i], voices[j] = voices[j], voices[i] })
	var names []string
	moody := pick(d, 0, 0.2, 0.6)
	for _, voice := range voices[:1+d.IntN(3)] {
		bot := hub.Bot{
			Voice: voice, Delay: d.within(3 * time.Minute), OnOpen: d.chance(0.2), OnPush: d.chance(0.1), SayOnce: d.chance(0.4),
			Wait: 5*time.Minute + d.within(time.Hour), Rules: []hub.Rule{eyesight(d.Uint64()&d.Uint64(), d.Uint64()&d.Uint64())},
		}
		for range 4 {
			act := hub.Normal
			if d.chance(moody) {
				act = pick(d, hub.Silent, hub.Late, hub.Late, hub.Quota, hub.QuotaTimed, hub.TooLarge, hub.Error, hub.Folded, hub.ThumbsUp, hub.InPlace)
			}
			bot.Script = append(bot.Script, act)
		}
		c.repo.Bots, names = append(c.repo.Bots, bot), append(names, reviewerNames[voice])
	}
	c.settings["BUDDHI_REVIEWERS"] = strings.Join(names, ",")
	if d.chance(0.15) {
		c.settings["BUDDHI_LOCAL_REVIEWERS"] = "claude"
		c.settings["BUDDHI_MERGE_ON_LOCAL_REVIEW"] = pick(d, "on", "off")
	}
}

// castRace leaves one slow reviewer, whose all-clear names no commit, so that it can arrive after a push.
func (c *cast) castRace(d dice) {
	c.files, c.meddlings, c.oversleep = hub.Files{"plain.txt": "nothing wrong\n"}, 4, 0
	c.repo.Bots = []hub.Bot{{Voice: hub.Codex, Delay: 5*time.Minute + d.within(5*time.Minute), Then: hub.ThumbsUp, Rules: []hub.Rule{eyesight(0, 0)}}}
	c.settings["BUDDHI_REVIEWERS"] = "codex"
}

// eyesight has a bot miss the tokens whose bits are set in blind, and fold those in folded into its review's body.
func eyesight(blind, folded uint64) hub.Rule {
	return func(files hub.Files) []hub.Finding {
		var findings []hub.Finding
		for _, path := range gitstore.Paths(files) {
			for i, line := range gitstore.Lines(files[path]) {
				for _, t := range tokensIn(line) {
					bit := uint64(1) << ((t[len(t)-2]-'0')*10 + t[len(t)-1] - '0')
					if t.sort() == red || blind&bit != 0 {
						continue
					}
					finding := hub.Finding{Path: path, Line: i + 1, Body: complaint(t)}
					if folded&bit != 0 {
						finding.Place = hub.OutsideDiff
					}
					findings = append(findings, finding)
				}
			}
		}
		return findings
	}
}

func complaint(t token) string { return "The line " + string(t) + " should be changed." }

func (c *cast) castClassifier(d dice) {
	labels := map[sort]review.Label{nit: review.Cosmetic, question: review.BusinessQuestion, disputed: review.BusinessQuestion, bogus: review.Invalid}
	for _, s := range slices.Compact(slices.Clone(sorts)) {
		for n := 1; n <= maxTokens; n++ {
			t := fmt.Sprintf("%s%02d", s, n)
			c.script.Labels = append(c.script.Labels, model.Label{
				When: t, Title: t, Group: t, SameAs: t, Label: labels[s], Conflict: s == disputed,
				Severity: pick(d, review.Low, review.Medium, review.High, review.Critical), Confidence: pick(d, 0.9, 0.9, 0.9, 0.9, 0.4),
			})
		}
	}
	c.script.Labels = append(c.script.Labels, model.Label{Nothing: true})
	if d.chance(c.agentRate) {
		c.script.Faults = []model.Fault{{Role: "classify", Times: 1 + d.IntN(2), Kind: pick(d, model.Prose, model.Hang, model.Outage, model.Limit)}}
	}
}
