package patch_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/patch"
)

func TestChanges(t *testing.T) {
	const head = "diff --git a/a b/a\n--- a/a\n+++ b/a\n"
	type spans = []review.Span
	for name, c := range map[string]struct {
		diff string
		want review.Changes
	}{
		"too large to show":      {"(too large to show)", review.Changes{"a": nil}},
		"binary":                 {"diff --git a/a b/a\nBinary files a/a and b/a differ\n", review.Changes{"a": nil}},
		"replaced":               {head + "@@ -1,3 +1,4 @@\n one\n-two\n+2\n+2.5\n three\n", review.Changes{"a": spans{{First: 2, Last: 3}}}},
		"two hunks":              {head + "@@ -1 +1,2 @@\n+0\n one\n@@ -9,2 +10,3 @@ f(a +7)\n nine\n+x\n ten\n", review.Changes{"a": spans{{First: 1, Last: 1}, {First: 11, Last: 11}}}},
		"removed":                {head + "@@ -4,3 +4,2 @@\n four\n-guard\n six\n", review.Changes{"a": spans{{First: 4, Last: 5}}}},
		"removed at the end":     {head + "@@ -1,2 +1 @@\n one\n-two\n\\ No newline at end of file\n", review.Changes{"a": spans{{First: 1, Last: 2}}}},
		"removed before a file":  {head + "@@ -1,2 +1 @@\n one\n-two\ndiff --git a/b b/b\n--- a/b\n+++ b/b\n@@ -0,0 +1 @@\n+x\n", review.Changes{"a": spans{{First: 1, Last: 2}}, "b": spans{{First: 1, Last: 1}}}},
		"code like a header":     {head + "@@ -1 +1,3 @@\n+++ b/other\n+@@ -1 +90 @@\n one\n", review.Changes{"a": spans{{First: 1, Last: 2}}}},
		"a quoted name":          {"diff --git x\n+++ \"b/caf\\303\\251\"\n@@ -0,0 +1 @@\n+x\n", review.Changes{"a": nil, "café": spans{{First: 1, Last: 1}}}},
		"a name that has spaces": {"diff --git x\n+++ b/my file\t\n@@ -0,0 +1 @@\n+x\r\n", review.Changes{"a": nil, "my file": spans{{First: 1, Last: 1}}}},
	} {
		if diff := cmp.Diff(c.want, patch.Changes(c.diff, []string{"a"})); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
