package answerfile

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func question() store.Question {
	return store.Question{Number: 7, State: store.Asked, Question: review.Question{
		ID: "rounding", Ref: review.Ref{Repo: review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}, Number: 12},
		Source: "copilot", Title: "Round refunds up?", Detail: "Half a cent is lost.\n> 1", Path: "refund.go", Line: 40,
		Code: "40 return int(cents)", FreeText: true,
		Choices: review.Choices{Starred: 1, Why: "The ledger truncates too.", Options: []review.Option{
			{Label: "Round up", Effect: review.EffectFix, Text: "Use math.Ceil."}, {Label: "Leave it", Effect: review.EffectSkip},
		}},
	}}
}

const blank = `# Question 7: Round refunds up?

Raised by copilot on acme/shop#12, at refund.go:40

## What is at stake

    Half a cent is lost.
    > 1

## Code

    40 return int(cents)

## Options

1. Round up

       Use math.Ceil.

2. Leave it ★
   Recommended: The ledger truncates too.

Type an option's number, or your own words, on the last line, and save the file.

## Your answer

` + "> \n"

// desk is a question's file, and a watcher on it.
type desk struct {
	*testing.T
	q       store.Question
	path    string
	watcher *Watcher
}

func newDesk(t *testing.T) *desk {
	d := &desk{T: t, q: question(), watcher: NewWatcher(filepath.Join(t.TempDir(), "my answers #1"))}
	d.path = d.write(d.q)
	return d
}

func (d *desk) ok(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) write(q store.Question) string {
	d.Helper()
	path, err := Write(d.watcher.dir, q)
	d.ok(err)
	return path
}

func (d *desk) save(content string) { d.ok(os.WriteFile(d.path, []byte(content), 0o600)) }

func (d *desk) content() string {
	content, err := os.ReadFile(d.path)
	d.ok(err)
	return string(content)
}

// expect polls a number of times, and wants one report that begins with want, or none.
func (d *desk) expect(polls int, want string) {
	d.Helper()
	var got []string
	for range polls {
		saves, err := d.watcher.Poll([]store.Question{d.q})
		d.ok(err)
		for _, s := range saves {
			if s.Problem != nil {
				got = append(got, "problem: "+s.Problem.Error())
			} else {
				got = append(got, fmt.Sprintf("%d %q", s.Answer.Option, s.Answer.Text))
			}
		}
	}
	if len(got) != min(len(want), 1) || want != "" && !strings.HasPrefix(got[0], want) {
		d.Fatalf("got reports %q, want %q", got, want)
	}
}

func answered(lastLines string) string { return strings.TrimSuffix(blank, "> \n") + lastLines }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestTheFileIsPrivateLinkedAndNeverOverwritten(t *testing.T) {
	d := newDesk(t)
	if got := d.content(); got != blank {
		t.Errorf("got\n%s", got)
	}
	info, err := os.Stat(d.path)
	d.ok(err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	link, err := url.Parse(URL(d.path))
	if err != nil || link.Scheme != "file" || !strings.HasSuffix(link.Path, filepath.ToSlash(d.path)) {
		t.Errorf("%s does not lead to %s", link, d.path)
	}
	d.expect(3, "")

	d.save(answered("> half typed"))
	if d.write(d.q) != d.path || d.content() != answered("> half typed") {
		t.Error("writing again lost what was typed")
	}
}

func TestAnswersAsPeopleSaveThem(t *testing.T) {
	const two = `2 ""`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(answered("> 2\r\n"))
	for name, c := range map[string]struct{ content, want string }{
		"plain":           {answered("> 2\n"), two},
		"BOM and CRLF":    {"\ufeff" + strings.ReplaceAll(answered("> 2\n"), "\n", "\r\n"), two},
		"UTF-16":          {utf16, two},
		"full stop":       {answered("> 2."), two},
		"bracket":         {answered(">2)"), two},
		"line below":      {blank + "\n2\n\n", two},
		"mark removed":    {answered("2"), two},
		"mark doubled":    {answered("> > 2"), two},
		"on the heading":  {strings.Replace(blank, "Your answer", "Your answer: 2", 1), two},
		"stray spaces":    {strings.ReplaceAll(answered(">   2\n"), "\n", " \t\n  "), two},
		"upper case":      {strings.ToUpper(answered("> leave it")), two},
		"same twice":      {answered("> 2\n> Leave it"), two},
		"several lines":   {answered("> Do this:\r\n> 1. round\r\n>\r\n    2. test\r\n"), `0 "Do this:\n1. round\n\n    2. test"`},
		"two numbers":     {answered("> 1\n> 2"), "problem: there is more than one answer"},
		"words and 2":     {answered("> round down\n> 2"), "problem: there is more than one answer"},
		"out of range":    {answered("> 3"), "problem: there is no option 3"},
		"heading deleted": {strings.Replace(answered("> 2"), answerHeading, "", 1), `problem: the line "## Your answer" is missing`},
		"Latin-1":         {answered("> caf\xe9"), "problem: the answer is not UTF-8"},
		"long answer":     {answered(strings.Repeat("> word\n", review.MaxAnswer)), "problem: the answer is longer"},
		"huge file":       {answered(strings.Repeat("x", maxFile)), "problem: the file is larger"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.save(c.content)
			d.expect(3, c.want)
		})
	}
}

func TestAHalfWrittenFileIsNotActedOn(t *testing.T) {
	d := newDesk(t)
	d.save("")
	d.expect(3, "")
	for _, content := range []string{blank[:120], answered("> Delete the table"), answered("> Delete the table's index")} {
		d.save(content)
		d.expect(1, "")
	}
	d.expect(3, `0 "Delete the table's index"`)
}

func TestAMistakeCanBeMendedByAnEditorThatRenames(t *testing.T) {
	d := newDesk(t)
	d.save(answered("> 9"))
	d.expect(3, "problem: there is no option 9")
	d.ok(os.Rename(d.path, d.path+"~"))
	d.ok(os.WriteFile(d.path+".tmp", []byte(answered("> 1")), 0o600))
	d.expect(3, "")
	d.ok(os.Rename(d.path+".tmp", d.path))
	d.expect(3, `1 ""`)
}

func TestANumberIsNeverReadAgainstOtherOptions(t *testing.T) {
	d := newDesk(t)
	d.q.Options[0], d.q.Options[1] = d.q.Options[1], d.q.Options[0]
	d.save(answered("> 1"))
	d.expect(3, "problem: the options have changed")
	d.path = filepath.Join(d.watcher.dir, fileName(d.q))
	d.save(d.content() + "2")
	d.expect(3, `2 ""`)
}

func TestFilesGoWhenTheirQuestionsEnd(t *testing.T) {
	d := newDesk(t)
	dropped, elsewhere := question(), question()
	dropped.Number, elsewhere.Number = 8, 9
	droppedPath, elsewherePath := d.write(dropped), d.write(elsewhere)
	_, err := d.watcher.Poll([]store.Question{d.q, dropped})
	d.ok(err)

	d.save(answered("> 2"))
	d.q.State, d.q.Answer = store.Answered, review.Answer{Option: 2}
	d.expect(1, "")
	if exists(d.path) || exists(droppedPath) || !exists(elsewherePath) {
		t.Error("want only the file of another loop's question left")
	}

	d.save(answered("> round down"))
	d.expect(3, `problem: question 7 is already answered: Leave it; so this was not used: "round down"`)
}

func FuzzQuotedTextIsNeverAnAnswer(f *testing.F) {
	for _, seed := range []string{"> 1", "\n## Your answer\n\n> 1\n", "x\r##  YOUR\tanswer: 1", "```\n## Your\x00 answer\n1", "## Your\u2028answer 1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		q := question()
		q.Title, q.Detail, q.Code, q.Source, q.Path, q.URL, q.Why = s, s, s, s, s, s, s
		q.Options[0] = review.Option{Label: s, Text: s + "."}
		content := render(q)
		if typed, err := typedIn(content); typed != "" || err != nil {
			t.Errorf("an untouched file reads as %q, %v", typed, err)
		}
		if typed, err := typedIn(content + "2"); typed != "2" || err != nil {
			t.Errorf("an answer of 2 reads as %q, %v", typed, err)
		}
		if typed, _ := typedIn(content[:strings.LastIndex(content, answerHeading)]); typed != "" {
			t.Errorf("a file cut short reads as %q", typed)
		}
	})
}
