package forgetest

import (
	"slices"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

func ownPulls(s *Scene) {
	s.Commit("later", "later.go", "later\n")
	draft := s.Open(forge.NewPR{Title: "Later", Head: "later", Base: "main", Draft: true})
	list := func() []forge.OwnPR {
		own, err := s.Client.OwnPRs(s.Context())
		s.OK(err)
		slices.SortFunc(own, func(a, b forge.OwnPR) int { return a.Ref.Number - b.Ref.Number })
		return own
	}
	own := list()
	s.Equal("how many", len(own))(2)
	s.Equal("the first", own[0].Ref, own[0].Draft, own[0].Archived, own[0].UpdatedAt.IsZero())(s.Ref, false, false, false)
	s.Equal("the draft", own[1].Ref, own[1].Draft)(draft, true)

	s.OK(s.Merge(s.Await(review.MergeClean).PR, review.Squash))
	s.Until("the merged one to leave the list", func() bool { own = list(); return len(own) == 1 })
	s.Equal("what is left", own[0].Ref)(draft)
}
