package fix

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

// stack puts topic on a branch that changes a line which topic changes again. The lower then gains more, and lands on main.
func (s *shop) stack(method review.MergeMethod, later files) review.UpdateRequest {
	s.Git("switch", "-c", "lower", "main")
	over := s.Commit(files{"a.txt": edited("bug", "lower")})
	s.Git("switch", "-C", "topic")
	reviewed := s.Commit(files{"a.txt": edited("bug", "upper")})
	s.Git("switch", "lower")
	lower := review.Lower{Number: 7, Head: s.Commit(later)}
	s.Git("switch", "main")
	s.Commit(files{"other.txt": "other\n"})
	s.Git(map[review.MergeMethod][]string{
		review.Squash: {"merge", "--squash", "lower"}, review.MergeCommit: {"merge", "--no-commit", "lower"}, review.Rebase: {"cherry-pick", "main..lower"},
	}[method]...)
	lower.Commit = s.Commit(nil)
	s.Git("switch", "topic")
	return review.UpdateRequest{Tests: review.TestsSkip, Lower: lower, Reviewed: review.Proposal{Base: over, Head: reviewed}}
}

func (s *shop) restack(req review.UpdateRequest) review.FixReport {
	s.t.Helper()
	req.PR = s.PR()
	report, err := s.Update(s.t.Context(), req)
	return s.push(req.PR, report, err)
}

func (s *shop) text(path string) string { return s.Git("show", "HEAD:"+path) + "\n" }

func TestAnUpdateAfterTheLowersMergeKeepsBothSides(t *testing.T) {
	for _, method := range []review.MergeMethod{review.Squash, review.Rebase, review.MergeCommit} {
		t.Run(string(method), func(t *testing.T) {
			s := newShop(t) // its agent has no script, so a conflict would fail
			req := s.stack(method, files{"a.txt": edited("bug", "lower") + "fixed\n", "b.txt": "fixed\n"})
			report := s.restack(req)
			if s.text("a.txt") != edited("bug", "upper")+"fixed\n" || s.text("b.txt") != "fixed\n" || s.text("other.txt") != "other\n" || !report.SameDiff {
				t.Errorf("%+v gave\n%s", report, s.Git("diff", "main"))
			}
			if got := s.Git("show", "-s", "--format=%P"); got != string(req.Reviewed.Head+" "+req.Lower.Commit) {
				t.Errorf("its parents are %s", got)
			}
			s.onMain(files{"other.txt": "more\n"})
			if again := s.restack(req); again.Tip != report.Tip || !again.SameDiff {
				t.Errorf("a second time: %+v", again)
			}
		})
	}
}

func TestAReviewDoesNotHoldForAnotherDiff(t *testing.T) {
	t.Run("the lines around it have changed", func(t *testing.T) {
		s := newShop(t)
		report := s.restack(s.stack(review.Squash, files{"a.txt": strings.Replace(edited("bug", "lower"), "seven", " seven", 1)}))
		if report.SameDiff || report.Results[0].Outcome != review.FixApplied {
			t.Errorf("got %+v", report)
		}
	})
	t.Run("a true conflict", func(t *testing.T) {
		s := newShop(t)
		s.writes(files{"a.txt": edited("bug", "fixed upper")})
		report := s.restack(s.stack(review.Squash, files{"a.txt": edited("bug", "fixed")}))
		if report.SameDiff || s.text("a.txt") != edited("bug", "fixed upper") {
			t.Errorf("got %+v", report)
		}
	})
	t.Run("the base lacks the lower", func(t *testing.T) {
		s := newShop(t)
		req := s.stack(review.Squash, files{"b.txt": "fixed\n"})
		s.Git("push", "--force", s.Dir, "main:elsewhere", "main~:main")
		clone, err := s.open(t.Context(), s.PR(), req.Lower.Commit)
		if err != nil {
			t.Fatal(err)
		}
		clone.Close()
		if report := s.restack(req); report.SameDiff || report.Tip != req.Reviewed.Head {
			t.Errorf("got %+v", report)
		}
	})
}

func TestDiffsAreComparedInAllButTheirPlace(t *testing.T) {
	s := newShop(t)
	base := s.Commit(files{"logo.png": "\x00one"})
	change := func(commands ...string) review.Proposal {
		s.Git("reset", "--hard", string(base))
		for _, command := range commands {
			s.Git(strings.Fields(command)...)
		}
		s.Git("commit", "-m", "Change")
		s.Git("push", "--force", s.Dir, "HEAD")
		return review.Proposal{Base: base, Head: review.SHA(s.Git("rev-parse", "HEAD"))}
	}
	entry := func(mode, object, path string) string {
		return "update-index --add --cacheinfo " + mode + "," + object + "," + path
	}
	s.Commit(files{"two.png": "\x00two", "three.png": "\x00three"})
	two, three := s.Git("rev-parse", "HEAD:two.png"), s.Git("rev-parse", "HEAD:three.png")
	for name, pair := range map[string][2]string{
		"a binary file": {entry("100755", two, "logo.png"), entry("100755", three, "logo.png")},
		"a mode":        {entry("100644", two, "new"), entry("100755", two, "new")},
		"a rename":      {"mv old.txt one.txt", "mv old.txt other.txt"},
		"a submodule":   {entry("160000", strings.Repeat("1", len(base)), "lib"), entry("160000", strings.Repeat("1", len(base)-1)+"2", "lib")},
	} {
		reviewed := change(pair[0])
		clone, err := s.open(t.Context(), s.PR(), reviewed.Head)
		if err != nil {
			t.Fatal(err)
		}
		now := change(pair[1])
		if same, err := clone.SameDiff(t.Context(), reviewed, now); same || err != nil || !sameDiff(t.Context(), clone, now, now) {
			t.Errorf("%s: same is %v, with %v", name, same, err)
		}
		clone.Close()
	}
}
