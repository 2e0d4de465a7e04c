base: {tax.txt: "rate is 20\nround up\none\ntwo\n"}
files: {tax.txt: "rate is 21\nround down\none\ntwo\n"}
reviewers:
  copilot: {finds: [{line: round down, says: "This loses a cent. Fixes #1, cc @maintainer"}]}
model:
  labels: [{when: loses a cent, outside: true, title: Tax loses a cent, reason: The remainder is dropped., sameas: loses a cent}]
  fixes: [{when: loses a cent, edits: [{old: round down, new: round evenly}]}]
story: |
  buddhi review-pr --auto-merge
  main tax.txt 'round evenly'
  ! summary follow-up
  buddhi explain 1
  says 'the diff does not bear that out'
