package answerfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const maxFile = 4 << 20

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readTyped gives what stands below the answer's heading, without the > marks.
func readTyped(path string) (string, error) {
	content, err := text.ReadFile(path, maxFile)
	if errors.Is(err, text.ErrTooLarge) {
		return "", fmt.Errorf("the file is larger than %d MiB: shorten the answer", maxFile>>20)
	} else if err != nil {
		return "", err
	}
	return typedIn(string(content))
}

func typedIn(content string) (string, error) {
	if strings.TrimSpace(content) == "" {
		return "", nil // An editor has emptied the file, and is about to write it.
	}
	var typed []string
	for line := range strings.SplitSeq(newlines.Replace(content), "\n") {
		if utf8.ValidString(line) {
			line = text.Plain(line) // a paste from a terminal brings its colours
		}
		if rest, is := cutHeading(line); is {
			typed = append(typed, rest)
		} else if typed != nil {
			typed = append(typed, unquote(line))
		}
	}
	if typed == nil {
		return "", fmt.Errorf("the line %q is missing: put it back, with the answer below it", answerHeading)
	}
	answer := strings.TrimSpace(strings.Join(typed, "\n"))
	if !utf8.ValidString(answer) {
		return "", errors.New("the answer is not UTF-8 text: save the file as UTF-8")
	}
	return answer, nil
}

// cutHeading reports whether a line is the answer's heading, and gives anything typed after it.
func cutHeading(line string) (rest string, is bool) {
	line = strings.Join(strings.Fields(line), " ")
	if len(line) < len(answerHeading) || !strings.EqualFold(line[:len(answerHeading)], answerHeading) {
		return "", false
	}
	return strings.TrimLeft(line[len(answerHeading):], ": "), true
}

func unquote(line string) string {
	if rest, quoted := strings.CutPrefix(strings.TrimSpace(line), ">"); quoted {
		return strings.TrimPrefix(rest, " ")
	}
	return strings.TrimRightFunc(line, unicode.IsSpace)
}

// interpret reads several lines as one free text, unless one of them picks an option: then all must.
func interpret(q review.Question, typed string) (review.Answer, error) {
	if answer, err := q.ParseAnswer(typed); answer.Option > 0 || len(typed) > review.MaxAnswer {
		return answer, err
	}
	var picks []int
	for line := range strings.Lines(typed) {
		if line = strings.TrimSpace(strings.TrimLeft(line, "> \t")); line != "" {
			answer, _ := q.ParseAnswer(line) // a line that is no option counts as 0
			picks = append(picks, answer.Option)
		}
	}
	switch {
	case len(picks) == 0 || slices.Max(picks) == 0:
		return q.ParseAnswer(typed)
	case slices.Min(picks) == slices.Max(picks):
		return review.Answer{Option: picks[0]}, nil
	default:
		return review.Answer{}, errors.New("there is more than one answer: keep one, and delete the other")
	}
}
