package convention

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/base/text"
)

// A frame is what a message has around its own words, such as "SHOP-12 fix(cart): ".
// Its parts are matched narrowly, since they are copied from other people's messages.
type frame struct {
	lead  string // an emoji, a ticket or tags
	kind  string // a conventional type
	scope string // with its brackets
	area  string // such as "net/http: "
	inner string // a ticket after the type
	tail  string // a ticket at the end of the subject
	// trailer names a ticket below the body.
	trailer string
	lower   bool
}

const (
	ticketForm = `(?:[A-Z][A-Z0-9]{1,9}-\d{1,7}|AB#\d{1,7})`
	ticketLead = `(?:\[` + ticketForm + `\]|\(` + ticketForm + `\)|` + ticketForm + `)(?::| -| \|)? `
	emojiLead  = `(?::[a-z_]{2,30}:|\p{So}\x{FE0F}?) `
	kinds      = `feat|fix|chore|docs|style|refactor|perf|test|build|ci|revert`
)

var (
	subjectParts = text.Pattern(`^((?:` + emojiLead + `|` + ticketLead + `|\[[\w./-]{1,24}\] ){0,3})` +
		`(?:((?i:` + kinds + `))(\([\w./, -]{1,30}\))?!?: |([\w./-]{1,30}(?:\([\w./-]{1,30}\))?: ))?` +
		`((?:` + emojiLead + `|` + ticketLead + `)?)(.*?)( \(` + ticketForm + `\)| \[` + ticketForm + `\]| ` + ticketForm + `)?(?: \(#\d+\))?$`)
	ticketTrailer = text.Pattern(`(?m)^(?i:refs?|issue|jira|ticket|task):? ` + ticketForm + `$`)
	ticket        = text.Pattern(`\b` + ticketForm + `\b`)
	branchTicket  = text.Pattern(`(?i)(?:^|/)(` + ticketForm + `)(?:$|[/_-])`)
	// These look like tickets, and are none.
	standard = text.Pattern(`(?i)\b(?:UTF|SHA|ISO|RFC|CVE|CWE|AES|PEP|GH)-\d`)
	// These speak of one commit alone, or give an order to a machine.
	passing = text.Pattern(`(?i)\b(?:wip|draft|tmp|temp|skip\w*|no.?ci|\w*skip|do.not.merge|dnm|major|minor|breaking|release|deploy|merge)\b`)
)

func parse(message string) frame {
	subject, body, _ := strings.Cut(strings.ReplaceAll(message, "\r", ""), "\n")
	m := subjectParts().FindStringSubmatch(text.Line(subject, 300))
	if m == nil {
		return frame{}
	}
	first, _ := utf8.DecodeRuneInString(m[6])
	f := frame{lead: m[1], kind: m[2], scope: m[3], area: m[4], inner: m[5], tail: m[7], trailer: ticketTrailer().FindString(body), lower: unicode.IsLower(first)}
	return f.each(func(part string) string {
		if standard().MatchString(part) || passing().MatchString(part) {
			return ""
		}
		return part
	})
}

func (f frame) each(change func(string) string) frame {
	for _, part := range []*string{&f.lead, &f.scope, &f.area, &f.inner, &f.tail, &f.trailer} {
		*part = change(*part)
	}
	return f
}

func (f frame) prefix() string {
	if f.kind != "" {
		return f.lead + f.kind + f.scope + ": " + f.inner
	}
	return f.lead + f.area + f.inner
}

func (f frame) ticket() string {
	return ticket().FindString(f.prefix() + f.tail + " " + f.trailer)
}

// about puts this pull request's ticket in the place of another's. Without one, the place is left out.
func (f frame) about(key string) frame {
	return f.each(func(part string) string {
		if key == "" && ticket().MatchString(part) {
			return ""
		}
		return ticket().ReplaceAllLiteralString(part, key)
	})
}

// traits are the ways in which conventions differ, the weightiest first.
var traits = []func(frame) bool{
	func(f frame) bool { return f.kind != "" },
	func(f frame) bool { return f.ticket() != "" },
	func(f frame) bool { return f.area != "" },
	func(f frame) bool { return f.lead != "" && !ticket().MatchString(f.lead) },
	func(f frame) bool { return f.scope != "" },
}

// borrowable counts the first traits, whose form can be taken from the history alone.
const borrowable = 2

// usual reports whether most of the base's commits have a trait, or all of the pull request's.
func usual[T any](history, own []T, has func(T) bool) bool {
	count := 0
	for _, item := range history {
		if has(item) {
			count++
		}
	}
	return 2*count > len(history) || len(own) > 0 && !slices.ContainsFunc(own, func(item T) bool { return !has(item) })
}
