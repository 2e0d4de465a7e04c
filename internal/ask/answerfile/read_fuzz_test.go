package answerfile

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzTypedAnswer(f *testing.F) {
	for _, seed := range []string{"2", "1\n> 2", "leave it\n\n>> Leave it", "Round to even,\n  as banks do.", "\xff", "1\n## your answer: 1"} {
		f.Add(seed)
	}
	q := question()
	untouched := render(q)
	f.Fuzz(func(t *testing.T, s string) {
		content := untouched + strings.ReplaceAll(s, "\r", "")
		typed, err := typedIn(content)
		if onWindows, _ := typedIn(strings.ReplaceAll(content, "\n", "\r\n")); onWindows != typed {
			t.Errorf("%q reads as %q with CRLF", typed, onWindows)
		}
		if err != nil {
			return
		}
		answer, err := interpret(q.Question, typed)
		option := answer.Text == "" && answer.Option >= 1 && answer.Option <= len(q.Options)
		words := answer.Option == 0 && answer.Text == typed && typed != "" && utf8.ValidString(typed)
		if (err == nil) != (option || words) {
			t.Errorf("%q gives %+v, %v", typed, answer, err)
		}
	})
}
