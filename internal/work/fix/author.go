package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/convention"
	"github.com/buddhi/buddhi/internal/work/git"
)

// An author makes commits as the user would.
type author struct {
	git.Signature
	style convention.Style
}

// CanCommit gives a *review.RefusedError if a commit would break a rule, or could not be signed or saved. It fetches only to meet a rule about messages.
func (w *Workspace) CanCommit(ctx context.Context, pr review.PullRequest) error {
	if err := w.config.Git.Writable(pr.Ref.Repo); err != nil {
		return err
	}
	key := fmt.Sprint(pr.Ref, pr.Commits)
	if _, done := w.cleared.Load(key); done {
		return nil
	}
	clone, err := w.open(ctx, pr)
	if err != nil {
		return err
	}
	defer clone.Close()
	if pr.Commits, err = w.rules(ctx, pr); err != nil {
		return err
	}
	by, err := signature(ctx, clone, pr.Commits)
	if err == nil && len(pr.Commits.Message) > 0 {
		_, err = style(ctx, clone, pr, by)
	}
	if err == nil {
		w.cleared.Store(key, true)
	}
	return err
}

// author is asked anew before each job, since a key may have been locked meanwhile.
func (w *Workspace) author(ctx context.Context, clone *git.Clone, pr review.PullRequest) (a author, err error) {
	if pr.Commits, err = w.rules(ctx, pr); err != nil {
		return a, err
	}
	if a.Signature, err = signature(ctx, clone, pr.Commits); err != nil {
		return a, err
	}
	if a.style, err = style(ctx, clone, pr, a.Signature); err != nil || a.Sign {
		return a, err
	}
	// Someone who signs by hand may be meeting a rule that the forge does not show.
	own, err := clone.Log(ctx, pr.Head, pr.Base)
	if slices.ContainsFunc(own, func(c review.Commit) bool { return c.Signed && c.Committer.Email == a.Committer.Email }) {
		signing := a.Signature
		signing.Sign = true
		a.Sign = clone.TrySigning(ctx, signing) == nil
	}
	return a, err
}

// rules adds the head branch's rules, which refuse a push, to the base's, which refuse a merge.
func (w *Workspace) rules(ctx context.Context, pr review.PullRequest) (review.CommitRules, error) {
	if w.config.Rules == nil || pr.Fork {
		return pr.Commits, nil
	}
	head, err := w.config.Rules(ctx, pr.Ref.Repo, pr.HeadBranch)
	return pr.Commits.And(head), err
}

const cureIdentity = "set user.name and user.email in your checkout and run Buddhi there, or in the git configuration of the account that runs it"

var errNobodySignsOff = &review.RefusedError{Problem: "commits must be signed off, and git has no address for you", Cure: cureIdentity}

func signature(ctx context.Context, clone *git.Clone, rules review.CommitRules) (git.Signature, error) {
	by, err := clone.Signature(ctx)
	if err != nil {
		return by, err
	}
	address := func(role string, patterns []review.Pattern, email string) error {
		if rule := review.Unmet(patterns, email); rule != nil {
			return &review.RefusedError{Problem: fmt.Sprintf("a commit's %s address %s, and git gives %s", role, rule, email), Cure: cureIdentity}
		}
		return nil
	}
	if err := address("author", rules.AuthorEmail, by.Author.Email); err != nil {
		return by, err
	}
	if err := address("committer", rules.CommitterEmail, by.Committer.Email); err != nil {
		return by, err
	}
	if rules.SignOff && by.Author.Email == git.Nobody.Email {
		return by, errNobodySignsOff
	}
	if by.Sign = by.Sign || rules.Signed; by.Sign {
		err = clone.TrySigning(ctx, by)
	}
	return by, err
}

// style reads the linters' settings from the base, so that a pull request cannot change them.
func style(ctx context.Context, clone *git.Clone, pr review.PullRequest, by git.Signature) (convention.Style, error) {
	if err := clone.Need(ctx, pr.Head, pr.Base); err != nil {
		return convention.Style{}, err
	}
	pr.BaseBranch, pr.HeadBranch = inert(pr.BaseBranch, 100), inert(pr.HeadBranch, 100)
	e := convention.Evidence{PR: pr, Author: by.Author, Committer: by.Committer, SignOff: by.SignOff}
	var errOwn, errHistory, errFiles error
	e.Own, errOwn = clone.Log(ctx, pr.Head, pr.Base)
	e.History, errHistory = clone.Log(ctx, pr.Base)
	e.Files, errFiles = clone.Files(ctx, pr.Base, convention.Files)
	if err := errors.Join(errOwn, errHistory, errFiles); err != nil {
		return convention.Style{}, err
	}
	if e.NeedsSignOff() && by.Author.Email == git.Nobody.Email {
		return convention.Style{}, errNobodySignsOff
	}
	return convention.Learn(e)
}

// Push moves the head branch forward, if it is still at from. A refusal by the remote is a *review.RefusedError.
// Commits that were made under other rules or settings count as lost, so that they are made again.
func (w *Workspace) Push(ctx context.Context, pr review.PullRequest, from, to review.SHA) (review.PushResult, error) {
	clone, err := w.open(ctx, pr)
	if err != nil {
		return "", err
	}
	defer clone.Close()
	var commits []review.Commit
	missing, err := clone.Missing(ctx, to)
	if err == nil && len(missing) == 0 {
		commits, err = clone.Between(ctx, from, to)
	}
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(commits, func(c review.Commit) bool { return breaks(pr.Commits, c) }) {
		if result, err := clone.Standing(ctx, from, to); err != nil || result != "" {
			return result, err
		}
		return review.PushLost, nil
	}
	result, err := clone.Push(ctx, from, to)
	if errors.As(err, new(*review.RefusedError)) {
		// A hook's rule shows only in its refusal. If the user has mended their git since, the same commits would be refused for ever.
		by, unread := clone.Signature(ctx)
		if unread == nil && slices.ContainsFunc(commits, func(c review.Commit) bool { return c.Author.Email != by.Author.Email || by.Sign && !c.Signed }) {
			return review.PushLost, nil
		}
	}
	return result, err
}

// breaks tries the message without its last newline too, since git's log always adds one.
func breaks(rules review.CommitRules, c review.Commit) bool {
	bare := c
	bare.Message = strings.TrimRight(c.Message, "\n")
	return !rules.Allow(c) && !rules.Allow(bare) || rules.SignOff && !strings.Contains(c.Message, "\nSigned-off-by: ")
}
