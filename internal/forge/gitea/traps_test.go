package gitea_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/forgetest"
	"github.com/buddhi/buddhi/internal/forge/gitea"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
	"github.com/buddhi/buddhi/internal/review"
)

// scene is the suite's scene, with the real server in reach.
type scene struct {
	*forgetest.Scene
	w                           *world
	pr                          giteatest.PR
	viewer, colleague, stranger *giteatest.Account
}

func newScene(t *testing.T) scene {
	t.Parallel()
	w := newWorld(t)
	s := scene{Scene: forgetest.NewScene(t, w), w: w}
	s.pr, s.viewer, s.colleague, s.stranger = w.repo.PR(s.Ref.Number), w.people[forgetest.Viewer], w.people[forgetest.Colleague], w.people[forgetest.Stranger]
	s.Client = w.as(s.viewer) // with only the three scopes
	return s
}

// intercept puts a function between the clients and the server.
func (s scene) intercept(f func(r *http.Request, next http.RoundTripper) (*http.Response, error)) {
	s.w.wire = transport(func(r *http.Request) (*http.Response, error) { return f(r, http.DefaultTransport) })
}

// browse signs in as a person does, and gives a way to submit the pages' forms, for what the API cannot do.
func (s scene) browse(a *giteatest.Account) func(path string, form url.Values) {
	browser := &http.Client{Jar: must(cookiejar.New(nil))}
	submit := func(address string, form url.Values) {
		s.Helper()
		for _, cookie := range browser.Jar.Cookies(must(url.Parse(s.w.server.URL))) {
			if cookie.Name == "_csrf" {
				form.Set("_csrf", cookie.Value)
			}
		}
		res, err := browser.PostForm(address, form)
		s.OK(err)
		defer res.Body.Close()
		s.Equal("the answer to "+address, res.StatusCode)(http.StatusOK)
	}
	submit(s.w.server.URL+"/user/login", url.Values{"user_name": {a.Login}, "password": {giteatest.Password}})
	return func(path string, form url.Values) { s.Helper(); submit(s.w.repo.URL+path, form) }
}

func remark(line int, text string) review.Remark {
	return review.Remark{Path: "cart.go", Line: line, Text: text}
}

func talks(threads []review.Thread) (all [][]string) {
	for _, thread := range threads {
		all = append(all, forgetest.Bodies(thread.Comments))
	}
	return all
}

func TestLongListsAreReadWhole(t *testing.T) {
	s := newScene(t)
	const many = 55
	s.colleague.Status(s.w.repo, s.Head, "first", "failure")
	var remarks []review.Remark
	for i := range many {
		s.colleague.Status(s.w.repo, s.Head, fmt.Sprint("job-", i), "pending")
		s.colleague.Status(s.w.repo, s.Head, fmt.Sprint("job-", i), "success")
		s.stranger.Review(s.pr, "COMMENT", s.Head, fmt.Sprint("Review ", i))
		remarks = append(remarks, remark(1, "One."), remark(1, "Another."))
	}
	s.stranger.Review(s.pr, "COMMENT", s.Head, "Many.", remarks...)
	s.stranger.Review(s.pr, "PENDING", s.Head, "Hidden, and counted.")
	s.colleague.Comment(s.pr, "The last word.")

	for _, server := range []string{"as it is", "paging by default"} {
		got := s.Snapshot()
		s.Equal(server, len(got.Checks), len(got.Reviews), len(got.Threads), forgetest.Bodies(got.Comments))(many+1, many+1, 2*many, []string{"The last word."})
		s.Equal(server, got.Checks[0].Result, got.Checks[many].Result)(review.CheckFailed, review.CheckPassed)
		s.intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			if r = r.Clone(r.Context()); !r.URL.Query().Has("page") {
				r.URL.RawQuery += "&page=1"
			}
			return next.RoundTrip(r)
		})
	}
}

func TestTheUsersDraftStaysUnpublished(t *testing.T) {
	s := newScene(t)
	s.stranger.Review(s.pr, "COMMENT", s.Head, "One.", remark(2, "Ask @everyone: wrong."))
	draft := s.viewer.Review(s.pr, "PENDING", s.Head, "Not yet.", remark(1, "A private note."))
	ctx, before := s.Context(), s.Snapshot()
	s.Equal("the draft is not shown", len(before.Reviews), len(before.Threads))(1, 1)

	write := review.ThreadWrite{Thread: before.Threads[0].ID, Body: review.Marked("Fixed in abc1234.", "key")}
	s.Equal("the reply", s.Client.WriteThreads(ctx, before.PR, []review.ThreadWrite{write}))([]review.ThreadWritten{{Replied: true}})
	s.OK(s.Client.PostReview(ctx, before.PR, s.Head, review.Marked("Reviewed.", "own"), []review.Remark{remark(3, "Slow.")}))

	var kept struct{ State string }
	s.viewer.Call("GET", fmt.Sprint(s.pr.Path, "/reviews/", draft), nil, &kept)
	after := s.Snapshot()
	s.Equal("the draft and the thread", kept.State, talks(after.Threads), len(after.Comments))("PENDING", [][]string{{"Ask @everyone: wrong.", "Fixed in abc1234."}}, 0)
	s.Equal("the review", after.Reviews[1].Body, after.Reviews[1].Commit)(review.Marked("Reviewed.\n\n**cart.go:3**\n\nSlow.", "own"), s.Head)

	var posted []struct{ Body string }
	s.colleague.Call("GET", s.pr.Issue+"/comments", nil, &posted)
	key, _ := review.MarkerOf(posted[0].Body)
	s.Equal("the reply as people see it", strings.HasPrefix(posted[0].Body, "Fixed in abc1234."), strings.Contains(posted[0].Body, "cart.go:2"), key)(true, true, "key")
	s.Equal("it repeats a mention", strings.Contains(posted[0].Body, "@everyone"))(false)
}

func TestAReplyThatWasCutShortIsPostedOnce(t *testing.T) {
	s := newScene(t)
	s.stranger.Review(s.pr, "COMMENT", s.Head, "One.", remark(2, "Wrong."))
	before := s.Snapshot()
	thread := before.Threads[0].ID
	// The page's form leaves what a request that was cut short does: a draft with a comment and no body.
	s.browse(s.viewer)("/pulls/1/files/reviews/comments", url.Values{
		"origin": {"diff"}, "side": {"proposed"}, "path": {"cart.go"}, "line": {"2"}, "latest_commit_id": {string(s.Head)},
		"content": {strings.Replace(review.Marked("Fixed.", "key"), review.Byline, review.Byline+"\n\n<!-- buddhi-reply:"+thread+" -->", 1)},
	})
	var drafts []struct{ State string }
	s.viewer.Call("GET", s.pr.Path+"/reviews", nil, &drafts)
	s.Equal("what was left", drafts[1].State)("PENDING")
	s.OK(s.Client.WriteThreads(s.Context(), before.PR, []review.ThreadWrite{{Thread: thread, Body: review.Marked("Fixed.", "key")}})[0].Err)
	after := s.Snapshot()
	s.Equal("the thread", talks(after.Threads), after.Threads[0].Comments[1].ReviewID != "")([][]string{{"Wrong.", "Fixed."}}, true)
}

func TestPeopleReplyAndResolveInABrowser(t *testing.T) {
	s := newScene(t)
	found := s.stranger.Review(s.pr, "COMMENT", s.Head, "Three.", remark(2, "Wrong."), remark(2, "Slow."), remark(3, "Odd."))
	got := s.Snapshot()
	s.Client.WriteThreads(s.Context(), got.PR, []review.ThreadWrite{
		{Thread: got.Threads[0].ID, Body: review.Marked("Which?", "a")}, {Thread: got.Threads[1].ID, Body: review.Marked("Fixed.", "b")},
	})
	question := strings.TrimPrefix(s.Snapshot().Threads[0].Comments[1].ReviewID, "review-")

	submit := s.browse(s.colleague)
	answer := func(reviewID, line, text string) {
		submit("/pulls/1/files/reviews/comments", url.Values{
			"origin": {"timeline"}, "side": {"proposed"}, "path": {"cart.go"}, "line": {line}, "content": {text},
			"reply": {reviewID}, "single_review": {"true"}, "latest_commit_id": {string(s.Head)},
		})
	}
	answer(question, "2", "1")
	answer(fmt.Sprint(found), "3", "I agree.")
	submit("/issues/resolve_conversation", url.Values{"origin": {"timeline"}, "action": {"Resolve"}, "comment_id": {got.Threads[0].ID}})

	threads := s.Snapshot().Threads
	s.Equal("the threads", talks(threads))([][]string{{"Wrong.", "Which?", "1"}, {"Slow.", "Fixed."}, {"Odd.", "I agree."}})
	s.Equal("who resolved each", threads[0].ResolvedBy, threads[1].Resolved, threads[2].Resolved)(s.Actor(forgetest.Colleague), true, false)
}

func TestAnEditedVerdictHasAnUnknownEditor(t *testing.T) {
	s := newScene(t)
	id := s.stranger.Comment(s.pr, "Two problems.")
	s.stranger.Review(s.pr, "COMMENT", s.Head, "Two problems.")
	s.stranger.Call("POST", fmt.Sprint(s.w.repo.Path, "/issues/comments/", id, "/reactions"), body{"content": "eyes"}, nil)
	s.stranger.Call("POST", s.pr.Issue+"/reactions", body{"content": "+1"}, nil)
	got := s.Snapshot()
	s.Equal("before", got.Comments[0].Editor == nil, got.Reviews[0].Editor == nil)(true, true)
	s.Equal("the reactions", got.Comments[0].Reactions[0].Content, got.Reactions[0].Content, got.Reactions[0].By.Login)("EYES", "THUMBS_UP", s.stranger.Login)

	_, reviewComment, _ := strings.Cut(got.Reviews[0].URL, "#issuecomment-")
	s.browse(s.colleague)("/comments/"+reviewComment, url.Values{"content": {"No problems."}, "content_version": {"0"}})
	edits := 0
	s.Until("an edit in a later second", func() bool {
		edits++
		s.colleague.Call("PATCH", fmt.Sprint(s.w.repo.Path, "/issues/comments/", id), body{"body": fmt.Sprint("No problems ", edits)}, nil)
		got = s.Snapshot()
		return got.Comments[0].Editor != nil
	})
	s.Equal("after", got.Comments[0].Editor, got.Reviews[0].Editor, got.Reviews[0].Body)(&review.Actor{Writer: true}, &review.Actor{Writer: true}, "No problems.")
}

func TestASlowReviewDoesNotClaimALaterPush(t *testing.T) {
	s := newScene(t)
	s.colleague.Review(s.pr, "COMMENT", s.Head, "In time.")
	head := s.Commit("fix/cart", "more.go", "more\n")
	s.Until("the push to show", func() bool {
		var events []struct{ Body string }
		s.viewer.Call("GET", s.pr.Issue+"/timeline", nil, &events)
		return strings.Contains(fmt.Sprint(events), string(head))
	})
	s.stranger.Review(s.pr, "COMMENT", "", "Slow, and with no commit.")
	s.colleague.Review(s.pr, "COMMENT", head, "In time again.")
	s.colleague.Review(s.pr, "COMMENT", "--not-a-commit", "Odd.")
	var commits []review.SHA
	for _, r := range s.Snapshot().Reviews {
		commits = append(commits, r.Commit)
	}
	s.Equal("the commits", commits)([]review.SHA{s.Head, "", head, ""})
}

func TestRequiredChecksAreGlobs(t *testing.T) {
	s := newScene(t)
	s.w.protect("ma*", body{
		"enable_push": true, "enable_status_check": true, "status_check_contexts": []string{"CI / *", "{lint,vet}"}, "block_on_outdated_branch": true,
	})
	s.colleague.Status(s.w.repo, s.Head, "CI / test (a/b)", "success")
	got := s.Await(review.MergeBlocked)
	s.Equal("one glob unmatched", got.Rules.RequiredChecks, got.Checks[0].Required)([]string{"CI / test (a/b)", "{lint,vet}"}, true)
	s.colleague.Status(s.w.repo, s.Head, "vet", "warning")
	s.Equal("both matched", s.Await(review.MergeClean).Rules.RequiredChecks)([]string{"CI / test (a/b)", "vet"})

	s.Commit("main", "other.go", "other\n")
	s.Equal("a writer cannot read the rule", s.Await(review.MergeClean).PR.LacksBase)(true)
	s.Client = s.w.as(s.w.repo.Admin)
	s.Equal("an admin can", s.Await(review.MergeBehind).PR.LacksBase)(false)
}

func TestOnlyAnAdminSeesTheRuleForSignatures(t *testing.T) {
	s := newScene(t)
	s.w.protect("main", body{"require_signed_commits": true})
	s.Equal("a writer", s.Snapshot().Rules.Commits.Signed)(false)
	s.Client = s.w.as(s.w.repo.Admin)
	s.Equal("an admin", s.Snapshot().Rules.Commits.Signed)(true)
}

func TestOnlyAnAnsweredSummonsIsWithdrawn(t *testing.T) {
	s := newScene(t)
	s.w.protect("main", body{"block_on_official_review_requests": true})
	ctx, pr, bot := s.Context(), s.Await(review.MergeClean).PR, s.w.repo.Member("bot", "write")
	s.OK(s.Client.Summon(ctx, pr, review.Summons{Request: bot.Login}))
	s.Refused(s.Merge(pr, review.Squash), "official review requests")

	bot.Comment(s.pr, "No problems.")
	s.viewer.Call("POST", s.pr.Path+"/requested_reviewers", body{"reviewers": []string{s.colleague.Login}}, nil)
	s.colleague.Comment(s.pr, "I will look tomorrow.")
	s.Refused(s.Merge(pr, review.Squash), "official review requests")

	s.colleague.Review(s.pr, "COMMENT", s.Head, "Done.", remark(1, "Nice."))
	s.OK(s.Merge(pr, review.Squash))
}

func TestARenamedRepositoryAnswersWithItsNewName(t *testing.T) {
	s := newScene(t)
	_, renamed := forge.Renamed(s.Snapshot().PR)
	s.Equal("before", renamed)(false)
	s.w.repo.Admin.Call("PATCH", s.w.repo.Path, body{"name": "store"}, nil)
	now, renamed := forge.Renamed(s.Snapshot().PR)
	s.Equal("after", now.Name, renamed)("store", true)
}

func TestARequestToATeamAndAWithdrawnOne(t *testing.T) {
	s := newScene(t)
	owner, org := s.w.repo.Admin, "org-of-"+s.w.repo.Owner
	owner.Call("POST", "/orgs", body{"username": org}, nil)
	owner.Call("POST", "/orgs/"+org+"/repos", body{"name": "shop", "auto_init": true, "readme": "Default", "default_branch": "main"}, nil)
	repo := owner.Repo(org, "shop")
	owner.Branch(repo, "topic", "main")
	owner.Commit(repo, "topic", giteatest.Files{"a": "b"})
	pr := owner.OpenPR(repo, "topic", "main", "For a team")
	owner.Call("PUT", repo.Path+"/collaborators/"+s.colleague.Login, body{"permission": "write"}, nil)
	owner.Call("POST", pr.Path+"/requested_reviewers", body{"reviewers": []string{s.colleague.Login}, "team_reviewers": []string{"Owners"}}, nil)
	owner.Call("DELETE", pr.Path+"/requested_reviewers", body{"reviewers": []string{s.colleague.Login}}, nil)
	got := must(s.w.as(owner).Snapshot(s.Context(), pr.Ref)).Requests
	s.Equal("the person's", len(got), got[0].Reviewer.Login, got[0].Withdrawn, got[0].Team)(2, s.colleague.Login, true, false)
	s.Equal("the team's", got[1].Withdrawn, got[1].Team)(false, true)
}

func TestAForkAndItsBranch(t *testing.T) {
	s := newScene(t)
	guest := s.stranger.WithScopes("all")
	fork := guest.Fork(s.w.repo)
	s.Until("the fork", func() bool { return guest.Try("GET", fork.Path+"/branches/fix/cart", nil, nil) == nil })
	head := guest.Commit(fork, "fix/cart", giteatest.Files{"guest.go": "guest\n"})
	theirs := guest.OpenPR(s.w.repo, guest.Login+":fix/cart", "main", "[WIP] From a guest")
	s.w.gitAsked = 0
	for _, allowed := range []bool{false, true} {
		guest.Call("PATCH", theirs.Path, body{"allow_maintainer_edit": allowed}, nil)
		pr := s.SnapshotOf(theirs.Ref).PR
		s.Equal("the fork's", pr.Fork, pr.CanPush, pr.HeadURL, pr.Author.Writer, pr.Draft, pr.MergeState)(true, allowed, fork.URL+".git", false, true, review.MergeBlocked)
	}
	s.Equal("how often git was asked about one head and base", s.w.gitAsked)(1)
	for name, want := range map[string]review.Ref{"fix/cart": s.Ref, guest.Login + ":fix/cart": theirs.Ref} {
		link, _, err := s.Client.PRForBranch(s.Context(), s.Repo(), name)
		s.Equal(name, link.Ref, err)(want, nil)
	}

	guest.Call("DELETE", fork.Path, nil, nil)
	pr := s.SnapshotOf(theirs.Ref).PR
	s.Equal("once the fork is gone", pr.Head, pr.HeadURL, pr.BranchGone, pr.CanPush)(head, "", true, false)
}

func TestABranchIsDeletedOnlyWhereItWasMerged(t *testing.T) {
	s := newScene(t)
	s.w.repo.Admin.Call("PATCH", s.w.repo.Path, body{
		"has_pull_requests": true, "default_delete_branch_after_merge": true, "allow_fast_forward_only_merge": true,
		"allow_squash_merge": false, "allow_merge_commits": false, "allow_rebase": false, "allow_rebase_explicit": false,
	}, nil)
	got := s.Await(review.MergeClean)
	s.Equal("the rules", got.Rules.Methods, got.Rules.DeletesBranch)([]review.MergeMethod{review.Rebase}, false)
	s.Refused(s.Merge(got.PR, review.Squash), "merge style")
	s.OK(s.Merge(got.PR, review.Rebase))
	s.OK(s.Client.Merge(s.Context(), got.PR, review.Rebase)) // as after a reply that was lost

	s.w.protect("fix/cart", body{"enable_push": true})
	s.Equal("a protected branch is kept", errors.Is(s.Client.DeleteBranch(s.Context(), got.PR), review.ErrLongLived))(true)
	s.w.repo.Admin.Call("DELETE", s.w.repo.Path+"/branch_protections/fix%2Fcart", nil, nil)

	s.intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method != http.MethodGet {
			s.Commit("fix/cart", "late.go", "just in time\n")
		}
		return next.RoundTrip(r)
	})
	s.Equal("a push at the last moment", s.Client.DeleteBranch(s.Context(), got.PR), s.Snapshot().PR.BranchGone)(review.ErrHeadMoved, false)
}

func TestTeamsThatOnlyReadHaveNoSay(t *testing.T) {
	s := newScene(t)
	owner, org := s.w.repo.Admin, "org-of-"+s.w.repo.Owner
	owner.Call("POST", "/orgs", body{"username": org}, nil)
	owner.Call("POST", "/orgs/"+org+"/repos", body{"name": "shop", "private": true, "auto_init": true, "readme": "Default", "default_branch": "main"}, nil)
	repo, other := owner.Repo(org, "shop"), s.w.server.Account(t, "other")
	addTeam := func(name, code string, members ...*giteatest.Account) {
		var team struct{ ID int64 }
		owner.Call("POST", "/orgs/"+org+"/teams", body{
			"name": name, "includes_all_repositories": true, "units_map": body{"repo.code": code, "repo.pulls": code, "repo.issues": code},
		}, &team)
		for _, member := range members {
			owner.Call("PUT", fmt.Sprint("/teams/", team.ID, "/members/", member.Login), nil, nil)
		}
	}
	writers := func(as *giteatest.Account) (writes []bool) {
		for _, person := range []*giteatest.Account{s.colleague, other, s.stranger} {
			writes = append(writes, must(s.w.as(as).Permission(s.Context(), repo.Repo, person.Login)).Writes())
		}
		return writes
	}
	addTeam("ours", "write", s.viewer, s.colleague)
	addTeam("theirs", "write", other)
	s.Equal("where every team writes", writers(s.viewer))([]bool{true, true, false})
	addTeam("readers", "read", s.stranger)
	s.Equal("with a team of readers", writers(s.viewer))([]bool{false, false, false})
	s.Equal("with the scope for teams", writers(s.viewer.WithScopes("write:repository", "read:user", "read:organization")))([]bool{true, false, false})
	s.Equal("as an admin", writers(owner))([]bool{true, true, false})

	s.viewer.Branch(repo, "topic", "main")
	head := s.viewer.Commit(repo, "topic", giteatest.Files{"a": "b"})
	pr := s.stranger.OpenPR(repo, "topic", "main", "Opened by a reader")
	other.Review(pr, "REQUEST_CHANGES", head, "No.")
	got := s.SnapshotOf(pr.Ref)
	s.Equal("on a pull request", got.PR.Author.Writer, got.Reviews[0].Author.Writer)(false, true)
}

func TestFailuresNameTheirCure(t *testing.T) {
	s := newScene(t)
	ctx, pr := s.Context(), s.Snapshot().PR
	_, err := s.w.connect(gitea.Options{Token: "not-a-token"}).Snapshot(ctx, s.Ref)
	s.Refused(err, "GITEA_TOKEN")
	_, err = s.w.as(s.viewer.WithScopes("write:repository", "read:user")).Snapshot(ctx, s.Ref)
	s.Refused(err, "write:issue")
	_, err = s.Client.CreateRepo(ctx, review.Repo{Owner: s.viewer.Login, Name: "new"}, true)
	s.Refused(err, "also has the scope write:user")
	s.Refused(s.w.as(s.stranger).Merge(ctx, pr, review.Squash), "not allowed")
	read, err := s.w.as(s.stranger).Snapshot(ctx, s.Ref)
	s.Equal("a reader's snapshot", read.Gaps, read.PR.CanMerge, read.PR.CanPush, read.PR.Author.Writer, err)([]string{}, false, false, true, nil)

	s.OK(s.w.connect(gitea.Options{Token: s.viewer.Token, SummonsToken: s.colleague.Token}).Summon(ctx, pr, review.Summons{Comment: "/review"}))
	s.Equal("the summoner", s.Snapshot().Comments[0].Author.Login)(s.colleague.Login)
	found, err := gitea.Probe(ctx, nil, s.w.server.URL+"/")
	s.Equal("the probe", found, err)(true, nil)

	for _, part := range []string{"/timeline", "/reviews", "/statuses", "/reactions", "/branches/main", "/assignees", "/teams", "/pulls", "/version"} {
		s.w.clock.Advance(forge.SettingsLife)
		s.intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
			if strings.HasSuffix(r.URL.Path, part) {
				return reply(r, http.StatusBadGateway, nil, "")
			}
			return next.RoundTrip(r)
		})
		must(s.Client.Changed(ctx, s.Ref))
		got, err := s.Client.Snapshot(ctx, s.Ref)
		s.Equal("without "+part, len(got.Gaps), err, must(s.Client.Changed(ctx, s.Ref)))(1, nil, true)
	}
	s.intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if strings.HasSuffix(r.URL.Path, "/statuses") {
			return reply(r, http.StatusTooManyRequests, nil, "")
		}
		return next.RoundTrip(r)
	})
	_, err = s.Client.Snapshot(ctx, s.Ref)
	s.Equal("a limit is an error, and no gap", errors.As(err, new(*review.LimitError)))(true)
}

// No later Gitea is at hand, so its version and its one new route are faked.
func TestALaterGiteaResolvesThreads(t *testing.T) {
	s := newScene(t)
	s.stranger.Review(s.pr, "COMMENT", s.Head, "One.", remark(2, "Wrong."))
	var resolved []string
	s.intercept(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/version"):
			return reply(r, http.StatusOK, nil, `{"version": "1.26.0"}`)
		case strings.HasSuffix(r.URL.Path, "/resolve"):
			resolved = append(resolved, r.Method+" "+r.URL.Path)
			return reply(r, http.StatusNoContent, nil, "")
		}
		return next.RoundTrip(r)
	})
	got := s.Snapshot()
	thread := got.Threads[0]
	written := s.Client.WriteThreads(s.Context(), got.PR, []review.ThreadWrite{{Thread: thread.ID, Body: "Fixed.", Resolve: true}})
	s.Equal("the thread", thread.CanResolve, written)(true, []review.ThreadWritten{{Replied: true, Resolved: true}})
	s.Equal("the call", resolved)([]string{"POST /api/v1" + s.w.repo.Path + "/pulls/comments/" + thread.ID + "/resolve"})
}
