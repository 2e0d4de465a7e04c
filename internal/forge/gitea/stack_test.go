package gitea_test

import (
	"testing"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
	"github.com/buddhi/buddhi/internal/review"
)

func TestDeletingAnUnmergedBaseMovesThePullRequestsOnIt(t *testing.T) {
	s := newScene(t)
	s.Commit("upper", "upper.go", "upper\n")
	upper := s.Open(forge.NewPR{Title: "Build on the cart", Head: "upper", Base: "fix/cart"})
	s.viewer.Call("DELETE", s.w.repo.Path+"/branches/fix/cart", nil, nil)
	var got review.Snapshot
	giteatest.Until(t, "the base to change", func() bool {
		got = must(s.Client.Snapshot(s.Context(), upper))
		return len(got.Gaps) == 0 && got.PR.BaseBranch == "main"
	})
	s.Equal("the upper one", got.PR.State, got.PR.Former.Number, got.PR.Former.Merged(), got.PR.Former.Deleted)(review.PROpen, s.Ref.Number, false, true)
}
