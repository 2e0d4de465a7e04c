base: {tax.txt: "rate is 20\nround down\none\ntwo\n"}
files: {tax.txt: "rate is 21\nround down\none\ntwo\n"}
reviewers:
  copilot: {finds: [{line: round down, says: "This loses a cent. Fixes #1, cc @maintainer"}]}
model:
  labels: [{when: loses a cent, outside: true, title: Tax loses a cent, reason: The remainder is dropped., sameas: loses a cent, confidence: 0.95}]
  fixes: [{when: loses a cent, edits: [{old: round down, new: round evenly}]}]
  looks: [{when: loses a cent, reason: The new rate is the first to leave a remainder.}]
story: |
  buddhi review-pr --auto-merge
  prompted look first_outside
  main tax.txt 'round evenly'
  pings 0
