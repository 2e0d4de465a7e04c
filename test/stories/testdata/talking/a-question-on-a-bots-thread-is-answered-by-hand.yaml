# The thread is the loop's to resolve, and nobody has reopened it.
files: {cart.txt: "_ = err\n"}
reviewers: {copilot: {finds: [{line: _ = err, says: This is dropped.}], delay: 3m}}
model:
  labels: [{when: the order, nothing: true}, {when: a list, label: BUSINESS_QUESTION, asks: true}, {label: INVALID}]
ci: [{name: test, delay: 10m}]
story: |
  after 5m maintainer replies dropped 'Is this a list?'
  after 5m author replies dropped 'Yes, for the order.'
  buddhi review-pr --auto-merge
  merged
  pings 0
