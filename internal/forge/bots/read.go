package bots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// The limits, in bytes. GitHub itself holds a body to 65,536 characters.
const (
	// MaxBody is the longest body that the rules read. A longer one becomes a finding that says so.
	MaxBody = 256 << 10
	// MaxFinding and MaxProse are where the text of one finding, and free text, are cut.
	MaxFinding = 16 << 10
	MaxProse   = 64 << 10

	openingSize = 1 << 10
)

// Surface is where a message was posted.
type Surface string

// The surfaces, named as GitHub's webhooks name them.
const (
	OnReview Surface = "review"
	Inline   Surface = "review_comment"
	TopLevel Surface = "issue_comment"
)

var surfaces = []Surface{OnReview, Inline, TopLevel}

// ParseSurface reads a surface's name. The error lists the names.
func ParseSurface(typed string) (Surface, error) {
	var c compiler
	surface := oneOf(&c, "surface", Surface(typed), surfaces)
	return surface, c.err
}

// Reading is what one message amounts to, taken alone.
type Reading struct {
	// Reviewer is empty where the author is none. The message is then not read.
	Reviewer string
	Kind     review.Kind
	Findings []review.Remark
	// Prose is the text that only a model can read. Kind is KindProse exactly when there is some.
	Prose  string
	Commit review.SHA
}

// Read reads one message. It takes the author's login on trust; Observe also checks the account's type.
func (c *Catalog) Read(author string, surface Surface, body string) Reading {
	owners := c.ownersOfLogin(author)
	if len(owners) == 0 && surface == TopLevel {
		owners = signers(c.bots, author, body)
	}
	if len(owners) == 0 {
		if m, ok := readRelayed(c.bots, author, body); ok && surface == TopLevel {
			return Reading{Reviewer: m.by.name, Kind: m.kind, Commit: m.commit}
		}
		return Reading{Kind: review.KindSummary}
	}
	m := readAs(owners, surface, body)
	reading := Reading{Reviewer: m.by.name, Kind: m.kind, Commit: m.commit}
	for _, finding := range m.findings {
		finding.Text = presentable(finding.Text, MaxFinding)
		reading.Findings = append(reading.Findings, finding.Remark)
	}
	switch {
	case m.prose+m.aside != "":
		reading.Kind, reading.Prose = review.KindProse, presentable(strings.TrimSpace(m.prose+"\n\n"+m.aside), MaxProse)
	case len(m.findings) > 0:
		reading.Kind = review.KindFindings
	case m.kind == KindFinished || m.kind == "":
		reading.Kind = review.KindSummary
	}
	return reading
}

// message is a body as one reviewer's rules read it. Its texts are plain, but not yet masked or cut.
type message struct {
	by *bot
	verdict
	findings []listed
	prose    string
	// aside is what no rule knows beside a verdict. Unlike prose, it says nothing of whether the review is over.
	aside string
	// words is the body without its bulk and its findings.
	words string
	// earlier is the commit of a clean verdict that lingers below this message's notice.
	earlier review.SHA
	retry   retry
}

// verdict is what a signal rule makes of a body. Its kind is empty where no rule knows the wording.
type verdict struct {
	kind   review.Kind
	commit review.SHA
	inline int // the inline comments that it announces
	holds  bool
	// doubt says that the words may be a finding themselves.
	doubt bool
	// rule gave the verdict, and its opens reached this many lines.
	rule   *signalRule
	opened int
}

// readAs reads a body by the first of the reviewers who share its account that knows the wording.
func readAs(owners []*bot, surface Surface, body string) message {
	first := owners[0].read(surface, body)
	if first.kind == "" && surface != Inline {
		for _, other := range owners[1:] {
			if m := other.read(surface, body); m.kind != "" {
				return m
			}
		}
	}
	return first
}

// readRelayed reads a comment in which another bot, such as a workflow, reports that a reviewer failed.
func readRelayed(bots []*bot, login, body string) (message, bool) {
	relays := func(s SignalSpec) bool { return s.From.hasLogin(login) }
	for _, b := range bots {
		if len(body) > MaxBody || !slices.ContainsFunc(b.spec.Signals, relays) {
			continue
		}
		p := b.rules().newPage(b.rules().prepare(body))
		if v := p.judge(func(rule *signalRule) bool { return relays(rule.SignalSpec) }); v.kind != "" {
			return message{by: b, verdict: v}, true
		}
	}
	return message{}, false
}

func (r *rules) prepare(body string) *document {
	d := parse(plain(body))
	r.strip(d)
	r.stripRegions(d)
	return d
}

// readOpener reads the comment that opens a thread, which is a finding whatever it says.
func (b *bot) readOpener(body string) review.Remark {
	if len(body) > MaxBody {
		return tooLong(body)
	}
	return b.rules().whole(b.rules().prepare(body), body)
}

func (r *rules) whole(d *document, body string) review.Remark {
	words := findingText(d.lines)
	if words == "" {
		words = plain(body)
	}
	return review.Remark{Severity: r.severityOf(d.lines), Text: words}
}

func (b *bot) read(surface Surface, body string) message {
	m := message{by: b}
	if len(body) > MaxBody {
		m.findings = []listed{{Remark: tooLong(body)}}
		return m
	}
	r := b.rules()
	d := r.prepare(body)
	applies := func(rule *signalRule) bool {
		return len(rule.From) == 0 && (rule.Surface == surface || rule.Surface == "" && surface != Inline)
	}
	if surface == Inline {
		if m.verdict = r.newPage(d).judge(applies); m.kind != review.KindSummary {
			m.verdict, m.findings = verdict{}, []listed{{Remark: r.whole(d, body)}}
		}
		return m
	}

	sections := r.unfold(d)
	p := r.newPage(d)
	m.findings, m.words = sections.findings, render(d.lines, ownWords)
	var stated bool
	if m.verdict, stated = r.state.read(d); !stated {
		m.verdict = p.judge(applies)
	}
	if m.kind == review.KindQuota {
		m.retry = retryOf(d)
	}
	lingering := p.judge(func(rule *signalRule) bool { return rule.Lingers && applies(rule) })
	if m.kind.Refusal() {
		m.earlier = lingering.cleanCommit()
	}
	if m.words != "" && (m.kind == "" || m.doubt && len(m.findings)+m.inline == 0) {
		sections.unread = slices.Insert(sections.unread, 0, m.words)
	} else if m.aside = p.aside(m.verdict, lingering); m.aside == "" && surface == OnReview && (m.kind == review.KindClean || m.kind == KindFinished) {
		m.aside = r.strays(d)
	}
	m.prose = strings.Join(sections.unread, "\n\n")
	if len(m.prose)+len(m.aside) > MaxProse {
		// A model that saw only the start could call it clean.
		m.findings, m.prose, m.aside = append(m.findings, listed{Remark: tooLong(m.prose + m.aside)}), "", ""
	}
	if m.kind == review.KindClean && (len(m.findings) > 0 || m.prose != "") {
		m.kind = KindFinished
	}
	return m
}

func (v verdict) cleanCommit() review.SHA {
	if v.kind != review.KindClean {
		return ""
	}
	return v.commit
}

func tooLong(body string) review.Remark {
	return review.Remark{Text: fmt.Sprintf("This message has %d bytes, too many to read for findings. A person should read it on the pull request. It begins:\n\n%s",
		len(body), text.Cut(text.Clean(text.Cut(body, MaxFinding)), MaxFinding/2))}
}

func plain(body string) string {
	return strings.TrimSpace(text.Plain(strings.TrimPrefix(body, "\ufeff")))
}

// presentable makes plain text safe to store and show. Secrets are masked before the cut, which could split one.
func presentable(s string, limit int) string {
	s = text.Redact(s)
	if len(s) <= limit {
		return s
	}
	note := fmt.Sprintf("\n\n[Cut at %d KB. The rest is on the pull request.]", limit>>10)
	return text.Cut(s, limit-len(note)) + note
}

// page is a document with what the signal rules ask about it.
type page struct {
	*document
	rules         *rules
	opening, last subject
	count         int // of lines of its own words
	lastAt        int
}

func (r *rules) newPage(d *document) page {
	p := page{document: d, rules: r}
	var opening strings.Builder
	var last line
	for i, l := range d.lines {
		if !ownWords(l) || l.blank() {
			continue
		}
		p.count++
		last, p.lastAt = l, i
		if opening.Len() <= openingSize {
			// A notice in a quotation or in code is not the bot's own.
			if l.code || strings.HasPrefix(l.source.s, ">") {
				opening.WriteString("> ")
			}
			opening.WriteString(l.words() + " ")
		}
	}
	p.opening = newSubject(text.Line(opening.String(), openingSize))
	if !last.code && !strings.HasPrefix(last.source.s, ">") {
		p.last = newSubject(last.words())
	}
	return p
}

// judge gives the verdict of the first rule that applies and matches.
func (p page) judge(applies func(*signalRule) bool) verdict {
	for i := range p.rules.signals {
		if rule := &p.rules.signals[i]; applies(rule) {
			if v, ok := p.try(rule); ok {
				return v
			}
		}
	}
	var got captures
	p.find(p.rules.commit, 0, &got)
	return verdict{commit: commitNamed(got.commit)}
}

func (p page) try(rule *signalRule) (verdict, bool) {
	var got captures
	if rule.MaxLines > 0 && p.count > rule.MaxLines || len(rule.opens) > 0 && !rule.opens.capture(p.opening, &got) {
		return verdict{}, false
	}
	opening := len(got.whole)
	if len(rule.last) > 0 && !rule.last.capture(p.last, &got) {
		return verdict{}, false
	}
	at := 0
	for i := range rule.has {
		if at = p.find(rule.has[i:i+1], 0, &got); at < 0 {
			return verdict{}, false
		}
	}
	if p.find(rule.unless, 0, new(captures)) >= 0 {
		return verdict{}, false
	}
	if !rule.Lingers {
		at = 0
	}
	if got.commit == "" {
		p.find(p.rules.commit, at, &got)
	}
	if rule.Lingers && got.commit == "" {
		return verdict{}, false
	}
	listed := 0
	for i := 0; len(rule.each) > 0 && i < len(p.lines); i++ {
		if rule.each.match(p.lines[i].source) {
			listed++
		}
	}
	return verdict{
		kind: rule.Kind, commit: commitNamed(got.commit), inline: max(number(got.count), rule.AtLeast, listed),
		holds: rule.Holds, doubt: rule.Prose, rule: rule, opened: p.linesOpened(opening),
	}, true
}

// find gives the first line, outside code, that a pattern matches, or -1.
func (p page) find(wanted patterns, from int, got *captures) int {
	for i := from; len(wanted) > 0 && i < len(p.lines); i++ {
		if source := p.lines[i].source; source.s != "" && wanted.capture(source, got) {
			return i
		}
	}
	return -1
}

const longestSHA = 64

func commitNamed(name string) review.SHA {
	return review.SHA(strings.ToLower(text.Line(name, longestSHA)))
}
