base: {tax.txt: "rate is 20\nround down\none\ntwo\n"}
files: {tax.txt: "rate is 21\nround down\none\ntwo\n"}
reviewers:
  copilot: {finds: [{line: round down, says: "This loses a cent. Fixes #1, cc @maintainer"}]}
model:
  labels: [{when: loses a cent, outside: true, title: Tax loses a cent, reason: The remainder is dropped., sameas: loses a cent}]
  fixes: [{when: loses a cent, edits: [{old: round down, new: round evenly}]}]
not_on_server: a server's follow-ups are each author's own, on the web
story: |
  buddhi review-pr
  exit 0
  buddhi overrule 1001 2
  branch tax.txt 'round evenly'
  thread 'loses a cent' 'as a follow-up' 'Fixed in'
  ! summary follow-up
  buddhi file 1001
  says 'not left as a follow-up'
