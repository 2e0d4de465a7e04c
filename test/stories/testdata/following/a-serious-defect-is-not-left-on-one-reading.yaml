# The look gives no verdict, so nothing shows that the change does not make it worse.
base: {tax.txt: "rate is 20\nround down\none\ntwo\n"}
files: {tax.txt: "rate is 21\nround down\none\ntwo\n"}
reviewers:
  copilot: {finds: [{line: round down, says: This loses a cent.}]}
model:
  labels: [{when: loses a cent, outside: true, severity: high, confidence: 0.95}]
story: |
  buddhi review-pr --auto-merge
  launches look 1
  ! merged
  question 'loses a cent' 'Leave it as a follow-up'
