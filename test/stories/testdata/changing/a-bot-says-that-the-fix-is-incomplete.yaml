# The bot answers Buddhi's reply with a defect. That is a finding.
files: {cart.txt: "_ = err\n"}
reviewers:
  coderabbit: {delay: 1m}
model:
  labels: [{when: leaks the lock, label: BUSINESS_QUESTION}]
story: |
  buddhi review-pr
  coderabbit replies dropped 'The fix is incomplete: the early return now leaks the lock.'
  buddhi review-pr --auto-merge
  ! merged
