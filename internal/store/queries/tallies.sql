-- name: ListUntallied :many
SELECT * FROM pull_requests WHERE tallied_seq <> last_seq AND pr > @after_pr ORDER BY pr LIMIT CAST(@most AS BIGINT);

-- name: SetTally :execrows
UPDATE pull_requests SET tally = @tally, tallied_seq = @seq WHERE pr = @pr AND tallied_seq = @old_seq;

-- name: GetRepoTally :one
SELECT tally FROM tallies WHERE repo = @repo;

-- name: SetRepoTally :exec
INSERT INTO tallies (repo, tally) VALUES (@repo, @tally) ON CONFLICT (repo) DO UPDATE SET tally = excluded.tally;
