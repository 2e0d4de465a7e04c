// Package upgrade tests that what an earlier release stored opens whole, and that its loops go on. It has nothing but tests.
//
// The files in testdata/8829f6d were written by that commit, and are never regenerated or edited. Its own clitest package
// ran these commands in the world of newScene, each review-pr with --auto-merge:
//
//	review-pr 1; answer 1 2        a fix and a ruling, then merged
//	review-pr 2                    a question is open
//	review-pr 3 --max-cost 0.25    stopped at the limit on cost
//	review-pr 4 --max-rounds 1     stopped at the limit on rounds
//	review-pr 5; answer 5 1        a hold label, and "keep watching"
//	review-pr 6                    a hold label, and the question is open
//	review-pr 7; answer 7 1        a maintainer's thread, and "keep watching"
//	review-pr 8                    the remote refused the push
//	review-pr 9                    frozen once the forge had taken its reply, and before it knew
//	review-pr 10                   frozen inside a push that never arrived
//
// With the last two frozen and their leases held, as kill -9 leaves them, four files were saved:
//
//	buddhi.sql          sqlite3's .dump of the database, with neutral paths, host name and process ID
//	clone.fast-import   git fast-export of Buddhi's clone, and of what it had pushed (refs/pushed)
//	writes.jsonl        each write to the forge and each push, with its time and a neutral host
//	shown.jsonl         what that commit's own commands print of buddhi.sql at 11:00
//
// The stand-in forge is deterministic, so replaying the writes brings it to where that release left it.
// That rests on the order in which it gives out IDs: if a replay fails, keep that order, and leave these files alone.
package upgrade
