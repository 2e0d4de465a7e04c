package publish

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
)

func TestCommitsConform(t *testing.T) {
	testenv.Program(t, "ssh-keygen")
	const key = "ssh-keygen -q -t ed25519 -N '' -f .git/key; git config gpg.format ssh; git config user.signingKey .git/key"
	pattern := []review.Pattern{{Operator: review.StartsWith, Text: "feat"}}
	for name, c := range map[string]struct {
		story string
		rules review.CommitRules
		want  string // in the commit, or in the refusal
	}{
		"a setting":   {story: "git config format.signOff yes", want: "Signed-off-by: author"},
		"a habit":     {story: "git commit -q --amend -s --no-edit; git push -qf", want: "Signed-off-by: author"},
		"a signature": {story: key, rules: review.CommitRules{Signed: true}, want: "BEGIN SSH SIGNATURE"},
		"a title":     {story: "true", rules: review.CommitRules{Message: pattern}, want: "message must start with `feat`"},
		"an address":  {story: "true", rules: review.CommitRules{AuthorEmail: pattern}, want: "author address must start with `feat`"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, "cloned; "+c.story+"; echo new > new")
			p, err := w.plan(Request{})
			if err == nil {
				p, err = w.Conform(t.Context(), p, c.rules)
			}
			if err == nil {
				err = w.Apply(t.Context(), p)
			}
			got := w.sh("git cat-file commit HEAD")
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}
