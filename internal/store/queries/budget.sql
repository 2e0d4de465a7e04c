-- name: GetSpent :one
SELECT spent FROM budget_spent WHERE person = $1 AND day = $2 AND scope = $3;

-- name: SetSpent :exec
INSERT INTO budget_spent (person, day, scope, spent) VALUES ($1, $2, $3, $4)
ON CONFLICT (person, day, scope) DO UPDATE SET spent = excluded.spent;

-- name: GetAskState :one
SELECT state FROM budget_asks WHERE person = $1 AND ask = $2;

-- name: SetAskState :exec
INSERT INTO budget_asks (person, ask, state) VALUES ($1, $2, $3)
ON CONFLICT (person, ask) DO UPDATE SET state = excluded.state;

-- name: GetExclusion :one
SELECT tier FROM budget_exclusions WHERE person = $1 AND source = $2;

-- name: SetExclusion :exec
INSERT INTO budget_exclusions (person, source, tier) VALUES ($1, $2, $3)
ON CONFLICT (person, source) DO UPDATE SET tier = excluded.tier;

-- name: ListHistory :many
SELECT record FROM budget_history
WHERE person = @person AND pool = @pool AND day >= @first_day AND day <= @last_day
ORDER BY day;

-- name: SetHistory :exec
INSERT INTO budget_history (person, pool, day, record) VALUES ($1, $2, $3, $4)
ON CONFLICT (person, pool, day) DO UPDATE SET record = excluded.record;

-- name: ForgetSpent :exec
DELETE FROM budget_spent WHERE person = @person AND day < @before;

-- name: ForgetHistory :exec
DELETE FROM budget_history WHERE person = @person AND day < @before;

-- name: ListPeopleWithOldDays :many
SELECT s.person FROM budget_spent s WHERE s.day < @before
UNION
SELECT h.person FROM budget_history h WHERE h.day < @before
UNION
SELECT c.person FROM budget_costs c WHERE c.day < @before;

-- name: GetCost :one
SELECT usd, tokens FROM budget_costs WHERE person = $1 AND day = $2 AND scope = $3;

-- name: SetCost :exec
INSERT INTO budget_costs (person, day, scope, usd, tokens) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (person, day, scope) DO UPDATE SET usd = excluded.usd, tokens = excluded.tokens;

-- name: ForgetCosts :exec
DELETE FROM budget_costs WHERE person = @person AND day < @before;

-- name: GetBudgetRecord :one
SELECT record FROM budget_records WHERE person = $1 AND name = $2;

-- name: SetBudgetRecord :exec
INSERT INTO budget_records (person, name, record) VALUES ($1, $2, $3)
ON CONFLICT (person, name) DO UPDATE SET record = excluded.record;

-- name: DeleteBudgetRecord :exec
DELETE FROM budget_records WHERE person = $1 AND name = $2;
