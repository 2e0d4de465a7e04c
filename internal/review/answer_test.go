package review_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func questionOf(labels ...string) review.Question {
	q := review.Question{FreeText: true}
	for _, label := range labels {
		q.Options = append(q.Options, review.Option{Label: label})
	}
	return q
}

func TestEveryWayToNameAnOption(t *testing.T) {
	q := questionOf("Round up", "Leave it as it is", "3 decimal places")
	for want, spellings := range map[int][]string{
		1: {"1", "round  UP.", "1. Round up ★", "★ 1", "1 - round up"},
		2: {" 2\r\n", "2.", "2)", "(2).", "[2]", "#2", "02", "Option 2", "`2`", `"2"`, "**2**", "2!", "2: leave it as it is", "option\u00a02"},
		3: {"3", "3 decimal places", "3) 3 decimal places"},
	} {
		for _, typed := range spellings {
			if got, err := q.ParseAnswer(typed); err != nil || got != (review.Answer{Option: want}) {
				t.Errorf("%q gives %+v, %v; want option %d", typed, got, err, want)
			}
		}
	}
}

func TestFreeTextIsKeptAsTyped(t *testing.T) {
	q := questionOf("Round up", "Leave it")
	for _, typed := range []string{"Round up, but only for refunds.", "30 seconds is enough", "use `Decimal`\n  everywhere", "四捨五入して"} {
		if got, err := q.ParseAnswer(typed + "\n"); err != nil || got != (review.Answer{Text: typed}) {
			t.Errorf("%q gives %+v, %v", typed, got, err)
		}
	}
}

func TestADoubtfulAnswerIsRefusedWithItsCause(t *testing.T) {
	plain, strict := questionOf("Round up", "Leave it"), questionOf("Merge", "Wait")
	strict.FreeText = false
	for _, c := range []struct {
		q           review.Question
		typed, want string
	}{
		{plain, " \n", "empty"},
		{plain, "0", "no option 0"},
		{plain, "3.", "no option 3: type one number from 1 to 2"},
		{plain, "-1", "no option -1"},
		{plain, "99999999999999999999", "no option"},
		{plain, "1, 2", "more than one"},
		{plain, "1 or 2", "more than one"},
		{plain, "1\n2", "more than one"},
		{plain, "1 but add a test", "could be option 1 or an instruction"},
		{plain, "1. Leave it", "could be option 1"},
		{plain, "?", "neither"},
		{plain, "２", "neither"},
		{plain, strings.Repeat("x", review.MaxAnswer+1), "longer than"},
		{strict, "later", "no free text"},
		{strict, "1 if it is green", "no free text"},
		{questionOf("3", "1", "5"), "3", `type "option 1" or "option 3"`},
		{questionOf("Use ID", "use id"), "use id", "fits more than one"},
		{questionOf(), "1", "answer in words"},
	} {
		if got, err := c.q.ParseAnswer(c.typed); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q gives %+v, %v; want an error with %q", c.typed, got, err, c.want)
		}
	}
}

func TestLabelsThatAreNumbersCanStillBeChosen(t *testing.T) {
	for typed, want := range map[string]int{"option 3": 3, "5": 3, "2": 2, "10": 2} {
		if got, err := questionOf("3", "10", "5").ParseAnswer(typed); err != nil || got.Option != want {
			t.Errorf("%q gives %+v, %v; want option %d", typed, got, err, want)
		}
	}
}

func FuzzParseAnswer(f *testing.F) {
	f.Add("2) leave it", "Leave it")
	f.Add("1 and 2", "1")
	f.Fuzz(func(t *testing.T, typed, label string) {
		got, err := questionOf("Round up", label).ParseAnswer(typed)
		option := got.Text == "" && (got.Option == 1 || got.Option == 2)
		words := got.Option == 0 && got.Text != "" && got.Text == strings.TrimSpace(typed)
		if (err == nil) != (option || words) {
			t.Errorf("%q gives %+v, %v", typed, got, err)
		}
	})
}

func TestCourtesiesChangeNoChoice(t *testing.T) {
	q := questionOf("Round up", "Leave it", "Just don't", "OK for now")
	for want, spellings := range map[int][]string{
		1: {"Please round up.", "1, thanks", "OK, let’s go with option 1", "1 please"},
		2: {"Leave it, thanks", "leave it - thank you!", "Yes, leave it please. Thanks 🙏", "“Leave it”", "Leave\u00a0it,\u00a0thanks", "\x1b[32mLeave it\x1b[0m", "Just leave it :)", "Leave it\n\nThanks", "2. Leave it (thanks)",
			"No, leave it", "Leave it alone", "Leave it as is, thanks"},
		3: {"Just don’t, thanks", "please just don't"},
		4: {"ok for now, thanks"},
	} {
		for _, typed := range spellings {
			if got, err := q.ParseAnswer(typed); err != nil || got != (review.Answer{Option: want}) {
				t.Errorf("%q gives %+v, %v; want option %d", typed, got, err, want)
			}
		}
	}
}

func TestWordsNearAnOptionAreAskedBackAndOrdersStayOrders(t *testing.T) {
	q := questionOf("Round up", "Leave it as it is")
	q.Options[1].Effect = review.EffectSkip
	for _, typed := range []string{"Leave it, thanks", "leave", "Leave it as it is, that is on purpose", "Leave it. We need it.", "Leave it as it is because of refunds", "Round up?", "5, thanks"} {
		if got, err := q.ParseAnswer(typed); err == nil || !strings.Contains(err.Error(), "option") {
			t.Errorf("%q gives %+v, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"Leave it to the caller to round, thanks", "Please don't round up", "Round up and add a test, please", "Just 2 decimals"} {
		if got, err := q.ParseAnswer(typed); err != nil || got.Text != typed {
			t.Errorf("%q gives %+v, %v", typed, got, err)
		}
	}
}
