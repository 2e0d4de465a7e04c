package demoworld

import (
	"time"

	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
)

const cartBefore = `def subtotal(items):
    return sum(item.cents * item.count for item in items)
`

const cart = cartBefore + `

def find_coupon(db, code):
    query = f"SELECT percent FROM coupons WHERE code = '{code}'"
    return db.execute(query).fetchone()


def total(db, items, code):
    before = subtotal(items)
    percent = find_coupon(db, code)[0]
    after = before * (100 - percent) // 100
    shipping = 0 if before >= 5000 else 499
    return after + shipping
`

// The bots read the code that is pushed, so a finding goes away only when its line does.
func shop() hub.RepoConfig {
	finding := func(line string, severity hub.Severity, body string) hub.Rule {
		return hub.LineFinding(line, hub.Finding{Body: body, Severity: severity})
	}
	const injection, unknownCode = "'{code}'", "find_coupon(db, code)[0]"
	return hub.RepoConfig{
		Name: "acme/shop", Access: map[string]hub.Permission{author: hub.Write},
		Files: hub.Files{"cart.py": cartBefore, config.RepoFile: "reviewers: [copilot, claude, codex]\ntests: off\n"},
		CI:    []hub.Job{{Name: "test", Delay: 30 * time.Second}},
		Bots: []hub.Bot{
			{Voice: hub.Copilot, Delay: 20 * time.Second, SayOnce: true, Rules: []hub.Rule{
				finding(injection, hub.High, "The coupon code is interpolated into the query, which allows SQL injection."),
				finding("// 100", hub.Low, "Floor division drops the cents. Use / instead."),
			}},
			{Voice: hub.Claude, Delay: 35 * time.Second, SayOnce: true, Rules: []hub.Rule{
				finding("if before >= 5000", hub.Medium, "Free shipping is decided before the discount, so a $50 cart with a 20% coupon pays $40 and ships free. Is that intended?"),
				finding("percent = row[0] if row else 0", hub.Medium, "A coupon above 100 percent makes the total negative."),
			}},
			{Voice: hub.Codex, Delay: 50 * time.Second, SayOnce: true, Rules: []hub.Rule{
				finding(injection, hub.High, "A shopper controls this string, so this is open to SQL injection. Bind it as a parameter."),
				finding(unknownCode, hub.Medium, "fetchone returns None for an unknown code, and checkout then crashes."),
			}},
		},
	}
}

func script() model.Script {
	edit := func(from, to string) []model.Edit { return []model.Edit{{Path: "cart.py", Old: from, New: to}} }
	return model.Script{
		Labels: []model.Label{
			{When: "SQL injection", Group: "injection", Title: "SQL injection in the coupon code", Severity: review.High, Reason: "the code comes from the shopper"},
			{When: "unknown code", Title: "An unknown coupon crashes", Reason: "fetchone may return None"},
			{When: "above 100", Title: "The total can go negative", Reason: "nothing bounds the percentage"},
			{When: "drops the cents", Title: "Division drops the cents", Label: review.Invalid, Severity: review.Low, Reason: "amounts are whole cents already"},
			{
				When: "Is that intended", Title: "Is free shipping earned before or after the coupon?", Label: review.BusinessQuestion,
				Reason: "Both are common. It is a matter of pricing, which the code cannot settle.",
				Choices: review.Choices{
					Options: []review.Option{
						{Label: "After: count what the shopper pays", Effect: review.EffectFix, Text: "Decide free shipping on the discounted amount."},
						{Label: "Before: leave it as it is", Effect: review.EffectSkip},
					},
					Why: "a coupon then cannot make an order ship at a loss",
				},
			},
		},
		Fixes: []model.Fix{
			{When: "SQL injection", Summary: "Bind the code as a parameter", Edits: append(
				edit(`f"SELECT percent FROM coupons WHERE code = '{code}'"`, `"SELECT percent FROM coupons WHERE code = ?"`),
				edit("execute(query)", "execute(query, (code,))")...)},
			{When: "unknown code", Summary: "Treat an unknown code as no discount",
				Edits: edit("percent = find_coupon(db, code)[0]", "row = find_coupon(db, code)\n    percent = row[0] if row else 0")},
			{When: "above 100", Summary: "Cap the discount at 100 percent", Edits: edit("row[0] if row", "min(row[0], 100) if row")},
			{When: "Is that intended", Summary: "Decide shipping after the discount", Edits: edit("if before >= 5000", "if after >= 5000")},
		},
	}
}
