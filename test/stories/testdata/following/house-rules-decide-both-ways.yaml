# Without the rules, the doubtful dismissal of a grave finding would be asked about, and the nit would wait behind the approval.
files: {cart.txt: "no retry\nfloat price\n"}
reviewers:
  copilot: {finds: [{line: no retry, says: Add a retry here.}, {line: float price, says: Prefer cents.}]}
model:
  labels:
    - {when: Add a retry, label: INVALID, severity: high, confidence: 0.7, sameas: Never ask for retries}
    - {when: Prefer cents, label: COSMETIC, severity: low, sameas: Always keep money}
  fixes: [{when: Prefer cents, instruction: Always keep money, edits: [{old: float price, new: cents}]}]
story: |
  buddhi rulings add Never ask for retries
  buddhi rulings add Always keep money in whole cents
  maintainer approves
  buddhi review-pr
  exit 0
  pings 0
  thread 'Add a retry' 'A house rule of this repository says: Never ask for retries'
  thread 'Prefer cents' 'as decided by a house rule'
  ! summary '#0'
  branch cart.txt 'no retry' cents
  prompted fix "owner's house rules" 'Never ask for retries' 'Always keep money in whole cents'
