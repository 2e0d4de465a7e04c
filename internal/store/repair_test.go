package store_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const pageSize = 4096

func TestAnOlderFileIsCopiedBeforeItIsMigrated(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "it's.db")
	old := must(store.OpenAtFormat(ctx, path, 2))
	must(old.ExecContext(ctx, "INSERT INTO sequences VALUES ('questions', 7)"))
	ok(t, old.Close())
	for range 2 {
		ok(t, must(store.OpenSQLite(ctx, path)).Close())
	}
	equal(t, must(filepath.Glob(path+".format*")), []string{path + ".format-2"})
	if runtime.GOOS != "windows" {
		equal(t, must(os.Stat(path+".format-2")).Mode().Perm(), 0o600)
	}
	saved := must(store.OpenAtFormat(ctx, path+".format-2", 2))
	defer saved.Close()
	var format, value int
	ok(t, saved.QueryRowContext(ctx, "SELECT MAX(version_id), (SELECT value FROM sequences) FROM buddhi_format").Scan(&format, &value))
	equal(t, []int{format, value}, []int{2, 7})
}

// filled makes a file with a question and two journals of 100 records, and gives the first page of each table.
func filled(t *testing.T) (path string, roots map[string]int) {
	t.Helper()
	path, roots = filepath.Join(t.TempDir(), "buddhi.db"), map[string]int{}
	s := must(store.OpenSQLite(t.Context(), path))
	for _, ref := range []review.Ref{pr1, pr2} {
		records := slices.Repeat([]review.Record{record("noted")}, 100)
		for i := range records {
			records[i].Body = fmt.Appendf(nil, `{"text":"%d of %d.%s"}`, i+1, ref.Number, strings.Repeat(" ", 300))
		}
		ok(t, s.Append(t.Context(), leased(t, s, ref), 0, records))
	}
	save(t, s, offer("a", store.Deferred, 0.5))
	for _, name := range []string{"pull_requests", "sequences", "questions_of_pr"} {
		var root int
		ok(t, s.DB().QueryRowContext(t.Context(), "SELECT rootpage FROM sqlite_schema WHERE name = ?", name).Scan(&root))
		roots[name] = root - 1
	}
	ok(t, s.Close())
	return path, roots
}

func TestARepairKeepsWhatCanBeRead(t *testing.T) {
	path, roots := filled(t)
	whole := must(os.ReadFile(path))
	pageWith := func(text string) int { return bytes.LastIndex(whole, []byte(text)) / pageSize }
	overwrite := func(from, length int) []byte {
		return slices.Concat(whole[:from], bytes.Repeat([]byte{0xa5}, length), whole[from+length:])
	}
	for name, test := range map[string]struct {
		file []byte
		// least is how many records of each journal must be left.
		least      [2]int
		incomplete []string
	}{
		"the header":        {overwrite(0, 100), [2]int{100, 100}, nil},
		"an index":          {overwrite(roots["questions_of_pr"]*pageSize, pageSize), [2]int{100, 100}, nil},
		"the counters":      {overwrite(roots["sequences"]*pageSize, pageSize), [2]int{100, 100}, []string{"sequences"}},
		"the pull requests": {overwrite(roots["pull_requests"]*pageSize, pageSize), [2]int{100, 100}, []string{"pull_requests"}},
		"amid a journal":    {overwrite(pageWith(`"50 of 1.`)*pageSize, pageSize), [2]int{38, 100}, []string{"journal"}},
		"cut short":         {whole[:pageWith(`"90 of 2.`)*pageSize+10], [2]int{100, 78}, []string{"journal"}},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, path := t.Context(), filepath.Join(t.TempDir(), "buddhi.db")
			ok(t, os.WriteFile(path, test.file, 0o600))
			s, err := store.OpenSQLite(ctx, path)
			if err == nil {
				err = s.Check(ctx)
				ok(t, s.Close())
			}
			if !store.Damaged(err) {
				t.Fatalf("got error %v", err)
			}
			done := must(store.Repair(ctx, path))
			equal(t, done.Incomplete, test.incomplete)
			equal(t, bytes.Equal(must(os.ReadFile(done.Kept)), test.file), true)

			s = must(store.OpenSQLite(ctx, path))
			defer s.Close()
			ok(t, s.Check(ctx))
			for i, ref := range []review.Ref{pr1, pr2} {
				records := must(s.Journal(ctx, ref, 0))
				if len(records) < test.least[i] || records[len(records)-1].Seq != int64(len(records)) {
					t.Fatalf("%s has %d records, or a gap", ref, len(records))
				}
				lease := must(s.Acquire(ctx, ref, store.Owner{ID: "next"}, after(2*ttl), ttl))
				ok(t, s.Append(ctx, lease, int64(len(records)), []review.Record{record("noted")}))
			}
			save(t, s, offer("b", store.Deferred, 0.5))
			equal(t, count(t, s, "questions"), 2)
		})
	}
}

func TestARulingGetsItsLostQuestionBack(t *testing.T) {
	ctx := t.Context()
	path, _ := filled(t)
	s := must(store.OpenSQLite(ctx, path))
	ruling := review.Ruling{Question: offer("lost", store.Asked, 0.5).Question, Answer: review.Answer{Option: 2, At: start}}
	must(s.DB().ExecContext(ctx, "INSERT INTO rulings VALUES (7, ?, ?, 1)", shop.Key(), string(must(json.Marshal(ruling)))))
	ok(t, s.Close())
	must(store.Repair(ctx, path))

	s = must(store.OpenSQLite(ctx, path))
	defer s.Close()
	q := must(s.QuestionByNumber(ctx, 7))
	equal(t, review.Ruling{Question: q.Question, Answer: q.Answer}, ruling)
	equal(t, ids(must(s.Questions(ctx, store.QuestionFilter{Ref: pr1, State: store.Answered}))), "lost")
}

func TestARepairIsRefusedWhileTheFileIsOpen(t *testing.T) {
	path, _ := filled(t)
	s := must(store.OpenSQLite(t.Context(), path))
	defer s.Close()
	if _, err := store.Repair(t.Context(), path); err == nil || !strings.Contains(err.Error(), "has it open") {
		t.Fatalf("got error %v", err)
	}
}
