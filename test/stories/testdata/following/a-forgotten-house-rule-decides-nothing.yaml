files: {cart.txt: "no retry\n"}
reviewers:
  copilot: {finds: [{line: no retry, says: Add a retry here.}]}
model:
  labels: [{when: Add a retry, label: INVALID, severity: high, confidence: 0.7, sameas: Never ask for retries}]
story: |
  buddhi rulings add Never ask for retries
  buddhi rulings add --repo acme/blog Never ask for retries
  buddhi rulings forget 1
  buddhi review-pr
  pings 1
  ! prompted any 'Never ask'
