-- name: ListHolds :many
SELECT name, holder, expires_at FROM holds WHERE person = @person;

-- name: BlockHold :exec
INSERT INTO holds (person, name, holder, expires_at) VALUES (@person, @name, '', @until)
ON CONFLICT (person, name) DO UPDATE SET
    holder     = '',
    expires_at = CASE WHEN holds.expires_at > excluded.expires_at THEN holds.expires_at ELSE excluded.expires_at END;

-- name: TakeHold :execrows
INSERT INTO holds (person, name, holder, expires_at) VALUES (@person, @name, @holder, @until)
ON CONFLICT (person, name) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
WHERE holds.expires_at <= @now OR (holds.holder = excluded.holder AND holds.holder <> '');

-- name: DropHold :exec
DELETE FROM holds WHERE person = @person AND name = @name AND holder = @holder;

-- name: ReserveSlot :one
INSERT INTO rate_limits (name, tat) VALUES (@name, CAST(@now AS BIGINT) + CAST(@step AS BIGINT))
ON CONFLICT (name) DO UPDATE SET
    tat = CASE WHEN rate_limits.tat > @now THEN rate_limits.tat + @step ELSE excluded.tat END
RETURNING tat;

-- name: PauseLimit :exec
INSERT INTO rate_limits (name, paused_until) VALUES (@name, @until)
ON CONFLICT (name) DO UPDATE SET paused_until = excluded.paused_until
WHERE rate_limits.paused_until < excluded.paused_until;

-- name: GetPause :one
SELECT paused_until FROM rate_limits WHERE name = @name;

-- name: PruneLimits :exec
DELETE FROM rate_limits WHERE tat < @before AND paused_until < @before;
