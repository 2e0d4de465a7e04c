// Package convention writes commit messages as a repository's people do, and as its rules demand. It does no I/O.
package convention

import (
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Files are those of the base branch that say something about messages.
var Files = []string{
	dcoFile, "package.json", ".gitlint", ".pre-commit-config.yaml", "cog.toml", ".cz.toml",
	".commitlintrc", ".commitlintrc.json", ".commitlintrc.yaml", ".commitlintrc.yml",
	".commitlintrc.js", ".commitlintrc.cjs", ".commitlintrc.mjs", ".commitlintrc.ts", ".commitlintrc.cts", ".commitlintrc.mts",
	"commitlint.config.js", "commitlint.config.cjs", "commitlint.config.mjs", "commitlint.config.ts", "commitlint.config.cts", "commitlint.config.mts",
}

const (
	dcoFile = ".github/dco.yml"
	width   = 72
)

// Evidence is what a convention is learnt from.
type Evidence struct {
	// PR gives the title, the branches and the rules.
	PR review.PullRequest
	// Own and History are the pull request's commits and the base's, newest first, without merges.
	Own, History []review.Commit
	// Files holds the base's text of those Files that it has. They are read, and never run.
	Files map[string]string
	// Author and Committer sign off. SignOff is their git's format.signOff.
	Author, Committer review.Identity
	SignOff           bool
}

// Style is a way to write messages. The zero value writes plain ones.
type Style struct {
	frames   []frame // the best first
	rules    []review.Pattern
	lint     string
	longest  int
	signOff  bool
	signOffs string
}

var (
	signedOff    = text.Pattern(`(?mi)^Signed-off-by: `)
	lintsType    = text.Pattern(`(?i)config-(conventional|angular)|type-enum|conventional.(pre.)?commit|commitizen-tools`)
	lintsSignOff = text.Pattern(`(?i)(signed-off-by|trailer-exists)\W+(2|\w+\.Error)\W+always\W+Signed-off-by|requires-signed-off-by`)
	lintsScope   = text.Pattern(`scope-empty\W+(2|\w+\.Error)\W+never`)
	lintsCapital = text.Pattern(`subject-case\W+(2|\w+\.Error)\W+always\W+sentence`)
	lintsLength  = text.Pattern(`(?:header|subject)-max-length\W+(?:[12]|\w+\.\w+)\W+always\W+(\d+)|title-max-length\]\s+line-length\W+(\d+)`)
	allowedKinds = text.Pattern(`type-enum\W+(?:[12]|\w+\.\w+)\W+always\W+([^\]:]*)`)
	word         = text.Pattern(`[\w-]+`)
)

// NeedsSignOff reports whether a check would fail a commit that has no sign-off.
func (e Evidence) NeedsSignOff() bool {
	_, configured := e.Files[dcoFile]
	return configured || e.PR.Commits.SignOff || lintsSignOff().MatchString(e.lint())
}

// SignsOff reports whether commits get a sign-off, by need or by habit.
func (e Evidence) SignsOff() bool {
	has := func(c review.Commit) bool { return signedOff().MatchString(c.Message) }
	return e.SignOff || e.NeedsSignOff() || usual(byPeople(e.History), byPeople(e.Own), has)
}

// byPeople leaves out bots, which have habits of their own and can fill a quiet repository's history.
func byPeople(commits []review.Commit) []review.Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c review.Commit) bool { return strings.HasSuffix(c.Author.Name, "[bot]") })
}

func (e Evidence) lint() string {
	var all strings.Builder
	for _, name := range Files {
		all.WriteString(e.Files[name] + "\n")
	}
	return all.String()
}

// Learn gives the style of a repository, or a *review.RefusedError if no message that it could write would meet the rules.
func Learn(e Evidence) (Style, error) {
	s := Style{rules: e.PR.Commits.Message, lint: e.lint(), longest: width, signOff: e.SignsOff(), signOffs: "Signed-off-by: " + e.Author.String()}
	if e.Committer != e.Author {
		s.signOffs += "\nSigned-off-by: " + e.Committer.String()
	}
	for _, m := range lintsLength().FindAllStringSubmatch(s.lint, -1) {
		if n, _ := strconv.Atoi(m[1] + m[2]); n > 0 {
			s.longest = min(s.longest, n)
		}
	}
	s.frames = e.frames(s.lint)
	// Fix and Merge fall back on these, so neither can fail later.
	for _, message := range []string{s.Fix("", nil), s.Merge(e.PR.BaseBranch, e.PR.HeadBranch)} {
		if rule := review.Unmet(s.rules, message); rule != nil {
			return s, &review.RefusedError{
				Problem: "commit messages " + rule.String() + ", and Buddhi cannot write one that meets the rules",
				Cure:    "give the pull request a title that meets them, from which it takes the prefix or the ticket",
			}
		}
	}
	return s, nil
}

func parseAll(commits []review.Commit) (frames []frame) {
	for _, c := range byPeople(commits) {
		frames = append(frames, parse(c.Message))
	}
	return frames
}

// frames gives the frames that people have used, and the common ones, ordered by how well they fit the convention.
func (e Evidence) frames(lint string) []frame {
	own, history := parseAll(e.Own), parseAll(e.History)
	all := append(slices.Clone(own), parse(e.PR.Title))
	mine, key := all, e.ticket(all, history)
	all = slices.Concat(all, history, []frame{
		{}, {kind: "fix", lower: true}, {lead: "X0-0 "}, {lead: "X0-0: "}, {lead: "[X0-0] "}, {tail: " (X0-0)"},
		{kind: "fix", inner: "X0-0 ", lower: true}, {kind: "fix", scope: "(X0-0)", lower: true}, {kind: "fix", inner: "[X0-0] ", lower: true},
		{kind: "fix", tail: " (X0-0)", lower: true}, {kind: "fix", scope: "(review)", lower: true},
	})
	linted := e.PR.Commits.Conventional || lintsType().MatchString(lint) || e.Files["cog.toml"]+e.Files[".cz.toml"] != ""
	for i, f := range all {
		if f.ticket() != key && (i >= len(own) || f.ticket() == "") {
			all[i] = f.about(key)
		}
		if f.kind != "" && lintsType().MatchString(lint) {
			all[i].lower = !lintsCapital().MatchString(lint)
		}
	}
	wanted := make([]bool, len(traits))
	for i, has := range traits {
		// Another change's area, tag or scope would say something untrue of this one.
		wanted[i] = usual(history, own, has) && (i < borrowable || slices.ContainsFunc(mine, has))
	}
	wanted[0] = wanted[0] || linted
	wanted[len(wanted)-1] = wanted[len(wanted)-1] || lintsScope().MatchString(lint)
	misfit := func(f frame) (n int) {
		for i, has := range traits {
			if n *= 2; has(f) != wanted[i] {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(all, func(a, b frame) int { return misfit(a) - misfit(b) })
	// A bare subject has no model to follow, so it starts as most do.
	lower := usual(history, nil, func(f frame) bool { return f.lower })
	var distinct []frame
	for _, f := range all {
		if f.prefix() == "" {
			f.lower = lower
		}
		if !slices.Contains(distinct, f) {
			distinct = append(distinct, f)
		}
	}
	return distinct
}

// ticket gives the pull request's own, from its commits, its title or its branch.
func (e Evidence) ticket(own, history []frame) string {
	for _, f := range own {
		if key := f.ticket(); key != "" {
			return key
		}
	}
	m := branchTicket().FindStringSubmatch(e.PR.HeadBranch)
	if m == nil {
		return ""
	}
	// In lower case, "patch-1" is a ticket only if the history knows that project.
	key := strings.ToUpper(m[1])
	project := strings.TrimRight(key, "0123456789")
	if key == m[1] || slices.ContainsFunc(history, func(f frame) bool { return strings.HasPrefix(f.ticket(), project) }) {
		return key
	}
	return ""
}

// kind gives the wanted type in the model's letter case, or the model's if the linter does not allow it.
func (s Style) kind(wanted, model string) string {
	if m := allowedKinds().FindStringSubmatch(s.lint); m != nil {
		if allowed := word().FindAllString(m[1], -1); len(allowed) > 0 && !slices.Contains(allowed, wanted) {
			return allowed[max(0, slices.Index(allowed, "fix"), slices.Index(allowed, model))]
		}
	}
	switch {
	case wanted == "chore" && strings.Contains(s.lint, "config-angular"):
		return "build"
	case model == strings.ToUpper(model):
		return strings.ToUpper(wanted)
	case model != strings.ToLower(model):
		return capital(wanted)
	}
	return wanted
}
