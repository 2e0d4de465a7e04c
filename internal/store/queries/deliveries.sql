-- name: ListUndelivered :many
SELECT * FROM questions
WHERE open AND person = @person AND state = 'asked' AND NOT EXISTS (
    SELECT 1 FROM deliveries
    WHERE question = questions.id AND channel = @channel AND (delivered OR next_at > @now)
);

-- name: ClaimDelivery :one
INSERT INTO deliveries (question, channel, tries, next_at) VALUES (@question, @channel, 1, @until)
ON CONFLICT (question, channel) DO UPDATE SET tries = deliveries.tries + 1, next_at = excluded.next_at
RETURNING tries;

-- name: MarkDelivered :exec
UPDATE deliveries SET delivered = TRUE WHERE question = @question AND channel = @channel;

-- name: MarkFailed :exec
UPDATE deliveries SET next_at = @next_at, failed = TRUE WHERE question = @question AND channel = @channel AND tries = @tries;

-- name: PruneDeliveries :exec
DELETE FROM deliveries WHERE question IN (SELECT id FROM questions WHERE NOT open AND ended_at < @before);

-- name: ListDeliveries :many
SELECT question, channel, delivered, failed FROM deliveries JOIN questions ON questions.id = deliveries.question
WHERE questions.person = @person AND questions.asked_at >= @since
ORDER BY channel;
