package fix

import (
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestATestOfTheBaseIsGuardedUnderItsNewName(t *testing.T) {
	const test = "def test_total():\n    cart = Cart()\n    assert cart.total() == 3\n"
	s := newShop(t)
	s.onMain(files{"test_old.py": test})
	wantOutcome(t, s.update(nil), "", review.FixApplied)
	s.Git("mv", "test_old.py", "test_new.py")
	s.Commit(files{"test_own.py": "def test_own():\n    assert own() == 1\n"})
	s.onMain(files{"test_old.py": "# The base branch has moved on.\n"})
	for path, want := range map[string]review.FixOutcome{"test_new.py": review.FixTripped, "test_own.py": review.FixApplied} {
		s.writes(files{path: "def test_nothing():\n    pass\n"})
		wantOutcome(t, s.fix(review.Task{Point: "p", Path: path}), "p", want)
	}
}
