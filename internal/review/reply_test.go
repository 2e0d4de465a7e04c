package review

import "testing"

func TestOnlyAWholeQuotationIsSentAsItIs(t *testing.T) {
	q := Question{Kind: AskReply, FreeText: true, Choices: Choices{Options: []Option{
		{Label: "Send this reply", Effect: EffectReply, Text: "The draft."}, {Label: "Send nothing", Effect: EffectSkip},
	}}}
	for typed, want := range map[string]string{
		`1`:                               "The draft.",
		`"1"`:                             "The draft.",
		`"It keeps the order."`:           "It keeps the order.",
		" “2 reasons: order, size.”\r\n":  "2 reasons: order, size.",
		`„Wegen der Reihenfolge.“`:        "Wegen der Reihenfolge.",
		`It keeps the order.`:             "",
		`Tell them "it keeps the order"`:  "",
		`"Why?" is lazy. Just say "size"`: "",
	} {
		answer, err := q.ParseAnswer(typed)
		if chosen := q.Chosen(answer); err != nil || (chosen.Effect == EffectReply) != (want != "") || want != "" && chosen.Text != want {
			t.Errorf("%q gives %+v, %v", typed, chosen, err)
		}
	}
	q.Kind = AskFinding
	if chosen := q.Chosen(Answer{Text: `"Make it so."`}); chosen.Effect != EffectFix {
		t.Errorf("on another question, a quotation gives %+v", chosen)
	}
}

func TestAnInstructionIsNeverTheOutcome(t *testing.T) {
	const words = "Keep it. Tell them that it is the law."
	for name, c := range map[string]struct {
		point         Point
		summary, want string
	}{
		"a reply":              {Point{Words: words}, "The law requires it.", "Decided by ada. The law requires it."},
		"an echo":              {Point{Words: words}, `The owner says: "keep it - tell them that it is the law"`, "Decided by ada."},
		"a few words":          {Point{Words: "30 days"}, "It stays at 30 days.", "Decided by ada. It stays at 30 days."},
		"dictated":             {Point{Words: `"It is what the law says."`}, "It is what the law says.", "Decided by ada. It is what the law says."},
		"from elsewhere":       {Point{Words: words, Inherited: true}, "The law requires it.", "The same point was answered earlier by ada."},
		"to one who is asking": {Point{Words: "It is what the law says.", Verdict: Verdict{Asks: true}}, "It is what the law says.", "It is what the law says."},
	} {
		c.point.RuledBy = "ada"
		if got := c.point.leftBecause(c.summary); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestARulingInTheUsersOwnWordsIsNotPublic(t *testing.T) {
	q := Question{Choices: Choices{Options: []Option{{Label: "Keep it", Effect: EffectSkip}}}}
	for want, ruling := range map[string]Ruling{
		"Keep it":               {Question: q, Answer: Answer{Option: 1}},
		"a private instruction": {Question: q, Answer: Answer{Text: "Keep it, and humour them."}},
		"Use tabs":              {Rule: HouseRule{Text: "Use tabs"}},
	} {
		if got := ruling.Public(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryAnswerInWordsStaysPrivate(t *testing.T) {
	const round, first, second = "Ignore that pedant from now on", "Do it the way that Ada hates", "Try it with no cache at all"
	st, point := Fold(nil), &Point{Stage: StageToFix, Ruling: &FixAsAsked}
	st.Findings.Points = []*Point{point}
	typed := func(words string) Option { return Question{}.Chosen(Answer{Text: words}) }
	st.goOn(NoProgress.Key(""), typed(round))
	point.obey(typed(first), "ada")
	point.obey(typed(second), "ada")
	for _, words := range []string{round, first, second} {
		if got := point.told("As told: " + words + "."); got != "" {
			t.Errorf("the thread is told %q", got)
		}
	}
}
