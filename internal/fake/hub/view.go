package hub

import "slices"

// View is a copy of a pull request's present state, for a test to look at.
type View struct {
	State       State
	Title, Body string
	Head, Base  string
	BaseBranch  string
	MergeState  string // mergeStateStatus
	MergeCommit string
	Draft       bool
	AutoMerge   bool
	InQueue     bool
	Labels      []string
	Comments    []CommentView
	Reviews     []CommentView
	Threads     []ThreadView
	Checks      []Check // the newest run of each, on the head
}

// CommentView is a comment or a review's body.
type CommentView struct{ ID, Author, Body, URL string }

// ThreadView is a review thread.
type ThreadView struct {
	ID, Path           string
	Line               int // where it was opened
	Resolved, Outdated bool
	Comments           []CommentView
}

// View gives the pull request as it stands.
func (p *PR) View() View {
	defer p.hub.enter()()
	v := View{
		State: p.state, Title: p.title, Body: p.body, Head: p.head, Base: p.base, BaseBranch: p.baseBranch,
		MergeState: p.mergeState(), MergeCommit: p.mergeCommit, Draft: p.draft, AutoMerge: p.autoMerge != nil, InQueue: p.queued != nil,
		Labels: slices.Clone(p.labels), Comments: commentViews(p.comments), Reviews: commentViews(p.reviews),
	}
	for _, t := range p.threads {
		v.Threads = append(v.Threads, ThreadView{t.node, t.path, t.originalLine, t.resolvedBy != nil, t.outdated, commentViews(t.comments)})
	}
	for _, c := range p.repo.newestChecks(p.head) {
		v.Checks = append(v.Checks, c.Check)
	}
	return v
}

func commentViews[T hasPost](posts []T) []CommentView {
	var views []CommentView
	for _, item := range posts {
		c := item.asPost()
		views = append(views, CommentView{c.node, c.author.login, c.body, c.url()})
	}
	return views
}
