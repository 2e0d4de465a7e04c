package forgetest

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

func account(s *Scene) {
	ctx := s.Context()
	viewer, err := s.Client.Viewer(ctx)
	s.Equal("the viewer", viewer, err)(review.Actor{Login: s.Login(Viewer)}, nil)
	s.Equal("the host and name", s.Client.Host(), s.Client.Name())(s.Repo().Host, s.Snapshot().Forge.Name)
	token, err := s.Client.Token(ctx, s.Repo())
	s.Equal("a token", token != "", err)(true, nil)

	elsewhere := s.Ref
	elsewhere.Host = "elsewhere.invalid"
	token, err = s.Client.Token(ctx, elsewhere.Repo)
	s.Refused(err, elsewhere.Host)
	s.Equal("the token for another host", token)("")
	_, err = s.Client.Snapshot(ctx, elsewhere)
	s.Refused(err, elsewhere.Host)
}

func repositories(s *Scene) {
	ctx := s.Context()
	info, err := s.Client.Repository(ctx, s.Repo())
	s.Equal("the repository", info.Repo, info.DefaultBranch, info.Permission, info.URL+".git", err)(s.Repo(), "main", forge.PermissionWrite, s.Snapshot().PR.BaseURL, nil)

	own := review.Repo{Host: s.Repo().Host, Owner: s.Login(Viewer), Name: "new"}
	_, err = s.Client.Repository(ctx, own)
	s.Refused(err, "check the name")
	made, err := s.Client.CreateRepo(ctx, own, true)
	s.Equal("the new one", made.Private, made.Permission, strings.HasSuffix(made.URL, "/"+own.String()), err)(true, forge.PermissionAdmin, true, nil)
	info, err = s.Client.Repository(ctx, own)
	s.Equal("read back", info, err)(made, nil)
	_, err = s.Client.CreateRepo(ctx, own, true)
	s.Refused(err, "another name")
	listed, err := s.Client.Repositories(ctx, own.Owner)
	s.Equal("the owner's", listed, err)([]review.Repo{own}, nil)
	_, found, err := s.Client.FileAt(ctx, own, "", "README.md")
	s.Equal("a file in an empty one", found, err)(false, nil)
	survey, err := s.Client.Recent(ctx, own)
	s.Equal("its survey", survey, err)(forge.Survey{}, nil)
}

func permissions(s *Scene) {
	for login, writes := range map[string]bool{
		s.Login(Viewer): true, strings.ToUpper(s.Login(Colleague)): true, s.Repo().Owner: true,
		s.Login(Stranger): false, "nobody-at-all": false, "": false, "../user": false,
	} {
		permission, err := s.Client.Permission(s.Context(), s.Repo(), login)
		s.Equal(login+" writes", permission.Writes(), err)(writes, nil)
	}
}

func files(s *Scene) {
	ctx := s.Context()
	s.Commit("main", "docs/a.txt", "text")
	s.Commit("main", ".github/workflows/ci.yml", "on: push")
	for _, file := range []struct{ ref, path, text string }{
		{"", "docs/a.txt", "text"}, {branch, "cart.go", cart}, {string(s.Head), "cart.go", cart}, {"main", "cart.go", ""}, {"no-branch", "cart.go", ""},
	} {
		content, found, err := s.Client.FileAt(ctx, s.Repo(), file.ref, file.path)
		s.Equal(file.ref+":"+file.path, string(content), found, err)(file.text, file.text != "", nil)
	}
	_, _, err := s.Client.FileAt(ctx, s.Repo(), "", "docs")
	s.Refused(err, "plain file")
	_, _, err = s.Client.FileAt(ctx, s.Repo(), "", "../other")
	s.Equal("a path that leads out fails", err != nil)(true)
	survey, err := s.Client.Recent(ctx, s.Repo())
	s.Equal("the workflows", survey.Workflows, err)([]forge.Workflow{{Name: "ci.yml", Text: "on: push"}}, nil)
}

func findingPulls(s *Scene) {
	ctx := s.Context()
	s.Commit("later", "later.go", "later\n")
	draft := s.Open(forge.NewPR{Title: "Later", Head: "later", Base: "main", Draft: true})
	s.Equal("a draft", s.SnapshotOf(draft).PR.Draft)(true)
	_, err := s.Client.CreatePR(ctx, s.Repo(), forge.NewPR{Title: "Again", Head: branch, Base: "main"})
	s.Refused(err, "no pull request is open")
	for head, want := range map[string]review.Ref{branch: s.Ref, "later": draft, "main": {}, s.Login(Stranger) + ":" + branch: {}} {
		link, found, err := s.Client.PRForBranch(ctx, s.Repo(), head)
		s.Equal("the pull request for "+head, link.Ref, found, err)(want, want.Number != 0, nil)
	}

	s.Comment(Colleague, s.Ref, "/buddhi")
	s.Review(Colleague, s.Ref, review.ReviewCommented, s.Head, "Fine.")
	s.Check(s.Ref, s.Head, "test", review.CheckPassed)
	open, err := s.Client.OpenPRs(ctx, s.Repo())
	s.OK(err)
	slices.SortFunc(open, func(a, b forge.OpenPR) int { return a.Ref.Number - b.Ref.Number })
	s.Equal("the open ones", len(open), open[1].Draft)(2, true)
	s.Equal("the first", open[0].Ref, open[0].Head, open[0].Author.Login, Bodies(open[0].Comments))(s.Ref, s.Head, s.Login(Viewer), []string{"/buddhi"})

	survey, err := s.Client.Recent(ctx, s.Repo())
	s.OK(err)
	s.Equal("the survey's order", survey.PRs[0].Number, survey.PRs[1].Number)(draft.Number, s.Ref.Number)
	old := survey.PRs[1]
	s.Equal("its oldest", old.Head, Bodies(old.Comments), old.Reviews[0].Body, old.Checks[0].Name)(s.Head, []string{"/buddhi"}, "Fine.", "test")
}
