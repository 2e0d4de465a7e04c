-- name: InsertCredential :exec
INSERT INTO credentials (hash, kind, login, expires_at) VALUES ($1, $2, $3, $4);

-- name: GetCredential :one
SELECT login FROM credentials WHERE hash = @hash AND kind = @kind AND expires_at > @now;

-- name: RedeemCredential :one
DELETE FROM credentials WHERE hash = @hash AND kind = @kind AND expires_at > @now RETURNING login;

-- name: DeleteCredential :exec
DELETE FROM credentials WHERE hash = @hash;

-- name: PruneCredentials :exec
DELETE FROM credentials WHERE expires_at < @before;
