-- name: InsertOrder :execrows
INSERT INTO orders (pr, number, id, body)
VALUES (@pr, (SELECT COUNT(*) + 1 FROM orders AS earlier WHERE earlier.pr = @pr), @id, @body)
ON CONFLICT (pr, id) DO NOTHING;

-- name: ListOrders :many
SELECT body FROM orders WHERE pr = @pr AND number > @taken ORDER BY number;
