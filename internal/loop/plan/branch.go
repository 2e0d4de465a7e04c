package plan

import (
	"regexp"
	"sync"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const stageNames = `test|testing|qa|uat|integration|preview|stage|staging|sandbox|demo|pre-?prod|prod|production|live`

// longLivedName matches the usual names of branches that outlive a pull request: main lines, environments and versions,
// alone or joined as in develop-2.0.
var longLivedName = sync.OnceValue(func() *regexp.Regexp {
	const (
		line    = `main|master|trunk|default|dev|devel|develop|development|next|canary|nightly|edge|alpha|beta|stable|unstable|latest|lts|release|gh-pages`
		version = `v?\d+([._-](\d+|x))+|v\d+`
		series  = `(releases?|stable|support|maint|maintenance|lts|env|deploy)/.+|(release|rel|stable|branch|maint)[-_]?v?\d.*`
		variant = `major|minor|branch|maintenance|eu|us|uk|asia|apac`
		part    = `(` + line + `|` + stageNames + `|` + version + `)`
	)
	return regexp.MustCompile(`(?i)^(` + part + `([./_-](` + part + `|` + variant + `))*|` + series + `)$`)
})

// deleteBranch keeps what it knows to be long-lived. The forge also keeps a branch that is protected, or has been a base.
func (p *planner) deleteBranch() *step {
	switch {
	case p.pr.BranchGone, p.Snapshot.Rules.DeletesBranch, p.Policy.KeepBranch, p.pr.Fork, p.pr.HeadBranch == p.Snapshot.Rules.DefaultBranch:
		return nil
	case p.outlives(p.pr.HeadBranch):
		return record(review.BranchSettled{Kept: review.ErrLongLived.Error()})
	case p.intoEnvironment():
		return record(review.BranchSettled{Kept: "it has only reached " + p.base()})
	case p.pr.Above > 0:
		return record(review.BranchSettled{Kept: "other pull requests are based on it"})
	}
	return p.optional(DeleteBranch{}, "delete the branch "+text.Line(p.pr.HeadBranch, titleLimit), "the merge has been read back")
}

func (p *planner) outlives(branch string) bool {
	return p.ruled(review.EffectLongLived, branch) || longLivedName().MatchString(branch)
}

// DeleteLower deletes the branch that the lower's loop kept for the pull requests on it, if this one was the last of them.
type DeleteLower struct{ Lower review.Lower }

func (DeleteLower) kind() review.ActionKind { return review.ActDeleteBranch }

func (p *planner) deleteLower() *step {
	lower := p.pr.Former
	if !p.followedHere() || lower.Deleted || p.st.Branch.Stack.LowerSettled || p.Snapshot.Rules.DeletesBranch || p.Policy.KeepBranch || p.outlives(lower.Branch) {
		return nil
	}
	return p.optional(DeleteLower{lower}, "delete the old base, "+text.Line(lower.Branch, titleLimit), "it has merged, and this pull request has left it")
}
