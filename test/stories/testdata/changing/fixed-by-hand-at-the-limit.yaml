# Out of rounds, the author mends the last finding and resolves its thread. Nothing is left to ask or to fix.
files: {cart.txt: "_ = err\n", lock.txt: "never released\n"}
reviewers:
  copilot:
    nitpicker: true
    finds: [{line: _ = err, says: This error is dropped.}, {line: never released, says: This deadlocks.}]
story: |
  buddhi review-pr --auto-merge --max-rounds 1
  says 'out of rounds'
  author pushes lock.txt released
  author resolves deadlocks
  buddhi review-pr --auto-merge --max-rounds 1
  merged
