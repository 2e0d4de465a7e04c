package review

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/buddhi/buddhi/internal/base/text"
)

// MaxAnswer is the longest free-text answer, in bytes.
const MaxAnswer = 16 << 10

// decoration is what people put around a number or a label.
const decoration = " \t.,:;!…。★*_`\"'“”‘’«»„"

// maxCourtesies is how many may stand on each side of a choice.
const maxCourtesies = 3

const courtesies = `please|pls|plz|(?:many )?thanks(?: a lot)?|thank you(?: very much)?|thx|ty|cheers|ok|okay`

var (
	numberFirst = regexp.MustCompile(`(?is)^(?:option\s*)?[#(\[]?\s*([-+]?\d+)\s*[.):\]]?\s*(.*)$`)
	moreNumbers = regexp.MustCompile(`(?i)^(?:[\s,/&+.)-]|and|or|\d)*\d[.)]?$`)
	// courtesyBefore and courtesyAfter are what people say around a choice without changing it.
	courtesyBefore = regexp.MustCompile(`(?i)^(?:` + courtesies + `|yes|yeah|yep|sure|just|let['’]?s|go (?:with|for)|i(?:['’]d| would)? (?:choose|pick|prefer|say))[\s,.:;!–—-]+` +
		`|^(?:no|nope|nah)(?: thanks)?,\s*`)
	courtesyAfter = regexp.MustCompile(`(?i)(?:[\s,.;!(–—-]+(?:` + courtesies + `|then|for now|alone|as (?:it )?is|it is|is fine|sounds good)\)?|\s*(?:[👍🙏🙂😊✅][🏻-🏿]?|:-?\)|:\+1:))[\s.!]*$`)
)

// ErrPartOfOption says that an answer holds nothing but words that begin an option's label.
var ErrPartOfOption = errors.New("that only resembles an option")

// ParseAnswer reads what a person typed: an option's number ("2", "2.", "2)"), an option's label,
// both, or free text. Courtesies around an option change nothing. It fills neither By nor At. The error says what to type instead.
func (q Question) ParseAnswer(typed string) (Answer, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return Answer{}, errors.New("the answer is empty: " + q.howToAnswer())
	}
	if len(typed) > MaxAnswer {
		return Answer{}, fmt.Errorf("the answer is longer than %d bytes: shorten it", MaxAnswer)
	}
	meant, err := q.optionsMeant(typed)
	switch _, dictated := q.dictated(typed); {
	case len(meant) == 1:
		return Answer{Option: meant[0]}, nil
	case dictated:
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

// ParseWords is ParseAnswer for a box beside which each option has a button. A number there is a word, as in "14" or "2 weeks".
func (q Question) ParseWords(typed string) (Answer, error) {
	answer, err := q.ParseAnswer(typed)
	typed = strings.TrimSpace(typed)
	switch {
	case !q.FreeText || len(typed) > MaxAnswer || !numberFirst.MatchString(tidy(typed)):
		return answer, err
	case answer.Option == 0:
		return Answer{Text: typed}, nil
	case !strings.ContainsFunc(typed, unicode.IsLetter) && len(q.byLabel(typed)) == 0:
		return Answer{}, fmt.Errorf("%q could be option %d or your own answer: clear the box and press the option, or add a word", typed, answer.Option)
	}
	return answer, nil
}

// optionsMeant drops courtesies one at a time, since a label may hold one itself. It gives neither options nor an error for free text.
func (q Question) optionsMeant(typed string) (meant []int, err error) {
	readings := []string{strings.ReplaceAll(text.Plain(typed), "\u00a0", " ")}
	for _, courtesy := range []*regexp.Regexp{courtesyAfter, courtesyBefore} {
		for _, reading := range readings {
			for range maxCourtesies {
				if shorter := courtesy.ReplaceAllString(reading, ""); shorter != reading && shorter != "" {
					reading, readings = shorter, append(readings, shorter)
				}
			}
		}
	}
	for i, reading := range readings {
		numbered, doubt := q.byNumber(reading)
		meant = q.byLabel(reading)
		if numbered > 0 && !slices.Contains(meant, numbered) {
			meant = append(meant, numbered)
		}
		if len(meant) > 0 {
			return meant, nil
		}
		if i == 0 || !strings.ContainsFunc(reading, unicode.IsLetter) {
			err = cmp.Or(err, doubt)
		}
	}
	return nil, cmp.Or(err, q.nearOption(readings))
}

// nearOption asks back about words that are most likely an option, and that a fixer would take for an order to change the code:
// the beginning of a label, or a label that leaves the code alone and is followed by a remark.
func (q Question) nearOption(readings []string) error {
	if q.Kind == AskAgent || !q.FreeText {
		return nil // an agent gets the words as they are
	}
	var doubt error
	for i, option := range q.Options {
		label, leaves := plainWords(option.Label), option.Effect == EffectSkip || option.Effect == EffectStop
		for _, reading := range readings {
			words, clause := plainWords(reading), plainWords(reading[:strings.IndexAny(reading+",", ",.;:!?(–—\n")])
			switch {
			case begins(label, words):
				return fmt.Errorf("%w: type its number, such as %d, or a whole instruction", ErrPartOfOption, i+1)
			case leaves && (begins(label, clause) || begins(words, append(label, "because"))):
				doubt = fmt.Errorf("that could be option %d or an instruction: type %d to choose it, or begin with other words", i+1, i+1)
			}
		}
	}
	return doubt
}

func plainWords(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func begins(words, with []string) bool {
	return len(with) > 0 && len(with) <= len(words) && slices.Equal(words[:len(with)], with)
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
	case listed && (rest == "" || sameWords(strings.TrimLeft(rest, "-–— "), q.Options[n-1].Label)):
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
	straight := func(s string) string { return strings.ReplaceAll(tidy(s), "’", "'") }
	return straight(label) != "" && strings.EqualFold(straight(typed), straight(label))
}
