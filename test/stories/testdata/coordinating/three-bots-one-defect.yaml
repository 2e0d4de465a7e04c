# One decision and one fix, which sees every account. Each thread gets the reply.
files: {cart.txt: "_ = err\n"}
reviewers:
  copilot: {finds: [{line: _ = err, says: An error is dropped here.}]}
  codex: {finds: [{line: _ = err, says: The write failure is dropped.}]}
  gemini: {finds: [{line: _ = err, says: A dropped result hides data loss.}]}
story: |
  buddhi review-pr --auto-merge
  says 'fix 1 defect'
  prompted fix 'An error is'
  prompted fix 'write failure'
  prompted fix 'data loss'
  thread 'An error is' 'Fixed in'
  thread 'write failure' 'Fixed in'
  thread 'data loss' 'Fixed in'
  buddhi stats
  says codex
