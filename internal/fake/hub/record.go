package hub

import (
	"slices"
	"time"
)

// Kind is a sort of Event.
type Kind string

// The kinds, each with the fields that it sets besides At, Actor, Repo and PR.
const (
	Opened            Kind = "opened"              // SHA
	Pushed            Kind = "pushed"              // Branch, Old, SHA, Forced; PR if the branch heads an open one
	BranchDeleted     Kind = "branch deleted"      // Branch, Old
	Commented         Kind = "commented"           // ID, Body, SHA (the head at the time)
	Edited            Kind = "edited"              // ID, Body; the description has the pull request's ID
	Reacted           Kind = "reacted"             // ID, Body (the reaction)
	Reviewed          Kind = "reviewed"            // ID, Body, SHA: a review object, whatever it says
	ThreadOpened      Kind = "thread opened"       // ID, Body, SHA
	Replied           Kind = "replied"             // ID (the thread), Body, SHA (the head at the time)
	Resolved          Kind = "resolved"            // ID, Body (the reason, if given), SHA (the head at the time)
	Unresolved        Kind = "unresolved"          // ID
	Labeled           Kind = "labeled"             // Body
	Unlabeled         Kind = "unlabeled"           // Body
	ReviewRequested   Kind = "review requested"    // Bot
	Summoned          Kind = "summoned"            // Bot, SHA: the bot heard its summons
	ReviewFinished    Kind = "review finished"     // Bot, SHA, Findings: the bot really reviewed that commit
	ReviewRefused     Kind = "review refused"      // Bot, SHA, Body (the Act)
	TaskStarted       Kind = "unwanted task"       // Bot, ID, Body: a stray mention set the bot to work
	CheckFinished     Kind = "check finished"      // ID (its name), SHA, Body (the conclusion)
	Reran             Kind = "reran"               // SHA
	DraftChanged      Kind = "draft changed"       // Body ("draft" or "ready")
	AutoMergeArmed    Kind = "auto-merge armed"    //
	AutoMergeDisarmed Kind = "auto-merge disarmed" //
	Enqueued          Kind = "enqueued"            // SHA
	Dequeued          Kind = "dequeued"            //
	Merged            Kind = "merged"              // SHA (the head that was merged), ID (the new commit), Body (the method)
	Closed            Kind = "closed"              //
	IssueOpened       Kind = "issue opened"        // ID (its title), Body
	RepoCreated       Kind = "repository created"  //
)

// Event is something that happened on GitHub's side.
type Event struct {
	At    time.Time
	Kind  Kind
	Actor string // for a push made with real git, the author of the new tip
	// API is true if a request did it, and false for a test call, a bot, CI or real git.
	API      bool
	Repo     string
	PR       int
	ID       string
	Body     string
	Bot      Voice
	Branch   string
	Old, SHA string
	Forced   bool
	Findings []Finding
	// Change is the pull request's diff: at a review on a base other than the default, and at a merge after a change of base.
	Change string
}

// Events gives what has happened, in order: all of it, or only the given kinds.
func (h *Hub) Events(kinds ...Kind) []Event {
	defer h.enter()()
	return filter(h.events, func(e Event) bool { return len(kinds) == 0 || slices.Contains(kinds, e.Kind) })
}

// Events gives what has happened to this pull request, in order: all of it, or only the given kinds.
func (p *PR) Events(kinds ...Kind) []Event {
	return filter(p.hub.Events(kinds...), func(e Event) bool { return e.PR == p.number && e.Repo == p.repo.name })
}

func (r *Repo) record(by *account, e Event) {
	e.At, e.Actor, e.API, e.Repo = r.hub.now, by.login, r.hub.viaAPI, r.name
	r.hub.events = append(r.hub.events, e)
}

func (p *PR) record(by *account, e Event) {
	e.PR = p.number
	if e.Kind == ReviewFinished && p.baseBranch != p.repo.config.DefaultBranch || (e.Kind == Merged || e.Kind == Enqueued) && len(p.formerBases) > 0 {
		e.Change = p.change(e.SHA)
	}
	p.repo.record(by, e)
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
