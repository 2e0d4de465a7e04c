-- name: AdvanceSequence :one
INSERT INTO sequences (name, value) VALUES (@name, @step)
ON CONFLICT (name) DO UPDATE SET value = sequences.value + excluded.value
RETURNING value;

-- name: UpsertQuestion :one
INSERT INTO questions (id, number, person, pr, body, scope, state, bar, reason, created_at, asked_at, subject, unasked, open, ended_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
ON CONFLICT (id) DO UPDATE SET
    person   = excluded.person,
    body     = excluded.body,
    scope    = excluded.scope,
    state    = CASE WHEN questions.state = 'deferred' THEN excluded.state ELSE questions.state END,
    bar      = CASE WHEN questions.state = 'deferred' THEN excluded.bar ELSE questions.bar END,
    reason   = CASE WHEN questions.state = 'deferred' THEN excluded.reason ELSE questions.reason END,
    asked_at = CASE WHEN questions.state = 'deferred' THEN excluded.asked_at ELSE questions.asked_at END
WHERE questions.open AND excluded.open
RETURNING number;

-- name: GetQuestion :one
SELECT * FROM questions WHERE id = @id;

-- name: GetQuestionByNumber :one
SELECT * FROM questions WHERE number = @number;

-- name: ListQuestions :many
SELECT * FROM questions
WHERE (CAST(@person AS TEXT) = '' OR person = @person) AND (open OR ended_at >= @since) AND state <> 'unasked';

-- name: ListOpenQuestions :many
SELECT * FROM questions WHERE open AND (CAST(@person AS TEXT) = '' OR person = @person);

-- name: ListQuestionsOfPR :many
SELECT * FROM questions WHERE pr = @pr AND state <> 'unasked';

-- name: ListQuestionsOnSubject :many
SELECT * FROM questions q
WHERE q.person = @person AND q.subject = @subject AND (q.open OR q.ended_at >= @since OR q.number = (
    SELECT MAX(l.number) FROM questions l WHERE l.person = @person AND l.subject = @subject
))
ORDER BY q.number DESC;

-- name: ListUnasked :many
SELECT * FROM questions WHERE unasked AND person = @person AND created_at >= @since;

-- name: ListOverruled :many
SELECT * FROM questions WHERE unasked AND person = @person AND created_at >= @since AND state = 'answered';

-- name: RetireQuestion :exec
UPDATE questions SET retired = TRUE WHERE id = @id;

-- name: LockQuestion :one
UPDATE questions SET state = state WHERE id = @id RETURNING *;

-- name: AnswerQuestion :exec
UPDATE questions SET state = 'answered', open = FALSE, answer = @answer, ended_at = @now WHERE id = @id;

-- name: ReopenQuestion :exec
UPDATE questions SET state = @state, open = @open, answer = '{}', ended_at = @ended_at WHERE id = @id;

-- name: CloseQuestion :exec
UPDATE questions SET state = 'closed', open = FALSE, closed_why = @why, ended_at = @now WHERE id = @id AND open;

-- name: InsertRuling :exec
INSERT INTO rulings (number, repo, body, at) VALUES ($1, $2, $3, $4);

-- name: ListRulings :many
SELECT * FROM rulings ORDER BY at, number;

-- name: ListRulingsOfRepo :many
SELECT * FROM rulings WHERE repo = @repo ORDER BY at, number;

-- name: DeleteRuling :execrows
DELETE FROM rulings WHERE number = @number;
