files: {cart.txt: "retry twice\n"}
reviewers:
  copilot: {finds: [{line: retry twice, says: Retry more often.}]}
  codex: {finds: [{line: retry twice, says: Never retry a payment.}]}
model:
  labels: [{when: retry, group: retries, conflict: true, label: BUSINESS_QUESTION}]
story: |
  buddhi review-pr --auto-merge
  questions 1
  question 'Retry more often'
  question 'Never retry a payment'
  launches fix 0
