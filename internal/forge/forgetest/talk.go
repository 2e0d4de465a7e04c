package forgetest

import (
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

func pullState(s *Scene) {
	ctx, snapshot := s.Context(), s.Await(review.MergeClean)
	pr := snapshot.PR
	s.Equal("what it is", snapshot.Viewer, pr.Ref, pr.Title, pr.Body, pr.Author, pr.State)(s.Login(Viewer), s.Ref, "Add a cart", "It adds up.", s.Actor(Viewer), review.PROpen)
	s.Equal("its branches", pr.Head, pr.HeadBranch, pr.BaseBranch, pr.HeadURL, snapshot.Rules.DefaultBranch)(s.Head, branch, "main", pr.BaseURL, "main")
	s.Equal("the viewer's rights", pr.CanPush, pr.CanMerge)(true, true)
	s.Equal("what it is not", pr.Draft, pr.Fork, pr.AutoMerge, pr.InQueue, pr.BranchGone, pr.LacksBase)(false, false, false, false, false, false)

	for _, change := range []func(){func() { s.Comment(Colleague, s.Ref, "Hello.") }, func() { s.Head = s.Commit(branch, "more.go", "more\n") }} {
		s.Until("quiet", func() bool { changed, err := s.Client.Changed(ctx, s.Ref); return !changed && err == nil })
		change()
		changed, err := s.Client.Changed(ctx, s.Ref)
		s.Equal("a change", changed, err)(true, nil)
	}
	s.Equal("the head after a push", s.Snapshot().PR.Head)(s.Head)

	base := s.Commit("main", "cart.go", "something else\n")
	s.Equal("the base of a conflict", s.Await(review.MergeDirty).PR.Base)(base)
	_, err := s.Client.Snapshot(ctx, review.Ref{Repo: s.Repo(), Number: 999})
	s.Refused(err, "check the name")
}

func remark(line int, text string) review.Remark {
	return review.Remark{Path: "cart.go", Line: line, Text: text}
}

func conversation(s *Scene) {
	s.Comment(Colleague, s.Ref, "First.")
	s.Comment(Stranger, s.Ref, "Second.")
	s.Review(Stranger, s.Ref, review.ReviewCommented, s.Head, "Two things.", remark(2, "Wrong."), remark(2, "Slow, too."))
	s.Commit(branch, "cart.go", "zero\n"+cart)
	s.Review(Colleague, s.Ref, review.ReviewChanges, s.Head, "Late.", remark(2, "Unsafe."))

	got := s.Snapshot()
	s.Equal("the comments", Bodies(got.Comments), got.Comments[0].Author, got.Comments[1].Author)([]string{"First.", "Second."}, s.Actor(Colleague), s.Actor(Stranger))
	s.Equal("an untouched comment", got.Comments[0].Mine, got.Comments[0].Editor == nil, got.Comments[0].URL != "")(false, true, true)
	s.Equal("how many", len(got.Reviews), len(got.Threads))(2, 3)
	for i, state := range []review.ReviewState{review.ReviewCommented, review.ReviewChanges} {
		s.Equal("a review", got.Reviews[i].State, got.Reviews[i].Commit)(state, s.Head)
	}
	for i, text := range []string{"Wrong.", "Slow, too.", "Unsafe."} {
		thread, by := got.Threads[i], got.Reviews[i/2]
		opener := thread.Comments[0]
		s.Equal("a finding on a line that has others", Bodies(thread.Comments), thread.Path, thread.Line, thread.Resolved)([]string{text}, "cart.go", 2, false)
		s.Equal("its origin", opener.Author, opener.ReviewID, opener.Commit)(by.Author, by.ID, s.Head)
	}
}

func summons(s *Scene) {
	ctx, pr, request := s.Context(), s.Snapshot().PR, review.Summons{Request: s.Login(Colleague)}
	s.OK(s.Client.Summon(ctx, pr, review.Summons{Comment: "/review"}, review.Summons{Comment: "/improve"}))
	s.OK(s.Client.Summon(ctx, pr, request))
	s.Review(Colleague, s.Ref, review.ReviewCommented, s.Head, "One thing.", remark(1, "Wrong."))
	s.OK(s.Client.Summon(ctx, pr, request))
	s.Refused(s.Client.Summon(ctx, pr, review.Summons{Request: "nobody-at-all"}), "the reviewer has access")

	got := s.Snapshot()
	s.Equal("the summons", Bodies(got.Comments), len(got.Requests), len(got.Reviews))([]string{"/review", "/improve"}, 2, 1)
	s.Equal("the second request", got.Requests[1].Reviewer.Login, got.Requests[1].ID != got.Requests[0].ID)(s.Login(Colleague), true)
}

func ownComments(s *Scene) {
	ctx, pr := s.Context(), s.Snapshot().PR
	s.OK(s.Client.PostComment(ctx, pr, "", review.Marked("Round 1", "summary")))
	second := review.Marked("Round 2", "summary")
	s.OK(s.Client.PostComment(ctx, pr, s.Snapshot().Comments[0].ID, second))
	s.OK(s.Client.SetDescription(ctx, pr, "Described."))
	got := s.Snapshot()
	s.Equal("the comment", len(got.Comments), got.Comments[0].Body, got.Comments[0].Mine)(1, second, true)
	s.Equal("the description", got.PR.Body, got.PR.Title)("Described.", pr.Title)
}

func ownReview(s *Scene) {
	s.Commit(branch, "more.go", "more\n")
	ctx, pr, body := s.Context(), s.Snapshot().PR, review.Marked("Reviewed.", "key")
	s.OK(s.Client.PostReview(ctx, pr, s.Head, body, []review.Remark{remark(2, "Wrong."), {Text: "No tests."}}))
	got := s.Snapshot()
	s.Equal("how many", len(got.Reviews), len(got.Threads), len(got.Comments))(1, 1, 0)
	own, opener := got.Reviews[0], got.Threads[0].Comments[0]
	s.Equal("the review", own.Body, own.State, own.Commit, own.Mine)(review.Marked("Reviewed.\n\nNo tests.", "key"), review.ReviewCommented, s.Head, true)
	s.Equal("its thread", opener.Body, opener.Mine, opener.ReviewID, got.Threads[0].Line)("Wrong.", true, own.ID, 2)

	s.OK(s.Client.PostReview(ctx, pr, pr.Head, body, []review.Remark{remark(99, "Past the end."), {Path: "gone.go", Line: 1, Text: "No such file."}}))
	got = s.Snapshot()
	said := got.Reviews[1].Body
	for _, thread := range got.Threads[1:] {
		said += thread.Comments[0].Body
	}
	s.Equal("remarks outside the diff", strings.Count(said, "Past the end."), strings.Count(said, "No such file."), len(got.Reviews))(1, 1, 2)
}

func replies(s *Scene) {
	s.Review(Stranger, s.Ref, review.ReviewCommented, s.Head, "Three.", remark(3, "Wrong."), remark(3, "Slow."), remark(1, "Odd."))
	s.Commit(branch, "cart.go", "one\n") // the first two findings' line is gone
	ctx, before := s.Context(), s.Snapshot()
	can, answers := before.Forge.ResolvesThreads, []string{"Fixed in abc1234.", "Not changed.", "Fixed in def5678."}
	var writes []review.ThreadWrite
	var want []review.ThreadWritten
	for i, thread := range before.Threads {
		s.Equal("the viewer can resolve", thread.CanResolve)(can)
		writes = append(writes, review.ThreadWrite{Thread: thread.ID, Body: review.Marked(answers[i], "key"), Resolve: can && i == 0})
		want = append(want, review.ThreadWritten{Replied: true, Resolved: can && i == 0})
	}
	s.Equal("what was written", s.Client.WriteThreads(ctx, before.PR, writes))(want)
	s.Review(Stranger, s.Ref, review.ReviewCommented, s.Head, "Another.", remark(1, "Still odd."))

	after := s.Snapshot()
	s.Equal("how many", len(after.Threads), Bodies(after.Threads[3].Comments), len(after.Comments))(4, []string{"Still odd."}, 0)
	for i, old := range before.Threads {
		thread := after.Threads[i]
		s.Equal("a thread", thread.ID, Bodies(thread.Comments), thread.Resolved)(old.ID, []string{old.Comments[0].Body, answers[i]}, can && i == 0)
		key, _ := review.MarkerOf(thread.Comments[1].Body)
		s.Equal("its reply", key, thread.Comments[1].Mine)("key", true)
	}

	written := s.Client.WriteThreads(ctx, before.PR, []review.ThreadWrite{{Thread: "999999", Body: "Lost.", Resolve: true}, {Thread: writes[2].Thread, Resolve: true}})
	s.Refused(written[0].Err, "")
	s.Equal("a thread that is gone, and a resolution alone", written[0].Replied, written[0].Resolved, written[1].Resolved)(false, false, can)
	if !can {
		s.Refused(written[1].Err, "resolve")
	}
}
