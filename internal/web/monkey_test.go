package web_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// witness watches the page by its own means, and notes how each card stood when an answer to it left.
const witness = `(() => {
	const seen = new Map();
	const watch = (mutated) => {
		for (const card of document.querySelectorAll(".question")) {
			const top = card.querySelector(".option")?.getBoundingClientRect().top, was = seen.get(card);
			const now = { words: card.querySelector("h2").textContent + Boolean(card.querySelector(".option")), screen: top, page: top + scrollY };
			const changed = was?.words != now.words || (Math.abs(was.screen - now.screen) > 1 && Math.abs(was.page - now.page) > 1);
			seen.set(card, { ...now, since: mutated && changed ? performance.now() : was?.since ?? -1e9 });
		}
	};
	watch(false);
	new MutationObserver(() => watch(true)).observe(document.body, { subtree: true, childList: true, characterData: true });
	for (const own of ["scroll", "input"]) addEventListener(own, () => watch(false), true);
	window.posts = [];
	const send = fetch;
	window.fetch = (address, request) => {
		const number = request.method == "POST" && /(\d+)$/.exec(address)?.[1];
		if (number) {
			const card = document.getElementById("q" + number), option = request.body.get("option");
			const box = card.querySelector(option ? '.option[value="' + option + '"]' : "textarea").getBoundingClientRect();
			posts.push({ Number: +number, Option: +option, InView: box.bottom > 0 && box.top < innerHeight, Rested: performance.now() - seen.get(card).since });
		}
		return send(address, request);
	};
	return true;
})()`

type post struct {
	Number int64
	Option int
	InView bool
	Rested float64 // milliseconds
}

// monkey fires keys, clicks, arrivals and delays at the inbox. The seed fixes what it does; the browser's timing varies.
func monkey(seed uint64) func(*site, tab) {
	return func(s *site, b tab) {
		dice := rand.New(rand.NewPCG(seed, 0))
		s.route(func(w http.ResponseWriter, r *http.Request, pages http.Handler) {
			number, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/questions/"))
			time.Sleep(time.Duration(number%3) * 150 * time.Millisecond)
			pages.ServeHTTP(w, r)
		})
		eval[bool](b, witness)
		for step := range 70 {
			s.prank(b, dice, step)
		}
		b.awaitSettled()

		posts := eval[[]post](b, "posts")
		for _, p := range posts {
			if !p.InView || p.Rested < 900 {
				b.Errorf("an answer left like this: %+v", p)
			}
		}
		saved, err := s.db.Questions(s.Context(), store.QuestionFilter{State: store.Answered})
		check(s, err)
		saved = slices.DeleteFunc(saved, func(q store.Question) bool { return q.Answer.By != owner })
		for _, q := range saved {
			if !slices.ContainsFunc(posts, func(p post) bool { return p.Number == q.Number && p.Option == q.Answer.Option }) {
				b.Errorf("nobody saw %+v leave for question %d", q.Answer, q.Number)
			}
		}
		if b.Logf("%d answers sent, %d saved", len(posts), len(saved)); len(saved) == 0 {
			b.Error("a page that takes no answer proves nothing")
		}
	}
}

func (s *site) prank(b tab, dice *rand.Rand, step int) {
	open, err := s.db.Questions(s.Context(), store.QuestionFilter{Open: true})
	check(s, err)
	kind, luck := dice.IntN(10), dice.IntN(1<<20)
	if len(open) < 3 {
		kind = 0
	}
	// aim gives a spot where an option of a question is now, or else any spot.
	aim := func(number int64) spot {
		return eval[spot](b, fmt.Sprintf(`((e) => { e?.scrollIntoView({block: "nearest"}); const r = e?.getBoundingClientRect(); return {X: 400, Y: r ? r.y + 9 : 30} })(%s)`,
			has(fmt.Sprintf("#q%d .option", number))))
	}
	update := func(until string) {
		b.look()
		b.await(until)
	}
	switch kind {
	case 0, 1:
		title := fmt.Sprint("Arrival ", step)
		s.ask(question(review.Ref{}, title, 0.9))
		update(shows("#questions", title))
		if kind == 1 {
			b.clickAt(aim(s.saved(review.QuestionID(title)).Number))
		}
	case 2:
		q, title := open[luck%len(open)], fmt.Sprint(strings.Repeat("Reworded at length. ", luck%9), step, "?")
		at := aim(q.Number)
		s.reword(q.ID, title)
		update(shows("#questions", title) + " || " + has(fmt.Sprintf("#q%d.settled", q.Number)))
		b.clickAt(at)
	case 3:
		// The page's own answer may come first.
		_ = s.db.Answer(s.Context(), open[luck%len(open)].ID, review.Answer{Option: 2, By: colleague, At: s.clock.Now()})
		b.look()
	case 4:
		b.clickAt(aim(open[luck%len(open)].Number))
	case 5:
		b.press("Escape", "j", "12s"[luck%3:][:1])
		eval[bool](b, fmt.Sprintf("(scrollBy(0, %d), true)", luck%3*700))
		b.press("Enter")
	case 6:
		for i := range 5 {
			b.press([]string{"j", "k", "1", "2", "s", "u", "a", "Enter"}[luck>>(3*i)%8])
		}
	case 7:
		eval[bool](b, fmt.Sprintf("(scrollBy(0, %d), true)", luck%2000-1000))
		b.press("Escape", "1", "Enter")
	default:
		time.Sleep(time.Duration(luck%250) * time.Millisecond)
	}
}
