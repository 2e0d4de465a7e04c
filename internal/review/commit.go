package review

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

// Commit is what rules and conventions look at in a commit.
type Commit struct {
	Author, Committer Identity
	Message           string
	Signed            bool
}

// Identity is a person as git names them.
type Identity struct{ Name, Email string }

func (i Identity) String() string { return i.Name + " <" + i.Email + ">" }

// CommitRules is what a branch demands of each commit.
type CommitRules struct {
	Signed bool
	// SignOff and Conventional are set where a check looks for a sign-off, or for a conventional message.
	SignOff, Conventional                bool
	Message, AuthorEmail, CommitterEmail []Pattern
}

// And gives what two sets of rules demand together.
func (r CommitRules) And(o CommitRules) CommitRules {
	return CommitRules{
		Signed: r.Signed || o.Signed, SignOff: r.SignOff || o.SignOff, Conventional: r.Conventional || o.Conventional,
		Message:        slices.Concat(r.Message, o.Message),
		AuthorEmail:    slices.Concat(r.AuthorEmail, o.AuthorEmail),
		CommitterEmail: slices.Concat(r.CommitterEmail, o.CommitterEmail),
	}
}

// Allow reports whether the forge would take a commit. It does not speak for checks.
func (r CommitRules) Allow(c Commit) bool {
	return (c.Signed || !r.Signed) && Unmet(r.Message, c.Message) == nil &&
		Unmet(r.AuthorEmail, c.Author.Email) == nil && Unmet(r.CommitterEmail, c.Committer.Email) == nil
}

var (
	signOffCheck = text.Pattern(`(?i)(\b|_)dco(\b|_)|signed.off.by|commit.*sign.?off|certificate.of.origin`)
	messageCheck = text.Pattern(`(?i)commit.?lint|(conventional|semantic).commit`)
)

// CommitRules gives the base's rules for commits, and what the names of its checks add to them.
func (s Snapshot) CommitRules() CommitRules {
	names := slices.Clone(s.Rules.RequiredChecks)
	// A check may be slower to report on a new head than a fix is to be made.
	for _, check := range slices.Concat(s.Checks, s.Past.Earlier, slices.Concat(s.Past.Merged...)) {
		names = append(names, check.Name)
	}
	return s.Rules.Commits.And(CommitRules{
		SignOff: slices.ContainsFunc(names, signOffCheck().MatchString), Conventional: slices.ContainsFunc(names, messageCheck().MatchString),
	})
}

// Pattern is a rule about a commit's message or address.
type Pattern struct {
	Operator Operator
	Text     string
	Negate   bool
}

// Operator says how a Pattern is matched.
type Operator string

// The operators, spelled as GitHub does.
const (
	StartsWith Operator = "starts_with"
	EndsWith   Operator = "ends_with"
	Contains   Operator = "contains"
	Regex      Operator = "regex"
)

// Unmet gives the first pattern that s breaks, or nil. One that cannot be read is never met.
func Unmet(patterns []Pattern, s string) *Pattern {
	for _, p := range patterns {
		var matched bool
		var err error
		switch p.Operator {
		case StartsWith:
			matched = strings.HasPrefix(s, p.Text)
		case EndsWith:
			matched = strings.HasSuffix(s, p.Text)
		case Contains:
			matched = strings.Contains(s, p.Text)
		case Regex:
			matched, err = regexp.MatchString(p.Text, s)
		default:
			return &p
		}
		if err != nil || matched == p.Negate {
			return &p
		}
	}
	return nil
}

// String gives the end of a sentence, such as: must end with `@example.com`.
func (p Pattern) String() string {
	verb, known := map[Operator]string{StartsWith: "start with", EndsWith: "end with", Contains: "contain"}[p.Operator]
	if !known {
		verb = "match"
	}
	if p.Negate {
		verb = "not " + verb
	}
	return fmt.Sprintf("must %s `%s`", verb, text.Cut(text.Plain(p.Text), 300))
}
