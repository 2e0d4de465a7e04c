# The second finding was made on the first fix, so that fix cannot have dissolved it, whatever the fixer says.
files: {cart.txt: "_ = err\nthe lock is never released\n"}
reviewers:
  copilot:
    nitpicker: true
    finds: [{line: _ = err, says: This error is dropped.}, {line: the lock, says: This deadlocks.}]
model:
  fixes: [{when: deadlocks, result: already_fixed}]
story: |
  buddhi review-pr --auto-merge
  ! thread deadlocks 'Fixed in'
  ! merged
