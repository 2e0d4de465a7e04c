package review

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// MaxAnswer is the longest free-text answer, in bytes.
const MaxAnswer = 16 << 10

var (
	numberFirst = regexp.MustCompile(`(?is)^(?:option\s*)?[#(\[]?\s*([-+]?\d+)\s*[.):\]]?\s*(.*)$`)
	moreNumbers = regexp.MustCompile(`(?i)^(?:[\s,/&+.)-]|and|or|\d)*\d[.)]?$`)
)

// ParseAnswer reads what a person typed: an option's number ("2", "2.", "2)"), an option's label,
// both, or free text. It fills neither By nor At. The error says what to type instead.
func (q Question) ParseAnswer(typed string) (Answer, error) {
	typed = strings.TrimSpace(typed)
	pick := fmt.Sprintf("type one number from 1 to %d", len(q.Options))
	if typed == "" {
		return Answer{}, errors.New("the answer is empty: " + pick)
	}
	if len(typed) > MaxAnswer {
		return Answer{}, fmt.Errorf("the answer is longer than %d bytes: shorten it", MaxAnswer)
	}
	for i, option := range q.Options {
		if sameWords(typed, option.Label) {
			return Answer{Option: i + 1}, nil
		}
	}
	if m := numberFirst.FindStringSubmatch(typed); m != nil {
		n, err := strconv.Atoi(m[1])
		rest, listed := m[2], err == nil && n >= 1 && n <= len(q.Options)
		switch {
		case listed && (rest == "" || sameWords(rest, q.Options[n-1].Label)):
			return Answer{Option: n}, nil
		case rest == "":
			return Answer{}, fmt.Errorf("there is no option %s: %s", m[1], pick)
		case moreNumbers.MatchString(rest):
			return Answer{}, fmt.Errorf("%q names more than one option: %s", typed, pick)
		case listed:
			return Answer{}, fmt.Errorf("%q could be option %d or an instruction: type the number alone, or begin with a word", typed, n)
		}
	}
	if !q.FreeText {
		return Answer{}, errors.New("this question takes no free text: " + pick)
	}
	return Answer{Text: typed}, nil
}

func sameWords(a, b string) bool {
	tidy := func(s string) string { return strings.Join(strings.Fields(strings.Trim(s, " .,:-★*")), " ") }
	return strings.EqualFold(tidy(a), tidy(b))
}
