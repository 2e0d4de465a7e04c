package git

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/review"
)

func spoil(t *testing.T, dir, pattern string, change func([]byte) []byte) {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(dir, pattern))
	if len(names) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, name := range names {
		content, err := os.ReadFile(name)
		ok(t, err)
		ok(t, os.Remove(name))
		if change != nil {
			ok(t, os.WriteFile(name, change(content), 0o600))
		}
	}
}

func TestADamagedCloneIsMadeAgain(t *testing.T) {
	junk := func(b []byte) []byte { return bytes.Repeat([]byte("?"), len(b)) }
	for name, test := range map[string]struct {
		pattern string
		change  func([]byte) []byte
	}{
		"no HEAD":           {"HEAD", nil},
		"a spoilt config":   {"config", junk},
		"no packs":          {"objects/pack/*", nil},
		"a short pack":      {"objects/pack/*.pack", func(b []byte) []byte { return b[:len(b)/2] }},
		"a spoilt index":    {"objects/pack/*.idx", junk},
		"a flipped byte":    {"objects/pack/*.pack", func(b []byte) []byte { b[20] ^= 0xff; return b }},
		"empty refs":        {"refs/pr/*/*", func([]byte) []byte { return nil }},
		"empty new objects": {"objects/??/*", func([]byte) []byte { return nil }},
	} {
		t.Run(name, func(t *testing.T) {
			remote, cache := setUp(t)
			ctx, pr := t.Context(), remote.PR()
			// The first clone stays open, as a loop's does.
			first, folder := checkOut(t, cache, pr)
			fix := commit(t, folder, files{"a.txt": "fixed\n"})
			spoil(t, first.dir, test.pattern, test.change)

			try := func() (review.PushResult, error) {
				clone, err := cache.Open(ctx, pr)
				ok(t, err)
				defer clone.Close()
				if err := clone.Need(ctx, pr.Head); err != nil {
					return "", err
				}
				if err := folder.Reset(ctx, pr.Head); err != nil {
					return "", err
				}
				return clone.Push(ctx, pr.Head, fix)
			}
			ok(t, atomicfile.RemoveAll(folder.Dir()))
			ok(t, os.Mkdir(folder.Dir(), 0o700))
			result, err := try()
			if err != nil {
				result, err = try()
			}
			// Where git can do without what was damaged, the fix survives.
			if result == review.PushLanded && strings.TrimSpace(remote.Bare("show", "topic:a.txt")) == "fixed" {
				return
			}
			if err != nil || result != review.PushLost {
				t.Fatalf("got %q, %v", result, err)
			}
			wantPush(t, first, pr.Head, commit(t, folder, files{"a.txt": "fixed again\n"}), review.PushLanded)
		})
	}
}

func TestASoundCloneKeepsItsUnpushedFix(t *testing.T) {
	remote, cache := setUp(t)
	pr := remote.PR()
	clone, folder := checkOut(t, cache, pr)
	fix := commit(t, folder, files{"a.txt": "fixed\n"})
	// Git objects to this commit, and any clone of its history would have it.
	odd, err := clone.run(t.Context(), call{
		args:  []string{"hash-object", "-w", "--literally", "-t", "commit", "--stdin"},
		stdin: "tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904\nauthor nobody 1 +0000\ncommitter nobody 1 +0000\n\nOld\n",
	})
	ok(t, err)
	if remade, err := cache.Mend(t.Context(), pr.Ref.Repo); remade || err != nil {
		t.Fatalf("with commit %s: %v, %v", odd, remade, err)
	}
	wantPush(t, clone, pr.Head, fix, review.PushLanded)
}
