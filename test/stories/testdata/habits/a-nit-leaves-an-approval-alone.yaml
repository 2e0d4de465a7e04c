# A push would void the approval wherever stale reviews are dismissed.
files: {cart.txt: "teh cart\n"}
rules: {approvals: 1}
reviewers:
  copilot: {finds: [{line: teh, says: A typo.}]}
model:
  labels: [{when: typo, label: COSMETIC, severity: low}]
  fixes: [{when: typo, edits: [{path: cart.txt, old: teh, new: the}]}]
story: |
  maintainer approves
  buddhi review-pr --auto-merge
  main cart.txt 'teh cart'
  thread typo 'a person has approved this head'
  launches fix 0
