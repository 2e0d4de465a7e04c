package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// file takes its lines from words, to keep the cases short.
func file(before, after string) File {
	return File{From: "f", To: "f", Before: lines(before), After: lines(after)}
}

func lines(words string) string { return strings.ReplaceAll(words, " ", "\n") + "\n" }

func FuzzHunksRebuildTheFile(f *testing.F) {
	f.Add("a\nb\nc\n", "a\nx\nc\nd")
	f.Add("", "a\r\n")
	f.Add("a\na\nb\n", "b\na\n")
	f.Add(strings.Repeat("a\nb\nc\n", 200), strings.Repeat("c\nb\na\nx\n", 150))
	f.Fuzz(func(t *testing.T, before, after string) {
		old, want := Lines(before), Lines(after)
		hunks := File{Before: before, After: after}.Hunks()
		var got []string
		at := 0
		for _, h := range hunks {
			got, at = append(append(got, old[at:h.At]...), h.Added...), h.At+len(h.Removed)
		}
		if got = append(got, old[at:]...); !slices.Equal(got, want) {
			t.Fatalf("rebuilt %q, want %q", got, want)
		}
		for i, line := range old {
			if now, kept := Follow(hunks, i+1); kept && want[now-1] != line {
				t.Fatalf("line %d, %q, was followed to %q", i+1, line, want[now-1])
			}
		}
	})
}

func TestConformed(t *testing.T) {
	for _, c := range [][3]string{
		{"a\r\nb\r\n", "a\nx\ny\nb\n", "a\r\nx\r\ny\r\nb\r\n"},
		{"a\r\nb", "a\nb\nc", "a\r\nb\r\nc"},
		{"a\r\nb\nc\r\nd\n", "a\nc\nd\ne\n", "a\r\nc\r\nd\ne\n"},
		{"a\n", "\ufeffa\r\nb\r\n", "a\nb\n"},
		{"\xe9\xe8\na\n", "\ufffd\ufffd\nb\n", "\xe9\xe8\nb\n"},
		{"\ufeffa\r\n", "a\n", "a\n"},
	} {
		if got := (File{Before: c[0], After: c[1]}).Conformed(); got != c[2] {
			t.Errorf("%q saved as %q gives %q", c[0], c[1], got)
		}
	}
}

func FuzzConformedKeepsTheEdit(f *testing.F) {
	f.Add("\ufeffa\r\nb\xe9\r\nc", "x\nb\ufffd\nc\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		edit := File{Before: before, After: after}
		got := edit.Conformed()
		if !edit.Garbles() && !strings.Contains(before+after, byteOrderMark) && !slices.Equal(Lines(got), Lines(after)) {
			t.Errorf("got %q", got)
		}
	})
}

func TestManyInsertionsRemoveNothing(t *testing.T) {
	var f File
	for i := range 300 {
		old := fmt.Sprintf("func Old%d() {\n\tcheck()\n}\n\n", i)
		f.Before += old
		f.After += old + fmt.Sprintf("func New%d() {\n\tcheck()\n}\n\n", i)
	}
	for _, h := range f.Hunks() {
		if len(h.Removed) > 0 {
			t.Fatalf("line %d counts as removed: %q", h.At+1, h.Removed[0])
		}
	}
}

func TestDigestGoesByChangedLinesAlone(t *testing.T) {
	digest := Diff{file("a x b", "a y b")}.Digest()
	if moved := (Diff{file("top a x b", "top a y b")}).Digest(); moved != digest {
		t.Error("the same change further down has another digest")
	}
	if other := (Diff{file("a x b", "a z b")}).Digest(); other == digest {
		t.Error("another change has the same digest")
	}
}

func TestUndoes(t *testing.T) {
	for _, c := range []struct {
		name         string
		earlier, now File
		want         bool
	}{
		{"restores", file("a x b", "a y b"), file("a y b", "a x b"), true},
		{"restores and adds more", file("a x b", "a y b"), file("top a y b", "top a x note b"), true},
		{"refines", file("a x b", "a y b"), file("a y b", "a z b"), false},
		{"drops an insertion", file("a b", "a guard b"), file("a guard b", "a b"), true},
		{"refines an insertion", file("a b", "a guard b"), file("a guard b", "a better b"), false},
		{"brings a deletion back", file("a log b c d", "a b c d"), file("a b c d", "a log b c d"), true},
		{"adds the same line elsewhere", file("a log b c d", "a b c d"), file("a b c d", "a b c log d"), false},
		{"only brackets", file("a b", "a } b"), file("a } b", "a b"), false},
	} {
		if got := (Diff{c.now}).Undoes(Diff{c.earlier}); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}

func TestLostBetween(t *testing.T) {
	for _, c := range []struct {
		name     string
		fix      File
		had, now string
		want     bool
	}{
		{"reverted", file("a x b", "a y b"), "a y b", "a x b", true},
		{"overwritten", file("a x b", "a y b"), "a y b", "a z b", true},
		{"edit nearby", file("a x b", "a y b"), "a y b", "top c y d", false},
		{"moved", file("a x b c", "a y b c"), "a y b c", "a b c y", false},
		{"indented", file("a x b", "a y b"), "a y b", "a \ty b", false},
		{"a twin goes", file("y a x b", "y a y b"), "y a y b", "a y b", false},
		{"replaced by a later fix", file("a x b", "a y b"), "a z b", "top a z b", false},
		{"deletion undone", file("a log b", "a b"), "a b", "a log b", true},
		{"indentation undone", file("a x b", "a \tx b"), "a \tx b", "a x b", true},
		{"order undone", file("a use lock b", "a lock use b"), "a lock use b", "a use lock b", true},
	} {
		if got := c.fix.LostBetween(lines(c.had), lines(c.now), false); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
		if got := c.fix.LostBetween(lines(c.had), lines(c.now), true); got != (c.want && c.name != "overwritten") {
			t.Errorf("%s, by a commit on top: got %v", c.name, got)
		}
	}
}
