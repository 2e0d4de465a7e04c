package fix

import (
	"errors"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestRevert(t *testing.T) {
	cured := edited("bug", "cure")
	for name, c := range map[string]struct {
		later           files
		sharing         []review.Landed
		a, b            string
		partly, nothing bool
		refused         string
	}{
		"later work stays":            {later: files{"a.txt": cured + "ten\n"}, a: source + "ten\n", b: source},
		"another file's fix stays":    {sharing: []review.Landed{{Path: "b.txt"}}, a: source, b: cured, partly: true},
		"fixes that cannot be parted": {sharing: []review.Landed{{Path: "a.txt"}}, a: source, b: source},
		"it is out already":           {later: files{"a.txt": source, "b.txt": source}, nothing: true},
		"a conflict":                  {later: files{"a.txt": edited("bug", "better")}, refused: "the same lines of a.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.Commit(files{"a.txt": cured, "b.txt": cured})
			fix := review.Landed{Point: "p1", Commit: s.PR().Head, Path: "a.txt"}
			if c.later != nil {
				s.Commit(c.later)
			}
			pr := s.PR()
			got, err := s.Revert(t.Context(), review.RevertRequest{PR: pr, Fix: fix, Sharing: c.sharing})
			if c.refused != "" {
				if !errors.As(err, new(*review.RefusedError)) || !strings.Contains(err.Error(), c.refused) {
					t.Fatal(got, err)
				}
				return
			}
			if err != nil || got.Partly != c.partly || (got.Tip == "") != c.nothing {
				t.Fatal(got, err)
			}
			if c.nothing {
				return
			}
			s.push(pr, review.FixReport{Tip: got.Tip}, nil)
			if a, b := s.Git("show", "HEAD:a.txt"), s.Git("show", "HEAD:b.txt"); a != strings.TrimSpace(c.a) || b != strings.TrimSpace(c.b) {
				t.Errorf("a.txt is %q, and b.txt %q", a, b)
			}
			if parents := s.Git("log", "-1", "--format=%P"); parents != string(pr.Head) {
				t.Errorf("its parents are %s", parents)
			}
		})
	}
}
