package showcase

import (
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
)

// story is one pull request, which adds one file.
type story struct {
	at                time.Duration // after the day begins
	repo, title, path string
	code              string
	remarks           []remark
	// answered has its question answered with the star before anyone looks.
	answered bool
}

// remark is what some reviewers say about a line, and what the scripted model makes of it.
type remark struct {
	line, says string
	by         []hub.Voice
	label      review.Label
	severity   review.Severity
	title, why string
	// becomes is the line once it is fixed. A question has choices in its place, and stars the first.
	becomes string
	choices []choice
	starWhy string
}

// choice leaves the line alone if becomes is empty.
type choice struct{ label, becomes string }

const (
	shop, api = "acme/shop", "acme/api"
	// handbook is merged by hand.
	handbook = "acme/handbook"

	agentAsksAt = 4*time.Hour + 5*time.Minute
	dayLength   = 5*time.Hour + 30*time.Minute
)

func by(voices ...hub.Voice) []hub.Voice { return voices }

func stories() []story {
	return append(morning(), afternoon()...)
}

func morning() []story {
	return []story{{
		at: 0, repo: shop, title: "Retry failed card payments", path: "pay/retry.go",
		code: "package pay\n\nfunc Retry(card Card, cents int) error {\n\tfor try := 0; try <= maxTries; try++ {\n\t\tif card.Charge(cents) == nil {\n\t\t\treturn nil\n\t\t}\n\t}\n\treturn ErrDeclined\n}\n",
		remarks: []remark{{
			line: "try <= maxTries", says: "This charges the card once more than `maxTries` allows.", by: by(hub.Copilot, hub.Claude, hub.Codex),
			severity: review.High, title: "The card is tried once too often", why: "The loop starts at 0 and includes its bound.", becomes: "try < maxTries",
		}, {
			line: "return ErrDeclined", says: "`ErrDeclined` does not seem to be defined.", by: by(hub.Copilot),
			label: review.Invalid, severity: review.Low, title: "`ErrDeclined` is undefined", why: "It is declared in the package's errors.go.",
		}},
	}, {
		at: 35 * time.Minute, repo: api, title: "Page the orders endpoint", path: "orders/list.go", answered: true,
		code: "package orders\n\nconst maxPage = 10000\n\nfunc List(after ID, size int) []Order {\n\treturn query(after, min(size, maxPage))\n}\n",
		remarks: []remark{{
			line: "maxPage = 10000", says: "Ten thousand orders in one reply is a lot. Is that the limit you want to promise?", by: by(hub.Codex),
			label: review.BusinessQuestion, title: "How many orders may one page hold?", why: "Clients will depend on this limit.",
			choices: []choice{{"Lower it to 200", "maxPage = 200"}, {"Leave it at 10,000", ""}}, starWhy: "a limit is easy to raise and hard to lower",
		}},
	}, {
		at: 95 * time.Minute, repo: shop, title: "Show prices with tax", path: "price/tax.go",
		code: "package price\n\n// WithTax take a net price in cents.\nfunc WithTax(cents int, rate float64) int {\n\treturn int(float64(cents) * (1 + rate))\n}\n",
		remarks: []remark{{
			line: "int(float64(cents) * (1 + rate))", says: "The conversion truncates, so prices come out a cent low.", by: by(hub.Claude),
			title: "Tax is rounded down", why: "Converting a float to an int drops the fraction.", becomes: "int(float64(cents)*(1+rate) + 0.5)",
		}, {
			line: "WithTax take", says: "There is a typo in this comment.", by: by(hub.Copilot, hub.Gemini),
			label: review.Cosmetic, severity: review.Low, title: "A typo in the comment", why: "Only a comment changes.", becomes: "WithTax takes",
		}, {
			line: "rate float64", says: "`rate` could be nil here.", by: by(hub.Gemini),
			label: review.Invalid, severity: review.Low, title: "`rate` may be nil", why: "A float64 cannot be nil.",
		}},
	}, {
		at: 130 * time.Minute, repo: api, title: "Let customers close their account", path: "account/close.go",
		code: "package account\n\nfunc Close(tx Tx, id ID) error {\n\tif err := tx.DeleteInvoices(id); err != nil {\n\t\treturn err\n\t}\n\treturn tx.DeleteCustomer(id)\n}\n",
		remarks: []remark{{
			line: "tx.DeleteInvoices(id)", says: "This erases paid invoices, which may have to be kept for tax.", by: by(hub.Claude),
			label: review.BusinessQuestion, severity: review.Critical, title: "Should closing an account erase its invoices?",
			why: "Erased invoices cannot be brought back, and nothing in the repository says how long they must be kept.",
			choices: []choice{
				{"Keep them, without the customer's details", "tx.AnonymizeInvoices(id)"}, {"Archive them as they are", "tx.ArchiveInvoices(id)"}, {"Erase them, as written", ""},
			},
			starWhy: "it honours the request and keeps the books",
		}},
	}}
}

func afternoon() []story {
	return []story{{
		at: 190 * time.Minute, repo: shop, title: "Refund part of an order", path: "refund/partial.go",
		code: "package refund\n\nfunc Partial(order Order, items []Item) error {\n\tcents := total(items) + order.Shipping\n\t_ = order.Card.Refund(cents)\n\treturn order.MarkRefunded(items)\n}\n",
		remarks: []remark{{
			line: "_ = order.Card.Refund(cents)", says: "A refund that fails is still marked as done.", by: by(hub.Copilot, hub.Claude, hub.Gemini),
			severity: review.High, title: "A failed refund is ignored", why: "The error is thrown away.",
			becomes: "if err := order.Card.Refund(cents); err != nil {\n\t\treturn err\n\t}",
		}, {
			line: "total(items) + order.Shipping", says: "Each partial refund pays back all of the shipping. Is that meant?", by: by(hub.Codex),
			label: review.BusinessQuestion, severity: review.High, title: "Does a partial refund include shipping?",
			why: "Returning three items one at a time would refund the shipping three times.",
			choices: []choice{
				{"Refund its share of the shipping", "total(items) + order.ShippingFor(items)"}, {"Never refund shipping", "total(items)"}, {"Refund all of it", ""},
			},
			starWhy: "the refunds then add up to what was paid",
		}},
	}, {
		at: 220 * time.Minute, repo: handbook, title: "Describe the returns process", path: "returns.md", code: "# Returns\n\nScan the parcel, then refund what is in it.\n",
	}, {
		at: 270 * time.Minute, repo: shop, title: "Expire idle carts", path: "cart/expire.go",
		code: "package cart\n\nconst idleDays = 7\n\nfunc Expired(c Cart, today Day) bool {\n\treturn today-c.Touched > idleDays\n}\n",
		remarks: []remark{{
			line: "idleDays = 7", says: "The reminder email goes out on day ten, when the cart is gone.", by: by(hub.Claude),
			label: review.BusinessQuestion, title: "How long is an idle cart kept?", why: "The reminder would lead to an empty cart.",
			choices: []choice{{"Keep it for 30 days", "idleDays = 30"}, {"Leave it at 7 days", ""}}, starWhy: "it outlasts the reminder",
		}},
	}, {
		at: dayLength - 6*time.Minute, repo: api, title: "Add a health check", path: "health/health.go",
		code: "package health\n\nfunc Check(db Pinger) error {\n\treturn db.Ping()\n}\n",
	}, {
		at: dayLength - time.Minute, repo: shop, title: "Search products by name", path: "search/name.go",
		code: "package search\n\nfunc Matches(p Product, words string) bool {\n\treturn contains(p.Name, words)\n}\n",
		remarks: []remark{{
			line: "contains(p.Name, words)", says: "A search for \"mug\" will miss \"Mug\".", by: by(hub.Gemini),
			title: "Search minds letter case", why: "Neither side is folded.", becomes: "contains(fold(p.Name), fold(words))",
		}},
	}}
}

func agentQuestion() review.Question {
	return review.Question{
		ID: "agent-index", Kind: review.AskAgent, Source: "claude-code", Stakes: 0.5, Confidence: 0.3, FreeText: true,
		Title: "Build the new `orders` index now, or tonight?", Detail: "It takes about twenty minutes, and slows checkout while it runs.",
		Choices: review.Choices{
			Options: []review.Option{{Label: "Tonight", Effect: review.EffectReply}, {Label: "Now", Effect: review.EffectReply}},
			Why:     "nothing depends on it today",
		},
	}
}
