# CI is green at minute 1, and the review comes at minute 6. Nothing merges until its finding is settled.
files: {cart.txt: "_ = err\n"}
reviewers:
  codex: {delay: 6m}
ci: [{name: test, delay: 1m}]
story: |
  after 5m ! merged
  buddhi review-pr --auto-merge
  exit 0
  order 'check finished' 'review finished' pushed resolved 'review finished' merged
  main cart.txt 'return err'
  times 'auto-merge armed' 0
