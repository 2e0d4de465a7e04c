package giteatest

import (
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestMain(m *testing.M) { defer Stop(); m.Run() }

func TestAWriterOpensAPullRequest(t *testing.T) {
	repo := Start(t).Account(t, "acme", "all").NewRepo("shop")
	alice := repo.Member("alice", "write")
	alice.Branch(repo, "prices", "main")
	head := alice.Commit(repo, "prices", Files{"README.md": "Shop\n", "cart.py": "pass\n"})
	pr := alice.OpenPR(repo, "prices", "main", "Add a cart")

	var got struct{ Head struct{ SHA review.SHA } }
	if alice.Call("GET", pr.Path, nil, &got); got.Head.SHA != head {
		t.Errorf("the head is %s, want %s", got.Head.SHA, head)
	}
	if alice.Try("GET", repo.Path+"/branch_protections", nil, nil) == nil {
		t.Error("a writer could read what only an admin may")
	}
}
