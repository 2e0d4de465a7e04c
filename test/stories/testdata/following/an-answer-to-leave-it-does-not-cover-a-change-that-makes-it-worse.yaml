base: {tax.txt: "rate is 20\nround down\none\ntwo\n"}
files: {tax.txt: "rate is 21\nround down\none\ntwo\n"}
copies: 1
reviewers:
  copilot: {finds: [{line: round down, says: This loses a cent.}]}
model:
  labels: [{when: loses a cent, outside: true, title: Tax loses a cent, sameas: loses a cent, severity: critical}]
  looks: [{when: loses a cent, sees: rate is 21.5, reason: The new rate is the first to leave a remainder.}]
  fixes: [{when: loses a cent, edits: [{old: round down, new: round evenly}]}]
story: |
  buddhi review-pr 1
  buddhi answer 1 1
  turn-to 2
  maintainer pushes tax.txt $'rate is 21.5\nround down\none\ntwo'
  buddhi review-pr 2
  branch tax.txt 'round evenly'
  ! summary follow-up
  pings 1
