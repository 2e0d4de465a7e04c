package review

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// MaxAnswer is the longest free-text answer, in bytes.
const MaxAnswer = 16 << 10

// decoration is what people put around a number or a label.
const decoration = " \t.,:!★*`\"'"

var (
	numberFirst = regexp.MustCompile(`(?is)^(?:option\s*)?[#(\[]?\s*([-+]?\d+)\s*[.):\]]?\s*(.*)$`)
	moreNumbers = regexp.MustCompile(`(?i)^(?:[\s,/&+.)-]|and|or|\d)*\d[.)]?$`)
)

// ParseAnswer reads what a person typed: an option's number ("2", "2.", "2)"), an option's label,
// both, or free text. It fills neither By nor At. The error says what to type instead.
func (q Question) ParseAnswer(typed string) (Answer, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return Answer{}, errors.New("the answer is empty: " + q.howToAnswer())
	}
	if len(typed) > MaxAnswer {
		return Answer{}, fmt.Errorf("the answer is longer than %d bytes: shorten it", MaxAnswer)
	}
	numbered, err := q.byNumber(typed)
	meant := q.byLabel(typed)
	if numbered > 0 && (len(meant) == 0 || meant[0] != numbered) {
		meant = append(meant, numbered)
	}
	switch {
	case len(meant) == 1:
		return Answer{Option: meant[0]}, nil
	case len(meant) > 1:
		return Answer{}, fmt.Errorf(`%q fits more than one option: type "option %d" or "option %d"`, typed, meant[0], meant[1])
	case err != nil:
		return Answer{}, err
	case !q.FreeText:
		return Answer{}, errors.New("this question takes no free text: " + q.howToAnswer())
	case !strings.ContainsFunc(typed, unicode.IsLetter):
		return Answer{}, fmt.Errorf("%q is neither an option nor words: %s", typed, q.howToAnswer())
	}
	return Answer{Text: typed}, nil
}

// byNumber gives 0, and no error, for text that does not set out to name an option by its number.
func (q Question) byNumber(typed string) (int, error) {
	m := numberFirst.FindStringSubmatch(tidy(typed))
	if m == nil {
		return 0, nil
	}
	n, err := strconv.Atoi(m[1])
	// "+1" is agreement, with nobody knows what.
	rest, listed := m[2], err == nil && m[1][0] != '+' && n >= 1 && n <= len(q.Options)
	switch {
	case listed && (rest == "" || sameWords(strings.TrimPrefix(rest, "- "), q.Options[n-1].Label)):
		return n, nil
	case rest == "":
		return 0, fmt.Errorf("there is no option %s: %s", m[1], q.howToAnswer())
	case moreNumbers.MatchString(rest):
		return 0, fmt.Errorf("%q names more than one option: %s", typed, q.howToAnswer())
	case listed && q.FreeText:
		return 0, fmt.Errorf("%q could be option %d or an instruction: type the number alone, or begin with a word", typed, n)
	}
	return 0, nil
}

func (q Question) byLabel(typed string) (numbers []int) {
	for i, option := range q.Options {
		if sameWords(typed, option.Label) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func (q Question) howToAnswer() string {
	if len(q.Options) == 0 {
		return "answer in words"
	}
	return fmt.Sprintf("type one number from 1 to %d", len(q.Options))
}

func tidy(s string) string { return strings.Trim(strings.Join(strings.Fields(s), " "), decoration) }

func sameWords(typed, label string) bool {
	label = tidy(label)
	return label != "" && strings.EqualFold(tidy(typed), label)
}
