package publish

import (
	"strings"
	"testing"
)

func TestLikelyTargets(t *testing.T) {
	for _, c := range []struct{ name, branch, refs, want string }{
		{"a pushed branch", "x", "heads/main heads/x>remotes/origin/x remotes/origin/main remotes/origin/x", "main origin/main"},
		{"a fork", "x", "heads/x remotes/origin/master remotes/upstream/master", "origin/master upstream/master"},
		{"the default branch", "main", "heads/develop heads/main>remotes/origin/main heads/master remotes/origin/main", "origin/main"},
		{"an unusual default", "x", "heads/stable heads/x remotes/origin/HEAD=remotes/origin/stable remotes/origin/stable", "stable origin/stable"},
		{"a stacked branch", "x", "heads/below heads/main heads/other heads/x>heads/below", "below main"},
		{"a name that ends like a trunk's", "x", "heads/fix/main heads/x remotes/origin/fix/main", ""},
		{"a clone of one branch", "x", "heads/x>remotes/origin/x remotes/origin/x", "origin/x"},
		{"an upstream that is gone", "x", "heads/x>remotes/origin/x", ""},
	} {
		var listing strings.Builder
		for ref := range strings.FieldsSeq(c.refs) {
			line := strings.NewReplacer("=", "\trefs/", ">", "\t\trefs/").Replace(ref)
			listing.WriteString("refs/" + line + strings.Repeat("\t", 2-strings.Count(line, "\t")) + "\n")
		}
		var got []string
		for _, ref := range likelyTargets(listing.String(), c.branch, "") {
			got = append(got, shortRef(ref))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
