package plan

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/buddhi/buddhi/internal/base/text"
)

var (
	environmentName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(` + stageNames + `|(env|deploy)/.+)$`) })
	// toolsBase matches the bases that ghstack, spr and Graphite make up. A merge into one lands nothing.
	toolsBase = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(gh/[^/]+/\d+/base|spr/.+|graphite-base/\d+)$`) })
)

// longLivedHead reports whether the pull request joins two lines of work, as a release or a back-merge does.
// People open ordinary ones from the main of their own fork.
func (p *planner) longLivedHead() bool {
	head := p.pr.HeadBranch
	ownFork := p.pr.Fork && strings.Contains(strings.ToLower(p.pr.HeadURL), "/"+strings.ToLower(p.pr.Author.Login)+"/")
	return head != "" && !ownFork && !p.Snapshot.Forge.Local && (head == p.Snapshot.Rules.DefaultBranch || p.outlives(head))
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

// sharedUpdate keeps the base's commits from going wherever else the head's branch leads.
func (p *planner) sharedUpdate() *blocker {
	into := text.Line(p.pr.HeadBranch, titleLimit)
	switch {
	case !p.needsUpdate():
		return nil
	case p.sharedHead():
	case len(p.pr.Beside) > 0:
		into = fmt.Sprintf("#%d, which has the same branch", p.pr.Beside[0])
	case p.intoEnvironment():
		into += ", and so into any later pull request from it"
	default:
		return nil
	}
	b := found(p.base(), "an update would bring all of "+p.base()+" into "+into)
	b.instance = p.pr.BaseBranch
	return b
}
