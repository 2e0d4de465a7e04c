package plan

import (
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

var (
	environmentName = text.Pattern(`(?i)^((env|deploy)/)?(` + stageNames + `)$`)
	// lineName is stricter than longLivedName, since a wrong guess about a head costs a question: maint/typo and demo are topics.
	lineName = text.Pattern(`(?i)^(main|master|trunk|dev|devel|develop|development|next|stable|release|qa|uat|stage|staging|pre-?prod|prod|production` +
		`|((releases?|rel|stable|support|maint|maintenance|lts)[/_-]?)?(v?\d+(\.\d+)?\.x|v?\d+\.\d+|v\d+))$`)
	// toolsBase matches the bases that ghstack, spr and Graphite make up. A merge into one lands nothing.
	toolsBase = text.Pattern(`^(gh/[^/]+/\d+/base|spr/.+|graphite-base/\d+)$`)
)

// longLivedHead reports whether the pull request joins two lines of work, as a release or a back-merge does.
// People open ordinary ones from the main of their own fork.
func (p *planner) longLivedHead() bool {
	head := p.pr.HeadBranch
	ownFork := p.pr.Fork && strings.Contains(strings.ToLower(p.pr.HeadURL), "/"+strings.ToLower(p.pr.Author.Login)+"/")
	named := lineName().MatchString(head) || longLivedName().MatchString(head) && p.pr.Above > 0
	return head != "" && !ownFork && !p.Snapshot.Forge.Local && (named || head == p.Snapshot.Rules.DefaultBranch || p.ruled(review.EffectLongLived, head))
}

// sharedHead reports whether a push to the head has landed at once. Many people do their own work on a dev that feeds the default branch.
func (p *planner) sharedHead() bool {
	ownDev := strings.HasPrefix(strings.ToLower(p.pr.HeadBranch), "dev") && p.pr.BaseBranch == p.Snapshot.Rules.DefaultBranch && p.pr.Above == 0
	return p.longLivedHead() && !ownDev
}

// intoEnvironment reports whether the work is being tried out, and has yet to reach the default branch.
func (p *planner) intoEnvironment() bool {
	return p.pr.BaseBranch != p.Snapshot.Rules.DefaultBranch && environmentName().MatchString(p.pr.BaseBranch)
}

// sharedFix keeps code that no reviewer has seen off a long-lived branch.
func (p *planner) sharedFix() *blocker {
	if !p.needsFix() || !p.sharedHead() {
		return nil
	}
	head := text.Line(p.pr.HeadBranch, titleLimit)
	return found(head, "its branch is "+head+", where a fix would land before any review")
}

// updateReaches says where else the base's commits would go with an update, if anywhere.
func (p *planner) updateReaches() string {
	switch head := text.Line(p.pr.HeadBranch, titleLimit); {
	case p.sharedHead():
		return head
	case len(p.pr.Beside) > 0:
		return "another pull request from " + head
	case p.intoEnvironment():
		return "any later pull request from " + head
	}
	return ""
}

func (p *planner) sharedUpdate() *blocker {
	into := p.updateReaches()
	if into == "" || !p.needsUpdate() {
		return nil
	}
	b := found(p.base(), "an update would bring all of "+p.base()+" into "+into)
	b.instance = p.pr.BaseBranch
	return b
}
