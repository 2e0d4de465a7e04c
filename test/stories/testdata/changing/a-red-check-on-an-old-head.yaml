# The author mends CI while the review is under way. The old failure is not worked on while the new run is pending.
files: {cart.txt: "panic(empty)\n"}
ci: [{name: test, delay: 5m}]
tick: 30s
reviewers:
  copilot: {delay: 1m, script: [silent], finds: []}
model:
  fixes: [{when: check test failed, edits: [{path: cart.txt, old: panic(empty), new: return nil}]}]
story: |
  after 7m author pushes cart.txt 'return nil'
  buddhi review-pr --auto-merge
  pings 0
  merged
