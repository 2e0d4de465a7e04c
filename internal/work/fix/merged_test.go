package fix

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestAMergeIsFoundByItsContent(t *testing.T) {
	for name, merge := range map[string]string{
		"none": "", "squash": "merge --squash topic", "merge": "merge --no-commit topic", "rebase": "cherry-pick main..topic", "fast-forward": "reset --hard topic",
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.Commit(files{"a.txt": edited("bug", "topic")})
			pr := s.PR()
			s.Git("switch", "main")
			s.Commit(files{"before.txt": "other\n"})
			var want review.SHA
			if merge != "" {
				s.Git(strings.Fields(merge)...)
				if name == "squash" || name == "merge" {
					s.Commit(nil)
				}
				want = review.SHA(s.Git("rev-parse", "HEAD"))
			}
			s.Commit(files{"a.txt": edited("bug", "later")})
			for _, onto := range []review.SHA{pr.Base, review.SHA(strings.Repeat("1", len(pr.Base)))} {
				if got, err := s.Merged(t.Context(), pr, onto); got != want || err != nil {
					t.Errorf("since %s: got %q and %v, want %q", onto, got, err, want)
				}
			}
		})
	}
}
