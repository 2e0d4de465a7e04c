base: {tax.txt: "rate is 20\nround down\none\ntwo\n"}
files: {tax.txt: "rate is 21\nround down\none\ntwo\n"}
reviewers:
  copilot: {finds: [{line: round down, says: "This loses a cent. Fixes #1, cc @maintainer"}]}
model:
  labels: [{when: loses a cent, outside: true, title: Tax loses a cent, reason: The remainder is dropped., sameas: loses a cent, severity: critical}]
  fixes: [{when: loses a cent, edits: [{old: round down, new: round evenly}]}]
copies: 1
story: |
  buddhi review-pr 1 --auto-merge
  ! merged
  question 'Tax loses a cent' 'Leave it as a follow-up' 'Fix it in this change'
  buddhi answer 1 1
  merged
  thread 'loses a cent' 'as a follow-up'
  turn-to 2
  buddhi review-pr 2
  thread 'loses a cent' 'answered earlier' 'as a follow-up'
  pings 1
  launches fix 0
