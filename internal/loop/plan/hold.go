package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

func (p *planner) holdLabel() *blocker {
	for _, label := range p.pr.Labels {
		if slices.ContainsFunc(p.Policy.HoldLabels, func(hold string) bool { return labelSays(label, hold) }) {
			return found(label, "it has the label "+label)
		}
	}
	return nil
}

func (p *planner) holdTitle() *blocker {
	marker := titleHold(p.pr.Title)
	if marker == "" || p.pr.Draft { // on Gitea, such a title is what makes a draft
		return nil
	}
	return found(marker, "its title says "+marker)
}

// holdDescription matters only to a merge. It leaves out a template's checklist.
func (p *planner) holdDescription() *blocker {
	if !p.Policy.AutoMerge {
		return nil
	}
	for line := range strings.Lines(p.pr.Prose()) {
		marker := cmp.Or(holdAmong(line, mergeHolds), inCapitals().FindString(line))
		if marker == "" || checkbox().MatchString(line) {
			continue
		}
		b := found(marker, "its description says "+marker)
		if b.instance = review.Digest(strings.TrimSpace(line)); !p.waived(review.HoldDescription, b) {
			return b
		}
	}
	return nil
}

func heldByAnswer(point *review.Point) bool { return point.Ruling != nil && point.Ruling.Hold }

func (p *planner) holdAnswer() *blocker {
	for _, point := range p.st.Findings.Points {
		if heldByAnswer(point) {
			return found(point.Ruling.Label, "it is held by an answer: "+point.Ruling.Label)
		}
	}
	return nil
}

// dependency waits for what is still open, and asks at once about what never will be done or cannot be read.
func (p *planner) dependency() *blocker {
	if !p.Policy.AutoMerge {
		return nil
	}
	for _, on := range p.pr.Awaits {
		b := found(on.Ref.String(), "its description says that it depends on "+on.Ref.String())
		if b.instance = on.Ref.Key(); p.waived(review.Dependency, b) {
			continue
		}
		switch on.State {
		case review.PROpen:
			return p.patiently(b, p.st.Branch.HeadSince)
		case review.PRClosed:
			b.Problem += ", which was closed without a merge"
		default:
			b.Problem += ", which Buddhi does not read"
		}
		return b
	}
	return nil
}

// words gives the words of s in lower case. An apostrophe does not part them.
func words(s string) []string {
	s = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(s))
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// after gives the words that follow a phrase at the start of all, however the phrase is spaced.
func after(all []string, phrase string) (rest []string, ok bool) {
	want := strings.Join(words(phrase), "")
	for i, word := range all {
		if want, ok = strings.CutPrefix(want, word); !ok || want == "" {
			return all[i+1:], ok
		}
	}
	return nil, false
}

var (
	// statusWords introduce a state in a label, as in S-blocked or "status blocked".
	statusWords = []string{"s", "status", "state", "pr", "merge"}
	// labelTails may follow a one-word hold, as in "blocked by upstream".
	labelTails = []string{"by", "on", "for", "until", "pending", "off", "merge", "upstream", "external", "needs", "waiting"}
)

// labelSays reports whether a label spells a hold. A phrase counts anywhere in it. One word must be a whole part,
// as in do-not-merge/hold, since area/legal-hold is a topic.
func labelSays(label, hold string) bool {
	switch all, wanted := words(label), words(hold); len(wanted) {
	case 0:
		return strings.TrimSpace(hold) != "" && strings.Contains(label, strings.TrimSpace(hold)) // an emoji
	case 1:
	default:
		for i := range all {
			if _, ok := after(all[i:], hold); ok {
				return true
			}
		}
		return false
	}
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(label, " - ", "/"), func(r rune) bool { return strings.ContainsRune("/:,()[]|–—", r) }) {
		all := words(part)
		if len(all) > 1 && slices.Contains(statusWords, all[0]) {
			all = all[1:]
		}
		if rest, ok := after(all, hold); ok && (len(rest) == 0 || slices.Contains(labelTails, rest[0])) {
			return true
		}
	}
	return false
}

const doNotMerge = `\bDO(N['’]?T|[ _-]?NOT)[ _-]?(MERGE|SUBMIT|LAND)\b|\bDNM\b`

var (
	mergeHolds = []string{"do not merge", "don't merge", "not for merge", "not for merging", "not ready to merge", "dnm", "do not submit", "do not land"}
	titleHolds = append([]string{"no merge", "wip", "work in progress", "draft", "hold", "on hold", "blocked", "not ready"}, mergeHolds...)
	// titleTails may follow a hold in a title, as in "do not merge until Friday".
	titleTails = []string{"yet", "until", "till", "before", "unless", "without", "this", "me", "please"}

	checkbox   = text.Pattern(`^\W*\[[ xX]\]`)
	scope      = text.Pattern(`^(\w+)\([^)]*\)(!?:)`)
	inCapitals = text.Pattern(doNotMerge)
	titleBreak = text.Pattern(`[][(){}:;,|!*—–]|[./](\s|$)|\s-+\s`)
	// shouted are the holds that stand out whatever follows them: in capitals, or just inside a bracket.
	shouted = text.Pattern(doNotMerge + `|^\W*(?i:wip)\b|\bWIP\W*$|🚧` +
		`|^\W*(HOLD|ON HOLD|DRAFT|BLOCKED|NOT READY|NOT FOR MERGE) ` +
		`|(?i)[[(](do ?n[o'’]?t (merge|review)|blocked (by|on)|not (yet )?ready|not (for|to be) merg\w+|on hold|hold (for|off))\b[^])]*[])]`)
)

// titleHold gives the words with which a title asks not to be merged, if it does. They must stand apart:
// "Do not merge adjacent spans" and "fix(draft): keep the cursor" are ordinary titles.
func titleHold(title string) string {
	return cmp.Or(holdAmong(scope().ReplaceAllString(title, "$1$2"), titleHolds), strings.TrimSpace(shouted().FindString(title)))
}

func holdAmong(line string, phrases []string) string {
	for _, part := range titleBreak().Split(line, -1) {
		all := words(part)
		if len(all) > 1 && all[0] == "please" {
			all = all[1:]
		}
		for _, hold := range phrases {
			if rest, ok := after(all, hold); ok && (len(rest) == 0 || slices.Contains(titleTails, rest[0])) {
				return strings.TrimSpace(part)
			}
		}
	}
	return ""
}
