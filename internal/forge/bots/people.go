package bots

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// readPerson reads a comment that is neither a reviewer's nor another app's.
func (o *observer) readPerson(c review.Comment, finding review.Finding) {
	words := plain(c.Body)
	switch {
	case words == "", c.Mine && c.Author.Bot:
	case !c.Author.Writer && !c.Mine:
		o.ignore(c.Author)
	default:
		finding.Author, finding.Origin, finding.Prose = c.Author.Login, review.FromPerson, true
		if len(words) > MaxProse {
			words, finding.Prose = tooLong(words).Text, false
		}
		o.addFinding(c, finding, words)
	}
}

const longestCommand = 200

// isHousekeeping reports whether a comment is Buddhi's own, or only steers Buddhi or a bot.
func (c *Catalog) isHousekeeping(comment review.Comment) bool {
	if !comment.Mine && (comment.Author.Bot || !comment.Author.Writer) {
		return false
	}
	if _, marked := review.MarkerOf(comment.Body); marked || strings.EqualFold(strings.TrimSpace(comment.Body), "/buddhi") {
		return true
	}
	if len(comment.Body) > longestCommand {
		return false
	}
	words := tidy(comment.Body)
	if rest, ok := strings.CutPrefix(words, "@dependabot "); ok {
		return !strings.Contains(rest, " ")
	}
	return slices.ContainsFunc(c.bots, func(b *bot) bool {
		return b.summonedBy(words) || len(b.spec.Commands) > 0 && b.rules().commands.match(subject{words, words})
	})
}

func (b *bot) summonedBy(words string) bool {
	return words != "" && (words == tidy(b.spec.Summons.Comment) || b.spec.Aliases.hasWords(words))
}

// readCall reports whether a comment summons a member of the panel.
func (o *observer) readCall(c review.Comment) (called bool) {
	if len(c.Body) > longestCommand {
		return false
	}
	words := tidy(c.Body)
	for _, b := range o.panel {
		if b.summonedBy(words) || words != "" && words == tidy(o.seats[b].reviewer.Summons.Comment) {
			o.addCall(b, c.ID, c.CreatedAt)
			o.readReactions(b, c.Reactions, c.ID)
			called = true
		}
	}
	return called
}

func (o *observer) readRequests() {
	for _, request := range o.snap.Requests {
		for _, b := range o.panel {
			asked := o.seats[b].reviewer.Summons.Request
			sameType := request.Reviewer.Bot == strings.HasSuffix(asked, botSuffix)
			if asked != "" && (b.owns(request.Reviewer) || sameType && sameLogin(asked, request.Reviewer.Login)) {
				o.addCall(b, request.ID, request.At)
			}
		}
	}
}

func (o *observer) findBotUsers() {
	users := map[string]bool{}
	note := func(who review.Actor) {
		summoned := slices.ContainsFunc(o.panel, func(b *bot) bool { return sameLogin(o.seats[b].reviewer.Summons.Request, who.Login) })
		if who.Login != "" && (summoned || len(ownersOf(o.catalog.bots, who)) > 0) {
			users[who.Login] = true
		}
	}
	for _, r := range o.snap.Reviews {
		note(r.Author)
	}
	for _, r := range o.snap.Requests {
		r.Reviewer.Writer = true // a request does not say, and a bot's usual name is enough not to wait for it
		note(r.Reviewer)
	}
	o.out.BotUsers = slices.Sorted(maps.Keys(users))
}

func (o *observer) addCall(b *bot, id string, at time.Time) {
	s := o.seats[b]
	s.calls = append(s.calls, at)
	o.out.Calls = append(o.out.Calls, review.Call{Reviewer: s.reviewer.Name, ID: id, At: at})
}
