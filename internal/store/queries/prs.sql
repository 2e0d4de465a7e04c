-- name: TrackPR :exec
INSERT INTO pull_requests (pr, repo, ref, person, wake_at, updated_at)
VALUES (@pr, @repo, @ref, @person, @now, @now)
ON CONFLICT (pr) DO UPDATE SET person = excluded.person WHERE pull_requests.person <> excluded.person;

-- name: GetPR :one
SELECT * FROM pull_requests WHERE pr = @pr;

-- name: ListPRs :many
SELECT * FROM pull_requests
WHERE finished = @finished AND updated_at >= @since AND (CAST(@person AS TEXT) = '' OR person = @person)
ORDER BY updated_at DESC, pr
LIMIT CAST(@most AS BIGINT);

-- name: ListPRsOfRepo :many
SELECT * FROM pull_requests
WHERE repo = @repo AND finished = @finished AND updated_at >= @since AND (CAST(@person AS TEXT) = '' OR person = @person)
ORDER BY updated_at DESC, pr
LIMIT CAST(@most AS BIGINT);

-- name: NextRepo :one
SELECT * FROM pull_requests WHERE repo > @after_repo ORDER BY repo LIMIT 1;

-- name: DuePRs :many
SELECT * FROM pull_requests
WHERE NOT finished AND lease_until <= @now
  AND (wanted > seen OR (NOT stop_requested AND (lease_until > 0 OR (wake_at > 0 AND wake_at <= @now))))
ORDER BY wake_at, pr
LIMIT CAST(@most AS BIGINT);

-- name: SetLaunch :execrows
UPDATE pull_requests SET launch = @launch WHERE pr = @pr;

-- name: WakePR :execrows
UPDATE pull_requests SET wanted = wanted + 1 WHERE pr = @pr;

-- name: RequestStop :execrows
UPDATE pull_requests SET stop_requested = TRUE WHERE pr = @pr;

-- name: FinishRun :one
UPDATE pull_requests SET seen = @seen, wake_at = @wake_at WHERE pr = @pr AND epoch = @epoch
RETURNING wanted;

-- name: LockPR :one
UPDATE pull_requests SET epoch = epoch WHERE pr = @pr RETURNING *;

-- name: AcquireLease :exec
UPDATE pull_requests
SET epoch = @epoch, holder = @holder, lease_since = @since, lease_until = @until, stop_requested = FALSE
WHERE pr = @pr;

-- name: EvictLease :exec
UPDATE pull_requests SET epoch = epoch + 1, lease_until = 0 WHERE pr = @pr AND epoch = @epoch AND lease_until > 0;

-- name: SetLeaseExpiry :execrows
UPDATE pull_requests SET lease_until = @until WHERE pr = @pr AND epoch = @epoch AND lease_until > 0;

-- name: SetStatus :execrows
UPDATE pull_requests SET status = @status, finished = @finished, wake_at = @wake_at, updated_at = @now
WHERE pr = @pr AND epoch = @epoch AND lease_until > 0;

-- name: AdvanceJournal :execrows
UPDATE pull_requests SET last_seq = @last_seq
WHERE pr = @pr AND epoch = @epoch AND lease_until > 0 AND last_seq = @after_seq;

-- name: InsertRecord :exec
INSERT INTO journal (pr, seq, at, kind, version, body) VALUES ($1, $2, $3, $4, $5, $6);

-- name: ListRecords :many
SELECT seq, at, kind, version, body FROM journal WHERE pr = @pr AND seq > @after_seq ORDER BY seq;
