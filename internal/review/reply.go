package review

import (
	"slices"
	"strings"
)

// What a person types to Buddhi is private. This file has the rules for what others may read of it.

// quoted gives the words of an answer that is one quotation, and nothing else.
func quoted(answer string) (words string, ok bool) {
	for _, marks := range []string{`""`, "“”", "„“", "«»"} {
		pair := strings.Split(marks, "")
		inner, opens := strings.CutPrefix(answer, pair[0])
		inner, closes := strings.CutSuffix(inner, pair[1])
		if inner = strings.TrimSpace(inner); opens && closes && inner != "" && !strings.ContainsAny(inner, marks) {
			return inner, true
		}
	}
	return "", false
}

// dictated gives the reply that an answer spells out, where the question is what to reply.
func (q Question) dictated(answer string) (reply string, ok bool) {
	reply, ok = quoted(answer)
	return reply, ok && q.Kind == AskReply
}

// Published reports whether the option's text would be posted as it is, and so must be seen before it is chosen.
func (o Option) Published() bool {
	return o.Text != "" && (o.Effect == EffectDescribe || o.Effect == EffectReply)
}

// Public gives what a pull request may be told of a ruling. A house rule is written for all to read.
func (r Ruling) Public() string {
	if chosen := r.Chosen(); r.House() || chosen.words() == "" {
		return chosen.Label
	}
	return "a private instruction"
}

// typed gives the user's own words on a point: the last answer, the guidance, and the ruling, which outlasts an answer about a failed fix.
func (p *Point) typed() []string {
	all := append([]string{p.Words}, p.guided...)
	if p.Ruling != nil {
		all = append(all, p.Ruling.words())
	}
	return slices.DeleteFunc(all, func(words string) bool { return words == "" })
}

// Instructed reports whether the agents that work on a point are given words that the user typed.
func (p *Point) Instructed() bool { return len(p.typed()) > 0 }

// told gives what the fixer has to say on a point, unless it merely repeats the user's instruction.
// An answer to someone's question may well be meant word for word.
func (p *Point) told(summary string) string {
	const fewest = 4 // "90 days" gives nothing away
	public := plainWords(summary)
	for _, words := range p.typed() {
		private := plainWords(words)
		if _, dictated := quoted(words); p.Asks || dictated || len(private) < fewest {
			continue
		}
		for i := range public {
			if begins(public[i:], private) {
				return ""
			}
		}
	}
	return summary
}

// leftBecause words the outcome of an instruction to change nothing. One that was given elsewhere may hold
// a message for someone else, so the outcome only says where that was.
func (p *Point) leftBecause(summary string) string {
	switch {
	case p.Asks:
		return summary
	case p.Inherited:
		return "The same point was answered earlier by " + p.RuledBy + "."
	default:
		return strings.TrimSpace("Decided by " + p.RuledBy + ". " + p.told(summary))
	}
}

// drafted takes a look's reply to a question. Whatever else the look makes of it, only a person sends or withholds a reply.
func (p *Point) drafted(sight Sight) {
	p.Draft, p.Evidence = sight.Reply, sight.Reason
	if p.Draft == "" && (sight.Label == Invalid || sight.Label == Outdated) {
		p.Draft = sight.Reason // it is written to be posted
	}
	if len(sight.Choices.Options) > 0 {
		p.Choices = sight.Choices
	}
}

// Heeding makes a question of each of some findings that the classifier took to ask for nothing.
func (c Classification) Heeding(questions []Verdict) Classification {
	for _, question := range questions {
		if i := slices.Index(c.Nothing, question.Findings[0]); i >= 0 {
			c.Nothing, c.Verdicts = slices.Delete(slices.Clone(c.Nothing), i, i+1), append(slices.Clip(c.Verdicts), question)
		}
	}
	return c
}
