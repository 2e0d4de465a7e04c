-- name: ListFollowUps :many
SELECT * FROM questions
WHERE subject = 'follow-up' AND created_at >= @since AND (CAST(@person AS TEXT) = '' OR person = @person)
  AND SUBSTR(pr, 1, LENGTH(CAST(@prefix AS TEXT))) = @prefix
ORDER BY created_at DESC, number DESC
LIMIT CAST(@most AS BIGINT);

-- name: GetIssue :one
SELECT * FROM issues WHERE repo = @repo AND follow_up = @follow_up;

-- name: ClaimIssue :execrows
INSERT INTO issues (repo, follow_up, first_try, busy_until) VALUES (@repo, @follow_up, @now, @until)
ON CONFLICT (repo, follow_up) DO UPDATE SET busy_until = excluded.busy_until
WHERE issues.url = '' AND issues.busy_until <= excluded.first_try;

-- name: SettleIssue :exec
UPDATE issues SET url = @url, busy_until = 0 WHERE repo = @repo AND follow_up = @follow_up AND url = '';
