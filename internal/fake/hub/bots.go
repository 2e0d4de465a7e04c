package hub

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub/gitstore"
)

// Bot is a reviewer installed in a repository.
type Bot struct {
	Voice  Voice
	Rules  []Rule
	Delay  time.Duration // from the summons to the answer
	OnOpen bool          // reviews unasked when a pull request opens or leaves draft
	OnPush bool
	// SayOnce keeps it from repeating, on one pull request, a finding that is still there.
	SayOnce bool
	// Script says how it answers its first, second, ... start on each pull request, asked or not.
	Script []Act
	// Then is how it answers once the script has run out; Normal if empty.
	Then Act
	// Wait is the length of QuotaTimed's window and of Late's extra delay; 30 minutes if zero.
	Wait time.Duration
}

// Act is how a bot answers one summons.
type Act string

// The acts. A voice that has no way to do Folded, ThumbsUp or InPlace answers as Normal.
const (
	Normal Act = "normal"
	Silent Act = "silent"
	Quota  Act = "quota"
	// QuotaTimed refuses every summons in the repository for Bot.Wait. Only CodeRabbit states the time.
	QuotaTimed Act = "timed quota"
	TooLarge   Act = "too large"
	Error      Act = "error"
	Late       Act = "late"
	// Folded hides all findings in the review's body, under an all-clear headline (Copilot, CodeRabbit).
	Folded Act = "folded"
	// ThumbsUp signals a clean review by nothing but a reaction on the description (Codex).
	ThumbsUp Act = "thumbs up"
	// InPlace posts a running status and later edits it to finished (Claude, Codex; CodeRabbit always does).
	InPlace Act = "in place"
)

// Rule finds defects in a commit's files. It must not change them or call the hub.
type Rule func(Files) []Finding

// Finding is one remark on the code.
type Finding struct {
	Path     string
	Line     int // 0 for the whole file
	Body     string
	Severity Severity
	Place    Place
	// StartLine begins a thread on several lines, and OldSide puts one on the left of the diff.
	StartLine int
	OldSide   bool
}

// Severity is shown in each voice's own notation. The zero value is Medium.
type Severity int

// The severities.
const (
	Medium Severity = iota
	Low
	High
)

// Place is where a finding is posted. Only Copilot and CodeRabbit fold findings into a review's body.
type Place int

// The places.
const (
	Inline Place = iota
	Nitpick
	OutsideDiff
)

// LineContains gives a rule that says body about every line that contains the text.
func LineContains(text, body string) Rule {
	return LineFinding(text, Finding{Body: body})
}

// LineFinding is LineContains with a severity and a place.
func LineFinding(text string, f Finding) Rule {
	return func(files Files) []Finding {
		var findings []Finding
		for _, path := range gitstore.Paths(files) {
			for i, line := range gitstore.Lines(files[path]) {
				if strings.Contains(line, text) {
					findings = append(findings, Finding{Path: path, Line: i + 1, Body: f.Body, Severity: f.Severity, Place: f.Place})
				}
			}
		}
		return findings
	}
}

// reviewer is a bot's memory of one pull request.
type reviewer struct {
	starts int
	said   map[Finding]bool
	status *post // the comment that it edits in place
}

// pass is one answer of a bot, from its summons to its end.
type pass struct {
	*reviewer
	pr       *PR
	bot      Bot
	me       *account
	asker    *account
	summons  *post // nil unless a comment asked for it
	act      Act
	sha      string
	base     string
	findings []Finding
	check    *check
	progress *post
}

func (r *Repo) bot(voice Voice) (Bot, bool) {
	for _, bot := range r.config.Bots {
		if bot.Voice == voice {
			return bot, true
		}
	}
	return Bot{}, false
}

func (p *PR) reviewUnasked(wants func(Bot) bool) {
	for _, bot := range p.repo.config.Bots {
		if wants(bot) && !p.draft {
			p.startPass(p.author, bot, nil)
		}
	}
}

// hear lets the bots read a body. Only a new top-level comment can be a summons.
func (p *PR) hear(by *account, c *post, fresh bool) {
	if _, reviews := p.repo.bot(Voice(by.login)); reviews {
		return
	}
	text := strings.ToLower(strings.TrimSpace(c.body))
	for _, bot := range p.repo.config.Bots {
		manner := bot.Voice.manner()
		switch {
		case fresh && slices.Contains(manner.summons, text):
			if manner.obeys(p, by) {
				p.summon(by, bot, c)
			}
		case slices.ContainsFunc(manner.handles, func(handle string) bool { return strings.Contains(text, handle) }):
			p.record(by, Event{Kind: TaskStarted, Bot: bot.Voice, ID: c.node, Body: c.body})
			if bot.Voice == CodeRabbit {
				p.hub.after(0, func() { acknowledge(by, c) })
			}
		}
	}
}

func (p *PR) summon(by *account, bot Bot, summons *post) {
	if p.open() {
		p.record(by, Event{Kind: Summoned, Bot: bot.Voice, SHA: p.head})
		p.startPass(by, bot, summons)
	}
}

func (p *PR) startPass(asker *account, bot Bot, summons *post) {
	h := p.hub
	if p.reviewers[bot.Voice] == nil {
		p.reviewers[bot.Voice] = &reviewer{said: map[Finding]bool{}}
	}
	s := &pass{reviewer: p.reviewers[bot.Voice], pr: p, bot: bot, me: h.account(string(bot.Voice)), asker: asker, summons: summons, sha: p.head, base: p.base}
	s.act = cmp.Or(bot.Then, Normal)
	if s.starts < len(bot.Script) {
		s.act = bot.Script[s.starts]
	}
	s.starts++
	delay, wait := bot.Delay, cmp.Or(bot.Wait, 30*time.Minute)
	switch {
	case h.now.Before(p.repo.quota[bot.Voice]):
		s.act = QuotaTimed
	case s.act == QuotaTimed:
		p.repo.quota[bot.Voice] = h.now.Add(delay + wait)
	case s.act == Late:
		delay += wait
	case s.act == Silent:
		return
	}
	manner := bot.Voice.manner()
	h.after(0, func() { manner.begin(s) })
	h.after(delay, func() {
		if s.act == Quota || s.act == QuotaTimed || s.act == TooLarge || s.act == Error {
			manner.refuse(s)
			p.record(s.me, Event{Kind: ReviewRefused, Bot: bot.Voice, SHA: s.sha, Body: string(s.act)})
			return
		}
		s.examine()
		manner.deliver(s)
		p.record(s.me, Event{Kind: ReviewFinished, Bot: bot.Voice, SHA: s.sha, Findings: s.findings})
	})
}

func (s *pass) examine() {
	for _, rule := range s.bot.Rules {
		s.findings = append(s.findings, rule(s.pr.repo.files(s.sha))...)
	}
	if s.bot.SayOnce {
		s.findings = filter(s.findings, func(f Finding) bool { return !s.said[Finding{Path: f.Path, Body: f.Body}] })
		for _, f := range s.findings {
			s.said[Finding{Path: f.Path, Body: f.Body}] = true
		}
	}
}

// placed gives the findings that belong in one place.
func (s *pass) placed(place Place) []Finding {
	return filter(s.findings, func(f Finding) bool {
		if s.act == Folded && f.Place == Inline {
			return place == Nitpick
		}
		return f.Place == place
	})
}

// review submits a review, with each finding dressed in the voice's notation.
func (s *pass) review(body string, findings []Finding, dress func(Finding) string) {
	findings = slices.Clone(findings)
	for i, f := range findings {
		findings[i].Body = dress(f)
	}
	s.pr.submit(s.me, Comment, s.sha, body, findings)
}

func (s *pass) say(body string) *post { return s.pr.comment(s.me, body) }

func (s *pass) setStatus(body string) {
	if s.status == nil {
		s.status = s.say(body)
	} else {
		s.status.edit(s.me, body)
	}
}
